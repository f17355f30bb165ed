"""This module draws a trail as an indented list of nodes and clues, whose words can be edited."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import streamlit as st

from app.widgets.actions import run_action, save_typing
from app.widgets.table import on_new_clicks
from app.widgets.text import component
from app.widgets.typed_text import SaveText, expect_typing

_list = component("trail_list", "typed_text.js")

Actions = dict[str, Callable[[], object]]


@dataclass(frozen=True)
class Tag:
    """A few words at the end of a row. Without a `tone` they are plain text."""

    text: str
    tone: str | None = None
    hint: str = ""
    on_click: Callable[[], object] | None = None


@dataclass(frozen=True)
class TrailRow:
    """One row of the list. Only a clue has a `number`."""

    id: str
    depth: int
    text: str
    on_select: Callable[[], object]
    on_text: Callable[[str], object] | None = None
    """What to do with the text when it has been edited. Without this, it cannot be edited."""
    number: int = 0
    detail: str = ""
    tags: Sequence[Tag] = ()
    findings: Sequence[Tag] = ()
    """Tags that go on a line of their own, beneath the words. They cannot be clicked."""
    buttons: Actions = field(default_factory=dict)
    menu: Actions = field(default_factory=dict)
    selected: bool = False
    kind: Literal["node", "clue", "link", "heading"] = "node"


def _tag_data(tag: Tag) -> dict[str, object]:
    return {"text": tag.text, "tone": tag.tone, "hint": tag.hint, "acts": bool(tag.on_click)}


def trail_list(key: str, rows: Sequence[TrailRow], redraws: Sequence[str]) -> None:
    """Draw the rows. Unsaved words are kept under `key`, so it must be that of one person.

    Selecting a row or clicking a tag may change only what is open, and not the question. It draws
    again only the fragments whose keys are in `redraws`.
    """
    by_id = {row.id: row for row in rows}

    def handle(payload: list[str]) -> None:
        """Act on a row's id, and the label that was clicked if any."""
        row_id, label = payload
        if not (row := by_id.get(row_id)):
            return
        tags = {tag.text: tag.on_click for tag in row.tags}
        if action := {**row.buttons, **row.menu}.get(label):
            run_action(action)
        elif show := {"": row.on_select, **tags}.get(label):
            show()

    def on_clicks() -> None:
        save_typing()
        on_new_clicks(key, handle)()
        st.rerun("app" if st.session_state.get("acted") else redraws)

    drawn = [
        {
            "id": row.id,
            "depth": row.depth,
            "text": row.text,
            "editable": bool(row.on_text),
            "kind": row.kind,
            "number": row.number,
            "detail": row.detail,
            "tags": list(map(_tag_data, row.tags)),
            "findings": list(map(_tag_data, row.findings)),
            "buttons": list(row.buttons),
            "menu": list(row.menu),
            "selected": row.selected,
        }
        for row in rows
    ]
    typing = expect_typing(key, {row.id: _saver(row.on_text) for row in rows if row.on_text})
    _list(
        key=key,
        data={"rows": drawn, "typing": typing},
        on_typed_change=save_typing,
        on_clicks_change=on_clicks,
    )


def _saver(on_text: Callable[[str], object]) -> SaveText:
    return lambda text, _: on_text(text)
