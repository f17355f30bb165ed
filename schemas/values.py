"""Dates, numbers and texts, and the ranges that a question gives in place of an exact value."""

import calendar
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from schemas.base import ItemId, Model

Precision = Literal["day", "month", "year", "decade", "century", "millennium"]
Day = tuple[int, int, int]
"""A year, a month and a day of the month."""


def year_label(year: int) -> str:
    """Write a year as people read it. Year 0 is "1 BCE", and year -1 is "2 BCE"."""
    return str(year) if year > 0 else f"{1 - year} BCE"


def ordinal(number: int) -> str:
    """Write a number as an English ordinal, such as "21st"."""
    suffix = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def number_label(amount: Decimal, unit: str = "") -> str:
    """Write an amount with thousands separators and no trailing zeros, followed by its unit."""
    return f"{amount.normalize():,f} {unit}".strip()


class DateRange(Model):
    """A span of days, from `start` up to but not including `end`."""

    kind: Literal["date_range"] = "date_range"
    start: Day
    end: Day
    label: str = Field(description='As it reads in a sentence: "in the 1760s".')

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if self.start >= self.end:
            raise ValueError("a span of dates must end after it starts")
        return self


class NumberRange(Model):
    """A range of amounts from `low` to `high`, both included."""

    kind: Literal["number_range"] = "number_range"
    low: Decimal
    high: Decimal
    unit: ItemId | None = None
    label: str

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if self.low > self.high:
            raise ValueError("a range of numbers cannot end below its start")
        return self


class Date(Model):
    """A Gregorian date.

    As in RDF, year 0 is 1 BCE, and any part finer than `precision` means nothing.
    """

    kind: Literal["date"] = "date"
    year: int
    month: int = Field(default=1, ge=1, le=12)
    day: int = Field(default=1, ge=1, le=31)
    precision: Precision = "day"

    @property
    def label(self) -> str:
        """The date in words at its own precision, such as "3 May 1761" or "1760s"."""
        return self.within(self.precision).label.split(" ", 1)[1].removeprefix("the ")

    def within(self, precision: Precision) -> DateRange:
        """Return the day, month, year, decade, century or millennium that this date lies in."""
        year, month, day = self.year, self.month, self.day
        in_month = f"{calendar.month_name[month]} {year_label(year)}"
        next_month = (year + month // 12, month % 12 + 1, 1)
        if precision == "day":
            days = calendar.monthrange(2000 + year % 400, month)[1]
            end = next_month if day >= days else (year, month, day + 1)
            return DateRange(start=(year, month, day), end=end, label=f"on {day} {in_month}")
        if precision == "month":
            return DateRange(start=(year, month, 1), end=next_month, label=f"in {in_month}")
        if precision == "year":
            return years(year, year, f"in {year_label(year)}")
        written, era = (year, "") if year > 0 else (1 - year, " BCE")
        if precision == "decade":
            first = written // 10 * 10
            first, last, name = max(first, 1), first + 9, f"{first}s"
        else:
            size = 100 if precision == "century" else 1000
            count = (written - 1) // size + 1
            first, last = (count - 1) * size + 1, count * size
            name = f"{ordinal(count)} {precision}"
        first, last = (1 - last, 1 - first) if era else (first, last)
        return years(first, last, f"in the {name}{era}")


def years(first: int, last: int, label: str = "") -> DateRange:
    """Return the span of whole years from `first` to `last`, both included."""
    label = label or f"between {year_label(first)} and {year_label(last)}"
    return DateRange(start=(first, 1, 1), end=(last + 1, 1, 1), label=label)


class Number(Model):
    """An amount with its unit.

    The unit may be unknown, since a graph of truthy statements (Wikidata's simplified form) has
    none.
    """

    kind: Literal["number"] = "number"
    amount: Decimal
    unit: ItemId | None = None
    unit_label: str = ""

    @property
    def label(self) -> str:
        return number_label(self.amount, self.unit_label)


class Text(Model):
    """A value that is a piece of text."""

    kind: Literal["text"] = "text"
    text: str

    @property
    def label(self) -> str:
        return self.text


Value = Annotated[Date | Number | Text, Field(discriminator="kind")]
Range = Annotated[DateRange | NumberRange, Field(discriminator="kind")]
