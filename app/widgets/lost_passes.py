"""This module draws a lead's notice of the questions that stopped passing at an upgrade."""

from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen, switch_context
from app.widgets.actions import run_action
from app.widgets.lists import question_texts
from app.widgets.obstacles import describe_obstacles
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, html, note
from authoring.questions.backlog import leaving_backlog
from authoring.rules.text.words import pluralise
from authoring.sets.lost_passes import (
    LostPass,
    count_lost_passes,
    dismiss_lost_passes,
    lost_passes,
    summary_of,
)

_MAX_ROWS = 50
_WITH_JUDGE = "Many only wait for the judge: run what is due under Delivery, Quality."
_WITHOUT_JUDGE = (
    "Many only have a reply that somebody must read. Choose a judge in Settings "
    "and run what is due under Delivery, Quality, or ask a verifier to grade them."
)


def draw_lost_passes(context: PageContext) -> None:
    """Draw the open set's notice, and point to each other set that the person leads and has one."""
    with leaving_backlog():  # Another set's backlog is no reason for a notice about this one.
        counts = count_lost_passes(context.workspace, context.actor)
    if counts.pop(context.set.name, 0):
        _draw_notice(context)
    for name, count in counts.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            text = f"In {name}, {pluralise(count, 'question')} stopped passing at the upgrade."
            html('<div class="problem advice">{}</div>', text)
            st.button(escape_markdown(f"Open {name}"), on_click=partial(switch_context, set=name))


def _draw_notice(context: PageContext) -> None:
    scope = (context.workspace, context.actor, context.set.name)
    if not (lost := lost_passes(*scope)):
        return
    shown = lost[:_MAX_ROWS]
    texts = question_texts(context, (question.id for question in shown))
    with st.container(border=True):
        html('<div class="problem advice"><b>{}</b></div>', summary_of(lost))
        advice = _WITH_JUDGE if context.workspace.settings.judge.model else _WITHOUT_JUDGE
        note(
            f"Stored replies and searches were read again. {advice} "
            "A question leaves this list when it passes."
        )
        rows = [_row(question, texts[question.id]) for question in shown]
        table("No longer passing", rows, ["Question", "Held back by", "Released in"])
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
            Cell(describe_obstacles(question.unmet)),
            Cell(question.releases_label, "bad" if question.releases else ""),
        ],
        actions={"See why": partial(go_to_screen, "write", q=question.id)},
        id=question.id,
    )
