"""Building blocks for Evaluate's Vega-Lite plots.

A run has the same colour in every plot, and the colours suit both the light and dark themes.
"""

from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

import streamlit as st

from app.widgets.text import colour_of
from authoring.evaluation.standings import RunStanding
from authoring.evaluation.tables import Fields

Spec = dict[str, Any]
# Runs are told apart without red or green, which are kept for what is bad or good for a question.
_COLOURS = ("#4f83f1", "#d6569b", "#2aa5c9", "#8b6cf0", "#a9794d", "#c9a227", "#56679c", "#c48be0")
GREY = colour_of("")


def percent(share: float | None) -> str:
    """Write a share as a percentage, or as a dash if it is unknown."""
    return "–" if share is None else f"{share:.1%}"


def colours(names: Sequence[str], field: str = "run", *, legend: bool = True) -> Spec:
    """Return the encoding that gives each of these values of `field` its own colour."""
    scale = {"domain": list(names), "range": [c for c, _ in zip(cycle(_COLOURS), names)]}
    look = {"orient": "bottom", "title": None, "labelLimit": 240, "columns": 2}
    return {"field": field, "type": "nominal", "scale": scale, "legend": look if legend else None}


def run_colours(standings: Sequence[RunStanding], *others: str, legend: bool = True) -> Spec:
    """Return the colour encoding for runs, and for any `others` that are plotted with them.

    Colours follow the order in which runs started, so none changes when one overtakes another.
    """
    by_age = sorted(standings, key=lambda standing: standing.run.started_at)
    return colours([*(standing.run.name for standing in by_age), *others], legend=legend)


def percent_axis(field: str, title: str, *, whole: bool = False) -> Spec:
    """Return the encoding of a share as a percentage. With `whole`, the axis runs to 100%."""
    scale = {"domain": [0, 1]} if whole else {"zero": True}
    return {**number_axis(field, title, format="%"), "scale": scale}


def number_axis(field: str, title: str, **axis: object) -> Spec:
    """Return the encoding of a numeric field. `axis` holds any further options for its axis."""
    return {
        "field": field,
        "type": "quantitative",
        "title": title,
        "axis": {"tickCount": 5, **axis},
    }


def name_axis(field: str, order: Sequence[str] | None = None) -> Spec:
    """Return the encoding of a field of names, in the given order."""
    axis = {"labelLimit": 200, "labelAngle": 0, "labelOverlap": False}
    return {"field": field, "type": "nominal", "title": None, "sort": order, "axis": axis}


def tooltips(*fields: str, shares: Sequence[str] = ()) -> list[Spec]:
    """Return a tooltip that shows `fields` as they are, and `shares` as percentages."""
    percents = ({"field": field, "type": "quantitative", "format": ".1%"} for field in shares)
    return [*({"field": field} for field in fields), *percents]


def plot(rows: Iterable[Fields], spec: Spec, height: int = 300) -> None:
    st.vega_lite_chart(list(rows), spec, height=height)
