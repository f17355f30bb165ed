"""The form in which a person grades solvers' answers, one at a time."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import run_action
from app.widgets.answers import draw_whole_reply
from app.widgets.text import heading, html, note
from authoring.evaluation.audit import give_verdict
from authoring.evaluation.views import record_trace_exposure
from authoring.rules.text.words import pluralise
from schemas.runs import Answered

Verdicts = list[tuple[Answered, bool]]
"""The answers that a person has just graded, in order, each with whether it was correct."""


def draw_verdict_form(context: PageContext, answered: Answered, given: Verdicts) -> None:
    """Ask whether one answer is right, and add the verdict to `given`."""

    def give(*, correct: bool, attempted: bool) -> None:
        scope = (context.workspace, context.actor, context.set.name)
        give_verdict(*scope, answered, correct=correct, attempted=attempted)
        given.append((answered, correct))

    # A fixed height keeps the buttons under the pointer, from one answer to the next.
    with st.container(height=260, border=False):
        html(
            "<p>{}</p><p>The answer: <b>{}</b></p>", answered.question, " · ".join(answered.answers)
        )
        if not answered.is_whole_reply:
            html("<p>The solver said: <b>{}</b></p>", answered.candidate)
        if answered.reply:
            draw_whole_reply(answered.reply)
    choices = [("It is the same", True, True), ("It is different", False, True)]
    if answered.reply:
        choices.append(("It is no attempt", False, False))
    with st.container(horizontal=True):
        for label, correct, attempted in choices:
            work = partial(give, correct=correct, attempted=attempted)
            # A double click must not grade the next answer unseen.
            key = f"{label} {hash(answered)}"
            st.button(label, key=key, on_click=run_action, args=[work])


def _draw_change_last(context: PageContext, given: Verdicts) -> None:
    """Draw a button that reverses the last verdict, in case it was a slip."""
    if not given:
        return
    answered, correct = given[-1]

    def change() -> None:
        give_verdict(
            context.workspace, context.actor, context.set.name, answered, correct=not correct
        )
        given[-1] = answered, not correct

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Change my last", icon=":material/undo:", on_click=run_action, args=[change])
        verdict = "the same as" if correct else "different from"
        note(f"You said that “{answered.candidate[:80]}” is {verdict} “{answered.answers[0]}”.")


def draw_manual_grading(
    context: PageContext, run_id: str, waiting: Sequence[Answered], given: Verdicts
) -> None:
    """Ask for a verdict on the next of a run's ungraded answers.

    Verdicts are remembered in `given`, so that the run need not be graded again after each.
    """
    done = {answered for answered, _ in given}
    if remaining := [answered for answered in waiting if answered not in done]:
        heading(f"{pluralise(len(remaining), 'distinct answer')} left to grade")
        record_trace_exposure(context.workspace, context.actor, run_id, remaining[0].id)
        draw_verdict_form(context, remaining[0], given)
    else:
        heading("Nothing is left to grade")
    _draw_change_last(context, given)
