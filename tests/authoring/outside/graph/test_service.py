"""Manners towards a remote graph, and what happens when it fails."""

import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from authoring.errors import InputError, OutsideError, TooSlowError
from authoring.outside import politeness
from authoring.outside.graph import remote as remote_module
from authoring.outside.graph import service
from schemas.pattern import Variable
from tests.authoring.outside.graph.parts import count, fact, pattern
from tests.servers.web import Response
from tests.servers.wikibase import document, wikibase

QUERY = "SELECT ?n {}"
ROWS = Response({"results": {"bindings": [{"n": {"type": "literal", "value": "7"}}]}})
ADA = wikibase({"Q1": document("Q1", "Ada")})
ANY_HEIGHT = pattern(fact("P2048", Variable(name="height")))
BEGUN = b'{"head": {"vars": ["n"]}, "results": {"bindings": [{"n": {"value": "7"}'


COUNTED = Response(
    {
        "results": {
            "bindings": [{"part": {"value": "0"}, "n": {"value": "7"}}, {"part": {"value": "end"}}]
        }
    }
)


def healthy(request):
    if "?part" in request.params.get("query", ""):
        return COUNTED
    return ROWS if "query" in request.params else ADA(request)


class Clock:
    """Time that passes only by sleeping."""

    now = 1_800_000_000.0

    def time(self):
        return self.now

    monotonic = time

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(service, "time", clock := Clock())
    monkeypatch.setattr(politeness, "time", clock)
    monkeypatch.setattr(politeness, "_next_turn", {})
    return clock


@pytest.fixture
def scripted(serve):
    """`scripted(reply, …)` gives the addresses of a service that is healthy after these replies."""

    def start(*replies):
        waiting, asked = list(replies), []

        def handler(request):
            asked.append(request)
            return waiting.pop(0) if waiting else healthy(request)

        url = serve(handler)
        return {"api": f"{url}/api.php", "sparql": f"{url}/sparql"}, asked

    return start


@pytest.fixture
def release(serve):
    """An event for handlers to hang on. It is set before the servers stop."""
    yield (event := threading.Event())
    event.set()


@pytest.fixture
def silent():
    """The address of a host that takes no connection and refuses none: its queue is full."""
    with (
        socket.create_server(("127.0.0.1", 0), backlog=0) as listener,
        socket.create_connection(listener.getsockname()),
    ):
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


@pytest.fixture(params=["api", "sparql"])
def ask(request):
    if request.param == "api":
        return lambda graph: graph.items(["Q1"])
    return lambda graph: graph.select(QUERY)


def test_every_request_says_how_to_reach_the_operator(remote, scripted):
    urls, asked = scripted()
    remote(**urls, contact="zoë@example.org\r\n").check()
    assert {request.path for request in asked} == {"/api.php", "/sparql"}
    for request in asked:
        form = r"Backtrail/\S+ \(zo%C3%AB@example.org\) (httpx|SPARQLWrapper)/\S+"
        assert re.fullmatch(form, request.headers["User-Agent"])


def test_wikidata_is_not_asked_without_a_contact(remote, scripted, ask):
    urls, asked = scripted()
    with pytest.raises(InputError, match="`contact`"):
        ask(remote(**urls, contact=" "))
    assert not asked
    assert ask(remote(**urls, contact="", kind="wikibase"))


def test_wikidatas_services_share_200_requests_a_minute(remote, scripted, clock, monkeypatch):
    monkeypatch.setattr(remote_module, "_LOOPBACK", set())
    graph, start = remote(**scripted()[0]), clock.now
    for number in range(1, 7):
        graph.items([f"Q{number}"])
        graph.select(f"{QUERY} LIMIT {number}")
    assert clock.now - start == pytest.approx(11 * 60 / 200)


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("pause", ["3", "3.0", formatdate(Clock.now + 3, usegmt=True)])
def test_a_short_pause_is_sat_out(remote, scripted, clock, ask, status, pause):
    urls, asked = scripted(Response("Slow down", status, {"Retry-After": pause}))
    assert ask(remote(**urls))
    assert (len(asked), clock.now - Clock.now) == (2, 3)


