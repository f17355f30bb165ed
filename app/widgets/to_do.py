"""This module draws a checklist as a row of numbered cards, each with the button that does it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st

from app.widgets.actions import run_action
from app.widgets.text import html


class ToDo(NamedTuple):
    """One step of a checklist. Without an `action`, its button is switched off."""

    title: str
    about: str
    button: str
    action: Callable[[], object] | None
    is_done: bool


def draw_to_do(steps: Sequence[ToDo]) -> None:
    """Draw the steps. The button of the first that can be done stands out."""
    next_step = next((step for step in steps if step.action and not step.is_done), None)
    with st.container(horizontal=True, gap="xsmall", key="to-do"):
        for number, step in enumerate(steps, 1):
            with st.container(border=True, gap="xsmall", key=f"to-do-{number}"):
                html(
                    '<div class="to-do {}"><b><i>{}</i>{}</b><div class="note">{}</div></div>',
                    *(("done", "✓") if step.is_done else ("", number)),
                    step.title,
                    step.about,
                )
                st.button(
                    step.button,
                    key=f"do {number}",
                    type="primary" if step is next_step else "secondary",
                    disabled=not step.action,
                    on_click=run_action,
                    args=[step.action],
                )
