"""This module says who is asking an outside service, and decides when it may be asked.

| mechanism | used for | holds for |
|---|---|---|
| `wait_turn` | spacing requests evenly | this process |
| `note_site_pause`, `wait_for_site` | a web site's Retry-After | this process |
| `SharedPause` | a search engine that failed | every process of a workspace |
| `GraphPacer` | a graph's Retry-After and its query time | every process of a workspace |
"""

import math
import string
import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from pathlib import Path
from urllib.parse import quote

from authoring.errors import OutsideError
from authoring.outside.background import current_background, stop_if_dropped
from authoring.outside.cache import LIFETIME, JsonCache

AGENT = "Backtrail"

_LONGEST_WAIT = 5.0
"""A pause of up to this many seconds is waited for. A longer one is reported as an error."""
_LONGEST_BACKGROUND_WAIT = 120.0
"""Work in the background waits this many seconds for a graph, because nobody is held up."""
_UNSTATED_PAUSE = 30.0
"""A graph that answers 429 with no Retry-After is left alone for this many seconds."""
_MAX_SECONDS_OWED = 60.0
"""Wikidata lends 120 s of query time, and earns back a second each second. Half of the loan is
kept for the queries that are under way."""

_lock = threading.Lock()
_next_turn: dict[Hashable, float] = {}
_site_paused_until: dict[bytes, float] = {}


@cache
def user_agent(contact: str, library: str) -> str:
    """Return the User-Agent header, in the form that Wikimedia asks for."""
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
    """Read a Retry-After header, which holds seconds or a date. Return None if it holds neither."""
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            date = parsedate_to_datetime(retry_after)
        except (ValueError, OverflowError):
            return None
        seconds = date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()
    return max(seconds, 0.0) if math.isfinite(seconds) else None


def note_site_pause(netloc: bytes, retry_after: str) -> bool:
    """Record the pause that a web site asked for. Return False if the header cannot be read."""
    seconds = seconds_to_wait(retry_after)
    if seconds is None:
        return False
    _site_paused_until[netloc] = time.monotonic() + seconds
    return True


def wait_for_site(netloc: bytes, name: str) -> None:
    """Wait for a site's short pause. A long one raises OutsideError, so no request goes early."""
    seconds = _site_paused_until.get(netloc, -math.inf) - time.monotonic()
    if seconds > _LONGEST_WAIT:
        raise OutsideError(
            f"{name} asked for a pause. Try again in {math.ceil(seconds):,} seconds."
        )
    if seconds > 0:
        time.sleep(seconds)


class SharedPause:
    """This pause is kept on disk, because another process that ignored it could earn a ban.

    If the cache cannot be written, the pause still holds for those who share this object.
    """

    def __init__(self, store: JsonCache, key: str) -> None:
        self._store = store
        self._key = key
        self._lock = threading.Lock()
        self._ends_at = 0.0

    def seconds_left(self) -> float:
        """Return how long the pause still lasts, which is zero once it is over."""
        ends_at = max(self._ends_at, self._store.get(self._key) or 0.0)
        return max(ends_at - time.time(), 0.0)

    def hold_for(self, seconds: float) -> None:
        """Make the pause last at least this long from now."""
        with self._lock:
            self._end_in(max(self.seconds_left(), seconds))

    def lengthen_by(self, seconds: float) -> None:
        """Add these seconds to what is left of the pause."""
        with self._lock:
            self._end_in(self.seconds_left() + seconds)

    def _end_in(self, seconds: float) -> None:
        self._ends_at = time.time() + seconds
        self._store.put(self._key, self._ends_at)


@dataclass(frozen=True)
class Pace:
    """These are the limits on requests to one service of a remote graph."""

    folder: Path
    """Pauses are recorded in this folder, for every process of a workspace."""
    at_once: int
    per_minute: int | None = None
    """This limit is for all of Wikimedia's services together."""
    rations_time: bool = False
    """This is true if the service limits the seconds that one client's requests may take."""


class GraphPacer:
    """A pacer decides when one service of a remote graph may be sent its next request."""

    def __init__(self, name: str, url: str, pace: Pace) -> None:
        self._name = name
        self._pace = pace
        pauses = JsonCache(pace.folder, url)
        self._requested_pause = SharedPause(pauses, "paused until")
        self._time_owed = SharedPause(pauses, "query time repaid at")

    def wait(self) -> None:
        """Wait until a request may be sent. A pause that is too long raises OutsideError."""
        background = current_background()
        longest = _LONGEST_BACKGROUND_WAIT if background else _LONGEST_WAIT
        while True:
            asked = self._requested_pause.seconds_left()
            owed = self._time_owed.seconds_left() - _MAX_SECONDS_OWED
            pause = max(asked, owed)
            if pause <= 0:
                break
            cause = "has asked for a pause" if asked > owed else "has no query time left for us"
            if pause > longest:
                then = datetime.fromtimestamp(math.ceil((time.time() + pause) / 60) * 60, UTC)
                raise OutsideError(
                    f"{self._name} {cause}. Try again in {math.ceil(pause)} seconds, "
                    f"from {then:%H:%M} UTC."
                )
            if background:
                reason = f"{self._name} {cause}. Going on in {math.ceil(pause)} s…"
                background.wait(min(pause, 1), reason)
            else:
                time.sleep(pause)
        wait_turn("wikimedia", self._pace.per_minute)
        stop_if_dropped()

    def note_pause(self, status: int, retry_after: str | None) -> bool:
        """Record the pause that a reply asks for, and return whether it asked for one."""
        seconds = seconds_to_wait(retry_after or "") if status in (429, 503) else None
        if seconds is None and status != 429:
            return False
        self._requested_pause.hold_for(
            _UNSTATED_PAUSE if seconds is None else min(seconds, LIFETIME)
        )
        return True

    def note_time_used(self, seconds: float) -> None:
        """Count a request's duration against the service's ration of time, if it has one."""
        if self._pace.rations_time:
            self._time_owed.lengthen_by(seconds)
