"""Converts between our dates and the two forms in which Wikibase writes them, JSON and RDF."""

import calendar
import re
from datetime import date, timedelta

from schemas.values import Date, DateRange, Day, Precision

DAY, YEAR = 11, 9
PRECISIONS: dict[int, Precision] = {
    DAY: "day",
    10: "month",
    YEAR: "year",
    8: "decade",
    7: "century",
    6: "millennium",
}
"""Our name for each of Wikibase's precision codes, from the finest to the coarsest."""
_JULIAN = "Q1985786"
_TIME = re.compile(r"([+-]?[0-9]{4,16})-(0[0-9]|1[0-2])-([0-2][0-9]|3[01])")


def from_json(time: str, precision: int, calendar_model: str) -> Date | None:
    """Parse a date from Wikibase's JSON, converting a Julian day to the Gregorian calendar.

    Returns None if the date is malformed, or less precise than a millennium.
    """
    if (day := _parse_day(time)) is None:
        return None
    if day[0] < 0 and precision >= YEAR:
        day = (day[0] + 1, day[1], day[2])  # JSON calls 1 BCE the year -1, where RDF calls it 0.
    if precision >= DAY and calendar_model.endswith(_JULIAN):
        day = _gregorian(day)
    return _date(day, precision)


def from_rdf(time: str, precision: int | None) -> Date | None:
    """Parse a date from Wikibase's RDF, or return None if it is malformed or too imprecise.

    If `precision` is None, 1 January is taken to mean its whole year, and any other date its day.
    """
    if (day := _parse_day(time)) is None:
        return None
    if precision is None:
        precision = YEAR if day[1:] == (1, 1) else DAY
    return _date(day, precision)


def literal(day: Day) -> str:
    """Return a day as an `xsd:dateTime` literal for SPARQL."""
    year, month, number = day
    sign = "-" if year < 0 else ""
    return f'"{sign}{abs(year):04}-{month:02}-{number:02}T00:00:00Z"^^xsd:dateTime'


def stored_bounds(span: DateRange, precision: int) -> tuple[Day, Day] | None:
    """Return the range of RDF values, at this precision, whose dates lie wholly inside the span.

    The start is included and the end is not. Returns None if no such date fits into the span.
    """

    def period_containing(day: Day) -> DateRange:
        return Date(year=day[0], month=day[1], day=day[2]).within(PRECISIONS[precision])

    first = period_containing(span.start)
    start = first.start if first.start == span.start else first.end
    end = period_containing(span.end).start
    if start >= end:
        return None
    if precision < YEAR:
        return (_coarse_rdf_year(start[0]), 1, 1), (_coarse_rdf_year(end[0]), 1, 1)
    return start, end


def _coarse_rdf_year(year: int) -> int:
    """Return a bound's year as RDF numbers decades and coarser dates, which have no year 0."""
    return year - 1 if year <= 1 else year


def _parse_day(time: str) -> Day | None:
    """Return a timestamp's year, month and day, reading a month or day of 00 as 1."""
    match = _TIME.match(time)
    return (int(match[1]), int(match[2]) or 1, int(match[3]) or 1) if match else None


def _date(day: Day, precision: int) -> Date | None:
    """Build a date from a day as RDF numbers it, dropping the parts finer than its precision."""
    precision = min(precision, DAY)
    if precision not in PRECISIONS:
        return None
    year, month, number = day
    if precision < YEAR and year <= 0:
        year += 1  # RDF renumbers the years BCE only at year precision and finer.
    last = calendar.monthrange(2000 + year % 400, month)[1]
    return Date(
        year=year,
        month=month if precision > YEAR else 1,
        day=min(number, last) if precision == DAY else 1,
        precision=PRECISIONS[precision],
    )


def _gregorian(julian: Day) -> Day:
    """Convert a day of the Julian calendar to the proleptic Gregorian calendar."""
    year, month, day = julian
    from_march = year - 1 if month < 3 else year
    drift = from_march // 100 - from_march // 400 - 2
    # `date` has no years BCE, but the calendar repeats every 400 years.
    stand_in = 2000 + from_march % 400
    days = (153 * ((month - 3) % 12) + 2) // 5 + day - 1 + drift
    cycles, days = divmod(days, 146_097)
    moved = date(stand_in, 3, 1) + timedelta(days)
    return moved.year - stand_in + from_march + 400 * cycles, moved.month, moved.day
