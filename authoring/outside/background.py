"""Marks work as running in the background, where it can wait out a pause or be cancelled."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


class DroppedError(Exception):
    """Raised to end background work whose result is no longer wanted. No user ever sees it."""


@dataclass
class BackgroundWork:
    """One piece of background work: whether it was cancelled, and what it is waiting for."""

    dropped: threading.Event = field(default_factory=threading.Event)
    """This event is set to cancel the work, which then stops before its next request."""
    waiting_for: str = ""
    """A sentence that says why the work is paused. It is empty while the work is running."""

    def wait(self, seconds: float, reason: str) -> None:
        """Pause the work, showing `reason` meanwhile. Raises DroppedError if it is cancelled."""
        self.waiting_for = reason
        self.dropped.wait(seconds)
        self.waiting_for = ""
        stop_if_dropped()


_current: ContextVar[BackgroundWork | None] = ContextVar("background", default=None)


@contextmanager
def in_background(work: BackgroundWork) -> Iterator[None]:
    """Mark the calls that this thread makes to outside services as part of `work`."""
    token = _current.set(work)
    try:
        yield
    finally:
        _current.reset(token)


def current_background() -> BackgroundWork | None:
    """Return the background work that this thread is doing, or None if it is doing none."""
    return _current.get()


def stop_if_dropped() -> None:
    """Raise DroppedError if this thread's work was cancelled. Call this before each request."""
    if (work := _current.get()) and work.dropped.is_set():
        raise DroppedError
