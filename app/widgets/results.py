"""What the checks found, and the decisions about it. Authors and verifiers share these."""

from functools import partial

import streamlit as st

from app.desk import Desk
from app.widgets.actions import act, ask
from app.widgets.table import Cell, Row, status, table
from app.widgets.text import heading, html, note
from authoring.checks.decisions import dismiss, overrule
from authoring.people.permissions import Action
from authoring.questions.editing import change, revise
from authoring.questions.views import QuestionView
from authoring.review.rivals import accept_as_alias, raise_rival, rule_out
from authoring.review.verification import hunt
from authoring.rules.gate.unique import open_rivals
from authoring.rules.text.names import find_names
from schemas.records import Dismissal, Reply, ResultsPage

_OVERRULINGS = (("Mark right", True, "correct"), ("Mark wrong", False, "incorrect"))
_GRADES = {"correct": "bad", "incorrect": "", "unsure": "warn"}


def draw_gate(view: QuestionView) -> None:
    rows = [
        Row(result.reason, lead=name, cells=[status(result.status)])
        for name, result in view.gate.items()
    ]
    table("Checks", rows)
    near = view.gate["search"].findings if "search" in view.gate else ()
    for finding in near:
        if finding.code in ("search_hidden_node", "search_own_source"):
            html('<div class="problem advice">{}</div>', finding.message)


def draw_decisions(desk: Desk, view: QuestionView) -> None:
    """Everything that waits for a person's word."""
    who = (desk.workspace, desk.actor, view.id)
    _findings(desk, view)
    for rival in open_rivals(view.case):
        with st.container(border=True):
            html("<b>Rival: {}</b> {}", rival.answer, rival.note)
            _settle(desk, view, rival.answer)
    if view.gate["unique"].waits and Action.VOUCH in view.may:
        fields = {"Where did you hunt for a second answer?": "The prize's own list of winners"}
        record = partial(hunt, *who, seen_revision=view.revision)
        ask(f"hunt {view.id}", "I found none", fields, record)


def _findings(desk: Desk, view: QuestionView) -> None:
    findings = {f.id: f for result in view.gate.values() for f in result.findings if f.blocking}
    if not findings:
        return
    dismissals = view.case.signed(Dismissal, view.case.wordings)
    title = f"Only a coincidence? Dismiss it ({len(findings)})"
    with st.expander(title, expanded=any(finding.dismissed_by for finding in findings.values())):
        for finding in findings.values():
            html("<div>{}</div>", finding.message)
            for person, dismissal in dismissals:
                if dismissal.finding == finding.id:
                    note(f"{person} calls it a coincidence: {dismissal.reason}")
            if finding.stands and desk.actor.name not in finding.dismissed_by:
                fields = {"Why is it a coincidence?": "Two people must agree"}
                work = partial(dismiss, desk.workspace, desk.actor, view.id, finding.id)
                ask(f"dismiss {view.id} {finding.id}", "Dismiss", fields, work)


def _settle(desk: Desk, view: QuestionView, answer: str) -> None:
    who = (desk.workspace, desk.actor, view.id)
    rows = [
        Row(
            clue.text,
            lead=str(number),
            actions={"Rules it out": partial(rule_out, *who, answer, clue.id, "")},
        )
        for number, clue in enumerate(view.draft.clues, 1)
    ]
    if rows:
        table(f"Clues against {answer}", rows)
    else:
        reject = partial(rule_out, *who, answer, None)
        ask(f"rule {view.id} {answer}", "Rule it out", {"Why does it not fit?": ""}, reject)
    if Action.WRITE in view.may:
        accept = partial(
            change if view.unsaved else revise, *who, partial(accept_as_alias, answer=answer)
        )
        st.button("It is the same answer", key=f"alias {answer}", on_click=act, args=[accept])


def draw_rival_form(desk: Desk, view: QuestionView) -> None:
    work = partial(raise_rival, desk.workspace, desk.actor, view.id)
    ask(f"rival {view.id}", "Raise a rival", {"Another answer that fits": ""}, work)


def draw_answers(desk: Desk, view: QuestionView) -> None:
    """Each distinct answer that a model or a person gave, and its verdict."""
    case = view.case
    replies = case.bodies(Reply, case.wordings)
    rows, asking = [], f"overturning {view.id}"

    def say(candidate: str, correct: bool, reason: str = "") -> None:
        who = (desk.workspace, desk.actor, view.id)
        overrule(*who, candidate, reason, correct=correct, seen_revision=view.revision)
        st.session_state.pop(asking, None)

    def ask_why(candidate: str, correct: bool) -> None:
        st.session_state[asking] = (candidate, correct)

    for candidate in case.candidates:
        solvers = dict.fromkeys(r.solver.label for r in replies if r.answer == candidate)
        grade, verdict = case.grade(candidate), case.verdict(candidate)
        actions = {
            label: partial(say if grade == "unsure" else ask_why, candidate, correct)
            for label, correct, same in _OVERRULINGS
            if Action.GRADE in view.may and grade != same
        }
        by = ", ".join(solvers) or "a person"
        if verdict and verdict.grader == "person":
            by += " · graded by hand" + f": {verdict.reason}" * bool(verdict.reason)
        rows.append(Row(candidate, by, cells=[Cell(grade, _GRADES[grade])], actions={**actions}))
    if rows:
        heading("Answers given")
        table("Answers given", rows, height=260)
    if (asked := st.session_state.get(asking)) and asked[0] in case.candidates:
        html("<div>To mark <b>{}</b> {}:</div>", asked[0], "right" if asked[1] else "wrong")
        fields = {"Why is the verdict mistaken?": "It stays on the record"}
        ask(f"overturn {view.id}", "Change the verdict", fields, partial(say, *asked))


def draw_pages(view: QuestionView) -> None:
    case = view.case
    pages: dict[str, tuple[ResultsPage, str]] = {}
    for record in case.records:
        if isinstance(body := record.body, ResultsPage) and record.key in case.wordings:
            # A second page for one search must not hide the first, which may hold a hit.
            again = body.query in pages and pages[body.query][0].page
            label = f"{body.query} ({len(pages) + 1})" if again else body.query
            pages[label] = body, f"{record.at:%Y-%m-%d %H:%M} UTC"
    if not pages:
        note("No search has been run for this wording.")
        return
    result, time = pages[st.selectbox("Search", list(pages))]
    if not (page := result.page):
        note(f"{time} · {result.problem}")
        return
    facts = (
        f"{page.engine}, pasted" if result.pasted else page.engine_label,
        page.region and f"region {page.region}",
        time,
        page.rewritten and f"searched instead for “{page.rewritten}”",
        ", ".join(page.degraded) + " did not answer" * bool(page.degraded),
        f"results scanned and not stored: {result.withheld}" * bool(result.withheld),
    )
    note(" · ".join(filter(None, facts)))
    for unread in result.unread:
        note(f"Not read in full: {unread}")
    texts = [(seen.name, seen.place) for seen in result.seen if seen.what == "answer"]
    texts += [(page.answer_box, "the answer box")] if page.answer_box else []
    texts += [(f"{hit.title} — {hit.snippet}".strip(" —"), hit.url) for hit in page.hits]
    rows = [
        Row(text, where, marks=[found[1:] for found in find_names(text, view.draft.answers)])
        for text, where in texts
    ]
    table("First page", rows, height=320)
