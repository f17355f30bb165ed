"""This module draws the verifier's checklist, and the buttons that approve, return or reject."""

from contextlib import nullcontext
from functools import partial

import streamlit as st

from app.context import PageContext, switch_context
from app.screens.verify.proof import comment_key
from app.screens.verify.queue import open_next
from app.widgets.actions import redraw_page_if_acted, run_action
from app.widgets.practice import plays_every_role
from app.widgets.text import heading, html, note
from authoring.practice.samples import SOLVER
from authoring.questions.guidance import is_ready_for_solvers
from authoring.review.verification import CHECKLIST, vote
from authoring.review.verifier_queue import Review, to_verify
from authoring.rules.gate.verification import describe_vote
from schemas.records import Point, Vote


def draw(context: PageContext, review: Review) -> None:
    """Draw the votes that this verifier may see, and the form for their own vote."""
    view, practises_alone = review.view, plays_every_role(context)
    skip = partial(open_next, context, ("", view.id))
    if review.no_ballot:
        html("<div>{}</div>", review.no_ballot)
        note("Settle whatever is open for you here, and go on.")
        st.button("Next question", shortcut="n", on_click=run_action, args=[skip])
        return
    ticked: set[Point] = st.session_state.setdefault(f"ticked {view.id} {view.revision}", set())

    def cast(*, approves: bool, rejects: bool = False) -> None:
        """Record the vote and open the next question, unless this one still needs the verifier.

        Somebody who is practising alone stays on an approved question, to go on as its solver.
        """
        ballot = Vote(
            approves=approves,
            rejects=rejects,
            comment=st.session_state[comment_key(view)],
            on_clues={
                clue.id: st.session_state[comment_key(view, clue.id)] for clue in view.draft.clues
            },
            ticked=tuple(point for point in CHECKLIST if point in ticked),
            settles=review.settles,
        )
        vote(context.workspace, context.actor, view.id, ballot, seen_revision=view.revision)
        if approves and view.id in to_verify(context.workspace, context.actor, view.set.name):
            left = "grade the answers above" if view.case.ungraded else "see what is open above"
            st.toast(f"It still needs you: {left}.")
        elif not (practises_alone and approves):
            skip()

    if review.settles:
        heading("The verifiers disagree: your vote settles it")
    for person, cast_vote in review.votes.items():
        html(
            '<div class="{}"><b>{}</b> {}</div>',
            "" if cast_vote.approves else "problem",
            person,
            describe_vote(cast_vote, view.draft),
        )
    own_vote = review.votes.get(context.actor.name)
    if approved := bool(own_vote and own_vote.approves and not review.settles):
        with st.container(horizontal=True, gap="xsmall"):
            if practises_alone and is_ready_for_solvers(view):
                switch_person = partial(switch_context, "solve", person=SOLVER.name, q=view.id)
                st.button("Go on as the solver", type="primary", on_click=switch_person)
            st.button("Next question", shortcut="n", on_click=run_action, args=[skip])
    with st.expander("Change my vote", type="compact") if approved else nullcontext():
        points, comment = st.columns(2)
        with points:
            _draw_checklist(ticked)
        comment.text_area(
            "Comment for the author", key=comment_key(view), height=100, persist_state="session"
        )
        with st.container(horizontal=True, gap="xsmall"):
            approve = [partial(cast, approves=True), "Approved."]
            st.button("Approve", type="primary", shortcut="a", on_click=run_action, args=approve)
            send_back = [partial(cast, approves=False), "Returned."]
            st.button("Return", shortcut="b", on_click=run_action, args=send_back)
            reject = [partial(cast, approves=False, rejects=True), "Rejected."]
            st.button("Reject", shortcut="x", on_click=run_action, args=reject)
            if not approved:
                st.button("Skip", shortcut="n", on_click=run_action, args=[skip])
        note("Return it to be mended. Reject it if it cannot be: that retires it.")


@st.fragment
def _draw_checklist(ticked: set[Point]) -> None:
    """Draw the points to check, as buttons that add to and remove from `ticked`.

    This is a fragment, so that a tick does not run the whole page again.
    """
    # If a vote's shortcut arrived together with a tick's, the whole page must be drawn again.
    redraw_page_if_acted()
    with st.container(gap=None, key="checklist"):
        for number, (point, text) in enumerate(CHECKLIST.items(), 1):
            st.button(
                text,
                key=f"point {point}",
                type="tertiary",
                icon=":material/check_box:"
                if point in ticked
                else ":material/check_box_outline_blank:",
                shortcut=str(number),
                on_click=ticked.symmetric_difference_update,
                args=[{point}],
            )
