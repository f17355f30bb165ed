"""This module lays out the Verify screen: the evidence on the left, the decisions on the right."""

from functools import partial

import streamlit as st

from app.desk import Desk, choose, go
from app.screens.verify import ballot, proof, verification_pass
from app.screens.verify.queue import open_for_verifying, waiting_questions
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
    """Draw the question that the address names, or else how many wait for this verifier."""
    try:
        _draw(desk)
    except BacktrailError as error:
        # The menu's link to Verify keeps the question in the address, so it would fail again.
        st.error(md(str(error)))
        st.button("Back to Verify", type="primary", on_click=go, args=["verify"])


def _draw(desk: Desk) -> None:
    question_id, pass_id = st.query_params.get("q"), st.query_params.get("pass", "")
    if question_id and (
        st.session_state.get("opening") == question_id
        or has_seen(desk.workspace, desk.actor, question_id)
    ):
        _draw_question(desk, question_id, pass_id)
        return
    st.title("Verify")
    queue = waiting_questions(desk)
    if question_id or queue:
        st.write(
            f"Waiting for you: {counted(len(queue), 'question')}. You will see the answer, so "
            "you cannot attempt the same question blind."
        )
        chosen = (pass_id, question_id) if question_id else queue[0]
        st.button("Start verifying", type="primary", on_click=open_for_verifying, args=chosen)
        return
    st.info("Nothing is waiting for you to verify. You never verify your own questions.")
    if plays_every_role(desk) and desk.actor != VERIFIER:
        st.button("Go on as the verifier", on_click=partial(choose, "verify", person=VERIFIER.name))
    elif plays_every_role(desk):
        st.button("Go on as the author", on_click=partial(choose, person=OWNER.name))


def _draw_question(desk: Desk, question_id: str, pass_id: str) -> None:
    """Draw one question to verify. `pass_id` names its verification pass, or is empty if none."""
    review = open_review(desk.workspace, desk.actor, question_id)
    view = review.view
    desk.switch_to_set(view.set.name)
    can_vote = Action.VERIFY in view.may and not pass_id and "verification" in view.gate
    left, right = st.columns([11, 9], gap="medium")
    with left, (evidence_column := st.container(gap="xsmall")):
        proof.draw_question(view, in_pass=bool(pass_id))
        if review.earlier and not pass_id:
            person, vote = review.earlier
            summary = "approved it." if vote.approves else objection(vote, view.draft)
            with st.container(border=True, gap="xsmall"):
                heading(f"Changed since revision {vote.revision}")
                html('<div class="note">{} {}</div>', person, summary)
                proof.draw_changes(review.changes)
        counts = live_funnel(desk, view)
        proof.draw_evidence(desk, view, counts[0] if counts else None, with_comments=can_vote)
    with right, st.container(gap="xsmall"):
        if pass_id and verification_pass.draw(desk, view, pass_id):
            with evidence_column:
                verification_pass.draw_citing(desk, view, pass_id)
            # The checks are folded away: they ask for a trail, which this verifier need not supply.
            with st.expander(
                "Checks, rivals and models", bool(open_rivals(view.case)), type="compact"
            ):
                _draw_checks(desk, view, counts)
            return
        if needs_grading := bool(view.case.ungraded):
            draw_answers(desk, view)
        if not pass_id and Action.VERIFY in view.may:
            with st.container(border=True, gap="xsmall"):
                ballot.draw(desk, review)
        _draw_checks(desk, view, counts, with_answers=not needs_grading)


def _draw_checks(
    desk: Desk,
    view: QuestionView,
    counts: tuple[Funnel, list[Finding]] | None,
    *,
    with_answers: bool = True,
) -> None:
    """Draw the open decisions, the candidates, the checks' results and the models' replies.

    `with_answers` is False when the answers that were given are already shown higher up.
    """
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
    if with_answers:
        draw_answers(desk, view)
    draw_reverse_tests(desk, view)
    draw_replies(view)
    draw_rival_form(desk, view)
