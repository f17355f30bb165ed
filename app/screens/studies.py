"""The studies on Delivery's Quality tab, and the form in which reviewers grade their answers.

A study measures how people do on a release.
"""

import statistics
from collections import Counter
from functools import partial
from typing import get_args

import streamlit as st

from app.context import PageContext
from app.widgets.actions import (
    background_button,
    confirm_button,
    run_action,
    set_state,
    show_success,
    start_in_background,
    text_form,
)
from app.widgets.table import Cell, Row, table
from app.widgets.text import colour_of, heading, html, note
from authoring.checks.decisions import require_reason
from authoring.releases.releases import list_releases
from authoring.review import studies, study_grading
from authoring.review.rounds import close_round
from authoring.review.study_grading import GradedAnswer, StudyAnswer
from authoring.rules.text.words import pluralise
from schemas.studies import WEEK_IN_MINUTES, Ending

_LIMITS = {"Two hours": 120, "Other": 30, "No limit": None}
_TIERS = {"high": "nobody solved it", "medium": "under 40% did", "low": "at least 40% did"}
_MAX_VERDICTS = 500
_ENDING_TONES = {
    "solved": "bad",
    "wrong": "good",
    "gave up": "",
    "out of time": "info",
    "ungraded": "warn",
}


def limit_in_words(minutes: float | None) -> str:
    """Write a time limit in words, such as "2 hours" or "no time limit"."""
    if minutes is None:
        return "no time limit"
    number, unit = (minutes, "minute") if minutes % 60 else (minutes / 60, "hour")
    return f"{number:g} {unit}{'' if number == 1 else 's'}"


def draw(context: PageContext) -> None:
    scope = (context.workspace, context.actor, context.set.name)
    if not (releases := list(range(len(list_releases(*scope)), 0, -1))):
        note("A study measures how people do on a release. Make one under Release first.")
        return
    reports = studies.study_reports(*scope)
    note("A study measures how people do on a release.")
    form = st.expander("Start a study", key=f"new study {len(reports)}", on_change="rerun")
    with form:
        if form.open:
            _draw_start_form(context, releases)
    draw_grading(context)
    verdicts = study_grading.study_verdicts(*scope)
    for report in reports:
        with st.container(border=True):
            _draw_report(context, report)
            its_own = [graded for graded in verdicts if graded.answer.study == report.study.id]
            _draw_verdicts_of(context, report, its_own)


def draw_grading(context: PageContext) -> None:
    """Offer the answers from studies that need a person's verdict, if there are any.

    The correct answer is shown only after a click, and for one question at a time.
    """
    scope = (context.workspace, context.actor, context.set.name)
    if not (waiting := study_grading.count_to_grade(*scope)):
        set_state(grading=None)
        return

    def show() -> None:
        set_state(grading=study_grading.next_to_grade(*scope))

    def grade(shown: StudyAnswer, *, correct: bool) -> None:
        answer = (shown.question_id, shown.study, shown.candidate)
        set_state(grading=None)  # also if it is refused, because somebody else was quicker
        study_grading.grade_answer(context.workspace, context.actor, *answer, correct=correct)

    with st.container(border=True):
        heading(f"{pluralise(waiting, 'answer')} from studies to grade")
        if not (shown := st.session_state.get("grading")):
            note("Grading shows you the answer, so you can no longer attempt that question.")
            st.button("Show one to grade", on_click=run_action, args=[show])
            return
        html("<div>{}</div>", shown.question)
        html("Key: <b>{}</b><br>Given: <b>{}</b>", " · ".join(shown.accepted), shown.candidate)
        with st.container(horizontal=True, gap="xsmall"):
            for label, correct in (("Mark right", True), ("Mark wrong", False)):
                st.button(label, on_click=run_action, args=[partial(grade, shown, correct=correct)])


def draw_verdicts(context: PageContext, name: str, verdicts: list[GradedAnswer]) -> None:
    """List verdicts under a `name` that is unique on the page, with a form to overturn one."""
    pending_key = f"overturning in {name}"

    def overturn(graded: GradedAnswer, reason: str) -> None:
        answer = graded.answer
        arguments = (answer.question_id, answer.study, answer.candidate, require_reason(reason))
        study_grading.grade_answer(
            context.workspace, context.actor, *arguments, correct=not graded.is_correct
        )
        set_state(**{pending_key: None})

    rows = [
        Row(
            graded.answer.candidate,
            _describe_verdict(graded),
            cells=[
                Cell("right", "bad") if graded.is_correct else Cell("wrong", "good"),
                Cell(graded.by),
            ],
            actions={"Overturn": partial(set_state, **{pending_key: graded})}
            if graded.may_change
            else {},
            id=repr(graded.answer),
        )
        for graded in verdicts[:_MAX_VERDICTS]
    ]
    table(f"Verdicts in {name}", rows, ["Answer given", "Verdict", "By"], height=360)
    if len(verdicts) > _MAX_VERDICTS:
        note(f"These are the first {_MAX_VERDICTS} of {len(verdicts):,}, people's verdicts first.")
    if (pending := st.session_state.get(pending_key)) in verdicts:
        new_verdict = "wrong" if pending.is_correct else "right"
        html("<div>To mark <b>{}</b> as {}:</div>", pending.answer.candidate, new_verdict)
        fields = {"Why is the verdict mistaken?": "It stays on the record"}
        text_form(f"overturn {name}", "Change the verdict", fields, partial(overturn, pending))


def _describe_verdict(graded: GradedAnswer) -> str:
    """Give a verdict's key and question, whom it overturned, and why."""
    parts = (
        f"Key: {', '.join(graded.answer.accepted)}",
        graded.answer.question,
        f"Overturns {', '.join(graded.overturned)}" if graded.overturned else "",
        f"Reason: {graded.reason}" if graded.reason else "",
    )
    return " · ".join(filter(None, parts))


