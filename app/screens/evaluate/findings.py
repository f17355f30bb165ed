"""The Findings tab of Evaluate: questions that runs cast doubt on, and an audit of the judge."""

from dataclasses import replace
from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.screens.evaluate.verdict_form import draw_verdict_form
from app.widgets.actions import (
    forget_load,
    load_in_background,
    run_action,
    set_state,
)
from app.widgets.running_job import draw_running_job
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.evaluation import audit, findings
from authoring.jobs.definitions import GIVE_ANSWERS
from authoring.rules.text.words import pluralise

_MAX_ROWS = 300
_TEST_CELLS = {
    "correct": Cell("evidence found", "good"),
    "unsure": Cell("nothing shown", "warn"),
    "incorrect": Cell("not confirmed", "bad"),
}
_RIVAL_TONES = {"new": "warn", "open": "bad", "ruled out": "good", "accepted": ""}


def draw(context: PageContext) -> None:
    left, right = st.columns([2, 1], gap="large")
    with left:
        _draw_doubtful_questions(context)
    with right:
        _draw_audit(context)


def _draw_doubtful_questions(context: PageContext) -> None:
    scope = (context.workspace, context.actor, context.set.name)
    if not st.session_state.get(shown := f"findings {context.set.name}"):
        heading("Questions to look at again")
        note(
            "Those that nobody solved, and those where runs agree on another answer. You will see "
            "their answers, so you can no longer attempt them blind."
        )
        st.button("Show them", type="primary", on_click=partial(set_state, **{shown: True}))
    else:
        testing = context.jobs.progress(GIVE_ANSWERS, context.actor, context.set.name).running
        key = (context.set.name, testing)
        work = partial(findings.findings_of, *scope)
        with st.container():
            if found := load_in_background("findings", key, work, "Reading the runs…"):
                _draw_agreed(context, found.agreed)
                _draw_unsolved(context, found.unsolved, testing=testing)


def _draw_agreed(context: PageContext, agreed: list[findings.AgreedAnswer]) -> None:
    """List the questions on which several runs gave the same wrong answer, which may be a rival."""

    def open_rival(agreement: findings.AgreedAnswer) -> None:
        findings.open_rival(context.workspace, context.actor, agreement.id, agreement.answer)
        agreed[agreed.index(agreement)] = replace(
            agreement, status="open"
        )  # the list keeps its place

    heading(f"Runs agree on another answer: {len(agreed):,}")
    if not agreed:
        note("No two solvers favour the same wrong answer.")
        return
    note("A rival keeps its question out of the next release, until it is ruled out or accepted.")
    rows = [
        Row(
            agreement.draft.question,
            f"Yours: “{agreement.draft.answer}”. "
            f"Theirs: “{agreement.answer}”, from {', '.join(agreement.runs)}.",
            cells=[
                Cell(agreement.status.replace("open", "rival open"), _RIVAL_TONES[agreement.status])
            ],
            actions=(
                {"Make it a rival": partial(open_rival, agreement)}
                if agreement.status == "new"
                else {}
            )
            | {"Open": partial(go_to_screen, "verify", q=agreement.id)},
            id=f"{agreement.id} {agreement.answer}",
        )
        for agreement in agreed[:_MAX_ROWS]
    ]
    table("Agreed answers", rows, height=360)


def _draw_unsolved(
    context: PageContext, unsolved: list[findings.UnsolvedQuestion], *, testing: bool
) -> None:
    """List the questions that no run solved, and offer to have a model test their answers.

    `testing` is true while the job that tests them is running.
    """
    name = context.set.name
    heading(f"Nobody solved: {len(unsolved):,}")
    if not unsolved:
        note("Every question has been solved, or still waits for a graded reply.")
        return
    progress = partial(context.jobs.progress, GIVE_ANSWERS, context.actor, name)
    solver = findings.searching_solver(context.workspace, context.actor, name)
    due = sum(question.is_due for question in unsolved)
    if testing:
        draw_running_job(context, GIVE_ANSWERS)
    elif not due:
        note("Where no evidence was found, check the answer.")
    elif solver:
        note(f"Hard, or wrong? {solver.label} can be told each answer, and asked for evidence.")
        work = partial(context.jobs.enqueue, GIVE_ANSWERS, context.actor, name)
        st.button(f"Test {pluralise(due, 'question')}", on_click=_start_answer_tests, args=[work])
    else:
        note("To test their answers, put a model that searches on the panel in Settings.")
    if due and (problem := progress().problem):
        html('<div class="problem">{}</div>', problem)
    unsolved = sorted(
        unsolved, key=lambda question: bool(question.test and question.test.grade == "correct")
    )
    table("Unsolved questions", list(map(_unsolved_row, unsolved[:_MAX_ROWS])), height=420)


def _start_answer_tests(work: partial[None]) -> None:
    run_action(work)
    forget_load("findings")


def _unsolved_row(question: findings.UnsolvedQuestion) -> Row:
    cell, excerpt = Cell("not tested", ""), ""
    if question.test:
        reply = question.test.reply
        cell = Cell("could not ask", "warn") if reply.problem else _TEST_CELLS[question.test.grade]
        excerpt = (reply.problem or reply.text)[:600]
    return Row(
        question.draft.question,
        f"“{question.draft.answer}”, missed {pluralise(question.misses, 'time')}. {excerpt}",
        cells=[cell],
        actions={"Open": partial(go_to_screen, "verify", q=question.id)},
        id=question.id,
    )


def _draw_audit(context: PageContext) -> None:
    """Draw how often people agree with the judge, and offer the next of its verdicts to audit."""
    scope = (context.workspace, context.actor, context.set.name)
    heading("Audit the judge")
    if not (report := audit.audit_of(*scope)).judged:
        note("The judge has given no verdict in these runs, so there is nothing to audit.")
        return
    if report.audited:
        low, high = report.interval
        html(
            "<p>People agreed with the judge on <b>{} of {}</b> ({}; 95% interval {}). "
            "It was too kind {} and too harsh {}.{}</p>",
            report.agreed,
            report.audited,
            f"{report.agreed / report.audited:.0%}",
            f"{low:.0%} to {high:.0%}",
            pluralise(report.too_kind, "time"),
            pluralise(report.too_harsh, "time"),
            "" if report.alpha is None else f" Krippendorff's alpha is {report.alpha:.2f}.",
        )
    if report.audited == report.judged:
        note("Every verdict has been audited.")
    elif not st.session_state.get(auditing := f"auditing {context.set.name}"):
        note(
            f"It gave {pluralise(report.judged, 'verdict')}. You grade them in a random order, "
            "without seeing its own, and yours then counts. This shows you the answers."
        )
        st.button("Audit a sample", on_click=partial(set_state, **{auditing: True}))
    elif answered := audit.next_to_audit(*scope):
        with st.container(border=True):
            # No way back is offered here, since the tally gives the judge's verdict away.
            draw_verdict_form(context, answered, [])
        note("Stop when you like. Each verdict is kept at once.")
