"""Lets work that must not wait for a remote graph read only the replies that are cached."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from authoring.errors import OutsideError

_is_cached_only = ContextVar("is_cached_only", default=False)


@contextmanager
def cached_only() -> Iterator[None]:
    """Within this block, this thread gets an OutsideError in place of any request to a graph."""
    token = _is_cached_only.set(True)
    try:
        yield
    finally:
        _is_cached_only.reset(token)


def refuse_if_cached_only() -> None:
    """Raise OutsideError inside `cached_only`. A client calls this before it sends a request."""
    if _is_cached_only.get():
        raise OutsideError("The graph's reply is not cached.")
