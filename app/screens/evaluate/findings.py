"""What the runs say about the questions, and about the judge."""

from dataclasses import replace
from functools import partial

import streamlit as st

from app.desk import Desk, go
from app.screens.evaluate.ballot import ballot
from app.widgets.actions import act, eventually, forget, put, watch
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.evaluation import audit, findings
from authoring.jobs.definitions import GIVE_ANSWERS
from authoring.rules.text.words import counted

_MOST = 300
_TESTED = {
    "correct": Cell("evidence found", "good"),
    "unsure": Cell("no page cited", "warn"),
    "incorrect": Cell("not confirmed", "bad"),
}
_RIVALS = {"new": "warn", "open": "info", "ruled out": "", "accepted": "good"}


def draw(desk: Desk) -> None:
    left, right = st.columns([2, 1], gap="large")
    with left:
        _questions(desk)
    with right:
        _audit(desk)


def _questions(desk: Desk) -> None:
    here = (desk.workspace, desk.actor, desk.set.name)
    if not st.session_state.get(shown := f"findings {desk.set.name}"):
        heading("Questions to look at again")
        note(
            "Those that nobody solved, and those where runs agree on another answer. You will see "
            "their answers, so you can no longer attempt them blind."
        )
        st.button("Show them", type="primary", on_click=partial(put, **{shown: True}))
    else:
        testing = desk.jobs.progress(GIVE_ANSWERS, desk.actor, desk.set.name).running
        key = (desk.set.name, testing)
        work = partial(findings.findings_of, *here)
        with st.container():
            if found := eventually("findings", key, work, "Reading the runs…"):
                _agreed(desk, found.agreed)
                _unsolved(desk, found.unsolved, testing=testing)


def _agreed(desk: Desk, agreed: list[findings.Agreed]) -> None:
    def open_rival(one: findings.Agreed) -> None:
        findings.open_rival(desk.workspace, desk.actor, one.id, one.answer)
        agreed[agreed.index(one)] = replace(one, status="open")  # the list keeps its place

    heading(f"Runs agree on another answer: {len(agreed):,}")
    if not agreed:
        note("No two solvers favour the same wrong answer.")
        return
    note("A rival keeps its question out of the next release, until it is ruled out or accepted.")
    rows = [
        Row(
            one.draft.question,
            f"Yours: “{one.draft.answer}”. Theirs: “{one.answer}”, from {', '.join(one.runs)}.",
            cells=[Cell(one.status.replace("open", "rival open"), _RIVALS[one.status])],
            actions=({"Make it a rival": partial(open_rival, one)} if one.status == "new" else {})
            | {"Open": partial(go, "verify", q=one.id)},
            id=f"{one.id} {one.answer}",
        )
        for one in agreed[:_MOST]
    ]
    table("Agreed answers", rows, height=360)


def _unsolved(desk: Desk, unsolved: list[findings.Unsolved], *, testing: bool) -> None:
    name = desk.set.name
    heading(f"Nobody solved: {len(unsolved):,}")
    if not unsolved:
        note("Every question has been solved, or still waits for a graded reply.")
        return
    progress = partial(desk.jobs.progress, GIVE_ANSWERS, desk.actor, name)
    solver = findings.searcher(desk.workspace, desk.actor, name)
    due = sum(one.is_due for one in unsolved)
    if testing:
        so_far = partial(findings.progress_of_giving_answers, desk.workspace, desk.actor, name)
        watch(lambda: progress().running, lambda: f"{so_far().summary} You may leave.")
    elif not due:
        note("Where no evidence was found, check the answer.")
    elif solver:
        note(f"Hard, or wrong? {solver.label} can be told each answer, and asked for evidence.")
        work = partial(desk.jobs.enqueue, GIVE_ANSWERS, desk.actor, name)
        st.button(f"Test {counted(due, 'question')}", on_click=_test, args=[work])
    else:
        note("To test their answers, put a model that searches on the panel in Settings.")
    if due and (problem := progress().problem):
        html('<div class="problem">{}</div>', problem)
    unsolved = sorted(unsolved, key=lambda one: bool(one.test and one.test.grade == "correct"))
    table("Unsolved questions", list(map(_row, unsolved[:_MOST])), height=420)


def _test(work: partial[None]) -> None:
    act(work)
    forget("findings")


def _row(one: findings.Unsolved) -> Row:
    cell, said = Cell("not tested", ""), ""
    if one.test:
        reply = one.test.reply
        cell = Cell("could not ask", "warn") if reply.problem else _TESTED[one.test.grade]
        said = (reply.problem or reply.text)[:600]
    return Row(
        one.draft.question,
        f"“{one.draft.answer}”, missed {counted(one.misses, 'time')}. {said}",
        cells=[cell],
        actions={"Open": partial(go, "verify", q=one.id)},
        id=one.id,
    )


def _audit(desk: Desk) -> None:
    here = (desk.workspace, desk.actor, desk.set.name)
    heading("Audit the judge")
    if not (report := audit.audit_of(*here)).judged:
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
            counted(report.too_kind, "time"),
            counted(report.too_harsh, "time"),
            "" if report.alpha is None else f" Krippendorff's alpha is {report.alpha:.2f}.",
        )
    if report.audited == report.judged:
        note("Every verdict has been audited.")
    elif not st.session_state.get(auditing := f"auditing {desk.set.name}"):
        note(
            f"It gave {counted(report.judged, 'verdict')}. You grade them in a random order, "
            "without seeing its own, and yours then counts. This shows you the answers."
        )
        st.button("Audit a sample", on_click=partial(put, **{auditing: True}))
    elif answered := audit.next_to_audit(*here):
        with st.container(border=True):
            ballot(desk, answered, [])  # no way back: the tally gives the judge's verdict away
        note("Stop when you like. Each verdict is kept at once.")
