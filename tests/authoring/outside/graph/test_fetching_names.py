"""Which names are fetched from a graph, and in how many requests."""

from types import SimpleNamespace

import httpx
import pytest

from authoring.errors import OutsideError
from authoring.outside.graph import action_api, name_query
from authoring.outside.graph.batch_work import batch_work
from authoring.outside.graph.json_reader import read_claims
from tests.authoring.outside.graph.parts import turtle
from tests.servers.oxigraph import fill, oxigraph_server
from tests.servers.web import Response
from tests.servers.wikibase import document, names_in_turtle, wikibase

OTTAWA, ONTARIO, QUEBEC = "Q1930", "Q1904", "Q176"


@pytest.fixture(scope="module")
def endpoint():
    with oxigraph_server() as url:
        yield url


def invented(entity_id):
    """Return a document with names in three languages, a code and three articles."""
    return {
        "id": entity_id,
        "labels": {code: {"value": f"{code} {entity_id}"} for code in ("en", "de", "fi")},
        "descriptions": {code: {"value": f"about, {code}"} for code in ("en", "de", "fi")},
        "aliases": {
            code: [{"value": f"{code} alias"}, {"value": "xx"}] for code in ("mul", "de", "fi")
        },
        "sitelinks": {
            f"{code}wiki": {"url": f"https://{code}.wikipedia.org/wiki/{entity_id}"}
            for code in ("en", "de", "fi")
        },
    }


def formatter(url, rank="normal"):
    value = {"type": "string", "value": url}
    return {"rank": rank, "mainsnak": {"datatype": "string", "datavalue": value}}


@pytest.fixture
def canada(recorded):
    """The recorded document for Canada, and an invented one for each id that it mentions."""
    subject = recorded("entity-Q16-mul")
    claims = read_claims(subject)
    ids = {each for claim in claims for each in claim.ids()}
    ids |= {property_id for claim in claims for property_id, _ in claim.identifiers}
    assert len(ids) > 500
    return {each: invented(each) for each in ids} | {"Q16": subject}


@pytest.fixture
def served(remote, serve, endpoint):
    """`served(documents)` gives a graph with both services, and the list of its requests."""

    def opened(documents, *, not_in_sparql=(), more_turtle="", sparql_reply=None):
        known = [each for key, each in documents.items() if key not in not_in_sparql]
        fill(endpoint, turtle(names_in_turtle(known) + more_turtle))
        requests = []

        def handler(request):
            requests.append(request.params)
            if "query" not in request.params:
                return wikibase(documents)(request)
            return sparql_reply or Response(
                httpx.post(endpoint, data=request.params, trust_env=False).json()
            )

        url = serve(handler)
        return remote(api=f"{url}/api", sparql=f"{url}/sparql"), requests

    return opened


def items_in(statements):
    return {each.value.id: each.value for each in statements if each.value.kind == "item"}


def test_canadas_facts_take_three_requests_even_if_the_query_service_lacks_some(served, canada):
    canada[ONTARIO] = document(ONTARIO, "Vain suomeksi", "fi")
    graph, requests = served(canada, not_in_sparql=[QUEBEC])

    statements = graph.statements("Q16", language="de")

    assert ["query" in params for params in requests] == [False, True, False]
    assert set(requests[2]["ids"].split("|")) == {ONTARIO, QUEBEC}
    items = items_in(statements)
    assert items.pop("Q16").label == "Kanada"
    assert items.pop(ONTARIO).label == "Vain suomeksi"
    assert all(item.label == f"de {key}" for key, item in items.items())
    assert {item.description for item in items.values()} == {"about, de"}
    for key in (OTTAWA, QUEBEC):
        assert items[key].aliases == (f"en {key}", "de alias", "mul alias")
        assert items[key].article == f"https://de.wikipedia.org/wiki/{key}"
    assert {each.property.label for each in statements} >= {"de P31", "de P36"}


@pytest.mark.parametrize(
    "reply",
    [
        Response("Down", 503),
        Response("Wait", 429, {"Retry-After": "1000"}),
        Response("TimeoutException", 500),
        Response({"results": {"bindings": []}}),
        Response({"results": {"bindings": [{"other": {"value": "1"}}]}}),
    ],
    ids=["down", "paused", "timeout", "empty", "malformed"],
)
def test_the_api_gives_the_same_facts_when_the_query_service_fails(served, canada, reply):
    def told(graph):
        return [
            (each.property, each.value.label, set(getattr(each.value, "aliases", ())))
            for each in graph.statements("Q16")
        ]

    expected = told(served(canada)[0])
    graph, requests = served(canada, sparql_reply=reply)

    assert told(graph) == expected
    for params in requests[2:-1]:
        assert (params["languages"], params["sitefilter"]) == ("en|en-gb|en-us|en-ca|mul", "enwiki")


