import shutil

import httpx
import pytest

from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.outside.graph.load import load_graph
from authoring.people.permissions import OWNER
from authoring.team.doctor import diagnose, reach_graph
from authoring.team.doctor import graph as graph_steps
from authoring.team.model_setup import set_thinking
from authoring.team.setup import configure
from authoring.workspace import open_workspace
from tests.authoring.evidence.sites import page
from tests.authoring.outside.graph.parts import turtle
from tests.authoring.solving.test_agent import one
from tests.builders import saying
from tests.servers.chat import chat, completion, openai
from tests.servers.oxigraph import fill, oxigraph_server
from tests.servers.searxng import searxng
from tests.servers.web import Response
from tests.servers.wikibase import document, wikibase

GRAPH_STEPS = ["reach", "resolve", "facts", "broad count", "total"]


def steps_of(workspace, part):
    (found,) = diagnose(workspace, OWNER, part)
    return {step.name: step for step in found.steps}


def statuses(workspace, part):
    return [step.status for step in steps_of(workspace, part).values()]


@pytest.fixture(autouse=True)
def never_slow(monkeypatch):
    """No status may depend on how busy this machine is."""
    for name in ("graph", "search", "models"):
        monkeypatch.setattr(f"authoring.team.doctor.{name}.SLOW_SECONDS", 1e6)
    monkeypatch.setattr("authoring.team.doctor.diagnosis._SLOW_STORAGE_SECONDS", 1e6)


@pytest.fixture(scope="module")
def sparql_url():
    with oxigraph_server() as url:
        yield url


class OwnWikibase:
    """A Wikibase in German with one mill. `fault(request)` may reply for its query service."""

    def __init__(self, team, serve, sparql_url):
        self.fault = lambda request: None
        self._sparql_url = sparql_url
        self.store("wdt:P7 wd:Q2")
        value = {"type": "wikibase-entityid", "value": {"entity-type": "item", "id": "Q2"}}
        snak = {"snaktype": "value", "property": "P7", "datatype": "wikibase-item"}
        claim = {"mainsnak": snak | {"datavalue": value}, "rank": "normal"}
        documents = {
            "Q1": document("Q1", "Alte Mühle", "de", claims={"P7": [claim]}),
            "Q2": document("Q2", "Bach", "de"),
            "P7": document("P7", "Fluss", "de"),
        }
        urls = {"api_url": serve(wikibase(documents)), "sparql_url": serve(self._answer)}
        self.settings = {"kind": "wikibase", **urls}
        team.configure(graph=self.settings)

    def store(self, fact):
        body = f'wd:P7 wikibase:directClaim wdt:P7 . wd:Q1 rdfs:label "Alte Mühle"@de ; {fact} .'
        fill(self._sparql_url, turtle(body, "https://wiki.test/"))

    def _answer(self, request):
        if fault := self.fault(request):
            return fault
        reply = httpx.post(self._sparql_url, data=request.params, trust_env=False)
        return Response(reply.content, reply.status_code)


@pytest.fixture
def own(team, serve, sparql_url):
    return OwnWikibase(team, serve, sparql_url)


def test_the_public_example_is_used_where_the_graph_has_it(team, slice_root):
    shutil.copytree(slice_root, team.workspace.root, dirs_exist_ok=True)
    steps = steps_of(team.workspace, "graph")
    assert {name: step.status for name, step in steps.items()} == dict.fromkeys(GRAPH_STEPS, "ok")
    assert "date of death: in the 2010s" in steps["broad count"].message
    assert "University of Southern California" in steps["total"].message
    assert steps["total"].message.endswith(": 1, including Robert F. Boyle.")


