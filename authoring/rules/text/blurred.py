"""This module reads the ranges that a clue gives in place of a date or a number.

Examples are "the 1950s", "between 1950 and 1959", "in her forties" and "20世纪50年代".
"""

import re
from collections.abc import Callable
from typing import NamedTuple

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
NUMBER_WORDS = {
    **{word: n for n, word in enumerate(_UNITS.split())},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    **{word: n for n, word in enumerate(_ORDINALS.split(), 1)},
}
_DECADE_WORDS = {f"{word[:-1]}ies": NUMBER_WORDS[word] for word in _TENS.split()} | {"teens": 10}
_CHINESE_DIGITS = "〇一二三四五六七八九"
_CHINESE = "[一二三四五六七八九]?十[一二三四五六七八九]?"
_NUMBER = rf"(?:(?<![\d.])\d{{1,9}}(?:,\d{{3}})*|\b(?:{'|'.join(NUMBER_WORDS)})\b|{_CHINESE})"
_YEARS_NEAR = 25
"""How far "before 1900" or "after 1900" is taken to reach."""


class Blurred(NamedTuple):
    """The whole numbers from `low` to `high`, and the span of the words that give them."""

    low: int
    high: int
    start: int
    end: int
    is_rough: bool
    """Whether the ends are only a guess, as for "about 50" or "before 1900"."""


def blurred_ranges(text: str) -> list[Blurred]:
    """List the ranges of years, ages and other numbers that a text gives, without overlaps."""
    ranges: list[Blurred] = []
    for pattern, read, is_rough in _WAYS:
        for found in pattern.finditer(text):
            if not any(found.start() < other.end and other.start < found.end() for other in ranges):
                low, high = sorted(read(found))
                ranges.append(Blurred(low, high, *found.span(), is_rough))
    return ranges


def _value(written: str) -> int:
    """Read a number in digits, as an English word, or in Chinese characters up to 99."""
    if "十" in written:
        tens, units = written.split("十")
        return 10 * _CHINESE_DIGITS.index(tens or "一") + _CHINESE_DIGITS.index(units or "〇")
    if written in _CHINESE_DIGITS:
        return _CHINESE_DIGITS.index(written)
    digits = written.replace(",", "")
    return int(digits) if digits.isdecimal() else NUMBER_WORDS.get(written.casefold(), 0)


def _ten_from(first: int) -> tuple[int, int]:
    return first, first + 9


def _between(found: re.Match[str]) -> tuple[int, int]:
    return _value(found[1]), _value(found[3]) + (9 if found[4] else 0)


def _century(found: re.Match[str]) -> tuple[int, int]:
    return 100 * _value(found[1]) - 100, 100 * _value(found[1])


def _decade(found: re.Match[str]) -> tuple[int, int]:
    """Read a decade. "The 1800s" may be a whole century, and "the '60s" is taken as the 1960s."""
    first = _value(found[1])
    if first < 100:
        return _ten_from(1900 + first)
    return (first, first + 99) if first % 100 == 0 and first < 2000 else _ten_from(first)


def _tens(found: re.Match[str]) -> int:
    return _DECADE_WORDS.get(found[1].casefold()) or _value(found[1].rstrip("sS"))


def _near(below: float, above: float) -> Callable[[re.Match[str]], tuple[int, int]]:
    """Make a reader of a rough number, which reaches these shares of it below and above it."""

    def read(found: re.Match[str]) -> tuple[int, int]:
        number = _value(found[1])
        is_year = 1000 < number < 2100 and "," not in found[1]
        reach = _YEARS_NEAR if is_year else number
        return round(number - below * reach), round(number + above * reach)

    return read


_DECADE = rf"({'|'.join(_DECADE_WORDS)}|[1-9]0s)\b"
_PART = r"(?:(?:early|mid|late)[- ])?"
_READERS: dict[str, Callable[[re.Match[str]], tuple[int, int]]] = {
    rf"\b(?:between|from) (?:the )?(?:years |ages of )?{_PART}({_NUMBER})(['’]?s)?"
    rf" (?:and|to) (?:the )?{_PART}({_NUMBER})(['’]?s\b)?": _between,
    r"(?<!\d)(\d{1,9})(年代|年)?\s?(?:至|到|から|[~～〜])\s?(\d{1,9})(年代)?": _between,
    r"(?<![\d-])(\d{4})(s)?\s?[-–—]\s?(\d{4})(s\b|年代)?": _between,
    rf"({_NUMBER})\s?世[纪紀]\s?({_NUMBER})\s?年代": lambda found: _ten_from(
        100 * _value(found[1]) - 100 + _value(found[2])
    ),
    rf"({_NUMBER})(?:(?:st|nd|rd|th)?[- ]century|\s?世[纪紀])": _century,
    rf"\b(?:his|her|their) {_PART}{_DECADE}": lambda found: _ten_from(_tens(found)),
    rf"(?<!\d)(\d{{1,3}}0|{_CHINESE})(?:['’]?s\b|\s?年代|er\b)": _decade,
    r"\b(?:années|años|anni|anos|década de) (\d{1,3}0)\b": _decade,
    rf"\b{_DECADE}": lambda found: _ten_from(1900 + _tens(found)),
    rf"({_NUMBER})(?:多[岁歲]|歳代|代)": lambda found: _ten_from(_value(found[1])),
    f"({_CHINESE}|[二三四五六七八九])(?=[个個位名次部本座所岁歲届屆])": _near(0, 0),
}
_ROUGH_READERS = {
    rf"(?:\b(?:about|around|roughly|approximately|circa) |大?[约約])({_NUMBER})": _near(0.2, 0.2),
    rf"\b(?:nearly|almost) ({_NUMBER})": _near(0.2, 0),
    rf"(?:\b(?:before|under|(?:less|fewer) than) |不到|少于)({_NUMBER})": _near(1, 0),
    rf"(?:\b(?:after|over|more than|at least) |超[过過])({_NUMBER})": _near(0, 1),
}
_WAYS = [
    (re.compile(pattern, re.IGNORECASE), read, pattern in _ROUGH_READERS)
    for pattern, read in (_READERS | _ROUGH_READERS).items()
]
