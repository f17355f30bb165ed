"""Counts on whole graphs: through a real SPARQL server, and from the embedded store."""

import pytest

from authoring.errors import OutsideError
from authoring.outside.graph.asks import GraphAsk
from authoring.outside.graph.builds import FOLDER, STORE, current_build
from authoring.outside.graph.load import load_graph
from authoring.practice.world import write_world
from schemas.pattern import Count, Variable
from schemas.values import Date, Text
from tests.authoring.outside.graph.parts import (
    BOYLE,
    CROWD,
    HUMANS,
    RUNAWAY,
    count,
    fact,
    matches,
    pattern,
    turtle,
)
from tests.servers.oxigraph import fill, oxigraph_server
from tests.servers.web import Response
from tests.servers.wikibase import document, wikibase


def store_of(root):
    return root / FOLDER / current_build(root).folder / STORE


@pytest.fixture(scope="module")
def slice_url(slice_root):
    with oxigraph_server(store_of(slice_root)) as url:
        yield url


@pytest.fixture(scope="module")
def world_root(built_once):
    return built_once("world-graph", lambda root: load_graph(root, [write_world(root).graph_file]))


@pytest.fixture
def empty_url():
    with oxigraph_server() as url:
        yield url


@pytest.fixture(params=["remote", "embedded"])
def real(request, remote, embedded, slice_root):
    if request.param == "embedded":
        return embedded(slice_root)
    return remote(sparql=request.getfixturevalue("slice_url"))


def test_three_clues_narrow_the_real_slice_to_boyle(real):
    assert real.dialect == "truthy"
    assert [count(real, pattern(*HUMANS.triples, clue)).number for clue in BOYLE] == [682, 100, 48]
    assert count(real, pattern(*BOYLE)) == Count(number=1)
    assert matches(real, pattern(*BOYLE), limit=5) == ["Q521400"]
    assert matches(real, pattern(BOYLE[1]), limit=5, among=["Q42", "Q521400", "}"]) == ["Q521400"]


def test_a_count_says_when_it_stopped_at_its_cap(real):
    asks = [GraphAsk(pattern(BOYLE[1]), listed) for listed in (100, 99)]
    found = real.ask_all(asks)
    assert [found[ask].count for ask in asks] == [Count(number=100), Count(number=99, capped=True)]
    assert count(real, pattern(fact("P69", "Q521400"))) == Count(number=0)


def test_the_query_shown_to_people_runs_as_it_is(real):
    query = real.sparql(pattern(*BOYLE))
    assert "LATERAL" not in query
    assert real.select(query) == [{"answer": "http://www.wikidata.org/entity/Q521400"}]


def test_a_query_too_long_for_an_address_is_answered(real):
    among = [f"Q{number}" for number in range(521_000, 523_000)]
    assert matches(real, pattern(*BOYLE), limit=5, among=among) == ["Q521400"]


def test_clues_that_miss_the_answer_give_an_unknown_count(real):
    unknown = count(real, pattern(fact("P31", "Q5", Variable(name="b"))))
    assert unknown.number is None
    assert "leads to the answer" in unknown.problem


def test_every_full_statement_of_a_life_finds_its_subject(remote, embedded, world_root):
    def term(value):
        return value.within(value.precision) if isinstance(value, Date) else value.id

    local = embedded(world_root)
    [subject] = local.search("Isaude Quennerby", limit=1)
    facts = [
        fact(
            each.property.id,
            term(each.value),
            qualifiers=[
                (qualifier.property.id, term(qualifier.value))
                for qualifier in each.qualifiers
                if qualifier.value.kind == "date"
            ],
        )
        for each in local.statements(subject.id)
        if each.value.kind in ("item", "date")
    ]
    assert any(each.qualifiers for each in facts)
    with oxigraph_server(store_of(world_root)) as url:
        served = remote(sparql=url, kind="wikibase")
        assert served.dialect == local.dialect == "statements"
        for clue in map(pattern, facts):
            assert count(served, clue).number == count(local, clue).number
            assert matches(served, clue, limit=1, among=[subject.id]) == [subject.id]
        for graph in (served, local):
            assert matches(graph, pattern(*facts[:8]), limit=5) == [subject.id]


def test_another_wikibase_is_asked_in_its_own_addresses(remote, empty_url):
    graph = remote(sparql=empty_url, kind="wikibase")
    with pytest.raises(OutsideError, match="has been filled"):
        count(graph, HUMANS)

    body = 'wd:P31 wikibase:directClaim wdt:P31 . wd:Q7 wdt:P31 wd:Q5 ; wdt:P2 "a # b\\nDROP" .'
    fill(empty_url, turtle(body, base="https://addresses.example/"))

    assert matches(graph, HUMANS, limit=5) == ["Q7"]
    assert count(graph, pattern(fact("P2", Text(text="a # b\nDROP")))).number == 1


@pytest.mark.parametrize(
    "link", ["wdt:P50 wd:Q1", "p:P50 [ ps:P50 wd:Q1 ; wikibase:rank wikibase:NormalRank ]"]
)
def test_incoming_facts_are_found_by_query_and_read_from_the_api(remote, serve, empty_url, link):
    value = {"type": "wikibase-entityid", "value": {"entity-type": "item", "id": "Q1"}}
    claims = {"P50": [{"rank": "normal", "mainsnak": {"datavalue": value}}]}
    documents = [document("Q1", "Ada"), document("Q2", "Notes", claims=claims)]
    fill(empty_url, turtle(f"wd:Q2 {link} ."))
    graph = remote(api=serve(wikibase({each["id"]: each for each in documents})), sparql=empty_url)

    [found] = graph.incoming("Q1")

    assert (found.subject.label, found.property.id, found.value.label) == ("Notes", "P50", "Ada")


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_an_endpoint_that_moved_is_followed(remote, serve, empty_url, status):
    fill(empty_url, CROWD)
    old = serve(lambda request: Response(status=status, headers={"Location": empty_url}))
    long_enough_to_post = "SELECT DISTINCT ?item { ?item ?link ?value }" + " " * 3000
    assert len(remote(sparql=old).select(long_enough_to_post)) == 100


def test_a_query_that_the_server_stops_is_unknown_not_zero(remote):
    with oxigraph_server(timeout=1) as url:
        fill(url, CROWD)
        graph = remote(sparql=url)
        assert count(graph, HUMANS).number == 100
        unknown = count(graph, RUNAWAY)
        assert unknown.number is None
        assert "ran out of time" in unknown.problem
