"""This module is the Wayback Machine's client. It finds copies of a page, and asks for new ones."""

import json
import os
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from authoring.errors import InputError, OutsideError, TooSlowError
from authoring.outside.fetch.client import DEADLINE, Fetched, Visit
from authoring.outside.fetch.guard import Resolver, system_resolver, web_address
from authoring.outside.fetch.transfer import FetchReply, FetchRequest
from authoring.outside.politeness import wait_turn

KEY_VARIABLES = ("WAYBACK_ACCESS_KEY", "WAYBACK_SECRET_KEY")
SAVE_DEADLINE = 90.0
"""A save is given up after this many seconds, since an unknown or expired job stays "pending"."""
POLL_EVERY = 3.0
SAVES_PER_MINUTE = 6
"""archive.org allows an account about this many saves a minute."""
_MAX_COPIES = 3


@dataclass(frozen=True)
class Wayback:
    """A client for the Wayback Machine, or another archive with its API, at the address `base`."""

    base: str
    resolve: Resolver = system_resolver

    @property
    def is_public(self) -> bool:
        """Tell whether the archive is archive.org, and not one that the operator runs."""
        return f".{web_address(self.base).host.rstrip('.')}".endswith(".archive.org")

    def copies(self, url: str) -> Iterator[Fetched]:
        """Yield the original bytes of a page's latest captures, newest first.

        Several are offered, because the latest may be an error page that was served with status
        200.
        """
        deadline = time.monotonic() + DEADLINE
        url, seen = url.partition("#")[0], set()
        for stamp in self._timestamps(url, deadline):
            if stamp not in seen:
                seen.add(stamp)
                final, reply = self._ask(
                    f"{self.base}/web/{stamp}id_/{url}", deadline, FetchRequest()
                )
                if reply.status == 200:
                    yield Fetched(reply.content, final, reply.headers.get("Content-Type", ""))

    def save(self, url: str) -> str:
        """Ask Save Page Now to archive a page, and return the address of the new copy."""
        access, secret = (os.environ.get(key, "").strip() for key in KEY_VARIABLES)
        if not re.fullmatch(r"[!-~]+ [!-~]+", f"{access} {secret}"):
            raise InputError(
                f"Archiving needs your archive.org keys. Set {' and '.join(KEY_VARIABLES)}."
            )
        wait_turn(self.base, SAVES_PER_MINUTE)
        deadline = time.monotonic() + SAVE_DEADLINE
        headers = {"accept": "application/json", "authorization": f"LOW {access}:{secret}"}
        form = {**headers, "content-type": "application/x-www-form-urlencoded"}
        ask = FetchRequest("POST", form, urlencode({"url": url}).encode())
        state = self._json(f"{self.base}/save", deadline, ask)
        if isinstance(state, dict) and state.get("job_id"):
            job = f"{self.base}/save/status/{quote(str(state['job_id']), safe='')}"
            while True:
                state = self._json(job, deadline, FetchRequest(headers=headers))
                if not isinstance(state, dict) or state.get("status") != "pending":
                    break
                if time.monotonic() + POLL_EVERY >= deadline:
                    raise TooSlowError(f"The archive has not saved {url} yet. Look there later.")
                time.sleep(POLL_EVERY)
        match state:
            case {"status": "success", "timestamp": stamp}:
                return f"{self.base}/web/{stamp}/{state.get('original_url', url)}"
            case {"message": why} | {"status_ext": why}:
                raise OutsideError(f"The archive did not save {url} ({why}). Try again later.")
        raise _unreadable()

    def _timestamps(self, url: str, deadline: float) -> Iterator[str]:
        """Yield the timestamps of a page's latest successful captures, perhaps with repeats."""
        host = "https://archive.org" if self.is_public else self.base
        try:
            found = self._json(f"{host}/wayback/available?{urlencode({'url': url})}", deadline)
        except OutsideError:
            found = None
        match found:
            case {"archived_snapshots": {"closest": {"status": "200", "timestamp": str(stamp)}}}:
                yield stamp
        # The availability API also reports nothing for pages that it has, so only CDX can say no.
        query = {"url": url, "output": "json", "fl": "timestamp,original"}
        query |= {"filter": "statuscode:200", "limit": f"-{_MAX_COPIES}"}
        rows = self._json(f"{self.base}/cdx/search/cdx?{urlencode(query)}", deadline)
        if not isinstance(rows, list) or not all(isinstance(row, list) and row for row in rows):
            raise _unreadable()
        yield from (str(row[0]) for row in reversed(rows[1:][-_MAX_COPIES:]))

    def _json(self, url: str, deadline: float, ask: FetchRequest | None = None) -> Any:
        _, reply = self._ask(url, deadline, ask or FetchRequest())
        if reply.status == 401 and ask:
            raise InputError(f"The archive refused your keys. Check {' and '.join(KEY_VARIABLES)}.")
        if reply.status != 200:
            raise OutsideError(f"The archive answered with HTTP {reply.status}. Try again later.")
        try:
            return json.loads(reply.content)
        except (ValueError, RecursionError) as error:
            raise _unreadable() from error

    def _ask(self, url: str, deadline: float, ask: FetchRequest) -> tuple[str, FetchReply]:
        # The operator chose this host, so it may be private. The hosts it redirects to may not.
        own = () if self.is_public else (web_address(self.base).netloc.decode(),)
        try:
            final, reply = Visit(own, self.resolve, deadline).follow(
                web_address(url), obey_robots=False, ask=ask
            )
        except InputError as error:
            raise OutsideError(str(error)) from error
        return str(final), reply


def _unreadable() -> OutsideError:
    return OutsideError("The archive's reply cannot be read. Check archive_url, or try later.")
