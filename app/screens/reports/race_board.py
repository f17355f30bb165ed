"""The leaderboard of RACE scores, which compare each system's reports with the references."""

from collections import Counter
from functools import partial

import streamlit as st

from app.widgets.actions import set_state
from app.widgets.download import download_button
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, note, readable_status
from authoring.reports.race import MEASURES, Board, Entrant, points, title
from authoring.reports.race_files import results_file
from authoring.rules.text.words import fold, pluralise


def draw(board: Board) -> None:
    """Draw each system's mean scores, overall and by dimension, with how many tasks were scored."""
    with st.container(horizontal=True, vertical_alignment="center"):
        heading("Against the reference (RACE)")
        if scored := [entrant for entrant in board.entrants if entrant.scores]:
            with st.popover("Download the scores", icon=":material/download:"):
                _draw_download(board, scored)
    legend = f"{board.scale} · green is ahead of the reference"
    if board.unapproved:
        legend += f" · {pluralise(board.unapproved, 'task')} not approved by a reviewer"
    note(legend)
    table(
        "Leaderboard",
        [_row(entrant) for entrant in board.entrants],
        ["System", "", *map(title, MEASURES)],
    )
    if any(entrant.unscored for entrant in board.entrants):
        note("A mean covers only the tasks that scored. Open a system to see why the rest did not.")


def by_topic(board: Board) -> None:
    """Draw each system's mean score in each topic, for a dimension that the user chooses."""
    if not (scored := [entrant for entrant in board.entrants if entrant.scores]):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        heading("Against the reference, by topic")
        measure = st.selectbox(
            "Score by topic", MEASURES, format_func=title, label_visibility="collapsed", width=220
        )
    note(board.scale)
    sizes = Counter(result.task.topic for result in scored[0].results)
    means = [entrant.topics for entrant in scored]
    counts = [
        Counter(r.task.topic for r in entrant.results if r.status == "scored") for entrant in scored
    ]
    rows = []
    for topic, size in sizes.most_common():
        if not any(topic in mean for mean in means):
            continue
        cells = []
        for mean, count in zip(means, counts, strict=True):
            share = mean.get(topic, {}).get(measure)
            partly = f" ({count[topic]} of {size})" if 0 < count[topic] < size else ""
            cells.append(score_cell(share, partly))
        rows.append(Row(topic or "No topic", pluralise(size, "task"), cells=cells))
    table("By topic", rows, ["Topic", *(entrant.system for entrant in scored)])


def _draw_download(board: Board, scored: list[Entrant]) -> None:
    systems = {entrant.system: entrant for entrant in scored}
    chosen = systems[st.selectbox("Scores of", list(systems))]
    note("A row for each task, with its prompt. Scores in the file run from 0 to 1.")
    name = f"race-{fold(chosen.system).replace(' ', '-')}.jsonl"
    download_button("Download the file", name, partial(results_file, board, chosen))


def score_cell(share: float | None, more: str = "") -> Cell:
    """Return a cell with a score out of 100, followed by `more`.

    It is green above the reference's 50.
    """
    if share is None:
        return Cell(points(share))
    return Cell(points(share) + more, "good" if float(points(share)) > 50 else None)


def _row(entrant: Entrant) -> Row:
    mean, effect = entrant.mean, entrant.order_effect
    states = Counter(readable_status(result.status) for result in entrant.unscored)
    parts = [f"{len(entrant.scores):,} of {pluralise(len(entrant.results), 'task')} scored"]
    parts += [f"{count:,} {state}" for state, count in states.items()]
    if entrant.scores and states:
        parts.append(f"{points(entrant.with_zeros)} if those count as 0")
    if effect is not None:
        parts.append(f"{effect * 100:+.1f} when read first")
    cells = [score_cell(mean.get(name)) for name in MEASURES]
    caveat = Cell("incomplete" if states else "", "bad" if states["failed"] else "warn")
    return Row(
        entrant.system,
        " · ".join(parts),
        cells=[caveat, *cells],
        actions={"Open": partial(open_report, entrant.system, None)},
    )


def open_report(system: str, task_id: int | None) -> None:
    """Switch to the Reports tab, at a system's report for a task, or else at its list."""
    set_state(**{"view": "Reports", "report system": system, "report task": task_id})
