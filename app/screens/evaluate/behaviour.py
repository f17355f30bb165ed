"""Behaviour: what each run spent, how its samples ended, and how it used its tools."""

from collections.abc import Sequence

import streamlit as st

from app.desk import Desk
from app.screens.evaluate.loading import load_standings
from app.screens.evaluate.plots import number, percent, plot, run_colours, share, tips
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, note
from authoring.evaluation import tables
from authoring.evaluation.behaviour import Behaviour, Count
from authoring.evaluation.standings import Standing

_EFFORTS = {
    "tokens": ("Tokens", "{:,.0f}"),
    "cost": ("Cost", "${:,.4f}"),
    "calls": ("Tool calls", "{:,.1f}"),
    "seconds": ("Time", "{:,.1f} s"),
}


def draw(desk: Desk) -> None:
    if not (standings := load_standings(desk)):
        return
    heading("For each sample, on average")
    titles = [title for title, _ in _EFFORTS.values()]
    columns = ["Solver", "Accuracy", *titles, "Failed calls", "Tool time lost"]
    table("Effort", list(map(_effort, standings)), columns)
    left, right = st.columns(2, gap="large")
    with left:
        _against_accuracy(standings)
    with right:
        heading("One run")
        runs = {one.run.name: one.behaviour for one in standings}
        order = sorted(runs, key=lambda name: not runs[name].tools)
        _details(runs[st.selectbox("Behaviour of", order, label_visibility="collapsed")])


def _effort(one: Standing) -> Row:
    found = one.behaviour
    spent = [
        "–" if (mean := found.effort[name]) is None else form.format(mean)
        for name, (_, form) in _EFFORTS.items()
    ]
    shares = percent(found.failed_calls), percent(found.failed_time)
    return Row(one.run.name, cells=list(map(Cell, (percent(one.scores.accuracy), *spent, *shares))))


def _against_accuracy(standings: Sequence[Standing]) -> None:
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
        "x": number(name, f"{unit} for each sample"),
        "y": share("accuracy", "Accuracy"),
        "color": run_colours(standings),
        "tooltip": tips("run", shares=["accuracy"]),
    }
    plot(rows, {"mark": {"type": "circle", "size": 160, "opacity": 1}, "encoding": encoding}, 420)
    if absent := [one.run.name for one in standings if one.behaviour.effort[name] is None]:
        note(f"Not recorded for {', '.join(absent)}.")


def _details(found: Behaviour) -> None:
    if not found.endings:
        note("It has no replies yet. See how far it has got under Runs.")
        return
    _counts("How samples ended", found.endings)
    if not found.tools:
        note("No tool call was recorded.")
        return
    _counts("Tool calls in a sample", found.by_calls)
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
        for kind, use in found.tools.items()
    ]
    table("Tools", rows, ["Kind of tool", "Calls", "Failed", "In a row, on average", "At most"])
    total = sum(found.after_failure.values())
    rows = [
        Row(move, cells=[Cell(f"{times:,}", bar=times / total)])
        for move, times in found.after_failure.items()
    ]
    table("After a failure", rows, ["After a failed call, it", "Times"])


def _counts(title: str, counts: dict[str, Count]) -> None:
    total = sum(count.samples for count in counts.values())
    rows = [
        Row(name, cells=[Cell(f"{size:,}", bar=size / total), Cell(percent(right / size))])
        for name, (size, right) in counts.items()
    ]
    table(title, rows, [title, "Samples", "Right"])
