"""A Wikibase that misbehaves as Wikidata does, in front of a real SPARQL server."""

import threading
import time

import httpx

from tests.servers.web import Response

_RESULTS = "application/sparql-results+json"
TIMEOUT = Response("SPARQL-QUERY: queryStr=\njava.util.concurrent.TimeoutException", status=500)


def scans_dates(query):
    """Whether any part of a query compares dates other than those of items that it lists."""
    return any("xsd:dateTime" in part and "VALUES ?answer" not in part for part in _parts(query))


def _parts(query):
    return query.split("AS ?part)")


class MoodyGraph:
    """A handler for both services. Set its attributes to change how it behaves."""

    def __init__(self, sparql_url, api=None):
        self.delay = 0
        """Seconds before every reply."""
        self.fails = lambda query: None
        """Gives the reply to send in place of a query's results, if any."""
        self.queries, self.failed = [], []
        self._sparql_url, self._api = sparql_url, api
        self._lock = threading.Lock()

    def time_out_on_scans_of_dates(self):
        self.fails = lambda query: TIMEOUT if scans_dates(query) else None

    def pause_once(self, seconds, *, after=0):
        """Answer one query with 429, once `after` more have been asked."""
        otherwise, turn = self.fails, len(self.queries) + after + 1
        pause = Response("Too Many Requests", 429, {"Retry-After": seconds})
        self.fails = lambda query: pause if len(self.queries) == turn else otherwise(query)

    def __call__(self, request):
        time.sleep(self.delay)
        if not (query := request.params.get("query")):
            return self._api(request)
        with self._lock:
            self.queries.append(query)
            if failure := self.fails(query):
                self.failed.append(failure.status)
                return failure
        reply = httpx.post(
            self._sparql_url,
            data={"query": query},
            headers={"Accept": _RESULTS},
            timeout=70,
            trust_env=False,
        )
        return Response(reply.content, reply.status_code, {"Content-Type": _RESULTS})
