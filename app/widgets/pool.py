"""This module draws the table of a pool's videos or subjects, with what can be done to each."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.widgets.actions import set_state, text_form
from app.widgets.table import Cell, Row, table
from app.widgets.text import html, note
from authoring.anchors.claims import PoolEntry, reject_entry, release_entry
from authoring.people.permissions import Action
from authoring.questions.pool_claims import Entry, Pool

Actions = dict[str, Callable[[], object]]

_TONES = {"free": "info", "claimed": "warn", "anchored": "good", "rejected": "bad", "failed": "bad"}
_MAX_ROWS = 200


def draw_entries(
    context: PageContext,
    pool: Pool[Entry],
    entries: Sequence[PoolEntry],
    example_reason: str,
    own_actions: Callable[[PoolEntry], Actions] = lambda _: {},
    height: int = 0,
) -> None:
    """Draw a pool's entries. `own_actions` gives the buttons that only this pool has."""
    rows, is_lead = [], context.may(Action.LEAD)
    scope = (context.workspace, context.actor, pool)
    for entry in entries[:_MAX_ROWS]:
        actions, release = own_actions(entry), partial(release_entry, *scope, entry.id)
        if entry.state == "rejected":
            actions.setdefault("Bring back", release)
        elif entry.mine and entry.question_id not in (None, st.query_params.get("q")):
            actions["Open"] = partial(go_to_screen, "write", q=entry.question_id or "")
        if entry.state in ("claimed", "anchored") and (entry.mine or is_lead):
            actions["Give back"] = release
        if entry.state in ("free", "failed") or "Give back" in actions:
            actions["Reject"] = partial(set_state, rejecting=entry.id)
        cells = [Cell(entry.topic), Cell(entry.state, _TONES.get(entry.state, ""))]
        rows.append(Row(entry.title, entry.detail, cells=cells, actions=actions, id=entry.id))
    for entry in entries:
        if entry.id == st.session_state.get("rejecting") and entry.state != "rejected":
            html("<div>Reject <b>{}</b></div>", entry.title)
            work = partial(reject_entry, *scope, entry.id)
            text_form("reject", "Reject it", {"Why will it not do?": example_reason}, work)
    table(f"{pool.noun.capitalize()}s", rows, height=height)
    if len(entries) > _MAX_ROWS:
        note(f"The first {_MAX_ROWS}. Choose a topic to see more.")
