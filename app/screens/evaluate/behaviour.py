"""The Behaviour tab of Evaluate: what each run spent, how its samples ended, and its tool use."""

from collections.abc import Sequence

import streamlit as st

from app.context import PageContext
from app.screens.evaluate.loading import load_standings
from app.screens.evaluate.plots import (
    number_axis,
    percent,
    percent_axis,
    plot,
    run_colours,
    tooltips,
)
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, note
from authoring.evaluation import tables
from authoring.evaluation.behaviour import Behaviour, SampleCount
from authoring.evaluation.standings import RunStanding

_EFFORTS = {
    "tokens": ("Tokens", "{:,.0f}"),
    "cost": ("Cost", "${:,.4f}"),
    "calls": ("Tool calls", "{:,.1f}"),
    "seconds": ("Time", "{:,.1f} s"),
}


def draw(context: PageContext) -> None:
    if not (standings := load_standings(context)):
        return
    heading("For each sample, on average")
    titles = [title for title, _ in _EFFORTS.values()]
    columns = ["Solver", "Accuracy", *titles, "Failed calls", "Tool time lost"]
    table("Effort", list(map(_effort_row, standings)), columns)
    left, right = st.columns(2, gap="large")
    with left:
        _draw_accuracy_against_effort(standings)
    with right:
        heading("One run")
        runs = {standing.run.name: standing.behaviour for standing in standings}
        order = sorted(runs, key=lambda name: not runs[name].tools)
        _draw_run_details(runs[st.selectbox("Behaviour of", order, label_visibility="collapsed")])


def _effort_row(standing: RunStanding) -> Row:
    behaviour = standing.behaviour
    spent = [
        "–" if (mean := behaviour.effort[name]) is None else form.format(mean)
        for name, (_, form) in _EFFORTS.items()
    ]
    shares = percent(behaviour.failed_calls), percent(behaviour.failed_time)
    return Row(
        standing.run.name,
        cells=list(map(Cell, (percent(standing.scores.accuracy), *spent, *shares))),
    )


def _draw_accuracy_against_effort(standings: Sequence[RunStanding]) -> None:
    heading("Accuracy against effort")
    name = st.segmented_control(
        "Effort",
        list(_EFFORTS),
        default="tokens",
        required=True,
        format_func=lambda name: _EFFORTS[name][0],
        label_visibility="collapsed",
    )
    if not (rows := [row for row in tables.effort(standings) if row[name] is not None]):
        note("No run recorded this. A cost needs the model's price, which is set in Settings.")
        return
    unit = {"cost": "US dollars", "seconds": "Seconds"}.get(name, _EFFORTS[name][0])
    encoding = {
        "x": number_axis(name, f"{unit} for each sample"),
        "y": percent_axis("accuracy", "Accuracy"),
        "color": run_colours(standings),
        "tooltip": tooltips("run", shares=["accuracy"]),
    }
    plot(rows, {"mark": {"type": "circle", "size": 160, "opacity": 1}, "encoding": encoding}, 420)
    if absent := [
        standing.run.name for standing in standings if standing.behaviour.effort[name] is None
    ]:
        note(f"Not recorded for {', '.join(absent)}.")


def _draw_run_details(behaviour: Behaviour) -> None:
    """Draw how one run's samples ended, which tools it used, and what it did after a failure."""
    if not behaviour.endings:
        note("It has no replies yet. See how far it has got under Runs.")
        return
    _draw_counts("How samples ended", behaviour.endings)
    if not behaviour.tools:
        note("No tool call was recorded.")
        return
    _draw_counts("Tool calls in a sample", behaviour.by_calls)
    rows = [
        Row(
            kind,
            cells=[
                Cell(f"{use.calls:,}"),
                Cell(percent(use.failed / use.calls)),
                Cell(f"{use.calls / use.streaks:.1f}"),
                Cell(f"{use.longest:,}"),
            ],
        )
        for kind, use in behaviour.tools.items()
    ]
    table("Tools", rows, ["Kind of tool", "Calls", "Failed", "In a row, on average", "At most"])
    total = sum(behaviour.after_failure.values())
    rows = [
        Row(move, cells=[Cell(f"{times:,}", bar=times / total)])
        for move, times in behaviour.after_failure.items()
    ]
    table("After a failure", rows, ["After a failed call, it", "Times"])


def _draw_counts(title: str, counts: dict[str, SampleCount]) -> None:
    """Draw a table of groups of samples, with the size and the accuracy of each."""
    total = sum(count.samples for count in counts.values())
    rows = [
        Row(name, cells=[Cell(f"{size:,}", bar=size / total), Cell(percent(right / size))])
        for name, (size, right) in counts.items()
    ]
    table(title, rows, [title, "Samples", "Right"])
