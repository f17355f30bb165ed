"""This module fetches a page or file.

It obeys robots.txt, and checks every redirect with the guard.
"""

import time
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import httpx
from protego import Protego

from authoring.errors import InputError, NotFoundError, OutsideError
from authoring.outside.fetch import transfer
from authoring.outside.fetch.guard import Resolver, checked_addresses, system_resolver, web_address
from authoring.outside.fetch.transfer import FetchRequest
from authoring.outside.politeness import AGENT, note_site_pause, wait_for_site

UPLOAD_ADVICE = "Open it in your own browser and upload the saved page, or use another source."
DEADLINE = 60.0
"""A whole fetch, with its redirects and robots.txt, may take this many seconds."""
_MAX_REDIRECTS = 10
_MAX_ROBOTS_BYTES = 512_000


@dataclass(frozen=True)
class Fetched:
    """The content of a page or file, with the address that any redirects ended at."""

    content: bytes
    final_url: str
    media_type: str
    """This is the whole Content-Type header, with any charset."""


def fetch(
    url: str,
    *,
    allow_hosts: Collection[str],
    contact: str = "",
    resolve: Resolver = system_resolver,
) -> Fetched:
    """Return the content at a public address, or at one whose host is allowed.

    InputError means that asking again will not help: the address is refused here, by robots.txt or
    by the site, or it is too large or missing (NotFoundError).
    OutsideError means that the site could not be asked.
    """
    visit = Visit(allow_hosts, resolve, time.monotonic() + DEADLINE)
    final, reply = visit.follow(
        web_address(url), obey_robots=True, ask=FetchRequest(contact=contact)
    )
    require_success(final, reply)
    return Fetched(reply.content, str(final), reply.headers.get("Content-Type", ""))


def require_success(
    final: httpx.URL, reply: transfer.FetchReply, advice: str = UPLOAD_ADVICE
) -> None:
    """Raise NotFoundError for a missing page, or InputError with `advice` for another failure."""
    if reply.status in (404, 410):
        raise NotFoundError(
            f"There is no page at {final} (HTTP {reply.status}). Check the address."
        )
    if not 200 <= reply.status < 300:
        raise InputError(f"{final} was refused (HTTP {reply.status}). {advice}")


@dataclass
class Visit:
    """A visit is a series of requests that share a deadline and what robots.txt said."""

    allow_hosts: Collection[str]
    resolve: Resolver
    deadline: float
    robots: dict[httpx.URL, Protego] = field(default_factory=dict)

    def follow(
        self, start: httpx.URL, *, obey_robots: bool, ask: FetchRequest
    ) -> tuple[httpx.URL, transfer.FetchReply]:
        """Send a request and follow its redirects. Return the final address and its reply."""
        url = start
        for _ in range(_MAX_REDIRECTS + 1):
            addresses = checked_addresses(url, self.allow_hosts, self.resolve)
            if obey_robots and not self._robots_rules(url, ask.contact).can_fetch(str(url), AGENT):
                raise InputError(f"The site's robots.txt forbids {url}. Use another source.")
            reply = self._send(url, addresses, ask)
            if reply.status not in (301, 302, 303, 307, 308) or "Location" not in reply.headers:
                return url, reply
            before, url = url, web_address(reply.headers["Location"], url)
            if reply.status < 307:
                ask = replace(ask, method="GET", body=b"")
            if (url.scheme, url.netloc) != (before.scheme, before.netloc):
                ask = replace(ask, headers={})  # Keys and cookies stay with their host.
        raise InputError(f"{start} redirects too many times. Give the address that it ends at.")

    def _robots_rules(self, url: httpx.URL, contact: str) -> Protego:
        """Return the rules of the site's robots.txt.

        As in RFC 9309, a missing or forbidden file allows everything, and an outage allows nothing.
        """
        address = url.join("/robots.txt").copy_with(fragment=None)
        if address not in self.robots:
            try:
                _, reply = self.follow(
                    address, obey_robots=False, ask=FetchRequest(contact=contact)
                )
            except NotFoundError as error:  # This does not show that the page itself is missing.
                raise OutsideError(f"The site's robots.txt could not be read. {error}") from error
            text = reply.content[:_MAX_ROBOTS_BYTES].decode("utf-8-sig", errors="replace")
            self.robots[address] = Protego.parse(text)
        return self.robots[address]

    def _send(self, url: httpx.URL, addresses: list[str], ask: FetchRequest) -> transfer.FetchReply:
        """Send one request. After a server error with a short Retry-After, try once more."""
        for _ in range(2):
            wait_for_site(url.netloc, url.host)
            reply = transfer.send(url, addresses, ask, self.deadline)
            if "X-Backtrail" in reply.headers:
                # This holds after any redirect, and even for an allowed host.
                raise InputError(f"{url.netloc.decode()} is Backtrail itself. Use another source.")
            if reply.status < 500 and reply.status not in (408, 429):
                return reply
            if not note_site_pause(url.netloc, reply.headers.get("Retry-After", "")):
                break
        raise OutsideError(f"{url} answered with HTTP {reply.status}. Try again later.")
