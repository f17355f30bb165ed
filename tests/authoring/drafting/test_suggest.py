import json
from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import httpx
import pytest

from app.cli.main import run
from authoring.anchors.subject_pool import add_subjects
from authoring.anchors.subjects import FoundSubject
from authoring.drafting import adopt, fill, suggest, suggest_paths
from authoring.drafting.facts import read_claims, usable_claims
from authoring.errors import InputError, NotAllowedError, NotFoundError, TooSlowError
from authoring.evidence.sources import store_source, stored_reading
from authoring.outside.graph.entities import GraphClaim
from authoring.outside.graph.load import load_graph
from authoring.outside.graph.surveys import ItemProfile
from authoring.people.permissions import OWNER, Action, Actor
from authoring.practice.samples import SEEDS
from authoring.questions.access import open_question
from authoring.questions.editing import change, new_question, read_working_copy
from authoring.rules.text.properties import changes_with_time, is_single_valued, property_rules
from authoring.rules.text.quotes import find_quote
from authoring.rules.trail.fame import FAMOUS_STATEMENTS
from authoring.rules.trail.patterns import pattern
from authoring.sets.sets import create_set
from authoring.workspace import make_workspace
from schemas.protocol import PRESETS
from schemas.sets import OTHER_TOPIC
from schemas.sources import GRAPH_STATEMENT, Passage, Reading
from schemas.values import Date
from tests.authoring.outside.graph.parts import count, matches
from tests.servers.oxigraph import fill as fill_server
from tests.servers.oxigraph import oxigraph_server
from tests.servers.web import Response
from tests.servers.wikibase import document, wikibase

LABELS = {
    "Q5": "human",
    "Q100": "Ann Quill",
    "Q11": "Tom Reed",
    "Q21": "York",
    "Q31": "Leeds",
}
LABELS |= {
    "P31": "instance of",
    "P22": "father",
    "P20": "place of death",
    "P19": "birthplace",
}
OURS = {"P22": "Q11", "P20": "Q21", "P19": "Q31"}


def world(*more):
    """Ann (Q100) has all three of OURS. For each, one person has the other two, and a crowd it."""
    others = {"P22": "Q12", "P20": "Q22", "P19": "Q32"}
    people = [OURS, *(OURS | {key: others[key]} for key in OURS), *more]
    people += [others | {key: OURS[key]} for key in OURS for _ in range(4)]
    facts = {f"Q{100 + n}": {"P31": "Q5"} | person for n, person in enumerate(people)}
    return [(s, p, v) for s, own in facts.items() for p, vs in own.items() for v in vs.split()]


def turtle(triples):
    lines = [
        "@prefix wd: <http://www.wikidata.org/entity/> .",
        "@prefix wdt: <http://www.wikidata.org/prop/direct/> .",
        "wd:P31 <http://wikiba.se/ontology#directClaim> wdt:P31 .",
    ]
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    lines += [f'wd:{key} {label} "{text}"@en .' for key, text in LABELS.items()]
    return "\n".join(lines + [f"wd:{s} wdt:{p} wd:{v} ." for s, p, v in triples])


def workspace_with(root, settings):
    root.mkdir(exist_ok=True)
    (root / "backtrail.toml").write_text(settings)
    return make_workspace(root)


@pytest.fixture
def small(tmp_path):
    def built(triples):
        (tmp_path / "graph.ttl").write_text(turtle(triples))
        load_graph(tmp_path, [tmp_path / "graph.ttl"])
        return workspace_with(tmp_path, '[graph]\nkind = "embedded"')

    return built


@pytest.fixture(scope="module")
def endpoint():
    with oxigraph_server() as url:
        yield url


@pytest.fixture
def remote(tmp_path, serve, endpoint):
    """A workspace on a Wikibase that holds these triples, and the list of its requests."""

    def built(triples, *, gives_up=False):
        fill_server(endpoint, turtle(triples))
        documents = {key: document(key, label, claims={}) for key, label in LABELS.items()}
        for subject, key, value in triples:
            data = {"type": "wikibase-entityid", "value": {"entity-type": "item", "id": value}}
            claims = documents.setdefault(subject, document(subject, "x", claims={}))["claims"]
            claims.setdefault(key, []).append({"rank": "normal", "mainsnak": {"datavalue": data}})
        requests = []

        def handler(request):
            requests.append(request)
            if not (query := request.params.get("query")):
                return wikibase(documents)(request)
            if gives_up and "wd:Q11" in query:
                return Response("TimeoutException", status=500)
            return Response(httpx.post(endpoint, data={"query": query}, trust_env=False).json())

        url = serve(handler)
        settings = f'[graph]\nkind = "wikibase"\napi_url = "{url}/api"\nsparql_url = "{url}/sparql"'
        return workspace_with(tmp_path, settings), requests

    return built


