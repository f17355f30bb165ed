"""Work that runs in the background, which can therefore sit out a pause, and can be dropped."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


class DroppedError(Exception):
    """Ends work whose result nobody wants any more. No user ever sees it."""


@dataclass
class Background:
    dropped: threading.Event = field(default_factory=threading.Event)
    waiting_for: str = ""
    """While the work is paused, a sentence that says why."""

    def wait(self, seconds: float, reason: str) -> None:
        self.waiting_for = reason
        self.dropped.wait(seconds)
        self.waiting_for = ""
        stop_if_dropped()


_current: ContextVar[Background | None] = ContextVar("background", default=None)


@contextmanager
def in_background(work: Background) -> Iterator[None]:
    """Mark the calls that this thread makes to outside services as part of `work`."""
    token = _current.set(work)
    try:
        yield
    finally:
        _current.reset(token)


def current_background() -> Background | None:
    return _current.get()


def stop_if_dropped() -> None:
    """Call this before each request."""
    if (work := _current.get()) and work.dropped.is_set():
        raise DroppedError
