"""This module draws a dense table with buttons on its rows.

The whole table is one Streamlit element, so that long lists stay quick.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from app.widgets.actions import run_action
from app.widgets.text import TONES, component, readable_status, split_at_spans
from authoring.rules.gate.keys import digest

_table = component("table")


@dataclass(frozen=True)
class Cell:
    """One cell of a table, to the right of the row's title. Without a `tone` it is plain text."""

    text: str
    tone: str | None = None
    """The colour of a tag to draw the text in: good, bad, warn, info, or empty for grey."""
    bar: float | None = None
    """The length, from 0 to 1, of a bar to draw behind the text."""
    action: Callable[[], object] | None = None
    """What a click on the cell does. With one, the cell is a button whose name is `hint`."""
    hint: str = ""


def status_cell(word: str) -> Cell:
    """Return a cell that shows a question's stage or a check's status as a coloured tag."""
    return Cell(readable_status(word), TONES.get(word, ""))


@dataclass(frozen=True)
class Row:
    """One row of a table: a `lead` such as a number, a `title` over its `detail`, then `cells`.

    `actions` maps the label of each of the row's buttons to what a click on it does.
    """

    title: str
    detail: str = ""
    lead: str = ""
    cells: Sequence[Cell] = ()
    actions: dict[str, Callable[[], object]] = field(default_factory=dict)
    marks: Sequence[tuple[int, int]] = ()
    """The start and end of each stretch of the title to highlight."""
    id: str = ""
    """An id that tells this row from another with the same words."""


def on_new_clicks(key: str, handle: Callable[[Any], object]) -> Callable[[], None]:
    """Return a callback that passes each new click on one of our own elements to `handle`.

    An element sends its last few clicks every time, so that none is lost. The callback skips those
    that it has already handled.
    """

    def clicked() -> None:
        seen = st.session_state.setdefault("clicks seen", set())
        # The element's state is missing if a change of person or set has emptied the session.
        for click_id, payload in st.session_state.get(key, {}).get("clicks") or []:
            if click_id not in seen:
                seen.add(click_id)
                handle(payload)

    return clicked


def table(
    name: str,
    rows: Sequence[Row],
    columns: Sequence[str] = (),
    height: int = 0,
    chosen: set[str] | None = None,
    hints: Mapping[str, str] | None = None,
) -> None:
    """Draw the rows as a table, under a `name` that must be unique on the page.

    `columns` holds the heading of the titles and then those of the cells. With a `height`, in
    pixels, a longer table scrolls. With `chosen`, the rows have tick boxes, which add their ids to
    that set and remove them. `hints` maps a heading to its tooltip.
    """
    key = f"table-{digest(name)[:12]}"
    ids = [digest(row.id or (row.lead, row.title, row.detail))[:12] for row in rows]
    actions = {
        f"{row_id} {label}": action
        for row_id, row in zip(ids, rows, strict=True)
        for label, action in row.actions.items()
    }
    actions |= {
        f"{row_id}:{number}": cell.action
        for row_id, row in zip(ids, rows, strict=True)
        for number, cell in enumerate(row.cells)
        if cell.action
    }

    def handle(payload: str | dict[str, bool]) -> None:
        """Act on a click: a string names a row's button, and a dict gives rows' new ticks."""
        if isinstance(payload, str):
            if payload in actions:
                run_action(actions[payload])
        elif chosen is not None:
            for row_id, row in zip(ids, rows, strict=True):
                if row_id in payload:
                    (chosen.add if payload[row_id] else chosen.discard)(row.id)

    drawn = [
        {
            "id": row_id,
            "lead": row.lead,
            "title": split_at_spans(row.title, row.marks),
            "detail": row.detail,
            "cells": [{**vars(cell), "action": bool(cell.action)} for cell in row.cells],
            "actions": list(row.actions),
        }
        for row_id, row in zip(ids, rows, strict=True)
    ]
    data = {"name": name, "rows": drawn, "columns": list(columns), "height": height}
    ticks = None if chosen is None else [row.id in chosen for row in rows]
    data |= {"hints": dict(hints or {}), "ticks": ticks}
    _table(key=key, data=data, on_clicks_change=on_new_clicks(key, handle))
