import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from authoring.errors import InputError, OutsideError, StorageError
from authoring.outside.corpus import Corpus, IndexedDocument, build_corpus

FILLER = "Nothing of note happened in that year. " * 40
MILL = IndexedDocument(
    "https://a.test/mill", "The mill", f"{FILLER}Zoë Ash built two weirs. {FILLER}"
)
RIVER = IndexedDocument("https://a.test/river", "Tay", "A river that flows past the mill.")
TOKYO = IndexedDocument("https://a.test/tokyo", "", f"{'何もない。' * 99}東京都にある大学です。")
KYOTO = IndexedDocument("https://a.test/kyoto", "", f"{'何もない。' * 99}京の東に学ぶ。")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    root = tmp_path_factory.mktemp("corpus")
    build_corpus(root, [MILL, RIVER, KYOTO, TOKYO])
    return Corpus(root)


@pytest.mark.parametrize(
    ("query", "best"),
    [("tay", RIVER), ("ZOE", MILL), ("Zoe\u0308", MILL), ("rivers", RIVER), ("東京", TOKYO)],
)
def test_the_best_match_comes_first(corpus, query, best):
    assert corpus.search(query)[0].url == best.url


def test_a_snippet_shows_the_words_in_their_place(corpus):
    (hit,) = corpus.search("who built weirs?")
    assert "Zoë Ash built two weirs." in hit.snippet
    assert 200 <= len(hit.snippet) <= 300
    assert set(hit.snippet.split()) <= {*MILL.text.split(), "…"}
    assert "東京都にある大学" in corpus.search("大学")[0].snippet


@given(st.text())
@example('title:( "mill AND -* \\ \ud800')
def test_any_text_is_a_query(corpus, query):
    assert len(corpus.search(query, limit=2)) <= 2


def test_loading_adds_and_the_same_url_replaces(tmp_path):
    corpus, newer = Corpus(tmp_path), IndexedDocument(RIVER.url, "Tay", "An estuary.")
    build_corpus(tmp_path, [MILL, RIVER])
    assert corpus.get(RIVER.url) == RIVER
    assert build_corpus(tmp_path, [TOKYO, RIVER, newer]) == 3
    assert (len(corpus), corpus.get(RIVER.url), corpus.get("elsewhere")) == (3, newer, None)
    assert corpus.search("flows") == []


def test_a_load_is_unseen_until_it_ends_and_leaves_nothing_if_it_fails(tmp_path):
    build_corpus(tmp_path, [RIVER])
    count = "import sys, pathlib, authoring.outside.corpus as c; "
    count += "print(len(c.Corpus(pathlib.Path(sys.argv[1]))))"

    def failing():
        yield from (MILL, IndexedDocument(RIVER.url, "", "Overwritten"))
        assert int(subprocess.check_output([sys.executable, "-c", count, tmp_path])) == 1
        raise InputError("bad row")

    with pytest.raises(InputError, match="bad row"):
        build_corpus(tmp_path, failing())
    build_corpus(tmp_path, [TOKYO])
    assert (len(Corpus(tmp_path)), Corpus(tmp_path).get(RIVER.url)) == (2, RIVER)


def test_loaders_and_readers_work_at_once(tmp_path):
    def load_and_search(number):
        build_corpus(tmp_path, [IndexedDocument(str(number), "", "weir")])
        return all(Corpus(tmp_path).search("weir") for _ in range(10))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(load_and_search, range(10)))
    assert len(Corpus(tmp_path)) == 10


def test_an_absent_or_empty_corpus_cannot_be_asked(tmp_path):
    for _ in ("absent", "empty"):
        assert (len(Corpus(tmp_path)), Corpus(tmp_path).get(MILL.url)) == (0, None)
        with pytest.raises(OutsideError, match="backtrail corpus load"):
            Corpus(tmp_path).search("mill")
        build_corpus(tmp_path, [])


def test_a_damaged_corpus_says_how_to_mend_it(tmp_path):
    build_corpus(tmp_path, [RIVER])
    (tmp_path / "corpus" / "meta.json").write_text("{")
    with pytest.raises(StorageError, match="delete it"):
        Corpus(tmp_path).search("mill")
