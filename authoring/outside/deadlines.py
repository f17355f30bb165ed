"""Deadlines for whole HTTP requests, which a server cannot outlast by sending slowly."""

import contextlib
import socket
import threading
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import httpx

_CONNECT_SECONDS = 4


@contextlib.contextmanager
def disconnect_at(deadline: float) -> Iterator[Callable[[str, dict[str, Any]], None]]:
    """Provide an httpx trace hook that cuts the connection at the deadline.

    httpx's own timeouts restart with every byte, so a slow sender could outlast them.
    """

    def hang_up(connection: socket.socket) -> None:
        with contextlib.suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)

    def trace(event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            # The socket is duplicated, because TLS takes the original over.
            connection = stack.enter_context(details["return_value"].get_extra_info("socket").dup())
            timer = threading.Timer(deadline - time.monotonic(), hang_up, [connection])
            stack.callback(timer.cancel)
            timer.start()

    with contextlib.ExitStack() as stack:
        yield trace


def request_within(seconds: float, **request: Any) -> "httpx.Response":
    """Send one request to a configured service, and read its whole response in this many seconds.

    `request` holds httpx's arguments, and httpx's errors are raised. No redirect is followed.
    """
    import httpx

    timeout = httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
    with httpx.Client(timeout=timeout) as client:
        deadline = time.monotonic() + seconds
        try:
            with disconnect_at(deadline) as trace:
                response = client.request(**request, extensions={"trace": trace})
        except httpx.TransportError:
            if time.monotonic() < deadline:
                raise
        else:
            # A body of unstated length looks whole when the deadline cuts it off.
            if time.monotonic() < deadline:
                return response
    raise httpx.ReadTimeout("The response was not whole at its deadline.")
