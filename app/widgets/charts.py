"""Delivery's charts, as plain HTML that `charts.css` shapes in the colours of either theme.

Vega would cost a first visit about a second, to import pandas and to load its script.
"""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from markupsafe import Markup

from authoring.sets.pace import DeliveryPace

_LEAST_DAYS_SHOWN = 7


class Bar(NamedTuple):
    label: str
    size: float
    text: str
    """What is written beside the bar."""
    tone: str = ""
    """`good` or `bad` if the bar is so for the questions."""


def day_label(day: date, today: date) -> str:
    """Write a day as "3 Mar", with its year if that is not this one."""
    return f"{day.day} {day:%b}" + ("" if day.year == today.year else f" {day.year}")


def tile(label: str, figure: str, remark: str) -> Markup:
    """Return one large figure, under its label and over a remark that explains it."""
    template = (
        '<div><h3 class="part">{}</h3><div class="figure">{}</div><p class="note">{}</p></div>'
    )
    return Markup(template).format(label, figure, remark)


def side_by_side(kind: str, parts: Iterable[Markup]) -> Markup:
    """Lay out `tiles` or `charts` in as many columns as fit."""
    return Markup('<div class="{}">{}</div>').format(kind, Markup().join(parts))


def bar_chart(title: str, bars: Sequence[Bar], remark: str) -> Markup:
    """Return horizontal bars under a title. Without bars, there is only the remark."""
    largest = max((bar.size for bar in bars), default=0) or 1
    row = Markup(
        '<tr><th>{}</th><td><div class="{}" style="width: {:.1%}"></div></td><td>{}</td></tr>'
    )
    rows = Markup().join(row.format(b.label, b.tone, b.size / largest, b.text) for b in bars)
    template = (
        '<div><h3 class="part">{}</h3><table class="bars">{}</table><p class="note">{}</p></div>'
    )
    return Markup(template).format(title, rows, remark)


def burn_up_chart(pace: DeliveryPace) -> Markup:
    """Return the ready questions day by day, with the target and the way to it at this pace."""
    today, end = pace.today, pace.finish or pace.today
    first_day = pace.history[0][0] if pace.history else today
    start = min(first_day - timedelta(1), today - timedelta(_LEAST_DAYS_SHOWN))
    top = max(pace.target, pace.ready, 1)

    def across(day: date) -> float:
        return (day - start) / (end - start)

    def area(kind: str, points: list[tuple[date, int]]) -> Markup:
        outline = [(points[0][0], 0), *points, (points[-1][0], 0)]
        corners = ", ".join(f"{across(day):.2%} {1 - n / top:.2%}" for day, n in outline)
        return Markup('<div class="{}" style="clip-path: polygon({})"></div>').format(kind, corners)

    points = [(start, 0)]
    for day, ready in pace.history:  # The line rises in the course of each such day.
        points += [(day - timedelta(1), points[-1][1]), (day, ready)]
    parts = [area("so-far", [*points, (today, pace.ready)])]
    if pace.finish:
        parts.append(area("projected", [(today, pace.ready), (end, pace.target)]))
        # The word keeps to the side of its line that has more room.
        line = Markup('<div class="today {}" style="left: {:.2%}"><span>today</span></div>')
        parts.append(line.format("late" if across(today) > 0.5 else "", across(today)))
    if pace.target:
        parts.append(Markup('<div class="target">target</div>'))
    first, last = day_label(start, today), day_label(end, today) if pace.finish else "today"
    summary = f"Ready questions rose from 0 on {first} to {pace.ready:,} today."
    return Markup(
        '<div class="burn-up" role="img" aria-label="{}">'
        '<div class="scale"><span>{:,}</span><span>0</span></div><div class="plot">{}</div>'
        '<div class="days"><span>{}</span><span>{}</span></div></div>'
    ).format(
        summary, top, Markup().join(parts), first, f"{last}, projected" if pace.finish else last
    )
