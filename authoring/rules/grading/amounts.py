"""This module reads and compares answers that are numbers, with or without a unit."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from authoring.rules.grading.notation import SCALES, SHORT_SCALES
from authoring.rules.grading.units import (
    UNIT_NAME,
    Unit,
    changes_size,
    sizes_against,
    unit_named,
    units_in,
)
from authoring.rules.text.rewriting import Span
from authoring.rules.text.words import COMMON_WORDS, fold, is_unspaced
from schemas.records import Grade

_DECIMAL = r"\d{1,60}(?:\.\d{1,60})?"
_AMOUNT = re.compile(
    r"(?=[-$€£¥₹UEGA\d])(?<![A-Za-z\d^])(?<!\d[.,])(?P<minus>(?<![\w.)%-])-)?"
    r"(?P<before>(?:US)?\$|[€£¥₹]|USD|EUR|GBP|AD)?(?(before) ?)"
    rf"(?P<number>(?:\d{{1,9}} )?\d{{1,9}}/[1-9]\d{{0,8}}|{_DECIMAL})(?![.,]?\d|\^)"
    rf"(?:(?P<gap>[ -]?)(?P<after>{UNIT_NAME}|[^\W\d_]+(?:/[^\W\d_]+)?(?:\^\d)?))?"
)
_ROUGHLY = re.compile(r"(?i)(?:in )?(about |around |approximately )?")
_RANGE = re.compile(
    rf"(.+?) ?\((?:[a-z :]+ )?[$€£]?(-?{_DECIMAL}) ?(?:[^\W\d]*|%) ?(?:to|and|[-–~]) ?"
    rf"[$€£]?(-?{_DECIMAL}) ?[^\W\d]*%?\)\.?",
    re.IGNORECASE,
)
_MAY_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_NAME = re.compile(r"[A-Z][A-Za-z]{2,}[a-z]")


class Amount(NamedTuple):
    """A number and its unit. An answer may accept a range, which is otherwise the value alone."""

    number: str
    """The number as it is written, without its sign."""
    value: Fraction
    low: Fraction
    high: Fraction
    unit: Unit | str
    """A known unit, or else the word as it is written. It is empty for a bare number."""
    is_rough: bool = False


@lru_cache(maxsize=4096)
def read_amount(text: str) -> Amount | None:
    """Read a plain text that is just an amount, such as "5 km" or "12 (11 to 13)"."""
    ranged = _RANGE.fullmatch(text) if ")" in text else None
    text = (ranged[1] if ranged else text).rstrip(".。,").strip(" *\"“”'")
    opening = _ROUGHLY.match(text)
    if not (opening and (found := _AMOUNT.fullmatch(text, opening.end()))):
        return None
    amount = _amount(found, with_word=True)._replace(is_rough=bool(opening[1]))
    if isinstance(amount.unit, str) and _NAME.fullmatch(amount.unit):
        return None  # "12 Monkeys" and "One Direction" are names.
    if ranged:
        low, high = sorted(map(Fraction, ranged.groups()[1:]))
        return amount._replace(low=min(low, amount.value), high=max(high, amount.value))
    return amount


def without_range(answer: str) -> str:
    """Remove a bracketed range of accepted values from an answer, as in "12 (11 to 13)"."""
    return found[1] if ")" in answer and (found := _RANGE.fullmatch(answer)) else answer


def comparable(amount: Amount) -> Hashable:
    """Return a value that is equal for two ways to write one amount."""
    if isinstance(amount.unit, Unit):
        return amount.value * amount.unit.size, amount.unit.kind
    return amount.value, _singular(amount.unit)


def compare_amounts(question: str, wanted: Amount, given: Amount) -> Grade:
    """Grade an amount against the answer's. The question may supply a unit that one leaves out."""
    value = _in_unit_of(wanted, given)
    if value is None:
        if wanted.unit and given.unit:
            return "unsure"
        is_asked = _is_asked(question, wanted.unit or given.unit)
        if wanted.low <= given.value <= wanted.high:
            is_same = is_asked or _is_implied(question, wanted, given)
            return "correct" if is_same and not _is_ambiguous(wanted, given) else "unsure"
        if not is_asked:
            return "unsure"
        value = given.value
    if wanted.low <= value <= wanted.high:
        return "unsure" if _is_ambiguous(wanted, given) else "correct"
    return "unsure" if _may_be_same(question, wanted, given, value) else "incorrect"


