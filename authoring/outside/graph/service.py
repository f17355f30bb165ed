"""This module sends requests to one service of a remote graph, with timeouts and retries."""

import contextlib
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import NamedTuple, TypeVar

from authoring.errors import OutsideError, TooSlowError
from authoring.outside.politeness import GraphPacer, Pace

T = TypeVar("T")

REPLY_SECONDS = 65.0
"""This is the longest wait for a service that is alive. Wikidata itself gives up after 60."""
QUIET_SECONDS = 2.0
"""After so long with no reply, a second connection tells a slow service from a dead host."""
_TRIES = 3


class Reply(NamedTuple):
    status: int
    body: bytes
    retry_after: str | None = None


class Service:
    def __init__(self, name: str, url: str, agent: str, pace: Pace) -> None:
        self.name = name
        self._url, self._agent = url, agent
        self._slots = threading.Semaphore(pace.at_once)
        self._pacer = GraphPacer(name, url, pace)
        self._silent_at = 0.0
        self._reached_at = -math.inf

    def call(self, send: Callable[[], Reply]) -> bytes:
        """Return a successful reply's body. `send` raises OSError if it cannot reach the host."""
        asked_at = time.monotonic()
        with self._slots:
            # Those who queued behind a request to a dead host need not each find that out.
            if self._silent_at > asked_at:
                raise self._unreachable("it does not answer")
            for _ in range(_TRIES):
                self._pacer.wait()
                reply = self._await_reply(send)
                if not self._pacer.note_pause(reply.status, reply.retry_after):
                    break
        return self._body(reply)

    def check(self, send: Callable[[], Reply]) -> bytes:
        """Send a trivial request once, without queueing behind slow ones, and return its body."""
        self._pacer.wait()
        reply = self._await_reply(send)
        self._pacer.note_pause(reply.status, reply.retry_after)
        return self._body(reply)

    def _body(self, reply: Reply) -> bytes:
        if reply.status != 200:
            raise OutsideError(f"{self.name} answered {reply.status}. {_advice(reply.status)}")
        return reply.body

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
            self._pacer.note_time_used(time.time() - sent_at)

    def _takes_connections(self) -> bool:
        """Return whether the host is there, however slow it is. A yes holds for a minute."""
        if time.monotonic() - self._reached_at < 60:
            return True
        connection = _on_a_thread(self._try_connecting)
        if not wait([connection], QUIET_SECONDS).done or connection.exception():
            return False
        self._reached_at = time.monotonic()
        return True

    def _try_connecting(self) -> None:
        """Connect, and leave without waiting for a reply. This raises if no connection is made."""
        import httpx

        timeout = httpx.Timeout(REPLY_SECONDS, read=0.01)
        with contextlib.suppress(httpx.ReadTimeout):
            httpx.head(self._url, headers={"User-Agent": self._agent}, timeout=timeout)

    def _result(self, reply: Future[Reply]) -> Reply:
        try:
            return reply.result()
        except OSError as error:
            raise self._unreachable(str(getattr(error, "reason", error))) from error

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
