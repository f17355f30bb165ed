"""This module draws the answers that models and people gave, and lets a person grade them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st

from app.context import PageContext
from app.widgets.actions import run_action, text_form
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, highlighted, html, note
from authoring.checks.decisions import overrule, why_not_grade
from authoring.people.permissions import Action
from authoring.questions.views import QuestionView
from authoring.rules.gate.case import Case
from authoring.rules.gate.keys import digest
from authoring.rules.gate.separation import why_barred
from authoring.rules.grading.candidates import Candidate
from authoring.rules.grading.showing import find_answer


class Choice(NamedTuple):
    """A verdict that a person can give."""

    button: str
    standing: str
    """The word that an answer is shown with once it has this verdict."""
    correct: bool
    attempted: bool


CHOICES = (
    Choice("Mark right", "correct", correct=True, attempted=True),
    Choice("Mark wrong", "incorrect", correct=False, attempted=True),
    Choice("No attempt", "no attempt", correct=False, attempted=False),
)
ANSWER_CELLS = {
    "correct": Cell("solved it", "bad"),
    "incorrect": Cell("missed", "good"),
    "unsure": Cell("ungraded", "warn"),
    "no attempt": Cell("no attempt", "warn"),
}
"""The tag of an answer, by its standing. A solve is bad for the question, and a miss is good."""
_GRADERS = {
    "rules": "graded by rules alone",
    "judge": "graded by the judge",
    "person": "graded by hand",
}


def draw_whole_reply(text: str, answers: Sequence[str] = ()) -> None:
    """Draw a reply to its end, and mark each place where it shows one of the accepted answers."""
    spans = [(start, end) for _, start, end in find_answer(text, answers)]
    html('<div class="whole-reply">{}</div>', highlighted(text, spans))


def draw_guidance(answer: str, *, is_reply: bool) -> None:
    """Draw what a person is asked when they grade a model's reply, or an answer that came alone."""
    no_attempt = " A refusal, an error or a broken reply is no attempt." if is_reply else ""
    note(f"Does it answer “{answer}”? An honest “I don't know” is wrong.{no_attempt}")


def draw_choices(key: str, choices: Iterable[Choice], give: Callable[[Choice], None]) -> None:
    """Draw a button for each verdict. `key` must be that of this answer alone."""
    with st.container(horizontal=True, gap="xsmall"):
        for choice in choices:
            work = partial(give, choice)
            st.button(choice.button, key=f"{key} {choice.button}", on_click=run_action, args=[work])


def draw_answers(context: PageContext, view: QuestionView, *, shows_misses: bool = False) -> None:
    """Draw each distinct answer with its verdict, and in full each reply that waits to be read.

    A person who may grade can change a verdict, and must give a reason unless it was `unsure`.
    With `shows_misses`, the replies that only the rules have read are drawn in full too.
    """
    case = view.case
    if case.candidates:
        heading("Answers given")
        if refusal := why_barred(case, context.actor.name, "mark an answer wrong"):
            note(refusal)
    unread = [case.candidates[text] for text in case.ungraded if case.candidates[text].reply]
    for candidate in unread:
        _draw_unread_reply(context, view, candidate)
    if shows_misses:
        _draw_misses_by_rules_alone(case)
    rows = [_row(context, view, one) for one in case.candidates.values() if one not in unread]
    table("Answers given", rows, height=260)
    pending = st.session_state.get(_pending_key(view))
    if pending and pending[0] in case.candidates:
        candidate, choice = case.candidates[pending[0]], pending[1]
        html("<div>To mark <b>{}</b> as {}:</div>", _title(case, candidate), choice.standing)
        if candidate.reply:
            draw_whole_reply(candidate.reply, view.draft.answers)
        fields = {"Why is the verdict mistaken?": "It stays on the record"}
        work = partial(_give_verdict, context, view, candidate, choice)
        text_form(f"overturn {view.id}", "Change the verdict", fields, work)


