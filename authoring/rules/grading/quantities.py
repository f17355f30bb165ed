"""The grader's rules for numbers and dates, the only answers that rules can refute for good."""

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
_NTH = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: n for n, word in enumerate(_SMALL)},
    **{word: n for n, word in enumerate(_NTH.split(), 1)},
    **{f"{word}th": n for n, word in enumerate(_SMALL) if n > 12},
    **{word: n * 10 for n, word in enumerate(_TENS.split(), 2)},
}
_SPELT = re.compile(
    rf"\b(?:({_TENS.replace(' ', '|')})[ -])?(?<!per )({'|'.join(_VALUES)})\b", re.IGNORECASE
)
_SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "万": 4, "亿": 8, "億": 8}
_NUMBER = r"(?:(?<![\w.])-)?\d+(?:\.\d+)?"
_DIGIT = re.compile(r"\d")
_HAN = "〇一二三四五六七八九"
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


@lru_cache(maxsize=65_536)
def in_digits(text: str) -> str:
    """The text with each number written one way: "twenty-first" as 21, "1.2 million" in full."""
    if text.isascii() and not (_DIGIT.search(text) or _VALUES.keys() & fold(text).split()):
        return text
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))|(?<=\d)(?i:st|nd|rd|th)\b", "", text)
    text = _SPELT.sub(lambda m: str(sum(_VALUES.get(fold(w or ""), 0) for w in m.groups())), text)
    text = re.sub(
        rf"(?<!\w)[{_HAN}十]{{1,4}}(?=$|[年个個])|(?<=[年月])[{_HAN}十]{{1,3}}", _han, text
    )
    return re.sub(
        rf"(\d{{1,15}}(?:\.\d+)?) ?({'|'.join(_SCALES)})(?![a-z])",
        lambda m: f"{Decimal(m[1]).scaleb(_SCALES[m[2]]):f}",
        text,
    )


def compare_quantities(answer: str, candidate: str) -> Grade | None:
    """The grade, if both are dates or both amounts, and nothing more. Both are `in_digits`."""
    ranged = _RANGE.fullmatch(answer.lower())
    wanted = _AMOUNT.fullmatch(ranged[1] if ranged else answer.lower())
    given = _AMOUNT.fullmatch(re.sub(r"^(in|about|around|approximately) ", "", candidate.lower()))
    if wanted and given:
        low, high = sorted(map(Decimal, ranged.groups()[1:] if ranged else [wanted[2]] * 2))
        value = Decimal(given[2])
        ours, theirs = (m[1] + (m[3].rstrip("s") or m[3]) for m in (wanted, given))
        if ours == theirs or not (ours and theirs):
            if low <= value <= high:
                # "1960s" is not 1960, nor "44 BC" 44.
                odd = ours != theirs and {ours, theirs} & {"s", "bc", "bce", "k"}
                return "unsure" if odd else "correct"
            rounded = "." in wanted[2] + given[2] and abs(value - low) <= abs(low) / 100
            return (
                "unsure"
                if ours != theirs or ours == "s" or (rounded and not ranged)
                else "incorrect"
            )
        if ours in _UNITS and theirs in _UNITS and _UNITS[ours][0] == _UNITS[theirs][0]:
            value = value * _UNITS[theirs][1] / _UNITS[ours][1]
            if low <= value <= high:
                return "correct"
            return (
                "unsure" if low * Decimal("0.9") <= value <= high * Decimal("1.1") else "incorrect"
            )
    if not ((keys := _days(answer)) and (days := _days(candidate))):
        return "unsure" if wanted and given else None
    grades = {_compare_days(key, day) for key in keys for day in days}
    return grades.pop() if len(grades) == 1 else "unsure"


def quantity(text: str) -> Hashable | None:
    """The amount or date that the whole text, which is `in_digits`, states."""
    if not _DIGIT.search(text):
        return None
    if amount := _AMOUNT.fullmatch(text.lower()):
        return amount[1], Decimal(amount[2]), amount[3].rstrip("s") or amount[3]
    return frozenset(_days(text)) or None


def without_range(answer: str) -> str:
    return found[1] if (found := _RANGE.fullmatch(answer)) else answer


def _han(found: re.Match[str]) -> str:
    digits = found[0].translate(str.maketrans(_HAN, "0123456789"))
    tens, ten, ones = digits.partition("十")
    return f"{tens or 1}{ones or 0}" if ten else digits


def _compare_days(key: Day, day: Day) -> Grade:
    pairs = [(ours, theirs) for ours, theirs in zip(key, day, strict=True) if ours]
    if any(theirs and ours != theirs for ours, theirs in pairs):
        return "incorrect"
    return "correct" if all(theirs for _, theirs in pairs) else "unsure"


@lru_cache(maxsize=4096)
def _days(text: str) -> tuple[Day, ...]:
    """Each year, month and day that the text can mean; 3/4/1987 has two readings."""
    plain = " ".join(re.sub(r"\b(?:in|on|of|the)\b|[年月日]", " ", fold(text)).split())
    year, day, month = r"(?P<y>[12]\d{3})", r"(?P<d>[0-3]?\d)", f"(?P<m>{'|'.join(_MONTH)})"
    digits = r"(?P<m>0?[1-9]|1[0-2])"
    shapes = [
        year,
        f"(?:{day} )?{month}(?: {year})?",
        f"{month} {day}(?: {year})?",
        f"{year} {month}(?: {day})?",
        f"{year} {digits}(?: {day}){'?' * ('月' in text)}",
        f"{day} {digits} {year}",
        f"{digits} {day} {year}",
    ]
    found = [match.groupdict() for shape in shapes if (match := re.fullmatch(shape, plain))]
    parts = [[_MONTH.get(f.get(k, "")) or int(f.get(k) or 0) or None for k in "ymd"] for f in found]
    return tuple((y, m, d) for y, m, d in parts)
