import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from authoring.errors import OutsideError
from authoring.outside.search.engines import CONTROL_QUERY, search
from authoring.settings import SearchSettings
from tests.servers.web import Response

KEY = "key-0123"
FULL = {
    "query": {},
    "web": {"results": [{"url": "https://a.test/"}]},
    "organic": [{"link": "https://a.test/"}],
    "results": [{"url": "https://a.test/"}],
}
EMPTY = {"query": {}, "organic": [], "results": []}


@pytest.fixture
def ask(serve, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    monkeypatch.setenv("SERPER_API_KEY", KEY)

    def ask(engine, *replies, query="mill", **settings):
        def handler(request):
            ask.seen.append(request)
            return replies[len(ask.seen) - 1]

        ask.seen = []
        return search(SearchSettings(engine=engine, url=serve(handler), **settings), Path(), query)

    return ask


def test_a_recorded_brave_reply_is_read(ask, data):
    reply = Response((data / "search-replies" / "brave.json").read_bytes())
    page = ask("brave", reply, region="DE-de")
    assert page.hits[0].snippet == "The official home of the Python Programming Language"
    assert (len(page.hits), page.region, page.rewritten) == (10, "de-de", "")
    assert "TechCrunch" in page.answer_box
    assert (ask.seen[0].headers["X-Subscription-Token"], ask.seen[0].params["country"]) == (
        KEY,
        "DE",
    )


def test_a_recorded_serper_reply_is_read(ask, data):
    reply = Response((data / "search-replies" / "serper.json").read_bytes())
    page = ask("serper", reply, query="apple inc", region="br-pt")
    assert (page.hits[0].url, page.rewritten) == ("https://www.apple.com/", "")
    assert "Tim Cook" in page.answer_box
    assert "gstatic" not in page.answer_box
    assert (ask.seen[0].headers["X-API-KEY"], ask.seen[0].json()["gl"]) == (KEY, "br")


@pytest.mark.parametrize("engine", ["brave", "serper"])
def test_boxes_and_rewritten_queries_are_kept(ask, engine):
    reply = FULL | {
        "query": {"altered": "mills"},
        "infobox": {"results": [{"attributes": [["River", "<b>Tay</b>"]]}]},
        "searchInformation": {"showingResultsFor": "mills"},
        "answerBox": {"title": "River", "answer": "Tay"},
    }
    page = ask(engine, Response(reply))
    assert (page.rewritten, page.answer_box) == ("mills", "River\nTay")


def test_a_search_too_long_for_brave_is_cut_on_the_record(ask):
    page = ask("brave", Response(FULL), query="mill " * 60)
    assert page.rewritten == ask.seen[0].params["q"] == " ".join(["mill"] * 50)


@pytest.mark.parametrize(
    ("engine", "reply", "message"),
    [
        ("brave", Response(KEY, 422), "BRAVE_API_KEY"),
        ("brave", Response("", 429, {"X-RateLimit-Remaining": "0, 900"}), "per_minute"),
        ("brave", Response("", 429, {"X-RateLimit-Remaining": "1, 0"}), "used up"),
        ("brave", Response({"type": "ErrorResponse"}), "not a list"),
        ("brave", Response("", 302, {"Location": "/elsewhere"}), "HTTP 302"),
        ("serper", Response({"message": "Not enough credits"}, 400), "used up"),
        ("serper", Response({"message": "Missing query"}, 400), "Reword it"),
        ("serper", Response(KEY, 401), "SERPER_API_KEY"),
        ("serper", Response(KEY, 403), "SERPER_API_KEY"),
        ("serper", Response("", 429), "per_minute"),
        ("serper", Response("", 503), "HTTP 503"),
        ("serper", Response("<p>Sign in"), "not a list"),
        ("serper", Response("Cut", headers={"Content-Length": 99}), "No answer"),
    ],
)
def test_a_bad_reply_is_not_an_empty_page(ask, engine, reply, message):
    with pytest.raises(OutsideError, match=message) as raised:
        ask(engine, reply)
    assert KEY not in str(raised.value)


def test_nothing_is_sent_without_a_key(ask, monkeypatch):
    monkeypatch.delenv("BRAVE_API_KEY")
    with pytest.raises(OutsideError, match="Set BRAVE_API_KEY"):
        ask("brave")
    assert not ask.seen


@pytest.mark.parametrize("engine", ["brave", "serper", "searxng"])
def test_nothing_is_believed_only_after_a_control_query(ask, engine):
    assert ask(engine, Response(EMPTY), Response(FULL)).hits == ()
    assert (ask.seen[1].params or ask.seen[1].json())["q"] == CONTROL_QUERY
    with pytest.raises(OutsideError, match="common word"):
        ask(engine, Response(EMPTY), Response(EMPTY))


def test_threads_share_the_rate_and_searxng_gets_the_region(serve):
    seen = []
    url = serve(lambda request: seen.append(request.params["language"]) or Response(FULL))
    settings = SearchSettings(engine="searxng", url=url, per_minute=300, region="br-pt")
    start = time.monotonic()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda query: search(settings, Path(), query), "abcd"))
    assert time.monotonic() - start >= 0.6
    assert seen == ["pt-BR"] * 4
