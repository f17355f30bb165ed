"""This module draws models' replies and their steps, and the verifier's tests of the answer."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import start_in_background
from app.widgets.answers import ANSWER_CELLS, draw_whole_reply
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, html, note
from authoring.people.permissions import Action
from authoring.questions.views import QuestionView
from authoring.review.answer_tests import (
    is_reassuring,
    latest_answer_test,
    outcome,
    run_answer_test,
)
from authoring.rules.gate.services_shown import services_shown
from authoring.rules.tracing.stops import typed_into
from authoring.rules.trail.stretches import clues_used
from schemas.records import Reply, ReverseKind

_OUTCOMES = {
    "solved": "correct",
    "missed": "incorrect",
    "unread": "unsure",
    "no attempt": "no attempt",
}
_REVERSE_TESTS: dict[ReverseKind, str] = {
    "evidence": "Does a model reach the answer from the evidence?",
    "second answer": "Can a searching model find another answer?",
}


def draw_replies(view: QuestionView, *, unfolds_first: bool = True) -> None:
    """Draw up to twelve models' replies to the current wording, with the correct ones first."""
    case = view.case
    replies = case.replies[::-1]
    replies.sort(key=lambda reply: case.outcome(reply) != "solved")
    for number, reply in enumerate(replies[:12]):
        grade = ANSWER_CELLS[_OUTCOMES[case.outcome(reply)]].text
        if reply.problem and not (reply.text or reply.answer):
            grade = "the call failed"
        given = ", with the video" if reply.with_video else ""
        if reply in case.loop_replies:
            given += ", during hardening"
        title = f"{reply.solver.label}{given}: {grade}"
        with st.expander(
            escape_markdown(title),
            expanded=unfolds_first and number == 0,
            type="compact",
            key=f"reply {number}",
        ):
            _draw_reply(view, reply, str(number))
    if services := services_shown(case):
        note(f"This question has been shown to: {' · '.join(services)}.")


def _draw_reply(view: QuestionView, reply: Reply, key: str) -> None:
    """Draw one reply's text, the tool calls that led to it, and its cost."""
    if reply.problem:
        html('<div class="problem">{}</div>', reply.problem)
    if reply.text:
        draw_whole_reply(reply.text, view.draft.answers)
    rows = [
        Row(
            " · ".join(call.arguments.values()),
            call.failure or ", ".join(call.urls[:3]),
            f"{number + 1}. {call.tool.replace('_', ' ')}",
            [Cell(", ".join(f"clue {n}" for n in used), "info")],
            id=str(number),
        )
        for number, call in enumerate(reply.trace)
        for used in [clues_used(view.draft, typed_into(call))]
    ]
    table(f"Steps {key}", rows, height=240)
    if reply.model_version:
        cost = "price unknown" if reply.cost is None else f"${reply.cost:.4f}"
        tokens = reply.input_tokens + reply.output_tokens
        ended = "" if reply.ended == "by choice" else f" · stopped by the {reply.ended}"
        note(f"{reply.model_version} · {reply.reasoning_label} · {tokens:,} tokens · {cost}{ended}")


def draw_reverse_tests(context: PageContext, view: QuestionView) -> None:
    """Draw the two tests that a verifier can have a model run on the answer, with their results.

    One asks whether the evidence leads to the answer, and the other looks for a second answer.
    """
    if not (view.case.panel and Action.VOUCH in view.may):
        return
    rows = []
    for kind, question in _REVERSE_TESTS.items():
        latest = latest_answer_test(view.case, kind)
        work = partial(run_answer_test, context.workspace, context.actor, view.id, kind)
        is_due = not latest or bool(latest.reply.problem)
        run = partial(start_in_background, "Asking the model…", work, lambda _: None)
        detail = f"{latest.reply.solver.label}. {outcome(latest)}" if latest else ""
        cell = Cell("as expected" if latest else "", "good")
        if latest and not is_reassuring(latest):
            cell = Cell("look into it", "warn")
        rows.append(
            Row(question, detail, cells=[cell], actions={"Ask a model": run} if is_due else {})
        )
    table("Reverse tests", rows)
