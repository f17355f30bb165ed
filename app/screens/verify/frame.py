"""The frame of the Verify screen."""

from functools import partial

import streamlit as st

from app.desk import Desk, choose, go
from app.screens.verify import ballot, proof, second_look
from app.screens.verify.queue import open_one, waiting
from app.widgets.candidates import draw_near_misses, draw_summary, live_funnel
from app.widgets.evidence import draw_doubts
from app.widgets.practice import plays_every_role
from app.widgets.replies import draw_replies, draw_reverse_tests
from app.widgets.results import draw_answers, draw_decisions, draw_gate, draw_rival_form
from app.widgets.text import heading, html, md
from authoring.errors import BacktrailError
from authoring.inversion.funnel import Funnel
from authoring.people.permissions import OWNER, Action
from authoring.practice.samples import VERIFIER
from authoring.questions.views import QuestionView, has_seen
from authoring.review.verifier_queue import open_review
from authoring.rules.gate.unique import open_rivals
from authoring.rules.gate.verification import objection
from authoring.rules.text.words import counted
from schemas.gate import Finding


def draw(desk: Desk) -> None:
    try:
        _draw(desk)
    except BacktrailError as error:
        # The link at the top keeps this address, and so is no way out.
        st.error(md(str(error)))
        st.button("Back to Verify", type="primary", on_click=go, args=["verify"])


def _draw(desk: Desk) -> None:
    question_id, pass_id = st.query_params.get("q"), st.query_params.get("pass", "")
    if question_id and (
        st.session_state.get("opening") == question_id
        or has_seen(desk.workspace, desk.actor, question_id)
    ):
        _question(desk, question_id, pass_id)
        return
    st.title("Verify")
    queue = waiting(desk)
    if question_id or queue:
        st.write(
            f"Waiting for you: {counted(len(queue), 'question')}. You will see the answer, so "
            "you cannot attempt the same question blind."
        )
        chosen = (pass_id, question_id) if question_id else queue[0]
        st.button("Start verifying", type="primary", on_click=open_one, args=chosen)
        return
    st.info("Nothing is waiting for you to verify. You never verify your own questions.")
    if plays_every_role(desk) and desk.actor != VERIFIER:
        st.button("Go on as the verifier", on_click=partial(choose, "verify", person=VERIFIER.name))
    elif plays_every_role(desk):
        st.button("Go on as the author", on_click=partial(choose, person=OWNER.name))


def _question(desk: Desk, question_id: str, pass_id: str) -> None:
    review = open_review(desk.workspace, desk.actor, question_id)
    view = review.view
    desk.follow(view.set.name)
    votes = Action.VERIFY in view.may and not pass_id and "verification" in view.gate
    left, right = st.columns([11, 9], gap="medium")
    with left, (reading := st.container(gap="xsmall")):
        proof.draw_question(view, in_pass=bool(pass_id))
        if review.earlier and not pass_id:
            person, vote = review.earlier
            said = "approved it." if vote.approves else objection(vote, view.draft)
            with st.container(border=True, gap="xsmall"):
                heading(f"Changed since revision {vote.revision}")
                html('<div class="note">{} {}</div>', person, said)
                proof.draw_changes(review.changes)
        counts = live_funnel(desk, view)
        proof.draw_trail_of(desk, view, counts[0] if counts else None, comments=votes)
    with right, st.container(gap="xsmall"):
        if pass_id and second_look.draw(desk, view, pass_id):
            with reading:
                second_look.draw_citing(desk, view, pass_id)
            # The checks ask for a trail, which is not this verifier's to supply.
            with st.expander(
                "Checks, rivals and models", bool(open_rivals(view.case)), type="compact"
            ):
                _checks(desk, view, counts)
            return
        if grades := bool(view.case.ungraded):
            draw_answers(desk, view)
        if not pass_id and Action.VERIFY in view.may:
            with st.container(border=True, gap="xsmall"):
                ballot.draw(desk, review)
        _checks(desk, view, counts, answers=not grades)


def _checks(
    desk: Desk,
    view: QuestionView,
    counts: tuple[Funnel, list[Finding]] | None,
    *,
    answers: bool = True,
) -> None:
    if Action.VERIFY in view.may:
        draw_decisions(desk, view)
    draw_doubts(desk, view)
    if view.draft.links:
        heading("Candidates")
        if counts:
            draw_summary(desk, view, *counts)
        draw_near_misses(desk, view)
    heading("Checks")
    draw_gate(view)
    if answers:
        draw_answers(desk, view)
    draw_reverse_tests(desk, view)
    draw_replies(view)
    draw_rival_form(desk, view)
