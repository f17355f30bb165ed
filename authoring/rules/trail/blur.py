"""This module blurs a date or a number into a range that is never finer than the value."""

from decimal import ROUND_FLOOR, Decimal

from authoring.errors import InputError
from schemas.trail import Node
from schemas.values import Date, DateRange, Number, NumberRange, number_label, years


def blur_choices(node: Node) -> list[DateRange | NumberRange]:
    """List the ranges that could replace a node's date or number, from narrowest to widest."""
    if isinstance(date := node.value, Date):
        first = date.year // 5 * 5
        spans = [date.within("year"), years(first, first + 4)]
        spans += [date.within("decade"), date.within("century")]
        known = date.within(date.precision)
        return [span for span in spans if _covers(span, date) and span != known]
    if isinstance(number := node.value, Number) and (amount := number.amount):
        size = Decimal(10) ** amount.adjusted()
        ends = [
            (low := (amount / step).to_integral_value(ROUND_FLOOR) * step, low + step)
            for step in (size / 10, size)
            if step > 1 or amount != amount.to_integral_value()
        ]
        ends.append((size, size * 10) if amount > 0 else (-size * 10, -size))
        return [_range(number, *pair) for pair in dict.fromkeys(ends)]
    return []


def custom_range(node: Node, low: str, high: str) -> DateRange | NumberRange:
    """Build the range of years or numbers that an author typed. It must hold the node's value."""
    value = node.value
    try:
        first, last = sorted(Decimal(end.replace(",", "")) for end in (low, high))
        if isinstance(value, Date):
            # Years BCE are typed with a minus, and there was no year 0.
            start, end = (int(year) + 1 if year < 0 else int(year) for year in (first, last))
            if max(-start, end) < 10**6 and _covers(span := years(start, end), value):
                return span
        elif isinstance(value, Number) and first <= value.amount <= last:
            return _range(value, first, last)
    except (ArithmeticError, ValueError) as error:
        raise InputError("Give two numbers, such as 1950 and 1965.") from error
    raise InputError(f"That range does not hold all of {node.label}. Widen it.")


def _covers(span: DateRange, date: Date) -> bool:
    """Tell whether a range holds every day that the date could be, given its precision."""
    known = date.within(date.precision)
    return span.start <= known.start and known.end <= span.end


def _range(number: Number, low: Decimal, high: Decimal) -> NumberRange:
    label = f"between {number_label(low)} and {number_label(high, number.unit_label)}"
    return NumberRange(low=low, high=high, unit=number.unit, label=label)
