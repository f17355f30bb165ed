"""This module grades numbers and dates, the only answers that rules can refute with no judge."""

import re
import unicodedata
from collections.abc import Hashable
from decimal import Decimal
from functools import lru_cache

from authoring.rules.text.dates import MONTHS
from authoring.rules.text.words import fold
from schemas.records import Grade

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: n for n, word in enumerate(_SMALL)},
    **{word: n for n, word in enumerate(_ORDINALS.split(), 1)},
    **{f"{word}th": n for n, word in enumerate(_SMALL) if n > 12},
    **{word: n * 10 for n, word in enumerate(_TENS.split(), 2)},
}
_NUMBER_IN_WORDS = re.compile(
    rf"\b(?:({_TENS.replace(' ', '|')})[ -])?(?<!per )({'|'.join(_VALUES)})\b", re.IGNORECASE
)
_SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "万": 4, "亿": 8, "億": 8}
_NUMBER = r"(?:(?<![\w.])-)?\d+(?:\.\d+)?"
_DIGIT = re.compile(r"\d")
_HAN_DIGITS = "〇一二三四五六七八九"
_UNITS = {
    name.rstrip("s") or name: (kind, Decimal(size))
    for kind, size, names in (
        ("length", "0.001", "mm millimetre millimeter 毫米"),
        ("length", "0.01", "cm centimetre centimeter 厘米"),
        ("length", "1", "m metre meter 米 メートル"),
        ("length", "1000", "km kilometre kilometer 公里 千米"),
        ("length", "0.0254", "inch inche"),
        ("length", "0.3048", "ft foot feet"),
        ("length", "1609.344", "mi mile"),
        ("mass", "1", "g gram 克"),
        ("mass", "1000", "kg kilogram 公斤"),
        ("time", "1", "min minute 分钟"),
        ("time", "60", "h hr hour 小时 時間"),
        ("time", "1440", "day 天"),
        ("time", "10080", "week"),
        ("share", "1", "% percent"),
    )
    for name in names.split()
}
_AMOUNT = re.compile(rf"([$€£¥]?)({_NUMBER}) ?(%|[^\W\d]*)\.?")
_RANGE = re.compile(
    rf"(.+?) ?\((?:[a-z :]+ )?({_NUMBER}) ?(?:to|and|[-–~]) ?({_NUMBER}) ?[^\W\d]*%?\)\.?"
)
_MONTH = {name: n for n, month in enumerate(MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}

Day = tuple[int | None, int | None, int | None]
"""A year, a month and a day. A part that is not given is None."""


@lru_cache(maxsize=65_536)
def numbers_as_digits(text: str) -> str:
    """Rewrite each number in the text in plain digits: "twenty-first" as 21, "2 hundred" as 200."""
    if text.isascii() and not (_DIGIT.search(text) or _VALUES.keys() & fold(text).split()):
        return text
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))|(?<=\d)(?i:st|nd|rd|th)\b", "", text)
    text = _NUMBER_IN_WORDS.sub(
        lambda m: str(sum(_VALUES.get(fold(w or ""), 0) for w in m.groups())), text
    )
    text = re.sub(
        rf"(?<!\w)[{_HAN_DIGITS}十]{{1,4}}(?=$|[年个個])|(?<=[年月])[{_HAN_DIGITS}十]{{1,3}}",
        _han_to_digits,
        text,
    )
    return re.sub(
        rf"(\d{{1,15}}(?:\.\d+)?) ?({'|'.join(_SCALES)})(?![a-z])",
        lambda m: f"{Decimal(m[1]).scaleb(_SCALES[m[2]]):f}",
        text,
    )


