"""What models replied and how they got there, and the verifier's reverse tests."""

from functools import partial

import streamlit as st

from app.desk import Desk
from app.widgets.actions import start
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, md, note
from authoring.people.permissions import Action
from authoring.questions.views import QuestionView
from authoring.review.answer_tests import is_reassuring, latest_reverse, outcome, run_reverse
from authoring.rules.gate.services_shown import services_shown
from authoring.rules.trail.stretches import clues_used
from schemas.records import Reply, ReverseKind

_TESTS: dict[ReverseKind, str] = {
    "evidence": "Does a model reach the key from the evidence?",
    "second answer": "Can a searching model find another answer?",
}


def draw_replies(view: QuestionView) -> None:
    """Those that solved it come first."""
    case = view.case
    replies = case.bodies(Reply, case.wordings)[::-1]
    replies.sort(key=lambda reply: case.grade(reply.answer) != "correct")
    for number, reply in enumerate(replies[:12]):
        grade = "no reply" if reply.problem else case.grade(reply.answer)
        title = f"{reply.solver.label}{', with the video' * reply.with_video}: {grade}"
        with st.expander(md(title), expanded=number == 0, type="compact", key=f"reply {number}"):
            _reply(view, reply, str(number))
    if services := services_shown(case):
        note(f"This question has been shown to: {' · '.join(services)}.")


def _reply(view: QuestionView, reply: Reply, key: str) -> None:
    html('<div style="white-space: pre-wrap">{}</div>', reply.problem or reply.text)
    rows = [
        Row(
            " · ".join(call.arguments.values()),
            call.failure or ", ".join(call.urls[:3]),
            call.tool.replace("_", " "),
            [Cell(", ".join(f"clue {n}" for n in clues_used(view.draft, call)), "info")],
            id=str(number),
        )
        for number, call in enumerate(reply.trace)
    ]
    table(f"Steps {key}", rows, height=240)
    if reply.model_version:
        cost = "price unknown" if reply.cost is None else f"${reply.cost:.4f}"
        tokens = reply.input_tokens + reply.output_tokens
        ended = "" if reply.ended == "by choice" else f" · stopped by the {reply.ended}"
        note(f"{reply.model_version} · {reply.reasoning_label} · {tokens:,} tokens · {cost}{ended}")


def draw_reverse_tests(desk: Desk, view: QuestionView) -> None:
    if not (view.case.panel and Action.VOUCH in view.may):
        return
    heading("Test the key")
    rows = []
    for kind, question in _TESTS.items():
        done = latest_reverse(view.case, kind)
        work = partial(run_reverse, desk.workspace, desk.actor, view.id, kind)
        is_due = not done or bool(done.reply.problem)
        run = partial(start, "Asking the model…", work, lambda _: None)
        said = f"{done.reply.solver.label}. {outcome(done)}" if done else ""
        cell = Cell("" if not done else "as expected", "good")
        if done and not is_reassuring(done):
            cell = Cell("look", "warn")
        rows.append(Row(question, said, cells=[cell], actions={"Ask": run} if is_due else {}))
    table("Reverse tests", rows)