def test_an_embedded_graph_and_corpus_give_their_own_example_and_keep_nothing(
    practice_root, tmp_path
):
    workspace = open_workspace(shutil.copytree(practice_root, tmp_path / "practice"))
    workspace.files.put(b"")

    def stored():
        with workspace.database.engine.connect() as db:
            rows = list(db.connection.iterdump())
        return rows, sorted((workspace.root / "files").rglob("*"))

    before, told = stored(), []
    found = diagnose(workspace, OWNER, on_step=told.append)
    assert [part.part for part in found] == ["storage", "graph", "search", "page", "model stand-in"]
    assert [part.message for part in found if not part.ok] == []
    assert [step.status for step in told] == ["running", "ok"] * (len(told) // 2)
    assert told[1::2] == [step for part in found for step in part.steps]
    assert stored() == before


@pytest.mark.parametrize(
    "value", ["wd:Q2", "12.5", '"tall"', '"1850-03-01T00:00:00Z"^^xsd:dateTime']
)
def test_any_kind_of_fact_can_be_the_example(team, tmp_path, value):
    (file := tmp_path / "g.ttl").write_text(turtle(f'wd:Q1 rdfs:label "Mill"@en; wdt:P7 {value} .'))
    load_graph(team.workspace.root, [file])
    assert statuses(team.workspace, "graph") == ["ok"] * 5


def test_a_graph_that_is_not_loaded_fails_once_and_the_rest_is_skipped(team):
    (found,) = diagnose(team.workspace, OWNER, "graph")
    assert [step.status for step in found.steps] == ["failed", *["skipped"] * 4]
    assert (found.ok, found.message) == (False, reach_graph(team.workspace, OWNER).message)


def test_an_own_wikibase_gives_its_own_example(team, own):
    steps = steps_of(team.workspace, "graph")
    assert [step.status for step in steps.values()] == ["ok"] * 5
    assert steps["total"].message == "Items that fit “Fluss: Bach”: 1, including Alte Mühle."


def test_a_count_that_times_out_fails_even_after_a_run_that_worked(team, own):
    assert statuses(team.workspace, "graph") == ["ok"] * 5
    timeout = Response("java.util.concurrent.TimeoutException", 500)
    own.fault = lambda request: timeout if "Q2" in request.params["query"] else None
    steps = steps_of(team.workspace, "graph")
    assert [step.status for step in steps.values()] == ["ok", "ok", "ok", "failed", "failed"]
    assert "is unknown" in steps["broad count"].message
    assert reach_graph(team.workspace, OWNER).ok


def test_a_query_service_that_disagrees_with_the_api_fails(team, own):
    own.store("wdt:P7 wd:Q3")
    total = steps_of(team.workspace, "graph")["total"]
    assert (total.status, "leaves out Alte Mühle" in total.message) == ("failed", True)


def test_wikidata_must_have_the_public_example(team, own):
    team.configure(graph=own.settings | {"kind": "wikidata"}, contact="ada@example.org")
    assert statuses(team.workspace, "graph") == ["ok", "failed", *["skipped"] * 3]


def test_a_slow_step_is_called_slow_and_still_works(team, own, monkeypatch):
    monkeypatch.setattr(graph_steps, "SLOW_SECONDS", 0)
    (found,) = diagnose(team.workspace, OWNER, "graph")
    assert (found.ok, {step.status for step in found.steps}) == (True, {"slow"})
    assert "This was slow" in found.message


def test_a_result_is_saved_even_if_the_first_site_refuses(team, serve):
    def site(request):
        return Response(page("Mill", "It stood.")) if request.path == "/b" else Response("", 403)

    url = serve(site)
    team.configure(fetch={"allow_hosts": ["127.0.0.1"], "archive_url": "off"})
    team.engine = searxng(lambda query: [(f"{url}/{name}", "Mill", "") for name in "ab"])
    assert f"Saved {url}/b" in steps_of(team.workspace, "page")["save a page"].message
    team.engine = searxng(lambda query: [(f"{url}/a", "Mill", "")])
    assert statuses(team.workspace, "page") == ["ok", "failed"]
    team.engine = searxng(lambda query: [])
    assert statuses(team.workspace, "page") == ["failed", "skipped"]


def test_a_page_of_the_corpus_is_not_fetched(team, serve):
    asked = []
    team.configure(search={"engine": "corpus"}, fetch={"allow_hosts": ["127.0.0.1"]})
    assert "corpus is empty" in steps_of(team.workspace, "search")["search"].message
    build_corpus(team.workspace.root, [IndexedDocument(serve(asked.append), "", "The mill stood.")])
    assert (statuses(team.workspace, "page"), asked) == (["ok", "ok"], [])


@pytest.mark.parametrize(
    ("answers", "score", "weak"),
    [
        (["1989", "Canberra", "1775"], "3 of 3", False),
        (["1989", "Sydney", "1775"], "2 of 3", False),
        (["1989", "Sydney", "1813"], "1 of 3", True),
    ],
)
def test_a_model_that_misses_easy_questions_gets_a_warning(team, answers, score, weak):
    replies = iter(answers)
    team.model = chat(lambda prompt: f"Exact Answer: {next(replies)}")
    step = steps_of(team.workspace, "model model")["closed-book"]
    assert f"replied, and got {score}" in step.message
    assert ("too weak" in step.message, "It did not reason" in step.message) == (weak, True)


def test_a_model_that_is_always_cut_off_fails(team):
    team.model = lambda request: completion("Exact Answer: 19", "length")
    assert statuses(team.workspace, "model model") == ["failed"]


def sound_verdict(prompt):
    """What a good judge says of the doctor's examples."""
    given = prompt.partition("Candidate:")[2] or prompt.partition("\nReply:")[2]
    attempt, correct = "no" if "busy" in given else "yes", "yes" if "Thames" in given else "no"
    return f"attempt: {attempt}\ncorrect: {correct}"


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        (lambda text: text, "ok", "3 whole replies"),
        (lambda text: text.partition("\n")[2], "failed", "would stay unread"),
        (lambda text: text.replace("attempt: no", "attempt: yes"), "warning", "server is busy"),
    ],
    ids=["sound", "never says attempt", "takes an error for a miss"],
)
def test_the_judge_is_tried_on_whole_replies(team, change, status, words):
    team.judge = chat(lambda prompt: change(sound_verdict(prompt)))
    team.configure(judge={"model": "judge"})
    step = steps_of(team.workspace, "model judge")["judge"]
    assert step.status == status
    assert words in step.message