def questions(workspace, floor=5, **options):
    return [s.draft.question for s in suggest(workspace, OWNER, "Q100", floor=floor, **options)]


def seed(workspace, name=SEEDS[0]):
    return workspace.graph.search(name)[0].id


def test_three_broad_clues_make_a_question_unless_the_floor_is_higher(small):
    workspace = small(world())

    assert questions(workspace) == [
        "Who was born in Leeds, is a child of Tom Reed, and died in York?"
    ]
    assert questions(workspace, floor=8) == []


@pytest.mark.parametrize(
    "triples",
    [
        pytest.param(world(OURS), id="a second answer"),
        pytest.param(world(OURS | {"P31": "Q6"}), id="a second answer under another class"),
        pytest.param(world(OURS | {"P19": ""}), id="missing data"),
        pytest.param(
            [(s, p.replace("P22", "P69"), v) for s, p, v in world()], id="a gap in an open list"
        ),
        pytest.param(
            [*world(OURS | {"P19": "Q33"}), ("Q33", "P131", "Q31")], id="born in a part of Leeds"
        ),
        pytest.param([*world(), ("Q100", "P19", "Q32")], id="conflicting values"),
        pytest.param([t for t in world() if t[0] != "Q101"], id="a pair is enough"),
        pytest.param(world() + [("Q100", "P106", f"Q{n}") for n in range(900, 960)], id="fame"),
    ],
)
def test_a_set_that_breaks_a_rule_is_not_suggested(small, triples):
    assert questions(small(triples)) == []


def test_a_fact_marked_circa_is_no_clue():
    born = GraphClaim("Q1", "P569", Date(year=1503, precision="year"))
    graph = SimpleNamespace(
        claims=lambda _: [born, replace(born, subject="Q2", qualifiers=(("P1480", "Q5727902"),))]
    )
    claims = read_claims(graph, ["Q1", "Q2"])

    assert [len(list(usable_claims(claims, item, property_rules()))) for item in ("Q1", "Q2")] == [
        1,
        0,
    ]


def test_a_workspace_can_change_the_table(small, tmp_path):
    workspace = small(world())
    (tmp_path / "properties.toml").write_text("P22.says = 'was raised by {}'\nP569.single = false")

    assert "was raised by Tom Reed" in questions(workspace)[0]
    assert is_single_valued("P569", property_rules()) != is_single_valued(
        "P569", workspace.property_table
    )
    assert changes_with_time("P1082")
    (tmp_path / "properties.toml").write_text("P22.allow = false")
    assert questions(workspace) == []
    (tmp_path / "properties.toml").write_text("P22.alow = false")
    with pytest.raises(InputError, match=r"P22\.alow"):
        questions(workspace)


def test_a_saved_page_about_the_subject_is_cited(small):
    workspace = small(world())

    def page(title, text):
        reading = Reading(format="text", title=title, passages=[Passage(text=text, locator="1")])
        return store_source(workspace, text.encode(), reading, "https://pages.test/")

    pages = [
        page("Bob", "He was born in Leeds."),
        page("Ann Quill", "She hated Leeds. She died at York."),
    ]
    draft = suggest(workspace, OWNER, "Q100", floor=5, sources=pages)[0].draft

    quotes = [c.quote for c in draft.citations if draft.source(c.source) in pages]
    assert quotes == ["She died at York."]


def test_a_wrong_request_is_refused(small):
    workspace = small(world())

    with pytest.raises(NotFoundError, match="Q999"):
        suggest(workspace, OWNER, "Q999")
    with pytest.raises(NotAllowedError):
        suggest(workspace, Actor("stranger"), "Q100")


def test_a_suggestion_in_english_accepts_the_names_in_the_sets_language(tmp_path):
    names = """
    wd:Q100 <http://www.w3.org/2000/01/rdf-schema#label> "安·里德"@zh, "Anna Ried"@de ;
      <http://www.w3.org/2004/02/skos/core#altLabel> "里德"@zh, "xq"@en .
    wd:Q31 <http://www.w3.org/2000/01/rdf-schema#label> "利兹"@zh ."""
    (tmp_path / "graph.ttl").write_text(turtle(world()) + names, encoding="utf-8")
    load_graph(tmp_path, [tmp_path / "graph.ttl"])
    workspace = workspace_with(tmp_path, '[graph]\nkind = "embedded"')
    create_set(workspace, OWNER, "chinese", PRESETS["solo"], "zh")

    [found] = suggest(workspace, OWNER, "Q100", set_name="chinese", floor=5)

    assert "born in Leeds" in found.draft.question
    assert found.draft.answers == (LABELS["Q100"], "安·里德", "里德")


