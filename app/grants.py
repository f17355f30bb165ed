"""This module records which private addresses, such as a video's, each person has been shown.

A page shows an address only after its use case has checked permission. With accounts, the address
then answers that person alone, and only while they keep every role that they had.
"""

import streamlit as st

from app.streamlit_internals import MEDIA_PREFIX, UPLOAD_PREFIX, current_session_id
from authoring.people.logins import Viewer

# Streamlit's media addresses are never granted. A screen that used one would be refused, not leak.
_PRIVATE_PREFIXES = ("/file/", "/video/", "/upload/", UPLOAD_PREFIX, MEDIA_PREFIX)
_grants: dict[tuple[str, str], Viewer] = {}
"""For each person's name and address, that person with the roles that they had when shown it."""


def set_viewer(viewer: Viewer | None) -> None:
    """Record who is signed in for this run of the page, and grant them its session's uploads.

    `viewer` is None in a workspace without accounts.
    """
    st.session_state.viewer = viewer
    if session_id := current_session_id():
        grant(UPLOAD_PREFIX + session_id)


def grant(address: str) -> str:
    """Allow the person who is viewing the page to use `address`, and return the address."""
    if viewer := st.session_state.get("viewer"):
        _grants[viewer.actor.name, address] = viewer
    return address


def is_private(path: str) -> bool:
    """Return whether a signed-in person needs a grant to use this path."""
    return path.startswith(_PRIVATE_PREFIXES)


def is_granted(viewer: Viewer, path: str) -> bool:
    """Return whether this person was granted the path, and has lost no role since.

    A grant also covers the paths one level beneath it: a video's frames, or a session's uploads.
    """
    parent = path.rpartition("/")[0]
    grantees = (_grants.get((viewer.actor.name, address)) for address in (path, parent))
    return any(grantee and grantee.roles <= viewer.roles for grantee in grantees)


def owns_session(viewer: Viewer, session_id: str) -> bool:
    """Return whether this Streamlit session was run for this person, who has lost no role since."""
    return is_granted(viewer, UPLOAD_PREFIX + session_id)
