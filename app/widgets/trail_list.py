"""This module draws a trail as an indented list of nodes and clues, whose words can be edited."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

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
    """One row of the list: a clue if it has a `number`, and otherwise a node."""

    id: str
    depth: int
    text: str
    on_select: Callable[[], object]
    on_text: Callable[[str], object] | None = None
    """What to do with the text when it has been edited. Without this, it cannot be edited."""
    number: int = 0
    detail: str = ""
    tags: Sequence[Tag] = ()
    buttons: Actions = field(default_factory=dict)
    menu: Actions = field(default_factory=dict)
    selected: bool = False
    is_heading: bool = False


def trail_list(key: str, rows: Sequence[TrailRow]) -> None:
    """Draw the rows. Unsaved words are kept under `key`, so it must be that of one person."""
    by_id = {row.id: row for row in rows}

    def handle(payload: list[str]) -> None:
        """Act on a row's id, and the label that was clicked if any."""
        row_id, label = payload
        if not (row := by_id.get(row_id)):
            return
        tags = {tag.text: tag.on_click for tag in row.tags}
        if action := {"": row.on_select, **tags, **row.buttons, **row.menu}.get(label):
            run_action(action)

    drawn = [
        {
            "id": row.id,
            "depth": row.depth,
            "text": row.text,
            "editable": bool(row.on_text),
            "kind": "heading" if row.is_heading else "clue" if row.number else "node",
            "number": row.number,
            "detail": row.detail,
            "tags": [
                {"text": tag.text, "tone": tag.tone, "hint": tag.hint, "acts": bool(tag.on_click)}
                for tag in row.tags
            ],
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
        on_clicks_change=on_new_clicks(key, handle),
    )


def _saver(on_text: Callable[[str], object]) -> SaveText:
    return lambda text, _: on_text(text)
