"""The client of a remote SPARQL endpoint."""

import contextlib
import json
import re
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote, urljoin

from SPARQLWrapper import GET, JSON, POST, SPARQLExceptions, SPARQLWrapper

from authoring.errors import OutsideError, TooSlowError
from authoring.outside.cache import JsonCache
from authoring.outside.graph.cached_only import refuse_if_cached_only
from authoring.outside.graph.service import REPLY_SECONDS, Service, ServiceReply
from authoring.outside.graph.vocabulary import HINTS, IN_WRITTEN_ORDER, Engine, Rows
from authoring.outside.politeness import Pace, user_agent

_TRIVIAL_QUERY = "SELECT ?one WHERE { BIND (1 AS ?one) } LIMIT 1"
# Each of these gives a row on one engine only.
_ENGINE_PROBES: dict[Engine, str] = {
    "blazegraph": f"PREFIX hint: <{HINTS}> "
    f"SELECT ?one WHERE {{ {IN_WRITTEN_ORDER} BIND (1 AS ?one) }} LIMIT 1",
    "oxigraph": "SELECT ?one WHERE { LATERAL { BIND (1 AS ?one) } } LIMIT 1",
}
_LONGEST_GET = 2_000  # Wikidata caches only a GET, but refuses a long one.
_MAX_REDIRECTS = 3
_TIMED_OUT = re.compile(rb"TimeoutException|timed out|timeout|cancell?ed", re.IGNORECASE)
_OUT_OF_MEMORY = re.compile(rb"Tried to allocate|OutOfMemory")


class _RejectedError(OutsideError):
    """Raised when the endpoint refuses a query as invalid (status 400)."""


class QueryService:
    """Runs SELECT queries on one SPARQL endpoint, and caches their rows on disk."""

    def __init__(self, name: str, url: str, contact: str, pace: Pace, cache_folder: Path) -> None:
        self._url = url
        self._agent = user_agent(contact, "SPARQLWrapper")
        self._cache = JsonCache(cache_folder, url)
        self._service = Service(name, url, self._agent, pace)

    def select(self, query: str) -> Rows:
        """Return a query's rows, from the cache if possible. An empty result is not cached."""
        rows: Rows | None = self._cache.get(query)
        if rows is None:
            rows = self._fetch(query)
            if rows:  # A service that is still being filled, or has lost its data, gives none.
                self._cache.put(query, rows)
        return rows

    def check(self) -> None:
        """Send one trivial query, bypassing the cache. Raises OutsideError if it fails."""
        self._rows(self._service.check(lambda: self._send(_TRIVIAL_QUERY, POST)))

    def engine(self) -> Engine:
        """Find out which engine answers at this address now, without reading the cache."""
        for engine, query in _ENGINE_PROBES.items():
            with contextlib.suppress(_RejectedError):
                if self._fetch(query):
                    return engine
        return "other"

    def _fetch(self, query: str) -> Rows:
        refuse_if_cached_only()
        method = GET if len(quote(query)) <= _LONGEST_GET else POST
        body = self._service.call(lambda: self._raise_if_query_failed(self._send(query, method)))
        return self._rows(body)

    def _rows(self, body: bytes) -> Rows:
        try:
            bindings = json.loads(body)["results"]["bindings"]
            return [{name: cell["value"] for name, cell in row.items()} for row in bindings]
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            # An engine that runs out of time in mid-reply has already said 200, and just stops.
            if isinstance(error, ValueError) and body.lstrip().startswith(b"{"):
                raise self._timeout_error() from error
            raise OutsideError(
                f"{self._service.name} did not answer with SPARQL results. "
                "Check `sparql_url` in the settings."
            ) from error

    def _raise_if_query_failed(self, reply: ServiceReply) -> ServiceReply:
        """Return the reply, but raise if it says that this query timed out or was rejected.

        Trouble with the service as a whole is left to `Service`, which may send the request again.
        """
        # QLever's timeout is a 429, and asking again would only spend the time again.
        from_engine = not reply.retry_after and reply.body.lstrip().startswith(b"{")
        may_be_timeout = reply.status == 500 or (reply.status == 429 and from_engine)
        if reply.status == 504 or (may_be_timeout and _TIMED_OUT.search(reply.body)):
            raise self._timeout_error()
        if reply.status == 500 and _OUT_OF_MEMORY.search(reply.body):
            raise TooSlowError(f"{self._service.name} ran out of memory.")
        if reply.status == 400:
            raise _RejectedError(
                f"{self._service.name} rejected a query. "
                "Check that `sparql_url` in the settings is a SPARQL 1.1 endpoint."
            )
        return reply

    def _timeout_error(self) -> TooSlowError:
        return TooSlowError(f"{self._service.name} ran out of time.")

    def _send(self, query: str, method: str) -> ServiceReply:
        url = self._url
        for _ in range(_MAX_REDIRECTS + 1):
            try:
                reply, moved_to = self._send_to(url, query, method)
            except (HTTPException, ValueError) as error:
                raise ConnectionError(error) from error
            if moved_to is None:
                return reply
            url = moved_to
        raise ConnectionError("it keeps redirecting")

    def _send_to(self, url: str, query: str, method: str) -> tuple[ServiceReply, str | None]:
        """Return the reply, and where to send the query instead if a redirect dropped it."""
        if not url.lower().startswith(("http://", "https://")):
            raise ConnectionError("its address is not http or https")
        client = SPARQLWrapper(url, agent=self._agent, returnFormat=JSON)  # not thread-safe
        client.setTimeout(int(REPLY_SECONDS) + 10)
        client.setOnlyConneg(True)
        client.setMethod(method)
        client.setQuery(query)
        try:
            response = client.query().response
            with response:
                try:
                    body = response.read()
                except IncompleteRead as error:
                    body = error.partial or b"{"
            reply, reached = ServiceReply(200, body), response.url
        except HTTPError as error:
            with error:
                reply = ServiceReply(error.code, error.read(), error.headers.get("Retry-After"))
            moved = error.code in (307, 308) and error.headers.get("Location")
            reached = urljoin(error.url, moved) if moved else error.url
        except SPARQLExceptions.SPARQLWrapperException as error:
            # SPARQLWrapper puts the body in its message. The status is on the error that it caught.
            cause = error.__context__
            if not isinstance(cause, HTTPError):
                raise
            reply, reached = ServiceReply(cause.code, str(error).encode()), cause.url
        # urllib follows a redirected POST with an empty GET, or not at all.
        return reply, reached if method == POST and reached != url else None