@pytest.mark.parametrize(("headers", "seconds"), [({"Retry-After": "1000"}, 1000), ({}, 30)])
def test_a_long_pause_holds_even_after_a_restart(remote, scripted, clock, ask, headers, seconds):
    urls, asked = scripted(Response("<script>setTimeout(reload)</script>", 429, headers))
    for _ in range(2):
        with pytest.raises(OutsideError, match=f"Try again in {seconds} seconds"):
            ask(remote(**urls))
    assert len(asked) == 1
    clock.sleep(seconds)
    assert ask(remote(**urls))


def test_a_date_with_no_zone_is_read_as_utc(clock, monkeypatch):
    with monkeypatch.context() as far_east:
        far_east.setenv("TZ", "JST-9")
        time.tzset()
        seconds = politeness.seconds_to_wait(time.asctime(time.gmtime(Clock.now + 60)))
    time.tzset()
    assert seconds == 60


def test_retries_come_to_an_end(remote, scripted, clock, ask):
    urls, asked = scripted(*[Response("", 429, {"Retry-After": "1"})] * 9)
    with pytest.raises(OutsideError, match="429"):
        ask(remote(**urls))
    assert len(asked) == 3


@pytest.mark.parametrize(
    "reply",
    [
        Response(BEGUN + b"SPARQL-QUERY: queryStr=\njava.util.concurrent.TimeoutException"),
        Response(BEGUN + b"}]}}\n!!!!>># An error has occurred"),
        Response(BEGUN, headers={"Content-Length": 9999}),
        Response({"exception": "Operation timed out. Last operation: Join"}, 429),
        Response("java.util.concurrent.TimeoutException", 500),
        Response("upstream request timeout", 504),
    ],
)
def test_a_timeout_is_unknown_and_is_retried_only_on_request(remote, scripted, reply):
    urls, asked = scripted(ROWS, ROWS, reply)
    graph = remote(**urls)
    for _ in range(2):
        unknown = count(graph, ANY_HEIGHT)
        assert (unknown.number, len(asked)) == (None, 3)
        assert "ran out of time" in unknown.problem
    graph.forget_timeouts()
    assert count(graph, ANY_HEIGHT).number == 7


def test_a_recorded_timeout_yields_none_of_its_rows(remote, scripted, data):
    tail = (data / "wikidata-api" / "sparql-timeout-tail.txt").read_bytes()
    with pytest.raises(TooSlowError):
        remote(**scripted(Response(BEGUN + tail))[0]).select(QUERY)


def test_a_count_whose_reply_is_incomplete_is_an_error_and_is_not_kept(remote, scripted):
    graph = remote(**scripted(ROWS, ROWS, Response({"results": {"bindings": []}}))[0])
    with pytest.raises(OutsideError, match="incomplete"):
        count(graph, ANY_HEIGHT)
    assert count(graph, ANY_HEIGHT).number == 7


def test_queries_stay_inside_wikidatas_budget_of_time(remote, serve, clock, monkeypatch):
    """Two at once, of a minute each, use up two minutes of query time in one."""
    both_sent = threading.Barrier(2, action=lambda: clock.sleep(60))

    def handler(request):
        if "slow" in request.params["query"]:
            both_sent.wait(timeout=20)
        return ROWS

    monkeypatch.setattr(remote_module, "_LOOPBACK", set())
    url = serve(handler)
    with ThreadPoolExecutor(2) as pool:
        assert all(pool.map(remote(sparql=url).select, [f"{QUERY} # slow {n}" for n in (1, 2)]))

    with pytest.raises(OutsideError, match=r"no query time left.*Try again in 6[01] seconds"):
        remote(sparql=url).select(QUERY)
    clock.sleep(61)
    assert remote(sparql=url).select(QUERY)


@pytest.mark.parametrize(
    "reply",
    [
        Response(b""),
        Response(b'{"entities": {"Q1": {'),
        Response(b'{"entities"', headers={"Content-Length": 9999}),
        Response("<html>Sign in to this network</html>"),
        Response(b"\xff\xfe\x00"),
        Response([]),
        Response({}),
        Response({"entities": {}, "results": {}}),
        Response({"entities": {"Q1": {"labels": 3}}, "results": {"bindings": [3]}}),
        Response({"error": {"code": "internal_api_error", "info": "Oops."}}),
        *(Response("<html>No</html>", status) for status in (400, 401, 403, 404, 500, 502, 503)),
    ],
)
def test_a_bad_reply_is_an_error_and_is_not_kept(remote, scripted, ask, reply):
    graph = remote(**scripted(reply)[0])
    with pytest.raises(OutsideError):
        ask(graph)
    assert ask(graph)


