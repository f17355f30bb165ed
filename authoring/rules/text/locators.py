"""Locators for cells and times, and narrowing a passage's locator to a quote's."""

import re

_ROW = re.compile(r"(.*!)A(\d+):[A-Z]+\2")
_TIMES = re.compile(r"(.*?)(\d[\d:]*:\d\d)–(\d[\d:]*:\d\d)")


def time_range(start: float, end: float) -> str:
    return f"{_clock(start)}–{_clock(end)}"


def is_timed(locator: str) -> bool:
    return bool(_TIMES.fullmatch(locator))


def start_of(locator: str) -> float | None:
    """The first time that a locator gives, in seconds."""
    found = re.search(r"(?:(\d+):)?(\d+):(\d\d)\b", locator)
    return int(found[1] or 0) * 3600 + int(found[2]) * 60 + int(found[3]) if found else None


def column_letters(number: int) -> str:
    """1 is A, and 27 is AA."""
    return column_letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""


def column_number(letters: str) -> int:
    return column_number(letters[:-1]) * 26 + ord(letters[-1]) - 64 if letters else 0


def narrowed(first: str, last: str, first_column: int, last_column: int) -> str:
    """The place of a quote that runs from one passage's locator to another's."""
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
