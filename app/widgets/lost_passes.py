"""This module draws a lead's notice of the questions that stopped passing at an upgrade."""

from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.widgets.actions import run_action
from app.widgets.lists import question_texts
from app.widgets.table import Cell, Row, table
from app.widgets.text import html, note
from authoring.sets.lost_passes import LostPass, dismiss_lost_passes, lost_passes, summary_of

_MAX_ROWS = 50


def draw_lost_passes(context: PageContext) -> None:
    """Draw the notice, if any question has lost its pass."""
    scope = (context.workspace, context.actor, context.set.name)
    if not (lost := lost_passes(*scope)):
        return
    shown = lost[:_MAX_ROWS]
    texts = question_texts(context, (question.id for question in shown))
    with st.container(border=True):
        html('<div class="problem advice"><b>{}</b></div>', summary_of(lost))
        note(
            "Stored replies and searches were read again. Many inconclusive ones only wait for the "
            "judge: run what is due under Set, Checks. A question leaves this list when it passes."
        )
        rows = [_row(question, texts[question.id]) for question in shown]
        table("No longer passing", rows, ["Question", "Checks not met", "Released in"])
        if len(lost) > _MAX_ROWS:
            note(f"And {len(lost) - _MAX_ROWS:,} more, which “backtrail list” names.")
        with st.popover("Stop showing this"):
            note("The list is forgotten for all of this set's leads. The questions stay held back.")
            dismiss = partial(dismiss_lost_passes, *scope)
            st.button("Forget the list", on_click=run_action, args=[dismiss])


def _row(question: LostPass, text: str) -> Row:
    return Row(
        text,
        cells=[
            Cell(question.checks_label),
            Cell(question.releases_label, "bad" if question.releases else ""),
        ],
        actions={"See why": partial(go_to_screen, "write", q=question.id)},
        id=question.id,
    )
