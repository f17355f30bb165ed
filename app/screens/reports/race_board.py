"""The systems' RACE scores, by dimension and by topic, and what did not score."""

from collections import Counter
from functools import partial

import streamlit as st

from app.widgets.actions import put
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, note, said
from authoring.reports.race import MEASURES, Board, Entrant, points, title
from authoring.reports.race_files import results_file
from authoring.rules.text.words import counted, fold


def draw(board: Board) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        heading("Against the reference (RACE)")
        if scored := [one for one in board.entrants if one.scores]:
            with st.popover("Download the scores", icon=":material/download:"):
                _downloads(board, scored)
    unapproved = f" · {counted(board.unapproved, 'task')} not approved by a reviewer"
    note(f"{board.scale} · green is ahead of the reference" + unapproved * bool(board.unapproved))
    table(
        "Leaderboard", [_row(one) for one in board.entrants], ["System", "", *map(title, MEASURES)]
    )
    if any(one.unscored for one in board.entrants):
        note("A mean covers only the tasks that scored. Open a system to see why the rest did not.")


def by_topic(board: Board) -> None:
    if not (scored := [one for one in board.entrants if one.scores]):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        heading("Against the reference, by topic")
        measure = st.selectbox(
            "Score by topic", MEASURES, format_func=title, label_visibility="collapsed", width=220
        )
    note(board.scale)
    sizes = Counter(result.task.topic for result in scored[0].results)
    means = [one.topics for one in scored]
    counts = [Counter(r.task.topic for r in one.results if r.status == "scored") for one in scored]
    rows = []
    for topic, size in sizes.most_common():
        if not any(topic in mean for mean in means):
            continue
        cells = []
        for mean, count in zip(means, counts, strict=True):
            share = mean.get(topic, {}).get(measure)
            partly = f" ({count[topic]} of {size})" * (0 < count[topic] < size)
            cells.append(score_cell(share, partly))
        rows.append(Row(topic or "No topic", counted(size, "task"), cells=cells))
    table("By topic", rows, ["Topic", *(one.system for one in scored)])


def _downloads(board: Board, scored: list[Entrant]) -> None:
    systems = {one.system: one for one in scored}
    chosen = systems[st.selectbox("Scores of", list(systems))]
    note("A row for each task, with its prompt. Scores in the file run from 0 to 1.")
    name = f"race-{fold(chosen.system).replace(' ', '-')}.jsonl"
    st.download_button(
        "Download the file", partial(results_file, board, chosen), name, on_click="ignore"
    )


def score_cell(share: float | None, more: str = "") -> Cell:
    if share is None:
        return Cell(points(share))
    return Cell(points(share) + more, "good" if float(points(share)) > 50 else None)


def _row(one: Entrant) -> Row:
    mean, effect = one.mean, one.order_effect
    states = Counter(said(result.status) for result in one.unscored)
    parts = [f"{len(one.scores):,} of {counted(len(one.results), 'task')} scored"]
    parts += [f"{count:,} {state}" for state, count in states.items()]
    if one.scores and states:
        parts.append(f"{points(one.with_zeros)} if those count as 0")
    if effect is not None:
        parts.append(f"{effect * 100:+.1f} when read first")
    cells = [score_cell(mean.get(name)) for name in MEASURES]
    caveat = Cell("incomplete" * bool(states), "bad" if states["failed"] else "warn")
    return Row(
        one.system,
        " · ".join(parts),
        cells=[caveat, *cells],
        actions={"Open": partial(open_report, one.system, None)},
    )


def open_report(system: str, task_id: int | None) -> None:
    put(**{"view": "Reports", "report system": system, "report task": task_id})
