"""The leaderboard's plots."""

from collections.abc import Sequence

import streamlit as st

from app.screens.evaluate.plots import (
    GREY,
    colours,
    names,
    number,
    percent,
    plot,
    run_colours,
    share,
    tips,
)
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, note
from authoring.evaluation import tables
from authoring.evaluation.standings import FACETS, Standing, lines
from authoring.evaluation.votes import VOTES


def groups(standings: Sequence[Standing]) -> None:
    heading("Accuracy, with 95% intervals")
    every = lines(standings)
    facets = [facet for facet in FACETS if any(line.groups[facet] for line in every)]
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
    order = [line.name for line in every]
    if overall := facet == "overall":
        rows, place = list(tables.leaderboard(standings)), {"y": names("run", order)}
    else:
        rows = [row for row in tables.groups(standings) if row["by"] == facet]
        tiers = ["low", "medium", "high"] if facet == "tier" else None
        place = {"y": names("group", tiers), "yOffset": {"field": "run", "sort": order}}
    encoding = {
        **place,
        "color": run_colours(standings, *order[len(standings) :], legend=not overall),
        "tooltip": tips("run", "questions", shares=["accuracy", "low", "high"]),
    }
    whiskers = {"x": share("low", "Accuracy", whole=True), "x2": {"field": "high"}}
    dots = {"x": share("accuracy", "Accuracy", whole=True)}
    layers = [
        {"mark": {"type": "rule", "strokeWidth": 2}, "encoding": whiskers},
        {"mark": {"type": "circle", "size": 90, "opacity": 1}, "encoding": dots},
    ]
    height = 70 + 44 * len(rows)
    if not overall:  # with room for the legend
        height = 130 + 15 * len(order) + 14 * (len(order) + 1) * len({r["group"] for r in rows})
    plot(rows, {"encoding": encoding, "layer": layers}, height)


def calibration(standings: Sequence[Standing]) -> None:
    heading("Calibration")
    fits = {one.run.name: one.calibration for one in standings if one.calibration}
    if not fits:
        note("No graded answer states a confidence.")
        return
    diagonal = {
        "data": {"values": [{"at": 0}, {"at": 1}]},
        "mark": {"type": "line", "strokeDash": [4, 4], "color": GREY, "strokeWidth": 1},
        "encoding": {"x": share("at", "Stated confidence"), "y": share("at", "Accuracy")},
    }
    encoding = {
        "x": share("confidence", "Stated confidence", whole=True),
        "y": share("accuracy", "Accuracy", whole=True),
        "color": run_colours(standings),
        "tooltip": tips("run", "answers", shares=["confidence", "accuracy"]),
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


def votes(standings: Sequence[Standing]) -> Standing:
    """Gives the run that was chosen."""
    heading("More samples, and a vote")
    runs = {one.run.name: one for one in standings}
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
        "x": {**number("samples", "Samples", values=list(chosen.curves)), "scale": scale},
        "y": {**share("accuracy", "Accuracy"), "scale": {"zero": False}},
        "color": colours(list(ways.values()), "vote"),
        "strokeDash": {"field": "vote", "legend": None},  # two votes often share a path
        "tooltip": tips("vote", "samples", shares=["accuracy"]),
    }
    plot(rows, {"mark": {"type": "line", "point": True}, "encoding": encoding}, 400)
    last = chosen.curves[chosen.run.samples]
    note(" · ".join(f"{title} {percent(last[way])}" for way, title in ways.items()))
    return chosen


def spread(one: Standing) -> None:
    heading("Pass rates over questions")
    size = one.run.samples
    note(
        f"{one.run.name} never solved {one.spread[0]:,} of {sum(one.spread):,}, "
        f"and always solved {one.spread[-1]:,}."
    )
    axis = {"labelAngle": 0, "labelOverlap": True}
    encoding = {
        "x": {"field": "right", "type": "ordinal", "title": f"Right, of {size}", "axis": axis},
        "y": number("questions", "Questions", tickMinStep=1, format="d"),
        "tooltip": tips("right", "questions"),
    }
    rows: list[tables.Fields] = [{"right": n, "questions": q} for n, q in enumerate(one.spread)]
    plot(rows, {"mark": {"type": "bar", "color": GREY}, "encoding": encoding}, 360)