def test_a_malformed_search_reply_is_not_kept(remote, scripted):
    graph = remote(**scripted(Response({"search": [{"title": "Ada"}]}))[0])
    with pytest.raises(OutsideError):
        graph.search("Ada")
    assert graph.search("Ada")


def test_replies_are_kept_across_restarts_until_old_or_damaged(
    remote, scripted, ask, tmp_path, monkeypatch
):
    urls, asked = scripted()
    first = ask(remote(**urls))
    assert (ask(remote(**urls)), len(asked)) == (first, 1)
    tomorrow = time.time() + 24 * 60 * 60
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert (ask(remote(**urls)), len(asked)) == (first, 2)
    for kept in list((tmp_path / "cache" / "graph").iterdir()):
        kept.unlink(missing_ok=True)  # This process may still have the file mapped into memory.
        kept.write_text("{")
    assert (ask(remote(**urls)), len(asked)) == (first, 3)

    other_urls, other_asked = scripted()
    assert (ask(remote(**other_urls)), len(other_asked)) == (first, 1)


def test_a_cache_that_cannot_be_written_is_done_without(remote, scripted, ask, tmp_path):
    (tmp_path / "cache").write_text("in the way")
    assert ask(remote(**scripted()[0]))


def test_check_looks_past_the_cache(remote, scripted):
    urls, asked = scripted()
    for _ in range(2):
        remote(**urls).check()
    assert len(asked) == 4


@pytest.mark.parametrize(("part", "name"), [("api", "^Wikidata"), ("sparql", "^The query service")])
@pytest.mark.parametrize("fault", ["closed", "silent", "mistyped"])
def test_check_names_the_part_that_cannot_be_reached(
    remote, serve, silent, monkeypatch, part, name, fault
):
    monkeypatch.setattr(service, "QUIET_SECONDS", 0.5)
    url = {"closed": None, "silent": silent, "mistyped": "127.0.0.1/query"}[fault]
    with pytest.raises(OutsideError, match=f"{name}.* cannot be reached"):
        remote(**{"api": serve(healthy), "sparql": serve(healthy), part: url}).check()


def test_a_host_that_takes_no_connection_is_given_up_on(remote, silent, monkeypatch, ask):
    monkeypatch.setattr(service, "QUIET_SECONDS", 0.05)
    with pytest.raises(OutsideError, match="does not answer"):
        ask(remote(api=silent, sparql=silent))


def test_a_service_that_is_slow_at_everything_is_awaited(remote, serve, monkeypatch, ask):
    monkeypatch.setattr(service, "QUIET_SECONDS", 1)
    url = serve(lambda request: time.sleep(2.5) or healthy(request))
    graph = remote(api=url, sparql=url)
    assert ask(graph)
    graph.check()


def test_a_service_that_never_replies_is_given_up_on(remote, serve, release, monkeypatch, ask):
    monkeypatch.setattr(service, "REPLY_SECONDS", 0.1)
    url = serve(lambda request: release.wait() and ROWS)
    with pytest.raises(TooSlowError, match="gave no reply"):
        ask(remote(api=url, sparql=url))


def test_slow_queries_queue_two_at_a_time_but_check_does_not(remote, serve, release, monkeypatch):
    running = threading.Semaphore(0)

    def handler(request):
        if request.params.get("query", "").startswith(QUERY):
            running.release()
            release.wait()
        return healthy(request)

    monkeypatch.setattr(remote_module, "_LOOPBACK", set())
    graph = remote(api=(url := serve(handler)), sparql=url)
    with ThreadPoolExecutor(4) as pool:
        try:
            queries = [pool.submit(graph.select, f"{QUERY} LIMIT {number}") for number in (1, 2, 3)]
            assert all(running.acquire(timeout=20) for _ in range(2))
            pool.submit(graph.check).result(timeout=10)
            assert not running.acquire(blocking=False)
        finally:
            release.set()
    assert all(query.result() for query in queries)