def _draw_verdicts_of(
    context: PageContext, report: studies.StudyReport, verdicts: list[GradedAnswer]
) -> None:
    """List one study's verdicts for a lead, and offer those whose key they have not seen."""
    study_id = report.study.id
    graded = {
        id_ for id_, one in report.questions.items() if one.count("solved") or one.count("wrong")
    }
    unseen = graded - {verdict.answer.question_id for verdict in verdicts}
    if not (verdicts or unseen):
        return
    heading("Verdicts")
    if verdicts:
        draw_verdicts(context, study_id, verdicts)
    if unseen:
        confirm_button(
            f"Show the verdicts on {pluralise(len(unseen), 'unseen question')}",
            "You will see their keys, so you can never attempt them blind.",
            partial(study_grading.reveal_study, context.workspace, context.actor, study_id),
            f"reveal {study_id}",
        )


def _draw_start_form(context: PageContext, releases: list[int]) -> None:
    note("People who have neither seen nor tried a question are offered it under Solve.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        release = st.selectbox("Release", releases, width=110)
        limit = st.segmented_control(
            "Time for an attempt", list(_LIMITS), default="Two hours", required=True
        )
        minutes = _LIMITS[limit]
        if limit == "Other":
            minutes = st.number_input("Minutes", 1, WEEK_IN_MINUTES, minutes, width=140)
        attempts = st.number_input("Attempts for each question", 1, 1000, 5, width=190)
        scope = (context.workspace, context.actor, context.set.name)
        work = partial(studies.start_study, *scope, release, minutes, attempts)
        background_button(
            "Start the study", work, partial(show_success, "It has started."), type="primary"
        )


def _draw_report(context: PageContext, report: studies.StudyReport) -> None:
    """Draw one study's progress, solve rate, times and tiers."""
    study, count, who = (
        report.study,
        report.count,
        (context.workspace, context.actor, report.study.id),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        html(
            '<b>Release {}, with {}</b> <span class="tag {}">{}</span><div class="note">'
            "{:,} of {:,} attempts made, {} for each question · started {:%d %B %Y}</div>",
            study.release,
            limit_in_words(study.minutes),
            *(("info", "open") if report.is_open else ("", "closed")),
            count(),
            report.size * study.attempts,
            study.attempts,
            report.started_at,
        )
        if count("ungraded") and context.workspace.settings.judge.model:
            ask = partial(
                start_in_background, "Grading…", partial(studies.judge_study, *who), lambda _: None
            )
            st.button("Ask the judge", key=f"judge {study.id}", on_click=ask)
        if report.is_open:
            close = partial(close_round, *who)
            warning = "No more attempts are handed out. It cannot be reopened."
            confirm_button("Close the study", warning, close, study.id)
    if report.retired:
        note(f"Left out, as retired meanwhile: {pluralise(report.retired, 'question')}.")
    if not count():
        note("No attempt counts yet. Ask people to open Solve.")
        return
    graded = count() - count("ungraded")
    figures = {
        "solved": (count("solved"), graded),
        "gave up": (count("gave up"), graded),
        "ran out of time": (count("out of time"), graded),
        "answers agree with the author's": (count("solved"), count("solved", "wrong")),
    }
    for column, (label, (part, whole)) in zip(st.columns(4), figures.items(), strict=True):
        with column:
            share = f" ({part / whole:.0%})" if whole else ""
            html('<div class="figure">{:,} of {:,}</div>{}{}', part, whole, label, share)
    if ungraded := count("ungraded"):
        st.warning(
            f"Left out of these figures: {pluralise(ungraded, 'ungraded answer')}. "
            "A reviewer other than the author can grade under Solve."
        )
    left, right = st.columns([3, 2], gap="large")
    with left:
        _draw_times(report)
    with right:
        _draw_tiers(report)


def _draw_times(report: studies.StudyReport) -> None:
    """Draw a histogram of the minutes that attempts took, coloured by how they ended."""
    heading("Minutes taken")
    times, endings = report.minutes(), list(get_args(Ending))
    step = next((n for n in (1, 2, 5, 10, 30, 60, 240) if times[-1] < n * 16), 720)
    bars = [
        {"from": n * step, "to": (n + 1) * step, "ending": ending, "attempts": attempts}
        for ending in endings
        for n, attempts in Counter(time // step for time in report.minutes(ending)).items()
    ]
    bins = {"binned": True, "step": step}
    scale = {"domain": [0, step * max(10, times[-1] // step + 1)]}
    encoding = {
        "x": {"field": "from", "type": "quantitative", "bin": bins, "scale": scale, "title": None},
        "x2": {"field": "to"},
        "y": {"field": "attempts", "type": "quantitative", "axis": {"tickMinStep": 1}},
        "color": {
            "field": "ending",
            "title": None,
            "scale": {
                "domain": endings,
                "range": [colour_of(_ENDING_TONES[one]) for one in endings],
            },
        },
    }
    st.vega_lite_chart(bars, {"mark": "bar", "encoding": encoding}, height=220)
    note(f"Median {statistics.median(times):.1f}, from {times[0]:.1f} to {times[-1]:.1f}.")


def _draw_tiers(report: studies.StudyReport) -> None:
    heading("Questions by tier")
    size = report.size
    found = Counter(str(question.tier) for question in report.questions.values() if question.tier)
    found["none yet"] = size - found.total()
    rows = [
        Row(tier, meaning, cells=[Cell(f"{found[tier]:,}", bar=found[tier] / size)])
        for tier, meaning in {**_TIERS, "none yet": "attempts or grades are missing"}.items()
    ]
    table(f"Tiers {report.study.id}", rows)
