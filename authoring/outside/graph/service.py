"""Sends requests to one service of a remote graph, with pacing, timeouts and retries."""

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
"""After this long with no reply, a second connection tests whether the host is slow or dead."""
_TRIES = 3


class ServiceReply(NamedTuple):
    """An HTTP response, reduced to its status, its body and its Retry-After header."""

    status: int
    body: bytes
    retry_after: str | None = None


class Service:
    """One HTTP endpoint of a remote graph, whose requests share a queue and a rate limit."""

    def __init__(self, name: str, url: str, agent: str, pace: Pace) -> None:
        self.name = name
        self._url, self._agent = url, agent
        self._slots = threading.Semaphore(pace.at_once)
        self._pacer = GraphPacer(name, url, pace)
        self._found_dead_at = 0.0
        self._reached_at = -math.inf

    def call(self, send: Callable[[], ServiceReply]) -> bytes:
        """Send a request when its turn comes, and return the body of the successful reply.

        The request is sent again if the service asks for a pause. `send` makes the request, and
        raises OSError if it cannot reach the host.
        """
        asked_at = time.monotonic()
        with self._slots:
            # If the host was found dead while this request was queued, fail without trying again.
            if self._found_dead_at > asked_at:
                raise self._unreachable_error("it does not answer")
            for _ in range(_TRIES):
                self._pacer.wait()
                reply = self._await_reply(send)
                if not self._pacer.note_pause(reply.status, reply.retry_after):
                    break
        return self._body(reply)

    def check(self, send: Callable[[], ServiceReply]) -> bytes:
        """Send a trivial request once, without queueing behind slow ones, and return its body."""
        self._pacer.wait()
        reply = self._await_reply(send)
        self._pacer.note_pause(reply.status, reply.retry_after)
        return self._body(reply)

    def _body(self, reply: ServiceReply) -> bytes:
        if reply.status != 200:
            raise OutsideError(f"{self.name} answered {reply.status}. {_advice(reply.status)}")
        return reply.body

    def _await_reply(self, send: Callable[[], ServiceReply]) -> ServiceReply:
        """Send a request and wait for its reply. Give up early if the host is not there."""
        sent_at, reply = time.time(), _on_a_thread(send)
        try:
            if not wait([reply], QUIET_SECONDS).done:
                if not (self._takes_connections() or reply.done()):
                    self._found_dead_at = time.monotonic()
                    raise self._unreachable_error("it does not answer")
                if not wait([reply], REPLY_SECONDS).done:
                    raise TooSlowError(f"{self.name} gave no reply in over a minute.")
            return self._result(reply)
        finally:
            self._pacer.note_time_used(time.time() - sent_at)

    def _takes_connections(self) -> bool:
        """Return whether the host accepts a connection. A success is remembered for a minute."""
        if time.monotonic() - self._reached_at < 60:
            return True
        connection = _on_a_thread(self._try_connecting)
        if not wait([connection], QUIET_SECONDS).done or connection.exception():
            return False
        self._reached_at = time.monotonic()
        return True

    def _try_connecting(self) -> None:
        """Open a connection without waiting for a reply. Raises if no connection can be made."""
        import httpx

        timeout = httpx.Timeout(REPLY_SECONDS, read=0.01)
        with contextlib.suppress(httpx.ReadTimeout):
            httpx.head(self._url, headers={"User-Agent": self._agent}, timeout=timeout)

    def _result(self, reply: Future[ServiceReply]) -> ServiceReply:
        try:
            return reply.result()
        except OSError as error:
            raise self._unreachable_error(str(getattr(error, "reason", error))) from error

    def _unreachable_error(self, cause: str) -> OutsideError:
        return OutsideError(
            f"{self.name} cannot be reached: {cause}. "
            "Check the connection, and the graph's address in the settings."
        )


def _on_a_thread(send: Callable[[], T]) -> Future[T]:
    """Run `send` on a new thread, and return a future for its result."""
    # No timeout covers a DNS look-up, so the caller waits on a thread that it can abandon.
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
