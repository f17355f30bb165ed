"""The Rate and Agreement tabs: people score reports blind, and are compared with the judge."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.screens.reports.article import draw_article, draw_prompt
from app.widgets.actions import forget_load, load_in_background, run_action
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, heading, note
from authoring.reports.agreement import Correlation, Pairs, agreement_of
from authoring.reports.criteria import MEANINGS
from authoring.reports.human_ratings import ReportToRate, next_to_rate, rate
from authoring.reports.race import OVERALL, title
from authoring.reports.race_runs import stamp_of
from authoring.rules.text.words import pluralise
from schemas.race import MAX_SCORE
from schemas.reports import DIMENSIONS

_ENOUGH_REPORTS = 30


def draw(context: PageContext) -> None:
    """Draw the next report for this person to rate, without saying which system wrote it."""
    scope = (context.workspace, context.actor, context.set.name)
    # The key leaves out other people's ratings, which would reload the page in mid-report.
    stamp = stamp_of(*scope)
    key = (context.set.name, stamp.tasks, stamp.reports)
    if not (
        queue := load_in_background("rate", key, partial(next_to_rate, *scope), "Finding a report…")
    ):
        return
    if queue.next:
        _draw_form(context, queue.next)
        note(
            f"You have rated {queue.rated:,}, with {queue.left:,} to go. You can stop at any time."
        )
    elif queue.rated:
        st.success("You have rated every report. More will appear here when a lead imports them.")
    else:
        st.info("There is nothing to rate. Reports appear here once their task has a reference.")
    if queue.not_blind:
        tasks = pluralise(queue.not_blind, "task")
        note(f"Left out: {tasks} that you wrote, reviewed or saw by name.")


def _draw_form(context: PageContext, report: ReportToRate) -> None:
    keys = {name: f"rating {report.key} {name}" for name in DIMENSIONS}

    def save() -> None:
        points = {name: st.session_state[key] for name, key in keys.items()}
        try:
            rate(context.workspace, context.actor, context.set.name, report.key, points)
        finally:
            forget_load("rate")

    draw_prompt(report.prompt)
    left, right = st.columns([3, 2], gap="medium")
    with left, st.container(key=f"reading {report.key}"):
        heading(f"Report {report.place} of {report.of} for this task")
        draw_article(report.text or "There is no text.", 480)
    with right:
        heading("Your scores")
        note(
            f"0 is not at all, and {MAX_SCORE} could not be better. Names and citations are left "
            "out. Use one standard for a task's reports; each question mark shows the criteria."
        )
        for name, key in keys.items():
            hints = "\n".join(
                f"- {escape_markdown(criterion.criterion)}" for criterion in report.criteria[name]
            )
            st.segmented_control(
                title(name),
                range(MAX_SCORE + 1),
                key=key,
                help=f"Judge {MEANINGS[name]}.\n\n{hints}",
                persist_state="session",
            )
        st.button("Save and go on", type="primary", on_click=run_action, args=[save, "Saved."])


def draw_agreement(context: PageContext, *, both_orders: bool) -> None:
    """Draw how well people's ratings agree with the judge's scores, and with each other."""
    scope = (context.workspace, context.actor, context.set.name)
    key = (context.set.name, stamp_of(*scope), both_orders, context.workspace.settings)
    work = partial(agreement_of, *scope, both_orders=both_orders)
    if not (study := load_in_background("agreement", key, work, "Comparing…")):
        return
    if not study.ratings:
        st.info(
            "Nobody has measured whether this judge agrees with people on your tasks. "
            "Ask two or more reviewers to score reports under Rate."
        )
        return
    heading("Agreement with people")
    note(f"{pluralise(study.ratings, 'rating')} by {pluralise(study.raters, 'person', 'people')}")
    rows = [
        Row(
            title(measure),
            cells=[
                *map(_agreement_cell, (figures.with_judge, figures.among_people)),
                *_correlation_cells(figures.by_report),
                *_correlation_cells(figures.by_system),
            ],
        )
        for measure, figures in study.figures.items()
    ]
    columns = ["", "Judge with people", "Among people", "Pearson", "Spearman"]
    table("Agreement", rows, [*columns, "Pearson, systems", "Spearman, systems"])
    overall = study.figures[OVERALL]
    note(study.scale)
    note(
        "Agreement is how often both prefer the same of two reports on one task, or both see a "
        "tie. A judge that agrees with people as often as they do with each other is doing well."
    )
    note(
        "The correlations compare the judge's scores with people's mean, over "
        f"{pluralise(overall.by_report.points, 'report')} and "
        f"{pluralise(overall.by_system.points, 'system')}. They need three, whose scores differ."
    )
    if study.unjudged:
        st.warning(
            f"The judge has no score for {pluralise(study.unjudged, 'rated report')}. "
            "Score them under Leaderboard."
        )
    if overall.by_report.points < _ENOUGH_REPORTS:
        st.warning(
            f"With under {_ENOUGH_REPORTS} reports these figures are rough. "
            "Have more of them rated."
        )


def _agreement_cell(pairs: Pairs) -> Cell:
    if pairs.share is None:
        return Cell("–")
    return Cell(f"{pairs.share:.0%} of {pluralise(pairs.total, 'pair')}", bar=pairs.share)


def _correlation_cells(found: Correlation) -> list[Cell]:
    return [Cell("–" if r is None else f"{r:.2f}") for r in (found.pearson, found.spearman)]
