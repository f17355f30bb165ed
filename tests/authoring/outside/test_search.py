from pathlib import Path

import pytest

from authoring.errors import InputError, OutsideError
from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.outside.search.engines import CONTROL_QUERY, search
from authoring.settings import SearchSettings
from tests.servers.searxng import searxng
from tests.servers.web import Response, free_port


def ask_searxng(url, query="mill"):
    return search(SearchSettings(engine="searxng", url=url), Path(), query)


def test_a_recorded_searxng_reply_is_read(serve, data):
    recorded = (data / "search-replies" / "searxng.json").read_bytes()
    page = ask_searxng(serve(lambda _: Response(recorded)))
    assert (len(page.hits), page.hits[0].url) == (10, "https://www.python.org/")
    assert "Guido van Rossum" in page.answer_box
    assert "500px" not in page.answer_box


def test_searxng_gives_its_answers_and_the_engines_that_were_down(serve):
    reply = {
        "results": [{"url": "https://a.test/", "content": None}],
        "answers": ["Tay", {"answer": "1896", "engine": "dates"}],
        "unresponsive_engines": [["brave", "CAPTCHA"]],
    }
    page = ask_searxng(serve(lambda _: Response(reply)))
    assert (page.answer_box, page.degraded) == ("Tay\n1896", ("brave",))


def test_searxng_gets_no_commands_and_may_answer_with_nothing(serve):
    seen = []
    url = serve(searxng(lambda query: seen.append(query) or [("a", "", "")] * (len(seen) - 1)))
    assert ask_searxng(url + "/", "!!g :fr\t<3 Oklahoma! 10:30").hits == ()
    assert seen == ["g fr 3 Oklahoma! 10:30", CONTROL_QUERY]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Response("Forbidden", 403), "search.formats"),
        (Response("Slow down", 429), "limiter"),
        (Response("Oops", 500), "HTTP 500"),
        (Response("", 302, {"Location": "/elsewhere"}), "HTTP 302"),
        (Response("<html>Sign in</html>"), "not a list of results"),
        (Response({"error": "no"}), "not a list of results"),
        (Response({"results": [], "unresponsive_engines": [["brave", "timeout"]]}), "ask brave"),
    ],
)
def test_a_searxng_that_could_not_ask_is_not_an_empty_page(serve, reply, message):
    with pytest.raises(OutsideError, match=message):
        ask_searxng(serve(lambda _: reply))


def test_a_searxng_that_is_down_is_reported():
    with pytest.raises(OutsideError, match="running"):
        ask_searxng(f"http://127.0.0.1:{free_port()}")


def test_the_corpus_is_an_engine(tmp_path):
    settings = SearchSettings(engine="corpus")
    build_corpus(tmp_path, [IndexedDocument(str(number), "", "A mill") for number in range(12)])
    assert len(search(settings, tmp_path, "mill").hits) == 10
    assert search(settings, tmp_path, "weir").hits == ()
    with pytest.raises(InputError, match="empty"):
        search(settings, tmp_path, " ")
