"""This module draws what the checks found and the decisions on it, for authors and verifiers."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import run_action, text_form
from app.widgets.table import Cell, Row, status_cell, table
from app.widgets.text import heading, html, note
from authoring.checks.decisions import dismiss
from authoring.people.permissions import Action
from authoring.questions.editing import change, revise
from authoring.questions.views import QuestionView
from authoring.review.grid.searching import describe_searches
from authoring.review.rivals import accept_as_alias, raise_rival, rule_out
from authoring.review.verification import is_hunt_due, record_hunt
from authoring.rules.gate.gate import title_of
from authoring.rules.gate.separation import why_barred
from authoring.rules.gate.unique import open_rivals, where_solvers_found
from authoring.rules.grading.showing import find_answer
from authoring.rules.trail.stretches import words_of
from schemas.gate import Result
from schemas.records import Dismissal, ResultsPage

_WHERE_HUNTED = "Where did you hunt for a second answer?"
_CHECKS_OF_DIFFICULTY = ("search", "models", "reviewers")


def result_cell(name: str, result: Result) -> Cell:
    """Return the tag for a check's result.

    A check of difficulty fails as “too easy”, since “Models fail it: failed” reads two ways.
    """
    if result.status == "failed" and name in _CHECKS_OF_DIFFICULTY:
        return Cell("too easy", "bad")
    if result.status == "not_run" and result.waits:
        return Cell("waiting", "")
    return status_cell(result.status)


def draw_gate(view: QuestionView) -> None:
    """Draw the checks, failures first, then searches that came close and reviewers' comments."""
    order = ("failed", "inconclusive", "stale", "not_run", "waived", "passed")
    unmet, passed = list[Row](), list[Row]()
    for name, result in sorted(view.gate.items(), key=lambda one: order.index(one[1].status)):
        row = Row(title_of(name), result.reason, cells=[result_cell(name, result)])
        (passed if result.status == "passed" else unmet).append(row)
    table("Checks", unmet)
    if passed:
        names = ", ".join(row.title for row in passed)
        with st.expander(f"Passed: {names}", type="compact", icon=":material/check:", key="passed"):
            table("Passed checks", passed)
    search_findings = view.gate["search"].findings if "search" in view.gate else ()
    for finding in search_findings:
        if finding.code in ("search_hidden_node", "search_own_source"):
            html('<div class="problem advice">{}</div>', finding.message)
    if view.comments:
        heading("Comments from reviewers")
    for comment in view.comments:
        line = '<div><b>{}</b> {} <span class="note">{:%d %b %Y}</span></div>'
        html(line, comment.by, comment.text, comment.at)


def draw_decisions(context: PageContext, view: QuestionView) -> None:
    """Draw what waits for a person's decision: findings, rivals, the hunt for another answer."""
    draw_findings_and_rivals(context, view)
    draw_hunt_form(context, view)


def draw_findings_and_rivals(context: PageContext, view: QuestionView) -> None:
    """Draw the findings and the rivals that hold a question back, with the ways to settle each."""
    _draw_blocking_findings(context, view)
    for rival in open_rivals(view.case):
        with st.container(border=True):
            html('<div class="problem"><b>Rival: {}</b> {}</div>', rival.answer, rival.note)
            for source in where_solvers_found(view.case, rival.answer):
                note(f"Where the solver found their answer: {source}")
            _draw_rival_choices(context, view, rival.answer)


def draw_hunt_form(context: PageContext, view: QuestionView) -> None:
    """Draw the form that records a hunt for a second answer, if this person is to make one."""
    arguments = (context.workspace, context.actor, view.id)
    if is_hunt_due(view):
        fields = {_WHERE_HUNTED: "The prize's own list of winners"}
        _prefill(
            f"hunt {view.id} {_WHERE_HUNTED}", describe_searches(view.case, context.actor.name)
        )
        record = partial(record_hunt, *arguments, seen_revision=view.revision)
        text_form(f"hunt {view.id}", "I found none", fields, record)


