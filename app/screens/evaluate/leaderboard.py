"""The Leaderboard tab of Evaluate: accuracy, comparisons between runs, votes and calibration."""

import csv
import io
import zipfile
from collections.abc import Sequence
from functools import partial

import streamlit as st

from app.context import PageContext
from app.screens.evaluate.loading import load_standings, release_title
from app.screens.evaluate.plots import percent
from app.screens.evaluate.score_plots import (
    draw_accuracy,
    draw_calibration,
    draw_pass_rates,
    draw_votes,
)
from app.widgets.download import download_button
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.evaluation.scores import compare
from authoring.evaluation.standings import LeaderboardRow, RunStanding, lines
from authoring.evaluation.tables import TABLES
from authoring.rules.coauthor.provenance import describe_co_authoring
from authoring.rules.text.words import pluralise
from exports.formula_escaping import escape_formula

_EMPTY_CELL = Cell("", "")


def draw(context: PageContext) -> None:
    if not (standings := load_standings(context)):
        return
    _draw_board(standings)
    left, right = st.columns(2, gap="large")
    with left:
        draw_accuracy(standings)
        _draw_comparison(standings)
    with right:
        draw_calibration(standings)
    if sampled := [standing for standing in standings if standing.run.samples > 1]:
        left, right = st.columns(2, gap="large")
        with left:
            chosen = draw_votes(sampled)
        with right:
            draw_pass_rates(chosen)


def _tables_as_zip(standings: Sequence[RunStanding]) -> bytes:
    """Return a ZIP file with a CSV for each table of results that has rows."""
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for make in TABLES:
            if rows := list(make(standings)):
                writer = csv.DictWriter(text := io.StringIO(), list(rows[0]))
                writer.writeheader()
                writer.writerows(
                    {
                        name: escape_formula(cell) if isinstance(cell, str) else cell
                        for name, cell in row.items()
                    }
                    for row in rows
                )
                archive.writestr(f"{make.__name__}.csv", text.getvalue().encode("utf-8-sig"))
    return content.getvalue()


def _draw_board(standings: Sequence[RunStanding]) -> None:
    release, all_lines = standings[0].run.release, lines(standings)
    with st.container(horizontal=True, vertical_alignment="center"):
        heading(release_title(release))
        download_button(
            "Download the tables",
            f"leaderboard-{release or 'drafts'}.zip",
            partial(_tables_as_zip, standings),
            has_icon=True,
            tooltip="CSV files. They hold no question and no answer.",
        )
    rows = [
        _row(standing.line, _detail(standing), _bias(standing), _caveat(standing), standing.recall)
        for standing in standings
    ]
    rows += [
        _row(
            line,
            pluralise(line.accuracy.questions, "question"),
            "biased low" if line.filtered else "",
        )
        for line in all_lines[len(rows) :]
    ]
    has_recall = any(standing.recall is not None for standing in standings)
    columns = ["Solver", "", "", "Accuracy", "95% interval", "Evidence found" if has_recall else ""]
    table("Leaderboard", rows, columns)
    if any(line.filtered for line in all_lines):
        note(
            "Biased low: questions that this model or these people solved were kept out of the set."
        )
    for standing in standings:
        if warning := standing.involvement.warning:
            note(f"{standing.run.name}: {warning}")
    if models := describe_co_authoring(standings[0].involvement.of_all_models):
        note(f"About these questions: {models}")
    if any(standing.unscored for standing in standings):
        note(
            "Unscored samples are missing, failed or ungraded, and count as wrong. "
            "Finish, retry or grade them under Runs."
        )


def _row(
    line: LeaderboardRow,
    detail: str,
    bias: str,
    caveat: Cell = _EMPTY_CELL,
    recall: float | None = None,
) -> Row:
    found = line.accuracy
    cells = [
        caveat,
        Cell(bias, "warn"),
        Cell(percent(found.value), bar=found.value),
        Cell(f"{percent(found.low)} to {percent(found.high)}"),
        Cell("" if recall is None else percent(recall)),
    ]
    return Row(line.title, detail, cells=cells)


def _bias(standing: RunStanding) -> str:
    """Say in a few words why a run's score may not compare fairly, or return ""."""
    part = standing.involvement
    flags = {"co-author": part.wrote, "biased low": standing.line.filtered or part.hardened_against}
    return ", ".join(flag for flag, applies in flags.items() if applies)


def _caveat(standing: RunStanding) -> Cell:
    """Return a warning cell if a run may be the key, saw the canary or has unscored samples."""
    if standing.run.warning:
        return Cell("may be our own answers", "bad")
    if standing.scores.contaminated:
        return Cell("saw a leaked copy", "bad")
    return (
        Cell(f"{percent(standing.unscored)} unscored", "warn") if standing.unscored else _EMPTY_CELL
    )


def _detail(standing: RunStanding) -> str:
    """Describe a run's size, and whatever qualifies its score."""
    scores, run = standing.scores, standing.run
    questions = pluralise(standing.line.accuracy.questions, "question")
    size = f"{questions} × {pluralise(run.samples, 'sample')}"
    parts = {
        size: True,
        f"on the panel for {standing.line.filtered:,}": standing.line.filtered,
        f"{standing.missing:,} missing": scores.missing,
        pluralise(scores.errors, "error"): scores.errors,
        f"{scores.ungraded:,} ungraded": scores.ungraded,
        f"{scores.wrong_by_rules_alone:,} wrong by rules alone": scores.wrong_by_rules_alone,
        f"{percent(scores.clean_accuracy)} without "
        f"{pluralise(scores.contaminated, 'contaminated sample')}": scores.contaminated,
        f"graded by the answers of release {standing.key_release}": standing.key_release
        != run.release,
    }
    return " · ".join(text for text, applies in parts.items() if applies)


def _draw_comparison(standings: Sequence[RunStanding]) -> None:
    """Let the user choose two runs, and say whether the gap between them could be chance."""
    if len(standings) < 2:
        return
    heading("Is the difference real?")
    runs = {standing.run.name: standing for standing in standings}
    with st.container(horizontal=True):
        first = runs[st.selectbox("Compare", list(runs))]
        second = runs[st.selectbox("With", [name for name in runs if name != first.run.name])]
    if not (found := compare(first.rates, second.rates)):
        note("These runs share no question. Choose two others.")
        return
    if found.difference < 0:
        first, second = second, first
        found = found._replace(difference=-found.difference, ahead=found.behind, behind=found.ahead)
    verdict = (
        "Chance alone is unlikely to give that." if found.p < 0.05 else "That could be chance."
    )
    if (unscored := second.unscored) and unscored >= found.difference:
        verdict = (
            f"Too early to say: {percent(unscored)} of the other's samples are "
            "unscored, which could close the gap."
        )
    lead = f"{first.run.name} leads by {found.difference * 100:.1f} points."
    html("<b>{}</b> {}", lead if found.difference else "They are level.", verdict)
    note(
        f"Ahead on {found.ahead:,} and behind on {found.behind:,} of "
        f"{pluralise(found.questions, 'question')}. Paired permutation test, two-sided: "
        f"{'p < 0.001' if found.p < 0.001 else f'p = {found.p:.3f}'}."
    )