def test_the_agent_and_the_judge_are_tried_as_they_are_used(team):
    choices = []

    def model(request):
        if "tools" not in (body := request.json()):
            return chat(sound_verdict)(request)
        choices.append(body["tool_choice"])
        return one("search_text", query="mill") if len(choices) == 1 else completion("Ferries")

    team.model = model
    team.configure(panel=[{"model": "model", "mode": "agent"}], judge={"model": "model"})
    steps = steps_of(team.workspace, "model model")
    assert (list(steps), choices) == (["agent", "judge"], ["auto", "none"])
    assert (steps["agent"].ok, steps["judge"].status) == (True, "ok")
    team.model = chat("correct: yes")
    assert statuses(team.workspace, "model model") == ["failed", "warning"]
    team.model = saying("Thames")
    assert statuses(team.workspace, "model model") == ["failed", "failed"]


@pytest.mark.parametrize(
    ("calls_the_tool", "copies", "status", "words"),
    [
        (True, True, "ok", "through a tool"),
        (True, False, "warning", "did not copy"),
        (False, True, "failed", "did not call the tool"),
    ],
)
def test_the_co_author_must_read_through_a_tool(team, calls_the_tool, copies, status, words):
    def model(request):
        results = [m["content"] for m in request.json()["messages"] if m["role"] == "tool"]
        if calls_the_tool and not results:
            return one("read_source", source="mill.txt")
        return completion(results[0] if results and copies else "A mill closed.")

    team.judge = model
    team.configure(author={"model": "judge"})
    step = steps_of(set_thinking(team.workspace, OWNER, "judge", "off"), "model judge")["co-author"]
    assert step.status == status
    assert words in step.message


def test_a_providers_search_must_be_used_and_its_reasoning_gets_room(team, serve):
    sent, replies = [], [openai("USC", {"boyle": "https://a.test/"}), openai("USC")]
    url = serve(lambda request: sent.append(request.json()) or replies.pop(0))
    models = {"big": {"model": "openai:gpt-5.2", "base_url": f"{url}/v1"}}
    panel = [{"model": "big", "mode": "web-search"}]
    workspace = configure(team.workspace, OWNER, models=models, panel=panel)
    assert statuses(workspace, "model big") == ["ok"]
    assert (sent[0]["reasoning"], sent[0]["max_output_tokens"]) == ({"effort": "high"}, 32_000)
    assert "never searched" in steps_of(workspace, "model big")["web-search"].message