def compare_quantities(answer: str, candidate: str) -> Grade | None:
    """Grade a candidate if it and the answer are both just a date, or both just an amount.

    Otherwise return None. Both texts must have been through `numbers_as_digits`.
    """
    ranged = _RANGE.fullmatch(answer.lower())
    wanted = _AMOUNT.fullmatch(ranged[1] if ranged else answer.lower())
    given = _AMOUNT.fullmatch(re.sub(r"^(in|about|around|approximately) ", "", candidate.lower()))
    if wanted and given:
        low, high = sorted(map(Decimal, ranged.groups()[1:] if ranged else [wanted[2]] * 2))
        value = Decimal(given[2])
        wanted_unit, given_unit = (m[1] + (m[3].rstrip("s") or m[3]) for m in (wanted, given))
        if wanted_unit == given_unit or not (wanted_unit and given_unit):
            if low <= value <= high:
                # "1960s" is not 1960, nor "44 BC" 44.
                unit_matters = wanted_unit != given_unit and {wanted_unit, given_unit} & {
                    "s",
                    "bc",
                    "bce",
                    "k",
                }
                return "unsure" if unit_matters else "correct"
            rounded = "." in wanted[2] + given[2] and abs(value - low) <= abs(low) / 100
            return (
                "unsure"
                if wanted_unit != given_unit or wanted_unit == "s" or (rounded and not ranged)
                else "incorrect"
            )
        if (
            wanted_unit in _UNITS
            and given_unit in _UNITS
            and _UNITS[wanted_unit][0] == _UNITS[given_unit][0]
        ):
            value = value * _UNITS[given_unit][1] / _UNITS[wanted_unit][1]
            if low <= value <= high:
                return "correct"
            return (
                "unsure" if low * Decimal("0.9") <= value <= high * Decimal("1.1") else "incorrect"
            )
    if not ((wanted_days := _date_readings(answer)) and (days := _date_readings(candidate))):
        return "unsure" if wanted and given else None
    grades = {_compare_days(wanted_day, day) for wanted_day in wanted_days for day in days}
    return grades.pop() if len(grades) == 1 else "unsure"


def quantity(text: str) -> Hashable | None:
    """Return a comparable value for a text that is just an amount or a date, or else None.

    The text must have been through `numbers_as_digits`.
    """
    if not _DIGIT.search(text):
        return None
    if amount := _AMOUNT.fullmatch(text.lower()):
        return amount[1], Decimal(amount[2]), amount[3].rstrip("s") or amount[3]
    return frozenset(_date_readings(text)) or None


def without_range(answer: str) -> str:
    """Remove a bracketed range of accepted values from an answer, as in "12 (11 to 13)"."""
    return found[1] if (found := _RANGE.fullmatch(answer)) else answer


def _han_to_digits(found: re.Match[str]) -> str:
    """Convert a matched Chinese numeral to digits."""
    digits = found[0].translate(str.maketrans(_HAN_DIGITS, "0123456789"))
    tens, ten, ones = digits.partition("十")
    return f"{tens or 1}{ones or 0}" if ten else digits


def _compare_days(answer: Day, candidate: Day) -> Grade:
    """Grade a date against the answer's. A date that agrees but is less exact is `unsure`."""
    pairs = [(wanted, given) for wanted, given in zip(answer, candidate, strict=True) if wanted]
    if any(given and wanted != given for wanted, given in pairs):
        return "incorrect"
    return "correct" if all(given for _, given in pairs) else "unsure"


@lru_cache(maxsize=4096)
def _date_readings(text: str) -> tuple[Day, ...]:
    """Return each (year, month, day) that the text can mean. "3/4/1987" has two readings."""
    plain = " ".join(re.sub(r"\b(?:in|on|of|the)\b|[年月日]", " ", fold(text)).split())
    year, day, month = r"(?P<y>[12]\d{3})", r"(?P<d>[0-3]?\d)", f"(?P<m>{'|'.join(_MONTH)})"
    digits = r"(?P<m>0?[1-9]|1[0-2])"
    # A year and a month in digits are a date without a day only in Chinese and Japanese.
    day_suffix = f"(?: {day})?" if "月" in text else f" {day}"
    shapes = [
        year,
        f"(?:{day} )?{month}(?: {year})?",
        f"{month} {day}(?: {year})?",
        f"{year} {month}(?: {day})?",
        f"{year} {digits}{day_suffix}",
        f"{day} {digits} {year}",
        f"{digits} {day} {year}",
    ]
    found = [match.groupdict() for shape in shapes if (match := re.fullmatch(shape, plain))]
    parts = [[_MONTH.get(f.get(k, "")) or int(f.get(k) or 0) or None for k in "ymd"] for f in found]
    return tuple((y, m, d) for y, m, d in parts)
