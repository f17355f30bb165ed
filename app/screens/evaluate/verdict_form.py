"""The form in which a person grades solvers' answers, one at a time."""

from collections.abc import Callable, Sequence

import streamlit as st

from app.context import PageContext
from app.widgets.answers import CHOICES, Choice, draw_choices, draw_guidance, draw_whole_reply
from app.widgets.text import heading, html, note
from authoring.evaluation.audit import give_verdict
from authoring.evaluation.views import record_trace_exposure
from authoring.rules.text.words import pluralise
from schemas.runs import Answered

Verdicts = list[tuple[Answered, Choice]]
"""The answers that a person has just graded, in order, each with their verdict."""


def draw_verdict_form(context: PageContext, answered: Answered, given: Verdicts) -> None:
    """Ask whether one answer is right, and add the verdict to `given`."""
    with st.container(gap="xsmall"):
        html("<div>{}</div>", answered.question)
        html("<div>Answer: <b>{}</b></div>", " · ".join(answered.answers))
        html("<div><b>The solver</b> replied:</div>")
        draw_whole_reply(answered.reply or answered.candidate, answered.answers)
        draw_verdict_buttons(context, answered, lambda choice: given.append((answered, choice)))


def draw_verdict_buttons(
    context: PageContext, answered: Answered, then: Callable[[Choice], None], standing: str = ""
) -> None:
    """Offer each verdict but the `standing` one, and call `then` once one is recorded."""

    def give(choice: Choice) -> None:
        scope = (context.workspace, context.actor, context.set.name)
        give_verdict(*scope, answered, correct=choice.correct, attempted=choice.attempted)
        then(choice)

    draw_guidance(answered.answers[0], is_reply=bool(answered.reply))
    choices = (one for one in CHOICES if one.attempted or answered.reply)
    # The key is this answer's own, since a double click must not grade the next answer unseen.
    key = f"verdict {hash(answered)}"
    draw_choices(key, (one for one in choices if one.standing != standing), give)


def _draw_change_last(given: Verdicts) -> None:
    """Draw a button that brings the last answer back to be graded again, in case of a slip."""
    if not given:
        return
    answered, choice = given[-1]

    def go_back() -> None:
        given[:] = [verdict for verdict in given if verdict[0] != answered]

    with st.container(horizontal=True, vertical_alignment="center"):
        key = f"change {hash(answered)}"  # so that a double click goes back only once
        st.button("Change my last", key=key, icon=":material/undo:", on_click=go_back)
        note(
            f"You marked “{answered.candidate[:80]}” as {choice.standing}. "
            "Earlier verdicts can be changed under Traces."
        )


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
    _draw_change_last(given)
