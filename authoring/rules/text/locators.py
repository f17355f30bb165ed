"""This module reads and writes locators, which say where in a source a passage is.

Examples are "Sheet1!A3:F3" for a row of cells, and "1:05–1:09" for a range of time.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from schemas.sources import Passage

_ROW = re.compile(r"(.*!)A(\d+):[A-Z]+\2")
_CELLS = re.compile(r"(.*!)([A-Z]+)(\d+)(?::[A-Z]+\d+)?")
_TIMES = re.compile(r"(.*?)(\d[\d:]*:\d\d)–(\d[\d:]*:\d\d)")


class SheetCell(NamedTuple):
    """One cell of a spreadsheet."""

    row: str
    """How the locator of its whole row starts, such as "Sheet1!A3:"."""
    column: int


def time_range(start: float, end: float) -> str:
    """Write a range of seconds as a locator, such as "1:05–1:09"."""
    return f"{_clock(start)}–{_clock(end)}"


def is_timed(locator: str) -> bool:
    """Tell whether a locator ends in a range of time."""
    return bool(_TIMES.fullmatch(locator))


def start_of(locator: str) -> float | None:
    """Return the first time in a locator, in seconds, or None if it gives no time."""
    found = re.search(r"(?:(\d+):)?(\d+):(\d\d)\b", locator)
    return int(found[1] or 0) * 3600 + int(found[2]) * 60 + int(found[3]) if found else None


def column_letters(number: int) -> str:
    """Return a spreadsheet column's letters from its number: 1 is A, and 27 is AA."""
    return column_letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""


def column_number(letters: str) -> int:
    """Return a spreadsheet column's number from its letters: A is 1, and AA is 27."""
    return column_number(letters[:-1]) * 26 + ord(letters[-1]) - 64 if letters else 0


def first_cell(locator: str) -> SheetCell | None:
    """Return the cell at which a locator starts, or None if it gives no cells."""
    found = _CELLS.fullmatch(locator)
    return SheetCell(f"{found[1]}A{found[3]}:", column_number(found[2])) if found else None


def positions_at(passages: Sequence[Passage], locator: str) -> list[int]:
    """Return the positions of the passages in which a quote with this locator can start."""
    cell, times = first_cell(locator), _TIMES.fullmatch(locator)
    if start := cell.row if cell else times and f"{times[1]}{times[2]}–":
        return [n for n, passage in enumerate(passages) if passage.locator.startswith(start)]
    return [n for n, passage in enumerate(passages) if passage.locator == locator]


def quote_locator(first: str, last: str, first_column: int, last_column: int) -> str:
    """Return the locator of a quote, from the locators of its first and last passages.

    Rows of a spreadsheet are narrowed to the quoted cells, and ranges of time are joined. Any other
    quote gets the first passage's locator.
    """
    if row := _ROW.fullmatch(first):
        start = end = f"{column_letters(first_column)}{row[2]}"
        if (other := _ROW.fullmatch(last)) and other[1] == row[1]:
            end = f"{column_letters(last_column)}{other[2]}"
        return row[1] + (start if start == end else f"{start}:{end}")
    cue, later = _TIMES.fullmatch(first), _TIMES.fullmatch(last)
    return f"{cue[1]}{cue[2]}–{later[3]}" if cue and later and cue[1] == later[1] else first


def _clock(time: float) -> str:
    minutes, seconds = divmod(max(int(time), 0), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
