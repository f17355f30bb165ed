"""The SPARQL conditions that a statement's rank and value must meet. Pure."""

import re
from itertools import groupby

from authoring.outside.graph import dates
from schemas.values import DateRange, Day, NumberRange, Text

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def in_force(statement: str) -> str:
    return f"NOT EXISTS {{ {statement} wikibase:rank wikibase:DeprecatedRank }}"


def equals_or_within(value: str, term: NumberRange | Text) -> str:
    if isinstance(term, NumberRange):
        return f"{value} >= {term.low:f} && {value} <= {term.high:f}"
    return f"isLiteral({value}) && STR({value}) = {_string(term.text)}"


def between(value: str, start: Day, end: Day) -> str:
    return f"{value} >= {dates.literal(start)} && {value} < {dates.literal(end)}"


def lies_inside(value: str, precision: str, span: DateRange) -> str:
    """Whether the whole day, year or century that a value stands for is inside the span."""
    cases = []
    for bounds, group in groupby(dates.PRECISIONS, lambda code: dates.stored_bounds(span, code)):
        if bounds:
            codes = list(group)
            at_most = "" if codes[0] == dates.DAY else f" && {precision} <= {codes[0]}"
            cases.append(f"({precision} >= {codes[-1]}{at_most} && {between(value, *bounds)})")
    return " || ".join(cases)


def may_lie_inside(value: str, span: DateRange) -> str:
    """One plain range around all that `lies_inside` accepts, which an engine's index can serve."""
    every = (dates.stored_bounds(span, code) for code in dates.PRECISIONS)
    starts, ends = zip(*filter(None, every), strict=True)
    return between(value, min(starts), max(ends))


def _string(text: str) -> str:
    # Some engines expand \u0022 before they parse, even after another backslash. So a backslash
    # and a "u" never meet in one literal.
    pieces = re.split(r"(?<=\\)(?=[uU])", text.encode(errors="replace").decode())
    literals = [f'"{piece.translate(_ESCAPES)}"' for piece in pieces]
    return literals[0] if len(literals) == 1 else f"CONCAT({', '.join(literals)})"
