"""This module lays out the Verify screen: the question, then evidence, hunt and vote in order."""

from contextlib import nullcontext
from functools import partial

import streamlit as st
from markupsafe import Markup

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
from app.widgets.results import draw_findings_and_rivals, draw_gate, draw_hunt_form, draw_rival_form
from app.widgets.table import Cell
from app.widgets.text import escape_markdown, heading, html, note
from authoring.errors import BacktrailError
from authoring.inversion.funnel import Funnel
from authoring.people.permissions import OWNER, Action
from authoring.practice.samples import VERIFIER
from authoring.questions.views import QuestionView, has_seen
from authoring.review.verification import is_hunt_due
from authoring.review.verifier_queue import Review, open_review
from authoring.rules.gate.unique import open_rivals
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
    left, right = st.columns([7, 13], gap="large")
    with left, (question_pane := st.container(gap="xsmall", key="under-review")):
        _draw_under_review(context, review, in_pass=bool(pass_id))
    with right, st.container(gap="xsmall"):
        evidence, hunt, vote = (st.container(gap="xsmall") for _ in range(3))
    with evidence:
        _draw_task(1, "Read the evidence", "Does each quote show its claim?")
        counts = live_funnel(context, view)
        proof.draw_evidence(context, view, counts[0] if counts else None, with_comments=can_vote)
        draw_doubts(context, view)
    with vote:
        lacks_trail = _draw_vote(context, review, pass_id)
    if lacks_trail:
        with evidence:
            verification_pass.draw_citing(context, view, pass_id)
    with hunt:
        _draw_task(2, "Hunt for a second answer", tag=None if pass_id else _hunt_tag(view))
        _draw_hunt(context, view, counts)
    # The checks ask for a trail, which the verifier of a pass need not supply, so they are folded.
    with question_pane, st.expander("Checks", type="compact") if lacks_trail else nullcontext():
        if not lacks_trail:
            heading("Checks")
        draw_gate(view)


def _draw_under_review(context: PageContext, review: Review, *, in_pass: bool) -> None:
    """Draw the question, its answer, what changed since a vote, and the signs that it is easy."""
    proof.draw_question(review.view, in_pass=in_pass)
    if review.earlier and not in_pass:
        with st.container(border=True, gap="xsmall"):
            heading("Changed since an earlier vote")
            note(review.earlier)
            proof.draw_changes(review.changes)
    draw_ease_warnings(context, review.view)


def _draw_task(number: int, title: str, hint: str = "", tag: Cell | None = None) -> None:
    """Draw the heading of one of the verifier's three tasks."""
    html(
        '<div class="task {}"><h2>{}. {}</h2><span class="note">{}</span>{}</div>',
        "later" if number > 1 else "",
        number,
        title,
        hint,
        Markup('<span class="tag {}">{}</span>').format(tag.tone, tag.text) if tag else "",
    )


def _hunt_tag(view: QuestionView) -> Cell | None:
    """Return the tag that says what the hunt still needs from the verifier, if anything."""
    if open_rivals(view.case):
        return Cell("a rival is open", "bad")
    return Cell("needed before you approve", "warn") if is_hunt_due(view) else None


def _draw_hunt(
    context: PageContext, view: QuestionView, counts: tuple[Funnel, list[Finding]] | None
) -> None:
    """Draw all that could show a second answer: counts, the grid, others' answers, and tests."""
    if view.draft.links and counts:
        draw_summary(context, view, *counts)
    draw_grid(context, view)
    if Action.VERIFY in view.may:
        draw_findings_and_rivals(context, view)
    draw_answers(context, view, shows_misses=True)
    draw_replies(view, unfolds_first=False)
    draw_reverse_tests(context, view)
    with st.expander("I found another answer that fits", type="compact"):
        note("It becomes a rival, and holds the question back until a clue rules it out.")
        draw_rival_form(context, view)
    if Action.VERIFY in view.may:
        draw_hunt_form(context, view)


def _draw_vote(context: PageContext, review: Review, pass_id: str) -> bool:
    """Draw the ballot or a pass's form, and return whether a pass's question has no trail."""
    if pass_id:
        _draw_task(3, "Decide")
        return verification_pass.draw(context, review.view, pass_id)
    if Action.VERIFY in review.view.may:
        _draw_task(3, "Vote")
        with st.container(border=True, gap="xsmall"):
            ballot.draw(context, review)
    return False
