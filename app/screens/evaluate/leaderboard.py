"""Leaderboard: accuracy, by group and against each other, votes, calibration and downloads."""

import csv
import io
import zipfile
from collections.abc import Sequence
from functools import partial

import streamlit as st

from app.desk import Desk
from app.screens.evaluate.loading import load_standings, release_title
from app.screens.evaluate.plots import percent
from app.screens.evaluate.score_plots import calibration, groups, spread, votes
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.evaluation.scores import compare
from authoring.evaluation.standings import Line, Standing, lines
from authoring.evaluation.tables import TABLES
from authoring.rules.text.words import counted
from exports.cells import guard

_NONE = Cell("", "")


def draw(desk: Desk) -> None:
    if not (standings := load_standings(desk)):
        return
    _board(standings)
    left, right = st.columns(2, gap="large")
    with left:
        groups(standings)
        _comparison(standings)
    with right:
        calibration(standings)
    if sampled := [one for one in standings if one.run.samples > 1]:
        left, right = st.columns(2, gap="large")
        with left:
            chosen = votes(sampled)
        with right:
            spread(chosen)


def zipped(standings: Sequence[Standing]) -> bytes:
    """A CSV for each table that has rows."""
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for make in TABLES:
            if rows := list(make(standings)):
                writer = csv.DictWriter(text := io.StringIO(), list(rows[0]))
                writer.writeheader()
                writer.writerows(
                    {
                        name: guard(cell) if isinstance(cell, str) else cell
                        for name, cell in row.items()
                    }
                    for row in rows
                )
                archive.writestr(f"{make.__name__}.csv", text.getvalue().encode("utf-8-sig"))
    return content.getvalue()


def _board(standings: Sequence[Standing]) -> None:
    release, every = standings[0].run.release, lines(standings)
    with st.container(horizontal=True, vertical_alignment="center"):
        heading(release_title(release))
        st.download_button(
            "Download the tables",
            partial(zipped, standings),
            f"leaderboard-{release or 'drafts'}.zip",
            "application/zip",
            icon=":material/download:",
            on_click="ignore",
            help="CSV files. They hold no question and no answer.",
        )
    rows = [_row(one.line, _detail(one), _caveat(one), one.recall) for one in standings]
    rows += [
        _row(line, counted(line.accuracy.questions, "question")) for line in every[len(rows) :]
    ]
    has_recall = any(one.recall is not None for one in standings)
    columns = ["Solver", "", "", "Accuracy", "95% interval", "Evidence found" * has_recall]
    table("Leaderboard", rows, columns)
    if any(line.filtered for line in every):
        note(
            "Biased low: questions that this model or these people solved were kept out of the set."
        )
    if any(one.unscored for one in standings):
        note(
            "Unscored samples are missing, failed or ungraded, and count as wrong. "
            "Finish, retry or grade them under Runs."
        )


def _row(line: Line, detail: str, caveat: Cell = _NONE, recall: float | None = None) -> Row:
    found = line.accuracy
    cells = [
        caveat,
        Cell("biased low" * bool(line.filtered), "warn"),
        Cell(percent(found.value), bar=found.value),
        Cell(f"{percent(found.low)} to {percent(found.high)}"),
        Cell("" if recall is None else percent(recall)),
    ]
    return Row(line.name, detail, cells=cells)


def _caveat(one: Standing) -> Cell:
    if one.scores.contaminated:
        return Cell("saw the canary", "bad")
    return Cell(f"{percent(one.unscored)} unscored", "warn") if one.unscored else _NONE


def _detail(one: Standing) -> str:
    scores, run = one.scores, one.run
    size = f"{counted(one.line.accuracy.questions, 'question')} × {counted(run.samples, 'sample')}"
    parts = {
        size: True,
        f"on the panel for {one.line.filtered:,}": one.line.filtered,
        f"{one.missing:,} missing": scores.missing,
        counted(scores.errors, "error"): scores.errors,
        f"{scores.ungraded:,} ungraded": scores.ungraded,
        f"{percent(scores.clean_accuracy)} without "
        f"{counted(scores.contaminated, 'contaminated sample')}": scores.contaminated,
        f"graded by the answers of release {one.key_release}": one.key_release != run.release,
    }
    return " · ".join(text for text, applies in parts.items() if applies)


def _comparison(standings: Sequence[Standing]) -> None:
    if len(standings) < 2:
        return
    heading("Is the difference real?")
    runs = {one.run.name: one for one in standings}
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
    if (left := second.unscored) and left >= found.difference:
        verdict = (
            f"Too early to say: {percent(left)} of the other's samples are "
            "unscored, which could close the gap."
        )
    lead = f"{first.run.name} leads by {found.difference * 100:.1f} points."
    html("<b>{}</b> {}", lead if found.difference else "They are level.", verdict)
    note(
        f"Ahead on {found.ahead:,} and behind on {found.behind:,} of "
        f"{counted(found.questions, 'question')}. Paired permutation test, two-sided: "
        f"{'p < 0.001' if found.p < 0.001 else f'p = {found.p:.3f}'}."
    )
