"""A person's verdicts on answers, one at a time."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from app.desk import Desk
from app.widgets.actions import act
from app.widgets.text import heading, html, note
from authoring.evaluation.audit import give_verdict
from authoring.evaluation.views import open_traces
from authoring.rules.text.words import counted
from schemas.runs import Answered

Given = list[tuple[Answered, bool]]


def ballot(desk: Desk, answered: Answered, given: Given) -> None:
    """Ask whether one answer is right, and add the verdict to `given`."""

    def give(*, correct: bool) -> None:
        give_verdict(desk.workspace, desk.actor, desk.set.name, answered, correct=correct)
        given.append((answered, correct))

    # A fixed height keeps the buttons under the pointer, from one answer to the next.
    with st.container(height=200, border=False):
        html(
            "<p>The answer: <b>{}</b><br>The solver said: <b>{}</b></p><p>{}</p>",
            " · ".join(answered.answers),
            answered.candidate[:2000],
            answered.question,
        )
    with st.container(horizontal=True):
        for label, correct in (("It is the same", True), ("It is different", False)):
            # A double click must not grade the next answer unseen.
            own = f"{label} {hash(answered)}"
            st.button(label, key=own, on_click=act, args=[partial(give, correct=correct)])


def _last_verdict(desk: Desk, given: Given) -> None:
    """A way back from a slip of the hand."""
    if not given:
        return
    answered, correct = given[-1]

    def change() -> None:
        give_verdict(desk.workspace, desk.actor, desk.set.name, answered, correct=not correct)
        given[-1] = answered, not correct

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Change my last", icon=":material/undo:", on_click=act, args=[change])
        verdict = "the same as" if correct else "different from"
        note(f"You said that “{answered.candidate[:80]}” is {verdict} “{answered.answers[0]}”.")


def by_hand(desk: Desk, run_id: str, waiting: Sequence[Answered], given: Given) -> None:
    """Go through a run's ungraded answers, without grading the run again after each."""
    done = {answered for answered, _ in given}
    if left := [one for one in waiting if one not in done]:
        heading(f"{counted(len(left), 'distinct answer')} left to grade")
        open_traces(desk.workspace, desk.actor, run_id, left[0].id)
        ballot(desk, left[0], given)
    else:
        heading("Nothing is left to grade")
    _last_verdict(desk, given)
