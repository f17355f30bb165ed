"""This module tracks the current person, workspace and set, and moves between screens."""

import hashlib
import json
import threading
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

import streamlit as st

from authoring.people.permissions import Action, Actor
from authoring.rules.gate.keys import digest
from authoring.team.members import abilities
from authoring.workspace import Workspace, open_workspace
from schemas.sets import QuestionSet

if TYPE_CHECKING:
    from authoring.jobs.jobs import Jobs

_lock = threading.Lock()
_workspaces: dict[Path, Workspace] = {}
_jobs: dict[Path, "Jobs"] = {}


@dataclass(frozen=True)
class PageContext:
    """The open workspace, the acting person and the chosen set. Every screen is given these."""

    workspace: Workspace
    actor: Actor
    set: QuestionSet

    @property
    def jobs(self) -> "Jobs":
        """The workspace's queue of background jobs."""
        return job_queue_of(self.workspace)

    def may(self, action: Action) -> bool:
        """Return whether the acting person may do this in the chosen set."""
        return action in self._abilities

    def switch_to_set(self, set_name: str) -> None:
        """Make this the chosen set and run the page again, unless it is the chosen set already.

        A screen calls this when its address names a question that may belong to another set.
        """
        if set_name != self.set.name:
            _reset_session(set=set_name)
            st.rerun()

    @cached_property
    def leads_every_set(self) -> bool:
        """Whether the acting person is a lead of the whole workspace, and not only of some sets."""
        return Action.LEAD in abilities(self.workspace, self.actor, None)

    @cached_property
    def _abilities(self) -> frozenset[Action]:
        return abilities(self.workspace, self.actor, self.set.name)


def workspace_at(root: Path) -> Workspace:
    """Return the workspace in this folder, with current settings. It is opened only once."""
    with _lock:
        opened = _workspaces.get(root)
        _workspaces[root] = opened.reloaded() if opened else open_workspace(root)
        return _workspaces[root]


def job_queue_of(workspace: Workspace) -> "Jobs":
    """Return the workspace's job queue, which all sessions of this process share."""
    from authoring.jobs.jobs import Jobs

    with _lock:
        return _jobs.setdefault(workspace.root, Jobs(workspace))


def cookie_name(root: Path) -> str:
    """Return the name of the cookie that holds a browser's choices for this workspace."""
    return f"backtrail-{hashlib.sha256(bytes(root)).hexdigest()[:8]}"


def load_choices(root: Path) -> dict[str, str]:
    """Return this tab's choices of `place` (practice or real), `person` and `set`.

    A new session reads them from the browser's cookie. A choice that was never made is absent.
    """
    name = cookie_name(root)
    if "choices" not in st.session_state:
        try:
            stored = json.loads(unquote(st.context.cookies.get(name, "")))
            st.session_state.choices = {key: str(value) for key, value in stored.items()}
        except (ValueError, AttributeError):
            st.session_state.choices = {}
    choices: dict[str, str] = st.session_state.choices
    return choices


def save_choices(root: Path, actor: Actor) -> None:
    """Store this tab's choices in a cookie, and tell `unsent.js` which person is typing.

    That script keeps unsent text across a reload, and must give it back only to the same person.
    """
    value = quote(json.dumps(st.session_state.choices))
    cookie = f"{cookie_name(root)}={value}; path=/; max-age=31536000; samesite=strict"
    script = f"document.cookie = '{cookie}'; window.unsentOf = '{digest(actor.name)[:12]}'"
    with st.container(key="unseen"):
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def switch_context(page: str = "home", q: str = "", **changes: str) -> None:
    """Change the `person`, `set` or `place`, and then open `page`, on the question `q` if given.

    The session is emptied, so that nothing that the last person had on screen is kept.
    """
    _reset_session(**changes)
    go_to_screen(page, **({"q": q} if q else {}))


def _reset_session(**changes: str) -> None:
    """Empty the session except for its choices, and apply `changes` to those.

    A change of place drops the person and the set too, since they belong to the other workspace.
    """
    kept = {} if "place" in changes else st.session_state.choices
    st.session_state.clear()
    st.session_state.choices = {**kept, **changes}


def go_to_screen(page: str, **query: str) -> None:
    """Have the next run of the page open another screen, with these query parameters.

    Call this from a widget's callback, or follow it with `st.rerun()`.
    """
    st.session_state.destination = (page, query)
