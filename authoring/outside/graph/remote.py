"""The client of Wikidata, or of any other Wikibase on the network."""

import contextlib
import threading
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from authoring.errors import InputError, OutsideError
from authoring.outside.graph.articles import Article
from authoring.outside.graph.asks import Answers, GraphAsk
from authoring.outside.graph.base import Graph
from authoring.outside.graph.counting import GraphCounter, IncompleteReplyError
from authoring.outside.graph.entities import Entity, GraphClaim
from authoring.outside.graph.json_reader import read_claims
from authoring.outside.graph.name_query import query_names
from authoring.outside.graph.plans import Limits
from authoring.outside.graph.remote_names import fetch_items, fetch_names
from authoring.outside.graph.vocabulary import (
    WIKIDATA,
    Rows,
    Vocabulary,
    probe_base,
    probe_dialect,
)
from authoring.outside.politeness import Pace
from authoring.settings import GraphSettings

if TYPE_CHECKING:
    from authoring.outside.graph.action_api import ActionApi
    from authoring.outside.graph.query_service import QueryService

WIKIDATA_SPARQL = "https://query.wikidata.org/sparql"
WIKIDATA_API = "https://www.wikidata.org/w/api.php"

_LOOPBACK = {"localhost", "127.0.0.1", "::1"}


class RemoteGraph(Graph):
    """A Wikibase whose API supplies names and statements, and whose SPARQL supplies counts."""

    def __init__(self, settings: GraphSettings, contact: str, root: Path, replies: Path) -> None:
        """Prepare the client, without connecting yet.

        Replies are cached under `replies`. The pauses that a service asks for are recorded under
        `root`, which is the workspace's folder.
        """
        self._is_wikidata = settings.kind == "wikidata"
        self._api_url = settings.api_url or WIKIDATA_API
        self._sparql_url = settings.sparql_url or WIKIDATA_SPARQL
        self._contact = contact.strip()
        self._cache_folder = replies / "cache" / "graph"
        self._pause_folder = root / "cache" / "graph"
        self._lock = threading.Lock()
        self._clients: tuple[ActionApi, QueryService] | None = None
        self._counts = GraphCounter(self.select, Limits(cap=1_000, is_shared=True))
        self._probed_vocabulary: Vocabulary | None = None
        self.name = "Wikidata" if self._is_wikidata else _host(self._api_url) or "the Wikibase"

    def select(self, query: str) -> Rows:
        return self._query_service.select(query)

    def check(self) -> None:
        # The two services are checked at once, so that a slow one does not delay the other's check.
        with ThreadPoolExecutor(2) as pool:
            for checked in [pool.submit(client.check) for client in self._connect()]:
                checked.result()

    def answers(self, *groups: Iterable[GraphAsk]) -> Iterator[Answers]:
        try:
            yield from super().answers(*groups)
        except IncompleteReplyError:
            # Wikidata is changing engines, and Blazegraph's hints empty any other engine's reply.
            self._probed_vocabulary = None
            raise

    def _counter(self) -> GraphCounter:
        return self._counts

    def _vocabulary(self) -> Vocabulary:
        if self._probed_vocabulary is None:
            if not (base := WIKIDATA if self._is_wikidata else probe_base(self.select)):
                raise OutsideError(
                    f"The query service of {self.name} knows no properties. "
                    "Check `sparql_url` in the settings, and that the service has been filled."
                )
            self._probed_vocabulary = Vocabulary(
                base, probe_dialect(self.select), self._query_service.engine()
            )
        return self._probed_vocabulary

    def _find(self, text: str, language: str, limit: int) -> dict[str, str]:
        with self._parsing_reply():
            return self._api.search(text, language, limit)

    def _subject_of(self, article: Article) -> str | None:
        with self._parsing_reply():
            return self._api.subject_of(article)

    def _entities(self, ids: Collection[str], language: str) -> dict[str, Entity]:
        with self._parsing_reply():
            return fetch_items(self._api, ids, language)

    def _names(
        self, ids: Collection[str], identifier_properties: Collection[str], language: str
    ) -> dict[str, Entity]:
        def ask_query_service() -> dict[str, Entity]:
            base = WIKIDATA if self._is_wikidata else self._vocabulary().base
            with self._parsing_reply():
                return query_names(self.select, base, ids, identifier_properties, language)

        with self._parsing_reply():
            return fetch_names(self._api, ask_query_service, ids, identifier_properties, language)

    def claims(self, item_ids: Collection[str]) -> list[GraphClaim]:
        with self._parsing_reply():
            found = self._api.entities(item_ids, {"props": "claims"}, read_claims)
        return [claim for claims in found.values() for claim in claims]

    @contextlib.contextmanager
    def _parsing_reply(self) -> Iterator[None]:
        """Turn the errors that come from parsing a malformed reply into an OutsideError."""
        try:
            yield
        except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError) as error:
            raise OutsideError(
                f"A reply from {self.name} is not in Wikibase's format ({error!r}). "
                "Check `api_url` in the settings."
            ) from error

    @property
    def _api(self) -> "ActionApi":
        return self._connect()[0]

    @property
    def _query_service(self) -> "QueryService":
        return self._connect()[1]

    def _connect(self) -> "tuple[ActionApi, QueryService]":
        """Return the clients of the API and the query service, creating them on first use."""
        from authoring.outside.graph.action_api import ActionApi
        from authoring.outside.graph.query_service import QueryService

        if self._is_wikidata and not self._contact:
            raise InputError(
                "Wikidata requires a way to reach whoever runs this workspace. Set `contact` to "
                "your e-mail address or site, in Settings or in backtrail.toml."
            )
        with self._lock:
            if self._clients is None:
                api, sparql, folder = self._api_url, self._sparql_url, self._cache_folder
                contact, queries = self._contact, f"The query service of {self.name}"
                api_pace = self._pace(api, runs_queries=False)
                query_pace = self._pace(sparql, runs_queries=True)
                self._clients = (
                    ActionApi(self.name, api, contact, api_pace, folder),
                    QueryService(queries, sparql, contact, query_pace, folder),
                )
            return self._clients

    def _pace(self, url: str, *, runs_queries: bool) -> Pace:
        """Return the limits on the rate and concurrency of requests to this address.

        Wikimedia allows 200 requests a minute and three at once, over all of its services.
        """
        host = _host(url)
        shared = self._is_wikidata or f".{host}".endswith(".wikidata.org")
        if not shared or host in _LOOPBACK:
            return Pace(self._pause_folder, at_once=8)
        return Pace(self._pause_folder, 2 if runs_queries else 1, 200, rations_time=runs_queries)


def _host(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
