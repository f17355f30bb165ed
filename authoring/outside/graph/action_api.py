"""The client of a Wikibase's Action API (`api.php`), which serves names and statements."""

import json
import time
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, TypeVar

import httpx

from authoring.errors import OutsideError
from authoring.outside.cache import JsonCache
from authoring.outside.graph.articles import Article, site_id
from authoring.outside.graph.batch_work import is_batch_work
from authoring.outside.graph.cached_only import refuse_if_cached_only
from authoring.outside.graph.service import REPLY_SECONDS, Service, ServiceReply
from authoring.outside.politeness import Pace, seconds_to_wait, user_agent

Json = dict[str, Any]
_T = TypeVar("_T")

_TRIVIAL_SEARCH = {"action": "wbsearchentities", "search": "a", "language": "en", "limit": "1"}
_MAXLAG_SECONDS = 5
"""Batch work waits while the server's database replicas lag by more than this many seconds.

Each wait also lasts at least this long. Wikimedia asks for this value.
"""
_MAX_SECONDS_TO_WAIT_FOR_LAG = 120


class ActionApi:
    """Searches and reads the entities of one Wikibase, and caches the replies on disk."""

    BATCH_SIZE = 50
    """The API accepts at most this many ids in one request."""

    def __init__(self, name: str, url: str, contact: str, pace: Pace, cache_folder: Path) -> None:
        self._url = url
        self._http = httpx.Client(
            headers={"User-Agent": user_agent(contact, "httpx")},
            timeout=REPLY_SECONDS + 10,
            follow_redirects=True,
        )
        self._cache = JsonCache(cache_folder, url)
        self._service = Service(name, url, self._http.headers["User-Agent"], pace)

    def search(self, text: str, language: str, limit: int) -> dict[str, str]:
        """Find items by name. Each id maps to the name that matched, in whatever language."""
        params = {"action": "wbsearchentities", "type": "item", "search": text}
        params |= {"language": language.lower(), "limit": str(min(limit, self.BATCH_SIZE))}
        return self._cached(params, "search", _matched_names)

    def subject_of(self, article: Article) -> str | None:
        """Return the id of the item that a Wikipedia article is about, or None if it has none."""
        params = {"action": "wbgetentities", "props": "info", "normalize": "1"}
        params |= {"sites": site_id(article.language), "titles": article.title}
        return self._cached(params, "entities", _first_id)

    def entities(
        self, ids: Collection[str], parts: dict[str, str], read: Callable[[Json], _T]
    ) -> dict[str, _T]:
        """Fetch those of these entities that exist, and return them under the id asked for.

        `parts` holds the parameters that choose what is sent of each, such as `props`. `read`
        parses one entity's JSON document, and the document is cached only once that has succeeded.
        """
        found: dict[str, _T] = {}
        wanted = []
        for key in dict.fromkeys(ids):
            if (document := self._cache.get(json.dumps([key, parts]))) is None:
                wanted.append(key)
            elif "missing" not in document:
                found[key] = read(document)
        for start in range(0, len(wanted), self.BATCH_SIZE):
            for key, document in self._fetch(wanted[start : start + self.BATCH_SIZE], parts):
                if "missing" not in document:
                    found[key] = read(document)
                self._cache.put(json.dumps([key, parts]), document)
        return {key: found[key] for key in ids if key in found}

    def check(self) -> None:
        """Send one trivial search, bypassing the cache. Raises OutsideError if it fails."""
        self._part(self._parse(self._service.check(lambda: self._send(_TRIVIAL_SEARCH))), "search")

    def _fetch(self, ids: list[str], parts: dict[str, str]) -> Iterator[tuple[str, Json]]:
        """Yield each id with its document, asking again for those that a reply leaves out."""
        while ids:
            reply = self._get({"action": "wbgetentities", "ids": "|".join(ids), **parts})
            error = reply.get("error", {})
            if error.get("code") != "no-such-entity":
                documents = self._documents(reply, ids)
                yield from documents.items()
                ids = [key for key in ids if key not in documents]
            # One id that the server cannot parse fails its whole batch.
            elif error.get("id") in ids:
                ids = [key for key in ids if key != error["id"]]
            elif len(ids) > 1:
                yield from self._fetch(ids[: len(ids) // 2], parts)
                ids = ids[len(ids) // 2 :]
            else:
                return

    def _documents(self, reply: Json, ids: list[str]) -> dict[str, Json]:
        """Return the documents that a reply has for these ids, of which there must be at least one.

        Even an id that does not exist gets an entry. An id with none was dropped because the reply
        reached the server's size limit, which the server reports only in `warnings.result`.
        """
        was_cut_short = "result" in reply.get("warnings", {})
        sent = (reply.get("entities") or {}) if was_cut_short else self._part(reply, "entities")
        if documents := {key: sent[key] for key in ids if key in sent}:
            return documents
        if was_cut_short:
            raise OutsideError(
                f"{self._service.name} cannot send {ids[0]}, which is larger than its limit for "
                "one reply. Use another item, or ask its operator to raise $wgAPIMaxResultSize."
            )
        raise self._not_an_api_error()

    def _cached(self, params: dict[str, str], part: str, read: Callable[[Any], _T]) -> _T:
        """Return one part of a request's reply, parsed by `read`, from the cache if possible."""
        key = json.dumps(params)
        if (value := self._cache.get(key)) is not None:
            return read(value)
        value = self._part(self._get(params), part)
        result = read(value)  # first, so that a reply that cannot be read is not kept
        self._cache.put(key, value)
        return result

    def _get(self, params: dict[str, str]) -> Json:
        refuse_if_cached_only()
        if is_batch_work():
            return self._get_when_not_lagging(params)
        return self._parse(self._service.call(lambda: self._send(params)))

    def _get_when_not_lagging(self, params: dict[str, str]) -> Json:
        """Send `maxlag`, and wait for as long as the server says that it lags, up to a limit.

        The wait is not recorded as a pause of the service, which would hold up people's requests.
        """
        retry_after, waited = "", 0.0

        def send() -> ServiceReply:
            nonlocal retry_after
            sent = self._send(params | {"maxlag": str(_MAXLAG_SECONDS)})
            retry_after = sent.retry_after or ""
            return sent

        while True:
            reply = self._parse(self._service.call(send))
            if reply.get("error", {}).get("code") != "maxlag":
                return reply
            seconds = max(seconds_to_wait(retry_after) or 0, _MAXLAG_SECONDS)
            if (waited := waited + seconds) > _MAX_SECONDS_TO_WAIT_FOR_LAG:
                raise OutsideError(
                    f"{self._service.name} is overloaded, and asks batch work to wait (maxlag). "
                    "What was finished is kept. Run the command again later."
                )
            time.sleep(seconds)

    def _parse(self, body: bytes) -> Json:
        try:
            reply = json.loads(body)
        except ValueError as error:
            raise self._not_an_api_error() from error
        if not isinstance(reply, dict) or not isinstance(reply.get("error", {}), dict):
            raise self._not_an_api_error()
        return reply

    def _part(self, reply: Json, part: str) -> Any:
        """Return one top-level field of a reply. Raises OutsideError if the API sent an error."""
        # The API's own errors arrive with status 200.
        if error := reply.get("error"):
            busy = error.get("code") in ("maxlag", "ratelimited", "readonly")
            raise OutsideError(
                f"{self._service.name} refused a request ({error.get('code')}): "
                f"{str(error.get('info')).rstrip('.')}. "
                + ("Try again later." if busy else "Check the language, and `api_url`.")
            )
        if part not in reply:
            raise self._not_an_api_error()
        return reply[part]

    def _not_an_api_error(self) -> OutsideError:
        return OutsideError(
            f"{self._service.name} did not answer as a Wikibase does. "
            "Check that `api_url` in the settings ends in api.php."
        )

    def _send(self, params: dict[str, str]) -> ServiceReply:
        try:
            response = self._http.get(self._url, params={**params, "format": "json"})
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise ConnectionError(error) from error
        return ServiceReply(
            response.status_code, response.content, response.headers.get("Retry-After")
        )


def _matched_names(hits: list[Json]) -> dict[str, str]:
    return {str(hit["id"]): str(hit.get("match", {}).get("text", "")) for hit in hits}


def _first_id(documents: Json) -> str | None:
    return next(
        (str(document["id"]) for document in documents.values() if "missing" not in document), None
    )
