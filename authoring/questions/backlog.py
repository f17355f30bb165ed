"""Reading a set without waiting for thousands of its questions to be indexed or counted again.

After an import, an upgrade or a change of settings, every question must be read once. A use case
normally does that first. A screen that only shows the set can leave it to `sets/upkeep.py` instead.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

SMALL_BACKLOG = 50
"""Up to this many questions are read at once, since that takes less than a second."""


class StillCountingError(Exception):
    """Raised in place of a set's totals, inside `leaving_backlog`. No user ever sees it."""


@dataclass
class SetReading:
    """What happened inside one block of `leaving_backlog`."""

    is_behind: bool = False
    """Whether anything was left for later, so that what was read may be out of date."""


_current: ContextVar[SetReading | None] = ContextVar("reading", default=None)


@contextmanager
def leaving_backlog() -> Iterator[SetReading]:
    """Have this thread read stages as they were last indexed, if many are out of date.

    Use this only to show things, and say so if the reading is behind. Decide nothing inside it.
    """
    token = _current.set(reading := SetReading())
    try:
        yield reading
    finally:
        _current.reset(token)


def leave_for_later(questions: int) -> bool:
    """Return whether to go on without reading this many questions, and note it if so."""
    if questions <= SMALL_BACKLOG or not (reading := _current.get()):
        return False
    reading.is_behind = True
    return True
