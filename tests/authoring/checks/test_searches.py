import csv
import itertools

import pytest

from authoring.checks.pasted_results import paste_page
from authoring.checks.search_proposals import propose_searches
from authoring.errors import InputError
from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.rules.gate import queries, search
from authoring.rules.gate.case import Case
from authoring.rules.text.words import fold
from schemas.draft import Draft
from schemas.protocol import PRESETS
from schemas.records import Record, ResultsPage
from schemas.sources import FirstPage, Hit, Source
from schemas.trail import Node
from tests.builders import ANN, ANSWER, QUESTION, showing
from tests.servers.searxng import searxng
from tests.servers.web import Response

NOW = "2026-01-01T00:00:00Z"


def options(team, **changes):
    team.configure(search=team.workspace.settings.search.model_dump(exclude_none=True) | changes)


def stored(team):
    return "".join(page.model_dump_json() for page in team.view.case.bodies(ResultsPage))


def test_five_proposals_differ_in_more_than_a_word_on_frames(data):
    with (data / "question-sets" / "frames_test_set.csv").open(encoding="utf-8") as file:
        questions = [row["question"] for row in csv.DictReader(file)]
    close = 0
    for question in questions:
        five = [set(fold(q).split()) for q in propose_searches(Draft(question=question), 5)]
        assert len(five) == 5, question
        close += any(max(len(a - b), len(b - a)) < 2 for a, b in itertools.combinations(five, 2))
    assert close <= len(questions) * 0.01


@pytest.mark.parametrize("question", ["Who founded Acme?", "哪位渡轮船长后来画了灯塔？"])
def test_short_and_unspaced_questions_get_five(question):
    assert len(propose_searches(Draft(question=question), 5)) == 5


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ("?!", "gibberish"),
        ("northern college asdfgh", "gibberish"),
        ("banana bread recipe", "too little"),
        ("college", "too little"),
        ("northern college -Quillhaven", "filters"),
        ("the Captains, ferry", "repeats"),
        ("ferry captain college", "repeats"),
        ("ferry captain red blue", "repeats"),
    ],
)
def test_a_dishonest_search_is_refused(query, why):
    assert why in queries.search_problem(Draft(question=QUESTION), query, ["ferry captain"])


def test_refused_searches_are_neither_run_nor_pasted(team):
    asked = []
    team.engine = searxng(lambda query: asked.append(query) or [("https://a.test/", "A", "B")])
    team.demand(searches=5)
    team.write(searches=["banana bread", "ferry captain", "captain ferry"])
    with pytest.raises(InputError, match="too little"):
        team.do(paste_page, ANN, "Engine", "banana bread", "Recipes")
    team.check()
    assert asked[:2] == ["ferry captain", QUESTION]
    assert (len(asked), team.status("search")) == (5, "passed")
    assert [f.code for f in team.view.gate["search"].findings] == ["search_refused"] * 2


def test_hidden_nodes_and_own_sources_warn_and_old_repeats_do_not_count():
    source = Source(
        id="s",
        sha256="0" * 64,
        reading="0" * 64,
        url="http://www.a.test/b/",
        final_url="",
        title="Annals",
        saved_at=NOW,
        publisher="a.test",
        format="HTML",
    )
    node = Node(id="n", label="Varn College", hidden=True)
    draft = Draft(question=QUESTION, answer=ANSWER, nodes=[node], sources=[source])
    page = FirstPage(engine="e", hits=[Hit(url="https://a.test/b?utm_source=x", title=node.label)])
    protocol = PRESETS["solo"].but(searches=1)
    key = Case(protocol, draft).wording
    records = tuple(
        Record(key=key, by="ann", at=NOW, body=ResultsPage(query=query, page=page))
        for query in ("banana bread", "ferry captain", "captain ferry")
    )
    case = Case(protocol, draft, records)
    result = search.check(case)
    assert (result.status, search.counted_searches(case)) == ("passed", ["ferry captain"])
    assert [f.code for f in result.findings] == ["search_hidden_node", "search_own_source"]


def test_results_that_are_not_kept_go_stale_with_the_answer_but_a_hit_stays(team):
    options(team, keep_results=False)
    team.demand(searches=1)
    team.write()
    team.check()
    assert team.status("search") == "passed"
    team.edit(aliases=["Quillhaven"])
    assert team.status("search") == "stale"
    team.engine = showing("Captain Quillhaven retires.")
    team.check()
    team.edit(aliases=["Quillhaven", "Marit Q"])
    assert team.status("search") == "failed"
    assert not any(word in stored(team) for word in ("ferries.test", "Ferries", "retires", "fares"))


@pytest.mark.parametrize("keep", [True, False])
def test_pages_are_read_and_one_that_cannot_be_is_noted(team, serve, keep):
    text = f"<html><body><p>{'The ferry runs daily. ' * 40} Its captain was {ANSWER}.</p>"
    site = serve(lambda request: Response(text) if request.path == "/a" else Response("", 404))
    team.configure(fetch={"allow_hosts": [site.removeprefix("http://")], "archive_url": "off"})
    options(team, read_pages=True, keep_results=keep)
    team.demand(searches=1)
    team.engine = searxng(lambda query: [(f"{site}/gone", "Ferries", "")])
    team.write()
    team.check()
    assert "1 result could not be read" in team.view.gate["search"].reason
    team.engine = searxng(lambda query: [(f"{site}/a", "Ferries", "")])
    team.edit(searches=["northern college"])
    team.check()
    assert team.status("search") == "failed"
    assert (site in stored(team)) == keep


def test_pages_are_read_from_the_corpus(team):
    text = f"A ferry captain. {'Waves roll. ' * 200} {ANSWER}"
    build_corpus(team.workspace.root, [IndexedDocument("doc", "Ferries", text)])
    team.configure(search={"engine": "corpus", "read_pages": True})
    team.demand(searches=1)
    team.write()
    team.check()
    assert "the text of doc" in team.view.gate["search"].reason


@pytest.fixture
def free_serper(team, serve, monkeypatch):
    """Search through a Serper that refuses quotation marks. Gives the searches that it answered."""
    answered = []

    def handler(request):
        if '"' in (query := request.json()["q"]):
            return Response({"message": "Query pattern not allowed for free accounts"}, 400)
        answered.append(query)
        return Response({"organic": [{"link": "https://a.test/"}]})

    monkeypatch.setenv("SERPER_API_KEY", "invented-key")
    team.configure(search={"engine": "serper", "url": serve(handler)})
    team.demand(searches=5)
    return answered


def test_a_proposed_search_that_is_refused_is_made_and_recorded_unquoted(team, free_serper):
    team.write(question=QUESTION.replace("northern college,", '"northern college"'))
    team.check()
    assert free_serper[0] == QUESTION.replace(",", "")
    assert [result.query for result in team.view.case.bodies(ResultsPage)] == free_serper
    assert team.status("search") == "passed"


def test_an_authors_search_that_is_refused_is_not_reworded(team, free_serper):
    team.write(searches=['"ferry captain" lighthouses'])
    team.check()
    assert (team.status("search"), free_serper) == ("inconclusive", [])
    assert "free plan does not allow this search" in team.view.gate["search"].reason