def _draw_misses_by_rules_alone(case: Case) -> None:
    """Draw each distinct reply that counts as a miss though nobody has read it."""
    solvers: dict[str, dict[str, None]] = {}
    for reply in case.misses_by_rules_alone:
        solvers.setdefault(reply.text or reply.answer, {})[reply.solver.label] = None
    if not solvers:
        return
    with st.container(border=True, gap="xsmall"):
        html(
            '<div class="problem advice">No person or judge has read these misses. '
            "See that each is a real attempt, and a different answer.</div>"
        )
        for text, labels in solvers.items():
            html("<div><b>{}</b></div>", ", ".join(labels))
            draw_whole_reply(text)


def _draw_unread_reply(context: PageContext, view: QuestionView, candidate: Candidate) -> None:
    """Draw a whole reply that the rules cannot grade, and ask what it amounts to."""
    key = f"unread {view.id} {digest(candidate.text)[:12]}"

    def give(choice: Choice) -> None:
        final_answer = st.session_state.get(key, "")
        _give_verdict(context, view, candidate, choice, final_answer=final_answer)

    with st.container(border=True, gap="xsmall"):
        html("<div><b>{}</b> replied:</div>", _solvers(view.case, candidate))
        draw_whole_reply(candidate.reply, view.draft.answers)
        if not (choices := _choices(context, view, candidate)):
            note("Matching text cannot grade this reply. The judge or a verifier must read it.")
            return
        draw_guidance(view.draft.answer, is_reply=True)
        if candidate.is_whole_reply:
            st.text_input("Its final answer, if it gives one", key=key)
        draw_choices(key, choices, give)


def _row(context: PageContext, view: QuestionView, candidate: Candidate) -> Row:
    """Return the row of an answer, with a button for each verdict that it could be changed to."""
    case = view.case
    verdict = case.verdict(candidate.text)
    standing = case.grade(candidate.text) if verdict.attempted else "no attempt"

    def choose(choice: Choice) -> None:
        if standing == "unsure":
            _give_verdict(context, view, candidate, choice)
        else:
            st.session_state[_pending_key(view)] = (candidate.text, choice)

    actions = {
        choice.button: partial(choose, choice)
        for choice in _choices(context, view, candidate)
        if choice.standing != standing
    }
    detail = _solvers(case, candidate)
    if standing != "unsure":
        detail += f" · {_GRADERS[verdict.grader]}"
    if verdict.grader == "person" and verdict.reason:
        detail += f": {verdict.reason}"
    cells = [ANSWER_CELLS[standing]]
    return Row(
        _title(case, candidate), detail, cells=cells, actions={**actions}, id=digest(candidate.text)
    )


def _choices(context: PageContext, view: QuestionView, candidate: Candidate) -> list[Choice]:
    """List the verdicts that this person may give on an answer."""
    return [
        choice
        for choice in CHOICES
        if Action.GRADE in view.may
        and (choice.attempted or candidate.reply)
        and not why_not_grade(view.case, context.actor.name, candidate.text, correct=choice.correct)
    ]


def _give_verdict(
    context: PageContext,
    view: QuestionView,
    candidate: Candidate,
    choice: Choice,
    reason: str = "",
    *,
    final_answer: str = "",
) -> None:
    overrule(
        context.workspace,
        context.actor,
        view.id,
        candidate.text,
        reason,
        correct=choice.correct,
        attempted=choice.attempted,
        final_answer=final_answer,
        seen_revision=view.revision,
    )
    st.session_state.pop(_pending_key(view), None)


def _title(case: Case, candidate: Candidate) -> str:
    """Return a candidate's short answer, or the start of a reply that gave none."""
    opening = candidate.text if len(candidate.text) <= 120 else f"{candidate.text[:120]}…"
    return case.final_answer(candidate.text) or opening


def _solvers(case: Case, candidate: Candidate) -> str:
    """Name the models that gave a candidate. The people who gave it are not named."""
    labels = (
        reply.solver.label
        for reply in case.replies
        if (given := case.candidate_of(reply)) and given.text == candidate.text
    )
    return ", ".join(dict.fromkeys(labels)) or "a person"


def _pending_key(view: QuestionView) -> str:
    return f"overturning {view.id}"
