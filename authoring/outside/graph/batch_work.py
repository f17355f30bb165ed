"""Marks work that no person is waiting for, which gives way when a Wikibase is overloaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_batch_work = ContextVar("is_batch_work", default=False)


@contextmanager
def batch_work() -> Iterator[None]:
    """Send `maxlag` with the API requests that this thread makes inside the block."""
    token = _is_batch_work.set(True)
    try:
        yield
    finally:
        _is_batch_work.reset(token)


def is_batch_work() -> bool:
    """Return whether this thread is inside a `batch_work` block."""
    return _is_batch_work.get()
