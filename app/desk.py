"""Who is acting, in which workspace and set. The browser remembers the choice."""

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
class Desk:
    """What every screen works with."""

    workspace: Workspace
    actor: Actor
    set: QuestionSet

    @property
    def jobs(self) -> "Jobs":
        return jobs_of(self.workspace)

    def may(self, action: Action) -> bool:
        return action in self._abilities

    def follow(self, set_name: str) -> None:
        """An address may name another set's question. Then the whole page turns to that set."""
        if set_name != self.set.name:
            _start_over(set=set_name)
            st.rerun()

    @property
    def leads_every_set(self) -> bool:
        return Action.LEAD in abilities(self.workspace, self.actor, None)

    @cached_property
    def _abilities(self) -> frozenset[Action]:
        return abilities(self.workspace, self.actor, self.set.name)


def workspace_at(root: Path) -> Workspace:
    with _lock:
        known = _workspaces.get(root)
        _workspaces[root] = known.reloaded() if known else open_workspace(root)
        return _workspaces[root]


def jobs_of(workspace: Workspace) -> "Jobs":
    from authoring.jobs.jobs import Jobs

    with _lock:
        return _jobs.setdefault(workspace.root, Jobs(workspace))


def cookie_name(root: Path) -> str:
    return f"backtrail-{hashlib.sha256(bytes(root)).hexdigest()[:8]}"


def recall(root: Path) -> dict[str, str]:
    """This tab's `place` (practice or real), `person` and `set`, kept in a cookie as well."""
    name = cookie_name(root)
    if "choices" not in st.session_state:
        try:
            stored = json.loads(unquote(st.context.cookies.get(name, "")))
            st.session_state.choices = {key: str(value) for key, value in stored.items()}
        except (ValueError, AttributeError):
            st.session_state.choices = {}
    choices: dict[str, str] = st.session_state.choices
    return choices


def remember(root: Path, actor: Actor) -> None:
    """Have the browser keep the choices, and tell `unsent.js` whose typing it keeps."""
    value = quote(json.dumps(st.session_state.choices))
    cookie = f"{cookie_name(root)}={value}; path=/; max-age=31536000; samesite=strict"
    script = f"document.cookie = '{cookie}'; window.unsentOf = '{digest(actor.name)[:12]}'"
    with st.container(key="unseen"):
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def choose(page: str = "home", q: str = "", **changes: str) -> None:
    """Change person, set or place. Nothing that the last person had on screen is kept."""
    _start_over(**changes)
    go(page, **({"q": q} if q else {}))


def _start_over(**changes: str) -> None:
    choices = {**({} if "place" in changes else st.session_state.choices), **changes}
    st.session_state.clear()
    st.session_state.choices = choices


def go(page: str, **query: str) -> None:
    """From a callback: show another screen."""
    st.session_state.destination = (page, query)
