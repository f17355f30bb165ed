"""A dense list with buttons on its rows, drawn as one element so that long lists stay quick."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from app.widgets.actions import act
from app.widgets.text import TONES, component, pieces, said
from authoring.rules.gate.keys import digest

_table = component("table")


@dataclass(frozen=True)
class Cell:
    text: str
    tone: str | None = None
    """With a tone, even an empty one, the text is drawn as a tag."""
    bar: float | None = None
    """A share, from 0 to 1, to draw behind the text."""


def status(word: str) -> Cell:
    return Cell(said(word), TONES.get(word, ""))


@dataclass(frozen=True)
class Row:
    title: str
    detail: str = ""
    lead: str = ""
    cells: Sequence[Cell] = ()
    actions: dict[str, Callable[[], object]] = field(default_factory=dict)
    marks: Sequence[tuple[int, int]] = ()
    """Stretches of the title to highlight."""
    id: str = ""
    """Tells it from another row with the same words."""


def on_new_clicks(key: str, handle: Callable[[Any], object]) -> Callable[[], None]:
    """A callback for an element that sends its last few clicks, which handles each only once."""

    def clicked() -> None:
        seen = st.session_state.setdefault("clicks seen", set())
        # A change of person or set, in the same run, has already cleared the element's state.
        for click, what in st.session_state.get(key, {}).get("clicks") or []:
            if click not in seen:
                seen.add(click)
                handle(what)

    return clicked


def table(
    name: str,
    rows: Sequence[Row],
    columns: Sequence[str] = (),
    height: int = 0,
    chosen: set[str] | None = None,
) -> None:
    """`name` is unique on the page. `columns` heads the title and then the cells.

    With `chosen`, rows have tick boxes, which put their ids into it and take them out.
    """
    key = f"table-{digest(name)[:12]}"
    ids = [digest(row.id or (row.lead, row.title, row.detail))[:12] for row in rows]
    actions = {
        f"{row_id} {label}": action
        for row_id, row in zip(ids, rows, strict=True)
        for label, action in row.actions.items()
    }

    def handle(what: str | dict[str, bool]) -> None:
        if isinstance(what, str):
            if what in actions:
                act(actions[what])
        elif chosen is not None:
            for row_id, row in zip(ids, rows, strict=True):
                if row_id in what:
                    (chosen.add if what[row_id] else chosen.discard)(row.id)

    drawn = [
        {
            "id": row_id,
            "lead": row.lead,
            "title": pieces(row.title, row.marks),
            "detail": row.detail,
            "cells": [vars(cell) for cell in row.cells],
            "actions": list(row.actions),
        }
        for row_id, row in zip(ids, rows, strict=True)
    ]
    data = {"name": name, "rows": drawn, "columns": list(columns), "height": height}
    ticks = None if chosen is None else [row.id in chosen for row in rows]
    _table(key=key, data={**data, "ticks": ticks}, on_clicks_change=on_new_clicks(key, handle))
