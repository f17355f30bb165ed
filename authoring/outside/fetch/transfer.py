"""One request to addresses that were already checked, bounded in size and in time."""

import contextlib
import functools
import re
import socket
import ssl
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from email.message import Message
from typing import Any

import httpx

from authoring.errors import InputError, OutsideError, TooSlowError
from authoring.outside.politeness import user_agent

MOST_BYTES = 50_000_000
"""The largest body, both as it is sent and once it is inflated."""
_CONNECT_TIMEOUT = 5.0
_LONGEST_SILENCE = 120.0
_WIKIMEDIA = re.compile(
    r"(?:.*\.)?(?:wiki(?:pedia|data|media|source|quote|books|news|versity|voyage)|wiktionary)\.org"
)


@dataclass(frozen=True)
class Ask:
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """With names in lower case."""
    body: bytes = b""
    save: Callable[[httpx.Response], None] | None = None
    """Takes the body of a success as a stream, and bounds its size. The reply then has none."""
    contact: str = ""
    """The operator's. Only Wikimedia is told it, which slows down whoever gives none."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    content: bytes

    @property
    def disposition(self) -> Message:
        """What the site says of it as a file."""
        (message := Message())["Content-Disposition"] = self.headers.get("Content-Disposition", "")
        return message

    def file_name(self, url: httpx.URL) -> str:
        """What the site calls it. Never use it as a path."""
        return re.split(r"[/\\]", self.disposition.get_filename() or url.path)[-1]


def send(url: httpx.URL, addresses: Sequence[str], ask: Ask, deadline: float) -> Reply:
    """Ask the first address that takes the connection. Only a success has its content read.

    `deadline` is a time of `time.monotonic`.
    """
    failure: Exception | None = None
    for address in addresses:
        if time.monotonic() >= deadline:
            break
        try:
            reply = _send(url, address, ask, deadline)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            failure = error
        except (httpx.HTTPError, httpx.InvalidURL, zlib.error) as error:
            failure = error
            break
        else:
            # A body of unstated length looks whole when the deadline cuts it off.
            if time.monotonic() < deadline:
                return reply
    if time.monotonic() >= deadline:
        raise TooSlowError(f"{url.host} took too long to answer. Try again later.") from failure
    raise OutsideError(
        f"No whole answer from {url.host} ({failure}). Check the address, or try again later."
    ) from failure


def _send(url: httpx.URL, address: str, ask: Ask, deadline: float) -> Reply:
    seconds = max(deadline - time.monotonic(), 0.001)
    headers = {"accept": "*/*", **ask.headers, "host": url.netloc.decode()}
    agent = user_agent(ask.contact if _WIKIMEDIA.fullmatch(url.host) else "", "httpx")
    headers |= {"user-agent": agent, "accept-encoding": "identity" if ask.save else "gzip"}
    timeout = httpx.Timeout(min(seconds, _LONGEST_SILENCE), connect=min(seconds, _CONNECT_TIMEOUT))
    # A fresh transport shares no connection between hosts, and knows no proxy or redirect.
    with _hanging_up(deadline) as trace, httpx.HTTPTransport(verify=_tls()) as transport:
        request = httpx.Request(
            ask.method,
            url.copy_with(host=address),
            headers=httpx.Headers(headers, encoding="utf-8"),
            content=ask.body,
            extensions={
                "sni_hostname": url.raw_host.decode(),
                "timeout": timeout.as_dict(),
                "trace": trace,
            },
        )
        with contextlib.closing(transport.handle_request(request)) as response:
            content = b""
            if response.is_success and ask.save:
                ask.save(response)
            elif response.is_success:
                content = _content(url, response)
            return Reply(response.status_code, response.headers, content)


@functools.cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@contextlib.contextmanager
def _hanging_up(deadline: float) -> Iterator[Callable[[str, dict[str, Any]], None]]:
    """A trace hook that cuts the connection at the deadline. Timeouts restart with every byte."""

    def hang_up(connection: socket.socket) -> None:
        with contextlib.suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)

    def trace(event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            # A duplicate, because TLS takes the original over.
            connection = stack.enter_context(details["return_value"].get_extra_info("socket").dup())
            timer = threading.Timer(deadline - time.monotonic(), hang_up, [connection])
            stack.callback(timer.cancel)
            timer.start()

    with contextlib.ExitStack() as stack:
        yield trace


def _content(url: httpx.URL, response: httpx.Response) -> bytes:
    too_large = InputError(
        f"{url} is larger than {MOST_BYTES / 1e6:g} MB. Use a smaller copy, or a part of it."
    )
    if int(response.headers.get("Content-Length", 0)) > MOST_BYTES:
        raise too_large
    body = bytearray()
    for chunk in response.iter_raw():  # httpx itself would inflate without a bound
        body += chunk
        if len(body) > MOST_BYTES:
            raise too_large
    coding = response.headers.get("Content-Encoding", "").lower()
    if coding in ("", "identity") or not body:
        return bytes(body)
    if coding not in ("gzip", "x-gzip", "deflate"):
        raise OutsideError(f"{url.host} packed its reply as {coding!r}, unasked. Use another copy.")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # with either header, gzip's or zlib's
    content = inflater.decompress(body, MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise too_large
    if not inflater.eof or inflater.unused_data.startswith(b"\x1f\x8b"):
        raise zlib.error("its packed reply could not be unpacked to the end")
    return content
