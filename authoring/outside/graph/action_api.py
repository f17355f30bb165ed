"""A Wikibase's Action API."""

import json
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, TypeVar

import httpx

from authoring.errors import OutsideError
from authoring.outside.graph.articles import Article
from authoring.outside.graph.cache import ReplyCache
from authoring.outside.graph.service import REPLY_SECONDS, Pace, Reply, Service
from authoring.outside.manners import user_agent

Json = dict[str, Any]
_T = TypeVar("_T")

_BATCH = 50
_TRIVIAL = {"action": "wbsearchentities", "search": "a", "language": "en", "limit": "1"}
_OLD_SITE_CODES = {"be-tarask": "be-x-old"}


class ActionApi:
    def __init__(self, name: str, url: str, contact: str, pace: Pace, cache_folder: Path) -> None:
        self._url = url
        self._http = httpx.Client(
            headers={"User-Agent": user_agent(contact, "httpx")},
            timeout=REPLY_SECONDS + 10,
            follow_redirects=True,
        )
        self._cache = ReplyCache(cache_folder, url)
        self._service = Service(name, url, self._http.headers["User-Agent"], pace, self._cache)

    def search(self, text: str, language: str, limit: int) -> list[str]:
        params = {"action": "wbsearchentities", "type": "item", "search": text}
        params |= {"language": language.lower(), "limit": str(min(limit, _BATCH))}
        return self._cached(params, "search", lambda hits: [str(hit["id"]) for hit in hits])

    def subject_of(self, article: Article) -> str | None:
        site = _OLD_SITE_CODES.get(article.language, article.language).replace("-", "_") + "wiki"
        params = {"action": "wbgetentities", "props": "info", "normalize": "1"}
        params |= {"sites": site, "titles": article.title}
        return self._cached(params, "entities", _first_id)

    def entities(
        self, ids: Collection[str], parts: str, read: Callable[[Json], _T]
    ) -> dict[str, _T]:
        """The entities that exist, under the id asked for. Each is cached once it has been read."""
        found: dict[str, _T] = {}
        wanted = []
        for key in ids:
            if (document := self._cache.get(f"{parts} {key}")) is None:
                wanted.append(key)
            elif "missing" not in document:
                found[key] = read(document)
        for start in range(0, len(wanted), _BATCH):
            for key, document in self._fetch(wanted[start : start + _BATCH], parts).items():
                if "missing" not in document:
                    found[key] = read(document)
                self._cache.put(f"{parts} {key}", document)
        return {key: found[key] for key in ids if key in found}

    def check(self) -> None:
        self._part(self._parse(self._service.check(lambda: self._send(_TRIVIAL))), "search")

    def _fetch(self, ids: list[str], parts: str) -> dict[str, Json]:
        while ids:
            reply = self._get({"action": "wbgetentities", "ids": "|".join(ids), "props": parts})
            error = reply.get("error", {})
            if error.get("code") != "no-such-entity":
                documents = self._part(reply, "entities")
                if not documents:  # Even an id that does not exist gets an entry.
                    raise self._not_an_api()
                return {key: documents[key] for key in ids if key in documents}
            # One id that the server cannot parse fails its whole batch.
            if error.get("id") not in ids and len(ids) > 1:
                half = len(ids) // 2
                return self._fetch(ids[:half], parts) | self._fetch(ids[half:], parts)
            ids = [key for key in ids if key != error.get("id")] if len(ids) > 1 else []
        return {}

    def _cached(self, params: dict[str, str], part: str, read: Callable[[Any], _T]) -> _T:
        key = json.dumps(params)
        if (value := self._cache.get(key)) is not None:
            return read(value)
        value = self._part(self._get(params), part)
        result = read(value)  # first, so that a reply that cannot be read is not kept
        self._cache.put(key, value)
        return result

    def _get(self, params: dict[str, str]) -> Json:
        return self._parse(self._service.call(lambda: self._send(params)))

    def _parse(self, body: bytes) -> Json:
        try:
            reply = json.loads(body)
        except ValueError as error:
            raise self._not_an_api() from error
        if not isinstance(reply, dict) or not isinstance(reply.get("error", {}), dict):
            raise self._not_an_api()
        return reply

    def _part(self, reply: Json, part: str) -> Any:
        # The API's own errors arrive with status 200.
        if error := reply.get("error"):
            busy = error.get("code") in ("maxlag", "ratelimited", "readonly")
            raise OutsideError(
                f"{self._service.name} refused a request ({error.get('code')}): "
                f"{str(error.get('info')).rstrip('.')}. "
                + ("Try again later." if busy else "Check the language, and `api_url`.")
            )
        if part not in reply:
            raise self._not_an_api()
        return reply[part]

    def _not_an_api(self) -> OutsideError:
        return OutsideError(
            f"{self._service.name} did not answer as a Wikibase does. "
            "Check that `api_url` in the settings ends in api.php."
        )

    def _send(self, params: dict[str, str]) -> Reply:
        try:
            response = self._http.get(self._url, params={**params, "format": "json"})
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise ConnectionError(error) from error
        return Reply(response.status_code, response.content, response.headers.get("Retry-After"))


def _first_id(documents: Json) -> str | None:
    return next((str(each["id"]) for each in documents.values() if "missing" not in each), None)
