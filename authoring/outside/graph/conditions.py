"""Writes the SPARQL filter expressions that test a statement's rank and value."""

import re
from itertools import groupby

from authoring.outside.graph import dates
from schemas.values import DateRange, Day, NumberRange, Text

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def in_force(statement: str) -> str:
    """Return a filter that accepts the statement unless its rank is deprecated."""
    return f"NOT EXISTS {{ {statement} wikibase:rank wikibase:DeprecatedRank }}"


def equals_or_within(value: str, term: NumberRange | Text) -> str:
    """Return a filter that accepts a number inside a range, or a literal equal to a text."""
    if isinstance(term, NumberRange):
        return f"{value} >= {term.low:f} && {value} <= {term.high:f}"
    return f"isLiteral({value}) && STR({value}) = {_string(term.text)}"


def between(value: str, start: Day, end: Day) -> str:
    """Return a filter that accepts a date from `start` up to, but not including, `end`."""
    return f"{value} >= {dates.literal(start)} && {value} < {dates.literal(end)}"


def lies_inside(value: str, precision: str, span: DateRange) -> str:
    """Return a filter that accepts a date only if its whole day, year or century is in the span.

    `value` and `precision` are the SPARQL variables that hold the date and its precision code.
    """
    cases = []
    for bounds, group in groupby(dates.PRECISIONS, lambda code: dates.stored_bounds(span, code)):
        if bounds:
            codes = list(group)
            at_most = "" if codes[0] == dates.DAY else f" && {precision} <= {codes[0]}"
            cases.append(f"({precision} >= {codes[-1]}{at_most} && {between(value, *bounds)})")
    return " || ".join(cases)


def may_lie_inside(value: str, span: DateRange) -> str:
    """Return a coarse filter that accepts every date that `lies_inside` does, and some others.

    The filter is one plain range, which an engine can serve from its index.
    """
    bounds = (dates.stored_bounds(span, code) for code in dates.PRECISIONS)
    starts, ends = zip(*filter(None, bounds), strict=True)
    return between(value, min(starts), max(ends))


def _string(text: str) -> str:
    """Return a SPARQL expression for this text, safely escaped."""
    # Some engines expand \u0022 before they parse, even after another backslash. So a backslash
    # and a "u" never meet in one literal.
    pieces = re.split(r"(?<=\\)(?=[uU])", text.encode(errors="replace").decode())
    literals = [f'"{piece.translate(_ESCAPES)}"' for piece in pieces]
    return literals[0] if len(literals) == 1 else f"CONCAT({', '.join(literals)})"