def amount_spans(text: str, wanted: Amount, question: str | None) -> Iterator[Span]:
    """Yield the span of each amount in a plain text that is the answer to this question.

    With no question, an amount counts if some question, or some reading of it, makes it the answer.
    """
    lows, highs = _numbers_worth_reading(wanted)
    for found in _amounts_in(text):
        if "/" not in (number := found["number"]):
            rough = float(number)
            if not (count := bisect_right(lows, rough)) or rough > highs[count - 1]:
                continue
        given, end = _amount(found, with_word=True), found.end()
        if _is_next_word(found, wanted):
            if wanted.unit and _may_be_counted(found["after"]):
                continue  # "5 boats" is not "5 km".
            given, end = _amount(found, with_word=False), found.end("number")
        if question is None:
            is_answer = any(_may_be_answer(wanted, one) for one in _readings(found, given))
        else:
            is_answer = compare_amounts(question, wanted, given) == "correct"
        if is_answer:
            yield found.start(), end


@lru_cache(maxsize=16)  # One text is searched for each alias in turn.
def _amounts_in(text: str) -> list[re.Match[str]]:
    return list(_AMOUNT.finditer(text))


@lru_cache(maxsize=4096)
def _numbers_worth_reading(wanted: Amount) -> tuple[list[float], list[float]]:
    """Return the lower and the upper ends, in order, of the answer's range in any unit or scale.

    Exact arithmetic is slow, and a number outside all of these ranges needs none.
    """
    low, high = max(wanted.low, -wanted.high, Fraction()), max(-wanted.low, wanted.high)
    powers = {0, *SHORT_SCALES.values()}
    sizes = sorted(size * 10**power for size in sizes_against(wanted.unit) for power in powers)[
        ::-1
    ]
    return [float(low / size) for size in sizes], [float(high / size) for size in sizes]


def _readings(found: re.Match[str], given: Amount) -> Iterator[Amount]:
    """Yield what an amount may mean: "1.200" may be 1200, and "5m" five million."""
    yield given
    if _MAY_BE_THOUSANDS.fullmatch(given.number):
        yield given._replace(value=given.value * 1000)
    if not found["gap"] and (power := SHORT_SCALES.get((found["after"] or "").lower())):
        yield _amount(found, with_word=False)._replace(value=given.value * 10**power)


def _amount(found: re.Match[str], *, with_word: bool) -> Amount:
    value = -_value(found["number"]) if found["minus"] else _value(found["number"])
    name = (found["before"] or "") + (found["after"] or "" if with_word else "")
    return Amount(found["number"], value, value, value, unit_named(name) or name)


@lru_cache(maxsize=4096)
def _value(number: str) -> Fraction:
    return sum(map(Fraction, number.split()), Fraction())


def _is_next_word(found: re.Match[str], wanted: Amount) -> bool:
    """Tell whether what follows a number in a sentence is only the next word, and not its unit."""
    word = found["after"]
    if not word or changes_size(word):
        return False
    if unit_named(word) or (isinstance(wanted.unit, str) and _is_same_word(wanted.unit, word)):
        return bool(found["before"]) and isinstance(wanted.unit, Unit)
    return bool(found["gap"]) or is_unspaced(word)


def _may_be_counted(word: str) -> bool:
    is_plural = word.islower() and word.endswith("s") and word not in COMMON_WORDS
    return is_plural or word in ("people", "men", "women", "children")


def _may_be_answer(wanted: Amount, given: Amount) -> bool:
    value = _in_unit_of(wanted, given)
    if value is None:
        unit = wanted.unit or given.unit
        if (wanted.unit and given.unit) or not _can_be_left_out(unit):
            return False
        value = given.value
    return wanted.low <= value <= wanted.high


