"""The plots on the Leaderboard tab of Evaluate."""

from collections.abc import Sequence

import streamlit as st

from app.screens.evaluate.plots import (
    GREY,
    colours,
    name_axis,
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
from authoring.evaluation.standings import FACETS, RunStanding, lines
from authoring.evaluation.votes import VOTES


def draw_accuracy(standings: Sequence[RunStanding]) -> None:
    """Plot each run's accuracy with its 95% interval, overall or by a grouping such as topic."""
    heading("Accuracy, with 95% intervals")
    all_lines = lines(standings)
    facets = [facet for facet in FACETS if any(line.groups[facet] for line in all_lines)]
    facet = st.segmented_control(
        "By",
        ["overall", *facets],
        default="overall",
        required=True,
        format_func=str.capitalize,
        label_visibility="collapsed",
        key="accuracy by",
        persist_state="session",
    )
    titles = {line.name: line.title for line in all_lines}
    order = [line.title for line in all_lines]
    if overall := facet == "overall":
        rows, position = list(tables.leaderboard(standings)), {"y": name_axis("run", order)}
    else:
        rows = [row for row in tables.groups(standings) if row["by"] == facet]
        tiers = ["low", "medium", "high"] if facet == "tier" else None
        position = {"y": name_axis("group", tiers), "yOffset": {"field": "run", "sort": order}}
    rows = [{**row, "run": titles[str(row["run"])]} for row in rows]
    encoding = {
        **position,
        "color": run_colours(standings, *order[len(standings) :], legend=not overall),
        "tooltip": tooltips("run", "questions", shares=["accuracy", "low", "high"]),
    }
    whiskers = {"x": percent_axis("low", "Accuracy", whole=True), "x2": {"field": "high"}}
    dots = {"x": percent_axis("accuracy", "Accuracy", whole=True)}
    layers = [
        {"mark": {"type": "rule", "strokeWidth": 2}, "encoding": whiskers},
        {"mark": {"type": "circle", "size": 90, "opacity": 1}, "encoding": dots},
    ]
    height = 70 + 44 * len(rows)
    if not overall:  # with room for the legend
        height = 130 + 15 * len(order) + 14 * (len(order) + 1) * len({r["group"] for r in rows})
    plot(rows, {"encoding": encoding, "layer": layers}, height)


def draw_calibration(standings: Sequence[RunStanding]) -> None:
    """Plot each run's accuracy against the confidence that it stated, and list the errors."""
    heading("Calibration")
    fits = {
        standing.run.name: standing.calibration for standing in standings if standing.calibration
    }
    if not fits:
        note("No graded answer states a confidence.")
        return
    diagonal = {
        "data": {"values": [{"at": 0}, {"at": 1}]},
        "mark": {"type": "line", "strokeDash": [4, 4], "color": GREY, "strokeWidth": 1},
        "encoding": {
            "x": percent_axis("at", "Stated confidence"),
            "y": percent_axis("at", "Accuracy"),
        },
    }
    encoding = {
        "x": percent_axis("confidence", "Stated confidence", whole=True),
        "y": percent_axis("accuracy", "Accuracy", whole=True),
        "color": run_colours(standings),
        "tooltip": tooltips("run", "answers", shares=["confidence", "accuracy"]),
    }
    curve = {"mark": {"type": "line", "strokeWidth": 1.5}, "encoding": encoding}
    size = {
        "field": "answers",
        "type": "quantitative",
        "scale": {"range": [8, 260]},
        "legend": None,
    }
    dots = {"mark": {"type": "circle", "opacity": 1}, "encoding": {**encoding, "size": size}}
    plot(tables.calibration(standings), {"layer": [diagonal, curve, dots]}, 420)
    rows = [
        Row(name, cells=[Cell(f"{fit.answers:,}"), Cell(percent(fit.rms)), Cell(percent(fit.ece))])
        for name, fit in fits.items()
    ]
    table("Calibration", rows, ["Solver", "Answers", "RMS error", "Expected error"])
    note("Ten bins of confidence: a larger dot has more answers. Below the line is too sure.")


def draw_votes(standings: Sequence[RunStanding]) -> RunStanding:
    """Plot how voting over more samples changes one run's accuracy.

    Returns the run that was chosen.
    """
    heading("More samples, and a vote")
    runs = {standing.run.name: standing for standing in standings}
    chosen = runs[st.selectbox("Votes of", list(runs), label_visibility="collapsed")]
    ways = VOTES if chosen.calibration else {"majority": VOTES["majority"]}
    ways = {**ways, "pass_at_k": "Any is right (pass@k)"}
    rows: list[tables.Fields] = [
        {"samples": samples, "vote": title, "accuracy": shares[way]}
        for samples, shares in chosen.curves.items()
        for way, title in ways.items()
    ]
    scale = {"type": "log", "base": 2, "nice": False}
    encoding = {
        "x": {**number_axis("samples", "Samples", values=list(chosen.curves)), "scale": scale},
        "y": {**percent_axis("accuracy", "Accuracy"), "scale": {"zero": False}},
        "color": colours(list(ways.values()), "vote"),
        "strokeDash": {"field": "vote", "legend": None},  # two votes often share a path
        "tooltip": tooltips("vote", "samples", shares=["accuracy"]),
    }
    plot(rows, {"mark": {"type": "line", "point": True}, "encoding": encoding}, 400)
    last = chosen.curves[chosen.run.samples]
    note(" · ".join(f"{title} {percent(last[way])}" for way, title in ways.items()))
    return chosen


def draw_pass_rates(standing: RunStanding) -> None:
    """Plot how many questions a run got right in none, one, two and so on of its samples."""
    heading("Pass rates over questions")
    size = standing.run.samples
    note(
        f"{standing.run.name} never solved {standing.spread[0]:,} of {sum(standing.spread):,}, "
        f"and always solved {standing.spread[-1]:,}."
    )
    axis = {"labelAngle": 0, "labelOverlap": True}
    encoding = {
        "x": {"field": "right", "type": "ordinal", "title": f"Right, of {size}", "axis": axis},
        "y": number_axis("questions", "Questions", tickMinStep=1, format="d"),
        "tooltip": tooltips("right", "questions"),
    }
    rows: list[tables.Fields] = [
        {"right": n, "questions": q} for n, q in enumerate(standing.spread)
    ]
    plot(rows, {"mark": {"type": "bar", "color": GREY}, "encoding": encoding}, 360)