def test_maxlag_is_sent_when_filling_a_set_and_not_for_one_suggestion(remote):
    def maxlags(work):
        workspace, requests = remote(world())
        create_set(workspace, OWNER, work.__name__, PRESETS["solo"])
        assert work(workspace)
        return {each.params.get("maxlag") for each in requests if each.path == "/api"}

    def drafts(workspace):
        return list(fill(workspace, OWNER, "drafts", 1, floor=5))

    assert (maxlags(drafts), maxlags(questions)) == ({"5"}, {None})


def test_a_remote_graph_gets_few_requests_even_with_capped_and_nested_clues(remote):
    crowd = [
        (f"Q{n}", *fact) for n in range(2000, 3100) for fact in [("P31", "Q5"), ("P19", "Q31")]
    ]
    workspace, requests = remote([*world(), *crowd, ("Q11", "P19", "Q41")])

    best = suggest(workspace, OWNER, "Q100", floor=5)[0]

    assert len(requests) <= 17
    assert [count.capped for count in best.counts.values()] == [True, False, False]


def test_a_capped_list_hides_no_second_answer(remote):
    crowd = [
        (f"Q{n}", *fact) for n in range(2000, 5000) for fact in [("P31", "Q5"), ("P19", "Q31")]
    ]
    twin = [("Q3500", key, value) for key, value in OURS.items()]

    assert questions(remote([*world(), *crowd, *twin])[0]) == []


def test_a_timeout_is_not_taken_for_no_suggestion(remote):
    with pytest.raises(TooSlowError):
        questions(remote(world(), gives_up=True)[0])


@pytest.mark.parametrize("name", SEEDS)
def test_each_practice_seed_gets_sound_and_cited_suggestions(practice, name):
    item, graph = seed(practice, name), practice.graph
    found = suggest(practice, OWNER, item)

    assert found
    for suggestion in found:
        draft = suggestion.draft
        assert (draft.answer, draft.machine_drafted) == (name, True)
        assert matches(graph, pattern(draft, draft.clues), limit=2) == [item]
        for clue in draft.clues:
            assert clue.text in draft.question
            assert suggestion.counts[clue.id] == count(graph, pattern(draft, [clue]))
        pairs = combinations(draft.clues, 2)
        assert min(count(graph, pattern(draft, pair)).number for pair in pairs) == suggestion.space
        assert all(draft.citations_of(link.id) for link in draft.links)
        assert any(source.format != GRAPH_STATEMENT for source in draft.sources)
        for citation in draft.citations:
            reading = stored_reading(practice, draft.source(citation.source))
            assert find_quote(reading.passages, citation.quote)


def test_a_path_leads_from_the_named_anchor_to_another_answer(practice):
    draft = suggest_paths(practice, OWNER, seed(practice))[0].draft

    assert draft.question == f"What is the founding year of the birthplace of {SEEDS[0]}?"
    assert draft.answer_node != draft.anchor.node
    assert draft.why_one


def test_adopting_keeps_the_topic_and_saves_what_it_replaces(practice):
    question_id = new_question(practice, OWNER, "practice")
    change(practice, OWNER, question_id, lambda d: d.but(question="My own words?", topic="Sports"))
    best = suggest(practice, OWNER, seed(practice))[0]

    adopt(practice, OWNER, question_id, best)

    assert read_working_copy(practice, OWNER, question_id) == best.draft.but(topic="Sports")
    with open_question(practice, OWNER, question_id, Action.READ) as question:
        assert question.case.draft.question == "My own words?"


def test_filling_a_set_varies_the_clues(practice):
    drafts = [draft for _, draft in fill(practice, OWNER, "practice", 3)]

    assert len({draft.answer for draft in drafts}) == 3
    assert len({frozenset(link.property for link in draft.links) for draft in drafts}) == 3


