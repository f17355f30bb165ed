"""Manners towards one remote service: pace, patience, and doing as it says when it says wait."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import NamedTuple

from authoring.errors import OutsideError, TooSlowError
from authoring.outside.graph.cache import LIFETIME, ReplyCache
from authoring.outside.manners import seconds_to_wait, wait_turn

REPLY_SECONDS = 65.0
"""The longest wait for a service that is alive. Wikidata itself gives up after 60."""
QUIET_SECONDS = 2.0
"""After so long with no reply, a trivial request tells a slow reply from a dead host."""
_SHORT_PAUSE = 5.0
_UNSTATED_PAUSE = 30.0
_TRIES = 3
_PAUSE_KEY = "paused until"


class Reply(NamedTuple):
    status: int
    body: bytes
    retry_after: str | None = None


@dataclass(frozen=True)
class Pace:
    at_once: int
    per_minute: int | None = None
    """For all of Wikimedia's services together."""


class Service:
    def __init__(self, name: str, pace: Pace, cache: ReplyCache, ping: Callable[[], Reply]) -> None:
        self.name = name
        self._per_minute = pace.per_minute
        self._slots = threading.Semaphore(pace.at_once)
        self._cache = cache
        self._ping = ping
        self._lock = threading.Lock()
        self._paused_until = self._silent_at = 0.0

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

    def check(self) -> bytes:
        """The reply to the trivial request, which is sent once and queues behind no slow one."""
        self._await_turn()
        pending = _in_background(self._ping)
        if not wait([pending], 2 * QUIET_SECONDS).done:
            raise self._unreachable("it does not answer")
        reply = self._result(pending)
        self._note_pause(reply)
        return self._body(reply)

    def _body(self, reply: Reply) -> bytes:
        if reply.status != 200:
            raise OutsideError(f"{self.name} answered {reply.status}. {_advice(reply.status)}")
        return reply.body

    def _await_turn(self) -> None:
        # The pause is also kept on disk, since a new process that ignored it could earn a ban.
        pause = max(self._paused_until, self._cache.get(_PAUSE_KEY) or 0.0) - time.time()
        if pause > _SHORT_PAUSE:
            raise OutsideError(
                f"{self.name} has asked for a pause. Try again in {math.ceil(pause)} seconds."
            )
        time.sleep(max(pause, 0))
        wait_turn("wikimedia", self._per_minute)

    def _await_reply(self, send: Callable[[], Reply]) -> Reply:
        reply = _in_background(send)
        if not wait([reply], QUIET_SECONDS).done:
            ping = _in_background(self._ping)
            wait([reply, ping], QUIET_SECONDS, return_when="FIRST_COMPLETED")
            if ping.done() and ping.exception() is None:
                self._note_pause(ping.result())
            elif not reply.done():
                self._silent_at = time.monotonic()
                raise self._unreachable("it does not answer")
            if not wait([reply], REPLY_SECONDS).done:
                raise TooSlowError(f"{self.name} took over a minute to reply. Try again later.")
        return self._result(reply)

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
            self._paused_until = max(until, self._paused_until, self._cache.get(_PAUSE_KEY) or 0.0)
            self._cache.put(_PAUSE_KEY, self._paused_until)
        return True

    def _unreachable(self, cause: str) -> OutsideError:
        return OutsideError(
            f"{self.name} cannot be reached: {cause}. "
            "Check the connection, and the graph's address in the settings."
        )


def _in_background(send: Callable[[], Reply]) -> Future[Reply]:
    # No timeout covers a name look-up, so the caller waits on a thread that it can walk away from.
    future: Future[Reply] = Future()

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