def test_a_reply_that_reaches_the_querys_limit_is_not_used(served, canada, monkeypatch):
    monkeypatch.setattr(name_query, "_ROWS_FOR_EACH_ENTITY", 2)
    items = items_in(served(canada)[0].statements("Q16"))
    del items["Q16"]
    assert {(item.aliases, item.description, bool(item.article)) for item in items.values()} == {
        (("mul alias",), "about, en", True)
    }


def test_an_item_with_few_facts_does_not_need_the_query_service(served, recorded):
    [(item_id, subject)] = recorded("entitydata-Q16231742")["entities"].items()
    graph, requests = served({item_id: subject})
    assert graph.statements(item_id)
    assert len(requests) <= 3
    assert not any("query" in params for params in requests)


@pytest.mark.parametrize("sparql_reply", [None, Response("Down", 503)], ids=["sparql", "api"])
def test_an_identifier_in_a_reference_becomes_an_address(served, recorded, sparql_reply):
    adams = recorded("entitydata-Q42")["entities"]["Q42"]
    formatters = [formatter("https://old.test/$1"), formatter("https://gnd.test/$1", "preferred")]
    documents = {each: invented(each) for claim in read_claims(adams) for each in claim.ids()}
    documents |= {"Q42": adams, "P227": document("P227", "GND ID", claims={"P1630": formatters})}
    graph, _ = served(
        documents,
        more_turtle='wd:P227 wdt:P1630 "https://gnd.test/$1" .',
        sparql_reply=sparql_reply,
    )

    [born] = [each for each in graph.statements("Q42") if each.property.id == "P569"]

    assert [url for url in born.references if ".test/" in url] == ["https://gnd.test/119033364"]


def test_the_embedded_graph_builds_addresses_from_identifiers_too(embedded):
    body = """
    wd:P5 wikibase:propertyType wikibase:ExternalId ; wdt:P1630 "https://roll.test/$1?full" .
    wd:P6 wikibase:propertyType wikibase:ExternalId ; wdt:P1630 "javascript:$1" .
    wd:Q1 p:P69 [ ps:P69 wd:Q2 ; wikibase:rank wikibase:NormalRank ; prov:wasDerivedFrom
      [ pr:P248 wd:Q3 ; pr:P5 "a/b #1" ; pr:P6 "2" ; pr:P304 "17" ],
      [ pr:P143 wd:Q4 ; pr:P5 "imported" ] ] .
    """
    [fact] = embedded(text=turtle(body)).statements("Q1")
    assert fact.references == ("https://roll.test/a/b%20%231?full",)


def test_entities_that_a_reply_has_no_room_for_are_asked_for_again(remote, serve):
    documents = {f"Q{n}": document(f"Q{n}", "long name " * (n % 7 + 1)) for n in range(1, 61)}
    api, requests = wikibase(documents, most_bytes=1000), []
    url = serve(lambda request: requests.append(request) or api(request))

    assert list(remote(api=url).items([*documents, "Q99"])) == list(documents)
    assert len(requests) > 2
    requests.clear()
    assert list(remote(api=url).items([*documents, "Q99"])) == list(documents)
    assert not requests


def test_an_entity_too_large_for_any_reply_is_an_error_and_is_not_kept_as_missing(remote, serve):
    documents = {"Q1": document("Q1", "Ada"), "Q2": document("Q2", "long " * 100)}
    limit = {"most_bytes": 200}
    graph = remote(api=serve(lambda request: wikibase(documents, **limit)(request)))

    with pytest.raises(OutsideError, match="cannot send Q2"):
        graph.items(["Q1", "Q2"])
    limit.clear()
    assert list(graph.items(["Q1", "Q2"])) == ["Q1", "Q2"]


@pytest.fixture
def lagging(remote, serve, recorded, monkeypatch):
    """`lagging(retry_after, …)` is a graph that refuses so many requests that carry `maxlag`."""

    def opened(*retry_afters):
        waits, left = [], list(retry_afters)
        monkeypatch.setattr(action_api, "time", SimpleNamespace(sleep=waits.append))

        def handler(request):
            if left and request.params.get("maxlag") == "5":
                return Response(recorded("error-maxlag"), headers={"Retry-After": left.pop(0)})
            return wikibase({"Q1": document("Q1", "Ada")})(request)

        return remote(api=serve(handler)), waits

    return opened


def test_batch_work_waits_while_the_server_lags(lagging):
    graph, waits = lagging("20", "")
    with batch_work():
        assert graph.items(["Q1"])
    assert waits == [20, 5]


def test_batch_work_gives_up_on_a_long_lag_which_holds_up_no_person(lagging):
    graph, waits = lagging(*["50"] * 9)
    with batch_work(), pytest.raises(OutsideError, match=r"overloaded.*again later"):
        graph.items(["Q1"])
    assert graph.items(["Q1"])
    assert waits == [50, 50]
