"""The verification passes on Delivery's Quality tab: starting them, and their results.

A pass is a second look by reviewers at questions that are finished or imported.
"""

from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.widgets.actions import background_button, confirm_button, show_success
from app.widgets.lists import question_texts
from app.widgets.table import Cell, Row, table
from app.widgets.text import html, note
from authoring.releases.releases import list_releases
from authoring.review.passes import PassReport, pass_reports, start_pass
from authoring.review.rounds import close_round
from authoring.rules.statistics import wilson_interval
from authoring.rules.text.words import pluralise

_TONES = {"sound": "good", "repaired": "warn", "rejected": "bad"}
_MAX_ROWS = 200
_WITHHELD = "Any reason or note shows here once you have seen the answer."


def draw(context: PageContext) -> None:
    scope = (context.workspace, context.actor, context.set.name)
    reports = pass_reports(*scope)
    note("A pass is a second look by reviewers at finished or imported questions.")
    form = st.expander("Start a pass", key=f"new pass {len(reports)}", on_change="rerun")
    with form:
        if form.open:
            _draw_start_form(context)
    texts = question_texts(
        context,
        (remark.question_id for report in reports for remark in (*report.faults, *report.notes)),
    )
    for report in reports:
        with st.container(border=True, gap="xsmall"):
            _draw_report(context, report, texts)


def _draw_start_form(context: PageContext) -> None:
    scope = (context.workspace, context.actor, context.set.name)
    note("Reviewers find its questions under Verify, and keep, repair or reject each.")
    editions = {0: "The set as it is"} | {
        edition.release: edition.title.capitalize() for edition in reversed(list_releases(*scope))
    }
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        release = st.selectbox("Over", editions, format_func=editions.__getitem__, width=220)
        sample = st.number_input("Random sample of", 1, value=None, placeholder="All", width=220)
        begin = partial(start_pass, *scope, release or None, sample)
        background_button(
            "Start the pass", begin, partial(show_success, "It has started."), type="primary"
        )


def _draw_report(context: PageContext, report: PassReport, texts: dict[str, str]) -> None:
    """Draw one pass's progress, outcomes and faults. `texts` holds the questions' texts by id."""
    done = report.counts.total()
    over = f"release {report.release}" if report.release else "the set"
    sample = f", drawn at random from {report.out_of:,}" if report.size < report.out_of else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        html(
            '<b>A pass over {}</b> <span class="tag {}">{}</span><div class="note">'
            "{:,} of {} verified{} · started {:%d %B %Y}</div>",
            over,
            *(("info", "under way") if report.is_open else ("", "ended")),
            done,
            pluralise(report.size, "question"),
            sample,
            report.started_at,
        )
        if report.is_open:
            end = partial(close_round, context.workspace, context.actor, report.id)
            confirm_button(
                "End this pass", "The rest stay unverified. It cannot be reopened.", end, report.id
            )
    if report.retired:
        note(f"Left out, as retired meanwhile: {pluralise(report.retired, 'question')}.")
    if not done:
        note(
            "Nothing is verified yet. Ask reviewers to open Verify."
            if report.is_open
            else "Nothing was verified."
        )
        return
    with st.container(horizontal=True, gap="large"):
        for outcome, tone in _TONES.items():
            with st.container(width="content"):
                number = report.counts[outcome]
                figure = '<div class="figure">{:,}</div><span class="tag {}">{}</span> {:.0%}'
                html(figure, number, tone, outcome, number / done)
    if done < report.out_of:
        low, high = wilson_interval(report.counts["sound"], done)
        note(
            f"Of all {report.out_of:,}, probably {low:.0%} to {high:.0%} were sound "
            "(95% Wilson interval)."
        )
    remarks = [*report.faults, *report.notes]
    rows = [
        Row(
            texts.get(remark.question_id, ""),
            f"{remark.by}: {remark.comment}" if remark.comment else f"By {remark.by}. {_WITHHELD}",
            cells=[Cell(remark.outcome, _TONES[remark.outcome])],
            actions={"Open": partial(go_to_screen, "write", q=remark.question_id)},
            id=remark.question_id,
        )
        for remark in remarks[:_MAX_ROWS]
    ]
    table(f"Faults {report.id}", rows, height=420)
    if len(remarks) > _MAX_ROWS:
        note(f"These are the first {_MAX_ROWS} of {len(remarks):,}.")