def _prefill(key: str, text: str) -> None:
    """Put a text into the field with this key, unless the person has typed something else there."""
    former = st.session_state.get(f"prefilled {key}", "")
    if text != former and st.session_state.get(key, "") in ("", former):
        st.session_state[key] = st.session_state[f"prefilled {key}"] = text


def _draw_blocking_findings(context: PageContext, view: QuestionView) -> None:
    """Draw the findings that hold the question back, each with a form to dismiss it."""
    findings = {
        finding.id: finding
        for result in view.gate.values()
        for finding in result.findings
        if finding.blocking
    }
    if not findings:
        return
    dismissals = view.case.signed(Dismissal, view.case.wordings)
    refusal = why_barred(view.case, context.actor.name, "dismiss a finding")
    invitation = "Findings" if refusal else "Only a coincidence? Dismiss it"
    title = f"{invitation} ({len(findings)})"
    with st.expander(title, expanded=any(finding.dismissed_by for finding in findings.values())):
        if refusal:
            note(refusal)
        for finding in findings.values():
            html("<div>{}</div>", finding.message)
            for person, dismissal in dismissals:
                if dismissal.finding == finding.id:
                    note(f"{person} calls it a coincidence: {dismissal.reason}")
            may_dismiss = not refusal and context.actor.name not in finding.dismissed_by
            if finding.blocks_release and may_dismiss:
                fields = {"Why is it a coincidence?": "Two people must agree"}
                work = partial(dismiss, context.workspace, context.actor, view.id, finding.id)
                text_form(f"dismiss {view.id} {finding.id}", "Dismiss", fields, work)


def _draw_rival_choices(context: PageContext, view: QuestionView, answer: str) -> None:
    """Draw the ways to settle a rival answer: rule it out, or accept it as an alias."""
    arguments = (context.workspace, context.actor, view.id)
    rows = [
        Row(
            words_of(view.draft, clue),
            lead=str(number),
            actions={"Rules it out": partial(rule_out, *arguments, answer, clue.id, "")},
        )
        for number, clue in enumerate(view.draft.clues, 1)
    ]
    if refusal := why_barred(view.case, context.actor.name, "rule out a rival"):
        note(refusal)
    elif rows:
        table(f"Clues against {answer}", rows)
    else:
        reject = partial(rule_out, *arguments, answer, None)
        text_form(f"rule {view.id} {answer}", "Rule it out", {"Why does it not fit?": ""}, reject)
    if Action.WRITE in view.may:
        accept = partial(
            change if view.unsaved else revise, *arguments, partial(accept_as_alias, answer=answer)
        )
        st.button(
            "It is the same answer", key=f"alias {answer}", on_click=run_action, args=[accept]
        )


def draw_rival_form(context: PageContext, view: QuestionView) -> None:
    """Draw the form with which a person puts forward another answer that fits."""
    work = partial(raise_rival, context.workspace, context.actor, view.id)
    text_form(f"rival {view.id}", "Raise a rival", {"Another answer that fits": ""}, work)


def draw_results_pages(view: QuestionView) -> None:
    """Draw the first page of results of one of the searches that were run for this wording."""
    case = view.case
    pages: dict[str, tuple[ResultsPage, str]] = {}
    for record in case.records:
        if isinstance(body := record.body, ResultsPage) and record.key in case.wordings:
            # A second page for one search must not hide the first, which may hold a hit.
            is_repeat = body.query in pages and pages[body.query][0].page
            label = f"{body.query} ({len(pages) + 1})" if is_repeat else body.query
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
        f"{', '.join(page.degraded)} did not answer" if page.degraded else "",
        f"results scanned and not stored: {result.withheld}" if result.withheld else "",
    )
    note(" · ".join(filter(None, facts)))
    for unread in result.unread:
        note(f"Not read in full: {unread}")
    texts = [(seen.name, seen.place) for seen in result.seen if seen.what == "answer"]
    texts += [(page.answer_box, "the answer box")] if page.answer_box else []
    texts += [(f"{hit.title} — {hit.snippet}".strip(" —"), hit.url) for hit in page.hits]
    rows = [
        Row(text, where, marks=[found[1:] for found in find_answer(text, view.draft.answers)])
        for text, where in texts
    ]
    table("First page", rows)