def _in_unit_of(wanted: Amount, given: Amount) -> Fraction | None:
    """Return the given value in the wanted unit, or None if the rules cannot convert it."""
    one, other = wanted.unit, given.unit
    if isinstance(one, Unit) and isinstance(other, Unit):
        return given.value * other.size / one.size if one.kind == other.kind else None
    is_same = isinstance(one, str) and isinstance(other, str) and _is_same_word(one, other)
    return given.value if is_same else None


def _is_same_word(one: str, other: str) -> bool:
    return _singular(one) == _singular(other)


def _singular(unit: str) -> str:
    """Return the form in which an unknown unit is compared. Symbols like "Mb" keep their case."""
    is_word = len(unit) > 2 and (unit[1:].islower() or (unit.isupper() and len(unit) > 4))
    return unit.lower().removesuffix("s") if is_word else unit


def _can_be_left_out(unit: Unit | str) -> bool:
    """Tell whether a number can mean the same without this unit. "44 BC" and "1960s" cannot."""
    if isinstance(unit, Unit):
        return unit.kind != "before our era"
    return unit == "¥" or (unit.isalpha() and not changes_size(unit))


def _is_asked(question: str, unit: Unit | str) -> bool:
    """Tell whether the question names this unit, and no other that it could be taken for."""
    if not _can_be_left_out(unit):
        return False
    if isinstance(unit, Unit):
        alike = {other for other in units_in(question) if other.kind == unit.kind}
        return alike == {unit} or unit.kind == "our era"
    return bool(word := fold(_singular(unit))) and f" {word}" in f" {fold(question)}"


def _is_implied(question: str, wanted: Amount, given: Amount) -> bool:
    """Tell whether a unit that neither the question nor one amount has goes without saying."""
    unit = wanted.unit or given.unit
    if not _can_be_left_out(unit):
        return False
    if isinstance(unit, str):
        is_year = re.fullmatch(r"[12]\d{3}", given.number)
        return bool(wanted.unit or is_year) or _may_be_counted(unit) or is_unspaced(unit)
    others = {other.kind for other in units_in(question) if other != unit}
    is_rivalled = unit.kind in others or (given.unit and others - {"calendar", "time"})
    return unit.kind != "share" and not is_rivalled


def _is_ambiguous(wanted: Amount, given: Amount) -> bool:
    """Tell whether equal values may yet be different answers: 1.200 and 1.2, or 6/8 and 3/4."""
    if wanted.number == given.number or wanted.low != wanted.high:
        return False
    if "/" in wanted.number and "/" in given.number:
        return True
    return wanted.value == given.value and any(
        _MAY_BE_THOUSANDS.fullmatch(amount.number) for amount in (wanted, given)
    )


def _may_be_same(question: str, wanted: Amount, given: Amount, value: Fraction) -> bool:
    """Tell whether a value outside the accepted range may be the answer, read in another way."""
    small, large = sorted((abs(wanted.value), abs(value)))
    numbers = f"{wanted.number} {given.number}"
    if wanted.unit == "s" or ("/" in numbers and large > 1):
        return True  # A decade holds many years, and "1979/80" is no fraction.
    if wanted.value * value < 0:
        return False
    if wanted.is_rough or (wanted.unit and given.unit and value != given.value):
        return wanted.low - abs(wanted.low) / 10 <= value <= wanted.high + abs(wanted.high) / 10
    factors = {10**power for word, power in SCALES.items() if word in question.lower()}
    if "." in numbers:
        factors |= {100, 1000}  # A share may be in per cent, and a separator may mark thousands.
    if small and large / small in factors:
        return True
    if wanted.low != wanted.high:
        return False
    if re.fullmatch(r"(?:1\d|20)(\d\d) \1|(\d\d) (?:1\d|20)\2", numbers):
        return True  # '87 may be 1987.
    if large < 10_000 and small.denominator == large.denominator == 1:
        return False
    if "." in numbers and large - small <= large / 100:
        return True
    return large - small <= large / 20 and any(
        round(one, digits) == other
        for one, other in ((small, large), (large, small))
        for digits in range(-12, 7)
    )
