"""The names that reach a draft, from Wikidata's recorded documents for Canada and France."""

import json

import pytest

from authoring.anchors.resolve import resolve
from authoring.anchors.seed import anchor_on
from authoring.errors import NotAllowedError
from authoring.outside.graph.load import load_graph
from authoring.people.permissions import OWNER
from authoring.questions import editing
from authoring.questions.views import history, show
from authoring.rules.gate.code_aliases import without_codes
from authoring.rules.gate.search import sightings
from authoring.rules.gate.wording import lint
from authoring.rules.grading.grader import grade
from authoring.rules.trail.clues import choose_answer
from authoring.sets.sets import create_set
from authoring.team.setup import configure
from authoring.workspace import make_workspace
from schemas.draft import Draft
from schemas.protocol import PRESETS
from schemas.sources import FirstPage, Hit
from schemas.trail import Node
from tests.authoring.outside.graph.parts import turtle
from tests.builders import ANN, showing
from tests.servers.web import free_port
from tests.servers.wikibase import names_in_turtle, wikibase

QUESTION = "Which country had a railway boom ca. 1850?"


@pytest.fixture(scope="module")
def documents(data):
    files = (data / "wikidata-api" / f"entity-{name}.json" for name in ("Q16-mul", "Q142-century"))
    return {each["id"]: each for each in (json.loads(file.read_bytes()) for file in files)}


@pytest.fixture(params=["remote", "embedded"])
def workspace(request, tmp_path, serve, documents):
    workspace = make_workspace(tmp_path)
    if request.param == "remote":
        closed = f"http://127.0.0.1:{free_port()}"
        graph = {"kind": "wikibase", "api_url": serve(wikibase(documents)), "sparql_url": closed}
        return configure(workspace, OWNER, graph=graph)
    body = names_in_turtle(documents.values()) + "wd:Q16 wdt:P31 wd:Q6256 ."
    (tmp_path / "graph.ttl").write_text(turtle(body), encoding="utf-8")
    load_graph(tmp_path, [tmp_path / "graph.ttl"])
    return configure(workspace, OWNER, graph={"kind": "embedded"})


def draft_about(workspace, seed, language="en"):
    create_set(workspace, OWNER, "pilot", PRESETS["solo"], language)
    question_id = editing.new_question(workspace, OWNER, "pilot")
    anchor_on(workspace, OWNER, question_id, seed, resolve(workspace, OWNER, seed, "pilot")[0])
    return show(workspace, OWNER, question_id, working=True).draft


def findings(draft, question=QUESTION):
    return [finding.code for finding in lint(draft.but(question=question))]


def test_a_foreign_name_is_not_correct_and_a_code_is_no_leak(workspace):
    draft = draft_about(workspace, "Canada")

    assert set(draft.aliases) == {"Dominion of Canada", "ᑲᓇᑕ"}
    assert grade(QUESTION, draft.answers, "Kannada") != "correct"
    assert grade(QUESTION, draft.answers, "Dominion of Canada") == "correct"
    assert findings(draft) == []
    assert findings(draft, "Which country is Canada?") == ["answer_leak"]


def test_an_address_on_the_french_wikipedia_is_no_search_hit_for_france(workspace):
    draft = draft_about(workspace, "France")

    def hits(title):
        hit = Hit(url="https://fr.wikipedia.org/wiki/Fromage", title=title, snippet="")
        return [seen.name for seen in sightings(draft, FirstPage(engine="any", hits=(hit,)))]

    assert hits("Fromage") == []
    assert hits("Cheese in the French Republic") == ["French Republic"]


def test_a_chinese_set_accepts_chinese_and_english_names(workspace):
    answers = draft_about(workspace, "France", "zh").answers
    assert {"法国", "法國", "法兰西", "France", "French Republic"} <= set(answers)
    assert {"Frankreich", "フランス", "FR", "fr", "FRA"}.isdisjoint(answers)


@pytest.mark.parametrize("seed", ["Kanada", "CA", "Trains came to Kanada in 1836."])
def test_an_item_is_still_found_by_a_foreign_name_or_a_code(workspace, seed):
    draft = draft_about(workspace, seed)
    assert draft.answer == "Canada"
    assert {"Kanada", "CA"}.isdisjoint((*draft.aliases, *draft.nodes[0].aliases))


def stored_by_the_first_release():
    aliases = ("CA", "CAN", "Dominion of Canada", "🇨🇦")
    nodes = (
        Node(id="canada", label="Canada", aliases=aliases, hidden=True),
        Node(id="france", label="France", aliases=("fr", "French Republic"), hidden=True),
        Node(id="portugal", label="Portugal", aliases=("PT",)),
    )
    return Draft(answer="Canada", aliases=aliases, nodes=nodes, answer_node="canada")


def test_a_stored_question_keeps_its_codes_and_its_approval_and_is_warned(team):
    team.demand(approvals=1)
    stored = stored_by_the_first_release()
    team.write(**{**dict(stored), "question": "Which country had a railway boom?", "topic": "Art"})
    team.submit()
    team.approve()
    revisions = len(team.do(history, ANN))

    view = team.do(show, ANN, working=True)

    [warning] = view.gate["wording"].findings
    assert "“CA”, “CAN”, “🇨🇦”, “fr”." in warning.message
    assert (view.stage, view.unsaved, view.draft.aliases) == ("ready", False, stored.aliases)
    assert len(team.do(history, ANN)) == revisions


def test_removing_the_codes_ends_the_warning_and_the_false_leak():
    stored = stored_by_the_first_release()
    assert findings(stored) == ["answer_leak", "code_alias"]

    mended = without_codes(stored)

    assert findings(mended) == []
    assert mended.aliases == ("Dominion of Canada",)
    assert [node.aliases for node in mended.nodes[1:]] == [("French Republic",), ("PT",)]


def test_a_lead_can_undo_a_search_hit_that_only_a_code_made(team):
    team.demand(searches=1)
    team.engine = showing("Timetables from ca. 1850.")
    team.write(answer="Canada", aliases=("CA",))
    team.check()
    assert team.status("search") == "failed"

    team.do(editing.change, ANN, without_codes)
    with pytest.raises(NotAllowedError, match="ask a lead"):
        team.do(editing.save, ANN)
    team.do(editing.change, OWNER, without_codes)
    team.do(editing.save, OWNER)

    assert team.status("search") == "passed"


def test_a_stored_node_that_becomes_the_answer_brings_no_codes():
    assert choose_answer(stored_by_the_first_release(), "france").aliases == ("French Republic",)
