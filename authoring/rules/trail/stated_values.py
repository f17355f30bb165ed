"""This module tells whether some words give the name, date or number by which a fact is counted.

Words that give something broader, or something else, fit candidates that the count leaves out.
"""

import re
from decimal import Decimal

from authoring.rules.text.blurred import NUMBER_WORDS, Blurred, blurred_ranges
from authoring.rules.text.dates import date_spellings
from authoring.rules.text.names import Mention, find_names
from authoring.rules.text.short_names import TITLES, short_forms, without_note
from authoring.rules.text.words import COMMON_WORDS, folded_words, is_unspaced, words
from schemas.trail import Node
from schemas.values import Date, DateRange, Number, NumberRange

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_YEAR = re.compile(r"(?<!\d)\d{3,4}(?!\d)")
_SHORTENED_YEARS = re.compile(r"(?<!\d)(\d\d)(\d\d\s?[-–]\s?)(\d\d)(?![\d-])")
_SCALES = {"thousand": 3, "million": 6, "billion": 9, "千": 3, "万": 4, "萬": 4, "亿": 8, "億": 8}
_PART_OF_A_PERIOD = re.compile(
    r"(?i)\b(?:early|mid|middle|late|half|quarter|start|beginning|end)\b|[初末半]|[前中后後早晚][期叶葉]"
)


def gives_name(text: str, names: tuple[str, ...]) -> bool:
    """Tell whether a text has one of these names, or a short form that is no part of another."""
    if find_names(text, (*names, *map(without_note, names))):
        return True
    short = find_names(text, [form for name in names for form in short_forms(name)])
    return any(not _is_in_longer_name(text, mention) for mention in short)


def gives_value(text: str, node: Node, *, in_english: bool) -> bool:
    """Tell whether a text gives a node's range or value, or a narrower range around the value."""
    value, counted = node.value, _counted_range(node)
    if not counted:
        return False
    if find_names(text, [counted.label, counted.label.split(" ", 1)[-1]]):
        return True
    text = _SHORTENED_YEARS.sub(r"\1\2\1\3", text)
    if isinstance(counted, NumberRange):
        held = value.amount if isinstance(value, Number) else counted.low
        is_inside = (
            counted.low <= said.low <= held <= said.high <= counted.high
            for said in blurred_ranges(text)
            if not said.is_rough
        )
        return any(is_inside) or _gives_both_ends(text, counted.low, counted.high)
    if not isinstance(value, Date):
        return False
    if counted.start[1:] == counted.end[1:] == (1, 1):
        # In other languages than these, a word such as "early" would go unnoticed.
        is_read = in_english or is_unspaced(text)
        is_part = not is_read or bool(_PART_OF_A_PERIOD.search(text))
        return _gives_years(text, counted, value, is_part=is_part)
    # A day or a month is counted. In other languages than English, only its year can be read.
    if in_english:
        return bool(find_names(text, date_spellings(value)))
    return _gives_both_ends(text, _as_written(value.year), _as_written(value.year))


def gives_some_value(text: str, node: Node) -> bool:
    """Tell whether a text in any language has figures that can be compared with a node's value."""
    if isinstance(_counted_range(node), DateRange):
        return bool(_YEAR.search(text) or _periods(text))
    return bool(_NUMBER.search(text))


def _counted_range(node: Node) -> DateRange | NumberRange | None:
    if node.blur:
        return node.blur
    if isinstance(value := node.value, Date):
        return value.within(value.precision)
    if isinstance(value, Number):
        return NumberRange(low=value.amount, high=value.amount, label=value.label)
    return None


def _gives_years(text: str, counted: DateRange, date: Date, *, is_part: bool) -> bool:
    """Tell whether a text gives a span of whole years, or a shorter one that holds a date.

    With `is_part`, the text may mean only a tenth or more of its period, as "the late 1930s" does.
    """
    low, high = sorted(map(_as_written, (counted.start[0], counted.end[0] - 1)))
    year = _as_written(date.year)
    for said in _periods(text):
        first, last = said.low, said.high
        if last < 100:  # "30年代" leaves out its century.
            first, last = (end + year // 100 * 100 for end in (first, last))
        elif (low, high, last) == (first, first + 9, first + 99):
            last = high  # "1900年代" may be a century or a decade.
        slack = last - first == 100  # A century may start with its year 0 or its year 1.
        if first <= year <= last and low - slack <= first and last <= high + slack:
            return True
        if (
            is_part
            and first <= low
            and high <= last
            and 10 * (high - low) >= last - first + 1 - slack
        ):
            return True
    is_bounded = {"after", "before"} <= set(folded_words(text))
    return _gives_both_ends(text, low, high) or (
        is_bounded and _gives_both_ends(text, low - 1, high + 1)
    )


def _periods(text: str) -> list[Blurred]:
    """List the decades, centuries and other spans of years that a text gives, but not its ages."""
    return [
        said
        for said in blurred_ranges(text)
        if not said.is_rough and (said.high >= 100 or "年代" in text[said.start : said.end])
    ]


def _gives_both_ends(text: str, low: Decimal | int, high: Decimal | int) -> bool:
    """Tell whether a text has both ends of a range, or its one value with no blur around it."""
    around = (said for said in blurred_ranges(text) if said.low <= low <= said.high)
    if low == high and any(said.low < said.high for said in around):
        return False
    return {abs(low), abs(high)} <= _numbers(text)


def _numbers(text: str) -> set[Decimal | int]:
    """Return every way to read the numbers of a text, with a point or a comma for decimals."""
    said = folded_words(text)
    found: set[Decimal | int] = {NUMBER_WORDS[word] for word in said if word in NUMBER_WORDS}
    for written in _NUMBER.findall(text):
        readings = (written.replace(",", ""), written.replace(".", "").replace(",", "."))
        found.update(Decimal(reading) for reading in readings if reading.count(".") < 2)
    powers = {0, *(_SCALES[word] for word in said if word in _SCALES)}
    return {number * 10**power for number in found for power in powers}


def _as_written(year: int) -> int:
    """Return the number by which people know a year. Year 0 is 1 BCE."""
    return year if year > 0 else 1 - year


def _is_in_longer_name(text: str, mention: Mention) -> bool:
    """Tell whether a mention is part of a name, as "Orvane" is of "the University of Orvane"."""
    return any(
        text[start].isupper() and folded not in COMMON_WORDS | TITLES
        for folded, start, end in words(text)
        if text[end : mention.start] in (" ", " of ") or text[mention.end : start] == " "
    )
