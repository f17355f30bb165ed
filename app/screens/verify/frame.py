"""This module lays out the Verify screen: the evidence on the left, the decisions on the right."""

from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen, switch_context
from app.screens.verify import ballot, proof, verification_pass
from app.screens.verify.queue import count_questions_in, open_for_verifying, waiting_questions
from app.widgets.answers import draw_answers
from app.widgets.candidates import draw_summary, live_funnel
from app.widgets.ease_warnings import draw_ease_warnings
from app.widgets.evidence import draw_doubts
from app.widgets.grid.frame import draw_grid
from app.widgets.practice import plays_every_role
from app.widgets.replies import draw_replies, draw_reverse_tests
from app.widgets.results import draw_decisions, draw_gate, draw_rival_form
from app.widgets.text import escape_markdown, heading, note
from authoring.errors import BacktrailError
from authoring.inversion.funnel import Funnel
from authoring.people.permissions import OWNER, Action
from authoring.practice.samples import VERIFIER
from authoring.questions.views import QuestionView, has_seen
from authoring.review.verifier_queue import open_review
from authoring.rules.gate.unique import open_rivals
from authoring.rules.grid.columns import grids_of
from authoring.rules.text.words import pluralise
from schemas.gate import Finding


def draw(context: PageContext) -> None:
    """Draw the question that the address names, or else how many wait for this verifier."""
    try:
        _draw(context)
    except BacktrailError as error:
        # The menu's link to Verify keeps the question in the address, so it would fail again.
        st.error(escape_markdown(str(error)))
        st.button("Back to Verify", type="primary", on_click=go_to_screen, args=["verify"])


def _draw(context: PageContext) -> None:
    question_id, pass_id = st.query_params.get("q"), st.query_params.get("pass", "")
    if question_id and (
        st.session_state.get("opening") == question_id
        or has_seen(context.workspace, context.actor, question_id)
    ):
        _draw_question(context, question_id, pass_id)
        return
    st.title("Verify")
    queue = waiting_questions(context)
    if question_id or queue:
        waiting = pluralise(count_questions_in(queue), "question")
        st.write(
            f"Waiting for you: {waiting}. You will see the answer, so "
            "you cannot attempt the same question blind."
        )
        chosen = (pass_id, question_id) if question_id else queue[0]
        st.button("Start verifying", type="primary", on_click=open_for_verifying, args=chosen)
        return
    st.info(
        "Nothing is waiting for you to verify. "
        "You never verify a question that you wrote or attempted."
    )
    if plays_every_role(context) and context.actor != VERIFIER:
        st.button(
            "Go on as the verifier",
            on_click=partial(switch_context, "verify", person=VERIFIER.name),
        )
    elif plays_every_role(context):
        st.button("Go on as the author", on_click=partial(switch_context, person=OWNER.name))


def _draw_question(context: PageContext, question_id: str, pass_id: str) -> None:
    """Draw one question to verify. `pass_id` names its verification pass, or is empty if none."""
    review = open_review(context.workspace, context.actor, question_id)
    view = review.view
    context.switch_to_set(view.set.name)
    can_vote = Action.VERIFY in view.may and not pass_id and not review.no_ballot
    left, right = st.columns([11, 9], gap="medium")
    with left, (evidence_column := st.container(gap="xsmall")):
        proof.draw_question(view, in_pass=bool(pass_id))
        if review.earlier and not pass_id:
            with st.container(border=True, gap="xsmall"):
                heading("Changed since an earlier vote")
                note(review.earlier)
                proof.draw_changes(review.changes)
        counts = live_funnel(context, view)
        proof.draw_evidence(context, view, counts[0] if counts else None, with_comments=can_vote)
        draw_ease_warnings(context, view)
    with right, st.container(gap="xsmall"):
        if pass_id and verification_pass.draw(context, view, pass_id):
            with evidence_column:
                verification_pass.draw_citing(context, view, pass_id)
            draw_answers(context, view, shows_misses=True)
            # The checks are folded away: they ask for a trail, which this verifier need not supply.
            with st.expander(
                "Checks, rivals and models", bool(open_rivals(view.case)), type="compact"
            ):
                _draw_candidates(context, view, counts)
                _draw_checks(context, view)
            return
        with evidence_column:
            _draw_candidates(context, view, counts)
        if needs_reading := bool(view.case.ungraded or view.case.misses_by_rules_alone):
            draw_answers(context, view, shows_misses=True)
        if not pass_id and Action.VERIFY in view.may:
            with st.container(border=True, gap="xsmall"):
                if can_vote and grids_of(view.draft):
                    note("Before you vote, see “Could anything else fit?” under the clues.")
                ballot.draw(context, review)
        if not needs_reading:
            draw_answers(context, view)
        _draw_checks(context, view)


def _draw_candidates(
    context: PageContext, view: QuestionView, counts: tuple[Funnel, list[Finding]] | None
) -> None:
    """Draw how many candidates the graph leaves, and the grid of candidates by clues."""
    if view.draft.links and counts:
        heading("Candidates")
        draw_summary(context, view, *counts)
    draw_grid(context, view)


def _draw_checks(context: PageContext, view: QuestionView) -> None:
    """Draw the open decisions, the checks' results and the models' replies."""
    if Action.VERIFY in view.may:
        draw_decisions(context, view)
    draw_doubts(context, view)
    heading("Checks")
    draw_gate(view)
    draw_reverse_tests(context, view)
    draw_replies(view)
    draw_rival_form(context, view)
