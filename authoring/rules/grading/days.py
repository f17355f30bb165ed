"""This module reads and compares answers that are dates."""

import re
from collections.abc import Iterator
from functools import lru_cache

from authoring.rules.text.dates import MONTHS
from authoring.rules.text.rewriting import Span
from authoring.rules.text.words import fold
from schemas.records import Grade

Day = tuple[int | None, int | None, int | None]
"""A year, a month and a day. A part that is not given is None."""

_MONTH = {name: n for n, month in enumerate(MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}
_OTHER_MONTHS = """
    januar februar marz april mai juni juli august september oktober november dezember
    januari februari maart april mei juni juli augustus september oktober november december
    janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre
    gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
    janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
""".split()  # noqa: SIM905
"""The folded months of German, Dutch, French, Italian, Portuguese and Spanish."""
_MONTH_IN_ANY_LANGUAGE = _MONTH | {name: n % 12 + 1 for n, name in enumerate(_OTHER_MONTHS)}
_PARTS = {
    "Y": r"(?P<y>[12]\d{3})(?!\d)(?: ?[年년])?",
    "N": rf"(?P<m>{'|'.join(_MONTH)})(?![a-z])",
    "M": r"(?P<m>0?[1-9]|1[0-2])(?!\d)(?: ?[月월])?",
    "H": r"(?P<m>0?[1-9]|1[0-2]) ?[月월]",
    "I": r"(?<=\d-)(?P<m>0[1-9]|1[0-2])(?![\d-])",
    "D": r"(?P<d>0?[1-9]|[12]\d|3[01])(?!\d)(?: ?[日号號일])?",
}
"""A year; a month by name, in digits, with an East Asian sign, or after an ISO year; and a day."""
_BETWEEN = r"[\s,./-]{0,3}(?:(?:(?:day )?of|the|in) )?"
_ORDERS = "DNY NDY YND YMD DMY MDY NY YN YH YI DN ND HD Y N".split()  # noqa: SIM905
"""The orders that the parts come in, with the longer first."""
_SHAPES = [
    re.compile(_BETWEEN.join(_PARTS[part] for part in shape), re.IGNORECASE | re.ASCII)
    for shape in _ORDERS
]
_LEADING_WORDS = re.compile(r"(?i)^(?:(?:in|on|the) )+")
_DATE = re.compile(
    rf"(?<![a-z\d])(?<!\d[.,])(?=\d|{'|'.join(month[:3] for month in MONTHS)})"
    rf"(?=({'|'.join(re.sub(r'[?]P<.>', '?:', shape.pattern) for shape in _SHAPES)}))",
    re.IGNORECASE | re.ASCII,
)
_LONGEST_DATE = 40
_NUMBER_ENDS = r"(?![.:/-]?\d|,\d{3}\b|%)"
_BEFORE_A_YEAR = re.compile(
    r"(?<![\w/.:-])(?:(?P<one>\d\d?)(?P<mark>[/.-])(?P<other>\d\d?|[^\W\d_]{3,})(?P=mark)"
    r"|(?P<day>\d\d?)(?:\.|er|º)? ?(?:de )?(?P<month>[^\W\d_]{3,})\.?(?:,? (?:del? )?|(?<!\.))"
    r"|(?P<month_first>[^\W\d_]{3,})\.? (?P<day_last>\d\d?),? )['’]?\Z"
)
"""A day and a month, however they are spelt, that end where a year starts."""


@lru_cache(maxsize=4096)
def date_readings(text: str) -> tuple[Day, ...]:
    """Return each day that a plain text can mean, if it is just a date. "3/4/1987" has two."""
    text = _LEADING_WORDS.sub("", text.strip(" .,。\"'“”*"))
    years = re.fullmatch(r"\d\d(\d\d)-(\d\d)", text)
    if not _DATE.match(text) or (years and years[1] < years[2]):  # "2005-06" may be a season.
        return ()
    found = [match.groupdict() for shape in _SHAPES if (match := shape.fullmatch(text))]
    parts = [[written.get(part, "").lower() for part in "ymd"] for written in found]
    numbers = [[_MONTH.get(part) or int(part or 0) or None for part in day] for day in parts]
    return tuple((year, month, day) for year, month, day in numbers)


def compare_dates(answer: tuple[Day, ...], candidate: tuple[Day, ...]) -> Grade:
    """Grade the readings of a date against the answer's. If they disagree, it is `unsure`."""
    grades = {_compare_days(wanted, given) for wanted in answer for given in candidate}
    return grades.pop() if len(grades) == 1 else "unsure"


def date_spans(text: str, answer: tuple[Day, ...], *, certain: bool) -> Iterator[Span]:
    """Yield the span of each date in a plain text that is the answer.

    Unless `certain` is true, one reading of a date such as "3/4/1987" is enough.
    """
    year = answer[0][0]
    near = [found.start() for found in re.finditer(str(year), text)] if year else []
    windows = [(max(at - _LONGEST_DATE, 0), at + 1) for at in near] if year else [(0, len(text))]
    for first, last in windows:
        for found in _DATE.finditer(text, first, last + _LONGEST_DATE):
            if found.start() >= last or found[1] in ("may", "mar", "march"):
                continue
            if re.match(r"[.,]\d", text[found.end(1) : found.end(1) + 2]) and found[1].isdigit():
                continue
            grades = [_compare_days(a, day) for a in answer for day in date_readings(found[1])]
            if "correct" in grades and (not certain or len(set(grades)) == 1):
                yield found.span(1)


def loose_date_spans(text: str, answer: tuple[Day, ...]) -> Iterator[Span]:
    """Yield the span of each date that has the answer's day, month and year in a doubtful form.

    The year may lack its century, the month may be in another language, or the digits may be run
    together. The grader accepts none of these, but all three parts seldom agree by chance.
    """
    for year, month, day in answer:
        if not (year and month and day):
            continue
        joined = f"{year}{month:02}{day:02}"
        for found in re.finditer(f"(?:{joined}|{year}|{year % 100:02}){_NUMBER_ENDS}", text):
            start = found.start()
            if text[start - 1 : start].isdigit():
                continue
            if found[0] == joined:
                yield found.span()
            elif parts := _BEFORE_A_YEAR.search(text, max(start - _LONGEST_DATE, 0), start):
                one = parts["one"] or parts["day"] or parts["day_last"]
                other = parts["other"] or parts["month"] or parts["month_first"]
                read = (int(one), _month_number(other))
                if read == (day, month) or (other.isdigit() and read == (month, day)):
                    yield parts.start(), found.end()


def _month_number(written: str) -> int:
    """Return the month that digits, a name or the start of a name mean, or else 0."""
    if written.isdigit():
        return int(written)
    start = fold(written)
    months = {n for name, n in _MONTH_IN_ANY_LANGUAGE.items() if name.startswith(start)}
    return months.pop() if len(months) == 1 else 0


def _compare_days(answer: Day, candidate: Day) -> Grade:
    """Grade a date against the answer's. A date that agrees but is less exact is `unsure`."""
    pairs = [(wanted, given) for wanted, given in zip(answer, candidate, strict=True) if wanted]
    if any(given and wanted != given for wanted, given in pairs):
        return "incorrect"
    return "correct" if all(given for _, given in pairs) else "unsure"
