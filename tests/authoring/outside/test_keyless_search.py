import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from ddgs.engines import ENGINES

from authoring.errors import OutsideError
from authoring.outside.search import ddgs
from authoring.outside.search.engines import search
from authoring.outside.search.media import search_media
from authoring.rules.gate.services_shown import services_shown
from authoring.settings import SearchSettings
from schemas.records import ResultsPage
from schemas.sources import Hit
from tests.servers.keyless import KeylessEngines, listing
from tests.servers.web import Response

PAGE = "https://mill.test/"
ORDER = list(ddgs.BACKENDS["text"])
BROKEN = Response("Cut", headers={"Content-Length": 99})
CAPTCHA = Response('<html><div class="body"><a href="/help">Are you human?</a></div></html>')


@pytest.fixture(autouse=True)
def engines(serve, monkeypatch):
    return KeylessEngines(serve, monkeypatch)


@pytest.fixture
def ask(tmp_path):
    return lambda query="mill", **settings: search(SearchSettings(**settings), tmp_path, query)


def test_an_engines_own_top_ten_are_kept_and_no_other_is_asked(engines, ask):
    urls = [f"https://{number}.test/" for number in range(12)]
    urls[5] = "https://en.wikipedia.org/wiki/Mill"
    engines.replies["duckduckgo"] = listing("duckduckgo", *urls)
    page = ask(region="gb-en")
    assert [hit.url for hit in page.hits] == urls[:10]
    assert (engines.asked, page.region) == (["duckduckgo"], "gb-en")
    assert [engines.requests[0].params[name] for name in ("l", "kl")] == ["uk-en", "uk-en"]


@pytest.mark.parametrize("name", ORDER)
def test_the_first_engine_that_answers_is_recorded_with_those_that_refused(engines, ask, name):
    engines.replies[name] = listing(name, PAGE)
    page = ask()
    assert page.hits == (Hit(url=PAGE, title="Mill", snippet="On the Tay"),)
    assert (page.engine, page.backend) == ("ddgs", name)
    assert [*page.degraded, name] == engines.asked == ORDER[: ORDER.index(name) + 1]
    assert page.region == ("" if name in ("brave", "yahoo") else "us-en")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        *((Response("Slow down", status), "refused") for status in (202, 403, 429, 503)),
        (CAPTCHA, "finds nothing even for a common word"),
        (Response(" "), "sent a page that could not be read"),
        (BROKEN, "could not be reached"),
    ],
)
def test_when_every_engine_blocks_it_is_an_error_that_names_each(engines, ask, reply, reason):
    engines.replies = dict.fromkeys(ORDER, reply)
    with pytest.raises(OutsideError, match="paste a first page") as caught:
        ask()
    assert all(f"{name} {reason}" in str(caught.value) for name in ORDER)
    engines.requests.clear()
    with pytest.raises(OutsideError, match="not asked"):
        ask()
    assert engines.asked == []


def test_an_empty_page_is_believed_only_from_an_engine_that_finds_a_common_word(engines, ask):
    def brave(request):
        return listing("brave", *([PAGE] if request.params["q"] == ddgs.CONTROL_QUERY else []))

    engines.replies = {"duckduckgo": CAPTCHA, "brave": brave}
    page = ask()
    assert (page.hits, page.backend) == ((), "brave")
    assert engines.asked == ["duckduckgo", "duckduckgo", "brave", "brave"]


@pytest.mark.parametrize(("reply", "pause"), [(Response("No", 202), 600), (BROKEN, 60)])
def test_an_engine_that_failed_is_left_alone_for_a_while(engines, ask, monkeypatch, reply, pause):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    engines.replies = {"duckduckgo": reply, "brave": listing("brave", PAGE)}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(ask, "abcd"))
    assert engines.asked == ["duckduckgo", *["brave"] * 4]
    engines.replies["duckduckgo"] = listing("duckduckgo", PAGE)
    now += pause - 1
    assert ask().backend == "brave"
    now += 2
    assert ask().backend == "duckduckgo"


def test_a_library_without_these_engines_is_reported(monkeypatch, ask):
    monkeypatch.setitem(ENGINES, "text", {})
    with pytest.raises(OutsideError, match="lacks"):
        ask()


def test_image_search_falls_back_and_video_search_says_that_it_was_refused(engines, tmp_path):
    details = json.dumps({"t": "Mill", "purl": PAGE})
    engines.replies["bing"] = Response(
        f"<html><div><div class='imgpt'><a class='iusc' m='{details}'></a></div>"
        "<div class='infopt'></div></div></html>"
    )
    (found,) = search_media(SearchSettings(), tmp_path, "images", "mill")
    assert (found.title, found.url, engines.asked[-1]) == ("Mill", PAGE, "bing")
    with pytest.raises(OutsideError, match="No keyless search engine answered: duckduckgo"):
        search_media(SearchSettings(), tmp_path, "videos", "mill")


@pytest.mark.parametrize("kind", ["images", "videos"])
def test_media_search_through_duckduckgo_keeps_the_region(engines, tmp_path, kind):
    found = Response({"results": [{"title": "Mill", "url": PAGE, "content": PAGE}]})
    token = Response('vqd="token"')
    engines.replies["duckduckgo"] = lambda request: found if "vqd" in request.params else token
    (hit,) = search_media(SearchSettings(region="br-pt"), tmp_path, kind, "mill")
    assert (hit.title, hit.url, engines.requests[-1].params["l"]) == ("Mill", PAGE, "br-pt")


def test_the_search_check_survives_a_block_and_records_who_saw_the_question(engines, team):
    engines.replies["brave"] = listing("brave", PAGE)
    team.configure(search={"engine": "ddgs"})
    team.demand(searches=5)
    team.write()
    team.check()
    assert team.status("search") == "passed"
    assert engines.asked == ["duckduckgo", *["brave"] * 5]
    assert services_shown(team.view.case) == ["duckduckgo through ddgs", "brave through ddgs"]


def test_the_search_check_is_inconclusive_when_every_engine_refuses(team):
    team.configure(search={"engine": "ddgs"})
    team.demand(searches=5)
    team.write()
    team.check()
    (result,) = team.view.case.bodies(ResultsPage)
    assert (team.status("search"), result.page) == ("inconclusive", None)