def test_filling_keeps_to_what_it_is_about_or_says_that_the_graph_cannot(practice):
    [(_, draft)] = fill(practice, OWNER, "practice", 1, about="Botanists")
    facts = practice.graph.statements(draft.anchor_node.item)
    assert "botanist" in [fact.value.label for fact in facts]

    [(_, draft)] = fill(practice, OWNER, "practice", 1, about="science and technology")
    assert draft.topic == "Science and technology"
    with pytest.raises(InputError, match=r"is named “odd ferries”.*--co-author"):
        next(fill(practice, OWNER, "practice", 1, about="odd ferries"))


def two_worlds(more_facts):
    """Ann, with so many more facts, and a second such world whose subject, Eve, has two more."""
    labelled = {"Q11": "Q51", "Q21": "Q61", "Q31": "Q71", "Q5": "Q5"}
    copy = [(f"Q1{s[1:]}", p, labelled.get(v, f"{v}0")) for s, p, v in world()]
    more = [("Q100", "P106", f"Q{900 + n}") for n in range(more_facts)]
    return [*world(), *copy, *more, ("Q1100", "P106", "Q898"), ("Q1100", "P106", "Q899")]


@pytest.fixture
def two_subjects(small, monkeypatch):
    names = {"Q1100": "Eve Marsh", "Q51": "Sam Holt", "Q61": "Bath", "Q71": "Hull"}
    for item, name in names.items():
        monkeypatch.setitem(LABELS, item, name)

    def built(triples):
        create_set(workspace := small(triples), OWNER, "s", PRESETS["solo"])
        return workspace

    return built


@pytest.mark.parametrize(
    ("more_facts", "answers"), [(5, ["Eve Marsh", "Ann Quill"]), (FAMOUS_STATEMENTS, ["Eve Marsh"])]
)
def test_filling_takes_the_least_famous_first_and_never_the_famous(
    two_subjects, more_facts, answers
):
    workspace = two_subjects(two_worlds(more_facts))

    assert [draft.answer for _, draft in fill(workspace, OWNER, "s", 2, floor=5)] == answers


@pytest.mark.parametrize("meanwhile", [False, True])
def test_filling_leaves_the_pools_subjects_alone(two_subjects, meanwhile):
    workspace = two_subjects(two_worlds(0))
    ann = FoundSubject(workspace.graph.items(["Q100"])["Q100"], ItemProfile())

    def pool():
        add_subjects(workspace, OWNER, "s", OTHER_TOPIC, [ann])

    if not meanwhile:
        pool()
    drafts = fill(workspace, OWNER, "s", 2, floor=5, before_subject=pool)

    assert [draft.anchor_node.item for _, draft in drafts] == ["Q1100"]


@pytest.mark.parametrize(("more_facts", "drafted"), [(0, 1), (FAMOUS_STATEMENTS, 0)])
def test_filling_leaves_out_a_draft_with_a_famous_hidden_node(two_subjects, more_facts, drafted):
    """Each child has a father of their own, so only the fathers' birthplace makes a broad clue."""
    children = [(s, v) for s, p, v in world() if p == "P22"]
    triples = [triple for triple in world() if triple[1] != "P22"]
    for child, old in children:
        father = "Q11" if child == "Q100" else f"Q7{child[1:]}"
        triples += [(child, "P22", father), (father, "P69", "Q71" if old == "Q11" else "Q72")]
    triples += [("Q11", "P106", f"Q{900 + n}") for n in range(more_facts)]
    workspace = two_subjects(triples)
    (workspace.root / "properties.toml").write_text(
        "P22.hide = true\nP69 = { single = true, describes = true }"
    )

    assert suggest(workspace, OWNER, "Q100", floor=5)
    assert len(list(fill(workspace, OWNER, "s", 1, floor=5))) == drafted


def test_the_commands_publish_queries_and_never_repeat_an_anchor(small, tmp_path, capsys):
    workspace = small(world())

    def ask(*words):
        assert run([*words, "--workspace", str(tmp_path), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    (found,) = ask("suggest", "Q100", "Q101", "--floor", "5")["suggestions"]
    assert workspace.graph.select(found["sparql"]) == [
        {"answer": f"http://www.wikidata.org/entity/{found['item']}"}
    ]
    assert all(len(workspace.graph.select(c["sparql"])) == c["candidates"] for c in found["clues"])
    ask("set", "create", "s")
    fill_up = ("draft", "--set", "s", "--count", "2", "--floor", "5")
    assert [ask(*fill_up)["drafted"], ask(*fill_up)["drafted"]] == [1, 0]
    ask("set", "create", "t")
    assert run(["draft", "--set", "t", *fill_up[3:], "--workspace", str(tmp_path)]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "That is fewer than 2" in printed
    assert "starting points" in printed
