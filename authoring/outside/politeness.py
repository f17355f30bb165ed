"""Manners towards any service: saying who asks, spacing requests, and reading Retry-After."""

import math
import string
import threading
import time
from collections.abc import Hashable
from datetime import UTC
from email.utils import parsedate_to_datetime
from functools import cache
from urllib.parse import quote

AGENT = "Backtrail"

_lock = threading.Lock()
_next_turn: dict[Hashable, float] = {}


@cache
def user_agent(contact: str, library: str) -> str:
    """In the form that Wikimedia asks for."""
    from importlib.metadata import version

    contact = quote(" ".join(contact.split()), safe=string.punctuation + " ")
    operator = f" ({contact})" if contact else ""
    return f"{AGENT}/{version('backtrail')}{operator} {library}/{version(library)}"


def wait_turn(service: Hashable, per_minute: float | None) -> None:
    """Space evenly the requests that all threads of this process send to one service."""
    if per_minute:
        with _lock:
            now = time.monotonic()
            turn = max(now, _next_turn.get(service, now))
            _next_turn[service] = turn + 60 / per_minute
        time.sleep(turn - now)


def seconds_to_wait(retry_after: str) -> float | None:
    """Retry-After is a number of seconds, perhaps fractional, or a date. None if it is neither."""
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            date = parsedate_to_datetime(retry_after)
        except (ValueError, OverflowError):
            return None
        seconds = date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()
    return max(seconds, 0.0) if math.isfinite(seconds) else None
