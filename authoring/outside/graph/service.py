"""Manners towards one remote service: pace, patience, and doing as it says when it says wait."""

import contextlib
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, TypeVar

from authoring.errors import OutsideError, TooSlowError
from authoring.outside.background import current_background, stop_if_dropped
from authoring.outside.cache import LIFETIME, JsonCache
from authoring.outside.politeness import seconds_to_wait, wait_turn

T = TypeVar("T")

REPLY_SECONDS = 65.0
"""The longest wait for a service that is alive. Wikidata itself gives up after 60."""
QUIET_SECONDS = 2.0
"""After so long with no reply, a second connection tells a slow service from a dead host."""
_LONGEST_WAIT, _LONGEST_BACKGROUND_WAIT = 5.0, 120.0
_UNSTATED_PAUSE = 30.0
_TRIES = 3
_MOST_OWED = 60.0
"""Wikidata lends 120 s of query time, and earns back a second each second. Half of the loan is
kept for the queries that are under way."""
_PAUSE_KEY, _REPAID_KEY = "paused until", "query time repaid at"


class Reply(NamedTuple):
    status: int
    body: bytes
    retry_after: str | None = None


@dataclass(frozen=True)
class Pace:
    folder: Path
    """Where pauses are noted, for every process of a workspace."""
    at_once: int
    per_minute: int | None = None
    """For all of Wikimedia's services together."""
    rations_time: bool = False
    """Whether the service limits the seconds that one client's requests may take."""


class Service:
    def __init__(self, name: str, url: str, agent: str, pace: Pace) -> None:
        self.name = name
        self._url, self._agent, self._pace = url, agent, pace
        self._slots = threading.Semaphore(pace.at_once)
        self._cache = JsonCache(pace.folder, url)
        self._lock = threading.Lock()
        self._times: dict[str, float] = {}
        self._silent_at = 0.0
        self._reached_at = -math.inf

    def call(self, send: Callable[[], Reply]) -> bytes:
        """The body of a successful reply. `send` raises OSError if it cannot reach the host."""
        asked_at = time.monotonic()
        with self._slots:
            # Those who queued behind a request to a dead host need not each find that out.
            if self._silent_at > asked_at:
                raise self._unreachable("it does not answer")
            for _ in range(_TRIES):
                self._await_turn()
                reply = self._await_reply(send)
                if not self._note_pause(reply):
                    break
        return self._body(reply)

    def check(self, send: Callable[[], Reply]) -> bytes:
        """As `call`, for a trivial request: it is sent once, and queues behind no slow one."""
        self._await_turn()
        reply = self._await_reply(send)
        self._note_pause(reply)
        return self._body(reply)

    def _body(self, reply: Reply) -> bytes:
        if reply.status != 200:
            raise OutsideError(f"{self.name} answered {reply.status}. {_advice(reply.status)}")
        return reply.body

    def _await_turn(self) -> None:
        background = current_background()
        longest = _LONGEST_BACKGROUND_WAIT if background else _LONGEST_WAIT
        while True:
            now = time.time()
            asked, owed = self._time(_PAUSE_KEY) - now, self._time(_REPAID_KEY) - _MOST_OWED - now
            if (pause := max(asked, owed)) <= 0:
                break
            cause = "has asked for a pause" if asked > owed else "has no query time left for us"
            if pause > longest:
                then = datetime.fromtimestamp(math.ceil((now + pause) / 60) * 60, UTC)
                raise OutsideError(
                    f"{self.name} {cause}. Try again in {math.ceil(pause)} seconds, "
                    f"from {then:%H:%M} UTC."
                )
            if background:
                reason = f"{self.name} {cause}. Going on in {math.ceil(pause)} s…"
                background.wait(min(pause, 1), reason)
            else:
                time.sleep(pause)
        wait_turn("wikimedia", self._pace.per_minute)
        stop_if_dropped()

    def _await_reply(self, send: Callable[[], Reply]) -> Reply:
        sent_at, reply = time.time(), _on_a_thread(send)
        try:
            if not wait([reply], QUIET_SECONDS).done:
                if not (self._takes_connections() or reply.done()):
                    self._silent_at = time.monotonic()
                    raise self._unreachable("it does not answer")
                if not wait([reply], REPLY_SECONDS).done:
                    raise TooSlowError(f"{self.name} gave no reply in over a minute.")
            return self._result(reply)
        finally:
            if self._pace.rations_time:
                with self._lock:
                    owed_until = max(self._time(_REPAID_KEY), time.time())
                    self._set_time(_REPAID_KEY, owed_until + time.time() - sent_at)

    def _takes_connections(self) -> bool:
        """Whether the host is there, however slowly it answers. A yes holds for a minute."""
        if time.monotonic() - self._reached_at < 60:
            return True
        knock = _on_a_thread(self._knock)
        if not wait([knock], QUIET_SECONDS).done or knock.exception():
            return False
        self._reached_at = time.monotonic()
        return True

    def _knock(self) -> None:
        """Connect, and leave without waiting for a reply. Raises if no connection is made."""
        import httpx

        timeout = httpx.Timeout(REPLY_SECONDS, read=0.01)
        with contextlib.suppress(httpx.ReadTimeout):
            httpx.head(self._url, headers={"User-Agent": self._agent}, timeout=timeout)

    def _time(self, key: str) -> float:
        # It is also kept on disk, since another process that ignored it could earn a ban.
        return max(self._times.get(key, 0.0), self._cache.get(key) or 0.0)

    def _set_time(self, key: str, moment: float) -> None:
        self._times[key] = moment
        self._cache.put(key, moment)

    def _result(self, reply: Future[Reply]) -> Reply:
        try:
            return reply.result()
        except OSError as error:
            raise self._unreachable(str(getattr(error, "reason", error))) from error

    def _note_pause(self, reply: Reply) -> bool:
        """Whether the service asked for a pause, which then holds for every later request."""
        seconds = seconds_to_wait(reply.retry_after or "") if reply.status in (429, 503) else None
        if seconds is None and reply.status != 429:
            return False
        until = time.time() + (_UNSTATED_PAUSE if seconds is None else min(seconds, LIFETIME))
        with self._lock:
            self._set_time(_PAUSE_KEY, max(until, self._time(_PAUSE_KEY)))
        return True

    def _unreachable(self, cause: str) -> OutsideError:
        return OutsideError(
            f"{self.name} cannot be reached: {cause}. "
            "Check the connection, and the graph's address in the settings."
        )


def _on_a_thread(send: Callable[[], T]) -> Future[T]:
    # No timeout covers a name look-up, so the caller waits on a thread that it can walk away from.
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(send())
        except Exception as error:  # noqa: BLE001 (raised again by result())
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def _advice(status: int) -> str:
    if status in (401, 403):
        return "It refuses these requests. Check `contact` in the settings, or ask its operator."
    if status == 429 or status >= 500:
        return "It is busy or down. Try again later."
    return "Check the graph's address in the settings."
