"""This module reads and writes the usual spellings of a date."""

import re

from authoring.rules.text.words import fold
from schemas.values import Date, ordinal

MONTHS = """january february march april may june july august september october november
    december""".split()  # noqa: SIM905
_NAME = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS)
_YEAR, _DAY = r"(?P<y>\d{4})", r"(?P<d>0?[1-9]|[12]\d|3[01])"
_DAYS = (
    re.compile(f"{_DAY} (?P<m>{_NAME}) {_YEAR}"),
    re.compile(f"(?P<m>{_NAME}) {_DAY} {_YEAR}"),
    re.compile(f"{_YEAR} (?:年 )?(?P<m>0?[1-9]|1[0-2]) (?:月 )?{_DAY}(?: 日)?"),
)
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b| of\b")


def date_spellings(date: Date) -> list[str]:
    """List the ways to write a date in English, ISO 8601, Chinese and Japanese.

    Each spelling is exactly as precise as the date.
    """
    year, month, day = date.year, date.month, date.day
    names = (MONTHS[month - 1], MONTHS[month - 1][:3])
    if date.precision == "month":
        return [*(f"{name} {year}" for name in names), f"{year}年{month}月"]
    if date.precision != "day":
        return [date.label]
    orders = ("{0} {1} {2}", "{0} of {1} {2}", "{1} {0} {2}")
    return [
        *(o.format(d, name, year) for o in orders for d in (day, ordinal(day)) for name in names),
        f"{year}-{month:02}-{day:02}",
        f"{year}年{month}月{day}日",
        *(f"{a:0{n}}/{b:0{n}}/{year}" for a, b in ((day, month), (month, day)) for n in (1, 2)),
    ]


def read_day(text: str) -> Date | None:
    """Parse a text that is just a full date, or return None.

    The year must come first, or the month must be named.
    """
    plain = _ORDINAL.sub("", fold(text))
    for shape in _DAYS:
        if found := shape.fullmatch(plain):
            short = [month[:3] for month in MONTHS]
            month = int(found["m"]) if found["m"].isdigit() else short.index(found["m"][:3]) + 1
            return Date(year=int(found["y"]), month=month, day=int(found["d"]))
    return None
