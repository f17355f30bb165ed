"""This module sends one request to IP addresses that the guard checked, with a deadline."""

import contextlib
import functools
import re
import ssl
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from email.message import Message

import httpx

from authoring.errors import InputError, OutsideError, TooSlowError
from authoring.outside.deadlines import disconnect_at
from authoring.outside.politeness import user_agent

MAX_BYTES = 50_000_000
"""A body may have this many bytes, both as it is sent and once it is decompressed."""
_CONNECT_TIMEOUT = 5.0
_LONGEST_SILENCE = 120.0
_WIKIMEDIA = re.compile(
    r"(?:.*\.)?(?:wiki(?:pedia|data|media|source|quote|books|news|versity|voyage)|wiktionary)\.org"
)


@dataclass(frozen=True)
class FetchRequest:
    """The parts of an HTTP request other than its address."""

    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The names of the headers must be in lower case."""
    body: bytes = b""
    save: Callable[[httpx.Response], None] | None = None
    """If given, this function streams a successful response's body, and must limit its size.
    The reply's `content` is then empty."""
    contact: str = ""
    """The operator's contact. It is sent only to Wikimedia, which throttles clients with none."""


@dataclass(frozen=True)
class FetchReply:
    """The status, headers and body of an HTTP response. Only a success has its body read."""

    status: int
    headers: httpx.Headers
    content: bytes

    @property
    def disposition(self) -> Message:
        """Return the Content-Disposition header, parsed as a header of an email message."""
        (message := Message())["Content-Disposition"] = self.headers.get("Content-Disposition", "")
        return message

    def file_name(self, url: httpx.URL) -> str:
        """Return the file name in the header, or else in the address. Never use it as a path."""
        return re.split(r"[/\\]", self.disposition.get_filename() or url.path)[-1]


def send(
    url: httpx.URL, addresses: Sequence[str], ask: FetchRequest, deadline: float
) -> FetchReply:
    """Send a request to the first IP address that accepts the connection, and return the reply.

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


def _send(url: httpx.URL, address: str, ask: FetchRequest, deadline: float) -> FetchReply:
    seconds = max(deadline - time.monotonic(), 0.001)
    headers = {"accept": "*/*", **ask.headers, "host": url.netloc.decode()}
    agent = user_agent(ask.contact if _WIKIMEDIA.fullmatch(url.host) else "", "httpx")
    headers |= {"user-agent": agent, "accept-encoding": "identity" if ask.save else "gzip"}
    timeout = httpx.Timeout(min(seconds, _LONGEST_SILENCE), connect=min(seconds, _CONNECT_TIMEOUT))
    # A fresh transport shares no connection between hosts, and knows no proxy or redirect.
    with disconnect_at(deadline) as trace, httpx.HTTPTransport(verify=_tls()) as transport:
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
                content = _read_body(url, response)
            return FetchReply(response.status_code, response.headers, content)


@functools.cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _read_body(url: httpx.URL, response: httpx.Response) -> bytes:
    """Read and decompress a response's body, and raise InputError if it is too large."""
    too_large = InputError(
        f"{url} is larger than {MAX_BYTES / 1e6:g} MB. Use a smaller copy, or a part of it."
    )
    if int(response.headers.get("Content-Length", 0)) > MAX_BYTES:
        raise too_large
    body = bytearray()
    for chunk in response.iter_raw():  # httpx itself would inflate without a bound
        body += chunk
        if len(body) > MAX_BYTES:
            raise too_large
    coding = response.headers.get("Content-Encoding", "").lower()
    if coding in ("", "identity") or not body:
        return bytes(body)
    if coding not in ("gzip", "x-gzip", "deflate"):
        raise OutsideError(f"{url.host} packed its reply as {coding!r}, unasked. Use another copy.")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # This accepts a gzip or a zlib header.
    content = inflater.decompress(body, MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise too_large
    if not inflater.eof or inflater.unused_data.startswith(b"\x1f\x8b"):
        raise zlib.error("its packed reply could not be unpacked to the end")
    return content
