"""This module receives what is typed in our own elements. `typed_text.js` is the sending side.

Each text comes with an id, and the element sends it again until a reply names that id.
"""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

SaveText = Callable[[str, list[str]], object]
"""Stores a text. It is also given the earlier texts that this one may have been typed over."""


@dataclass
class _Inbox:
    """How to save each field of one element, and the reply to each field's latest text."""

    savers: Mapping[str, SaveText] = field(default_factory=dict)
    replies: dict[str, dict[str, object]] = field(default_factory=dict)
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    """A browser repeats its last texts to a new session, which tells them apart by this id."""

    def save(self, name: str, typed: dict[str, Any]) -> None:
        if save_text := self.savers.get(name):
            save_text(typed["text"], typed["bases"])
            self.replies[name]["isSaved"] = True


def expect_typing(key: str, savers: Mapping[str, SaveText]) -> dict[str, object]:
    """Note how to save each field of the element with this key, and return data for its script.

    The browser keeps unsaved text under the key, so that must differ from person to person.
    """
    inbox = _inboxes().setdefault(key, _Inbox())
    inbox.savers = savers
    return {"key": key, "inbox": inbox.id, "replies": inbox.replies}


def take_typing() -> list[Callable[[], None]]:
    """Return the work that saves each text that has newly arrived, in the order of typing."""
    arrived = []
    for key, inbox in _inboxes().items():
        if key not in st.session_state:
            inbox.savers = {}  # The element has left the page, and these hold on to its screen.
        for name, typed in (st.session_state.get(key, {}).get("typed") or {}).items():
            is_new = inbox.replies.get(name, {}).get("id") != typed["id"]
            if is_new and typed["inbox"] == inbox.id:
                inbox.replies[name] = {"id": typed["id"], "isSaved": False}
                arrived.append((typed["at"], partial(inbox.save, name, typed)))
    return [work for _, work in sorted(arrived, key=lambda one: one[0])]


def _inboxes() -> dict[str, _Inbox]:
    inboxes: dict[str, _Inbox] = st.session_state.setdefault("typing inboxes", {})
    return inboxes
