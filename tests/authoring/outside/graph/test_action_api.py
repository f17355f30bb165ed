"""Names and statements, from replies that Wikidata really gave."""

from decimal import Decimal

import pytest

from authoring.errors import NotFoundError, OutsideError
from tests.servers.web import Response
from tests.servers.wikibase import document, wikibase


@pytest.fixture
def holding(remote, serve, recorded):
    """`holding(name, …)` is a graph with the entities of these recorded replies."""

    def opened(*names):
        documents = {}
        for reply in map(recorded, names):
            documents |= reply.get("entities") or {reply["id"]: reply}
        return remote(api=serve(wikibase(documents)))

    return opened


def facts(graph, item_id, property_id):
    return [each for each in graph.statements(item_id) if each.property.id == property_id]


def test_search_puts_exact_names_first_then_the_better_known(remote, serve, recorded):
    reply = recorded("wbsearchentities-abc")
    documents = {hit["id"]: document(hit["id"], hit["label"]) for hit in reply["search"]}
    documents["Q287076"]["sitelinks"] = {
        "eswiki": {"url": "https://es.wikipedia.org/wiki/ABC"},
        "commonswiki": {"url": "https://commons.wikimedia.org/wiki/ABC"},
    }
    entities = wikibase(documents)
    api = serve(lambda asked: Response(reply) if "search" in asked.params else entities(asked))

    found = remote(api=api).search(" abc ", limit=4)

    assert [item.id for item in found] == ["Q287076", "Q286874", "Q1057802", "Q169889"]
    assert found[0].sitelinks == 1


def test_replies_that_hold_nothing_give_nothing(remote, serve, recorded):
    def replying(name):
        return remote(api=serve(lambda request: Response(recorded(name))))

    assert replying("wbsearchentities-empty").search("xyzzy") == []
    assert replying("wbgetentities-title-missing").by_article("en.wikipedia.org/wiki/X") is None
    with pytest.raises(NotFoundError, match="Q10908976"):
        replying("wbgetentities-deleted").statements("Q10908976")


def test_missing_and_malformed_ids_are_left_out(holding):
    found = holding("wbgetentities-Q6-Q42-P31").items(["Q6", "Q42", "P31", "Q0", "Q1|Q2"])
    assert {key: item.label for key, item in found.items()} == {"Q42": "Douglas Adams"}


def test_a_merged_item_leads_to_its_target(holding):
    graph = holding("wbgetentities-redirect-Q32063953")
    item = graph.items(["Q32063953"])["Q32063953"]
    assert (item.id, item.label) == ("Q1040", "Karlsruhe")


def test_a_merged_item_has_the_facts_of_its_target(remote, serve, recorded):
    documents = recorded("wbgetentities-redirect-Q32063953")["entities"]
    graph = remote(api=serve(wikibase(documents | {"Q1040": documents["Q32063953"]})))
    assert {each.subject.id for each in graph.statements("Q32063953")} == {"Q1040"}


@pytest.mark.parametrize("names_it", [True, False])
def test_an_id_that_the_server_rejects_does_not_spoil_its_batch(remote, serve, recorded, names_it):
    refusal = recorded("error-no-such-entity")
    refusal["error"] |= {"id": "Q7"} if names_it else {}
    ids = [f"Q{number}" for number in range(1, 121)]
    entities = wikibase({key: document(key, key) for key in ids})

    def handler(request):
        return Response(refusal) if "Q7" in request.params["ids"].split("|") else entities(request)

    assert set(remote(api=serve(handler)).items(ids)) == set(ids) - {"Q7"}


@pytest.mark.parametrize(
    "url",
    [
        "https://en.wikipedia.org/wiki/Douglas_Adams#Career",
        "en.m.wikipedia.org/wiki/douglas%20Adams",
        "https://www.wikipedia.org/wiki/Douglas_Adams",
        "https://de.wikipedia.org/w/index.php?title=Douglas_Adams&oldid=1",
    ],
)
def test_an_article_leads_to_its_item(holding, url):
    item = holding("entitydata-Q42").by_article(url)
    assert (item.id, item.sitelinks) == ("Q42", 83)
    assert item.article == "https://en.wikipedia.org/wiki/Douglas_Adams"


def test_a_label_falls_back_to_mul_then_to_any(remote, serve, recorded):
    canada = recorded("entity-Q16-mul")
    del canada["labels"]["en"]
    canada["aliases"]["mul"] = [{"language": "mul", "value": "True North"}]
    bare = {"id": "Q3", "labels": [], "aliases": [], "sitelinks": []}
    graph = remote(
        api=serve(wikibase({"Q16": canada, "Q2": document("Q2", "Erde", "de"), "Q3": bare}))
    )

    found = graph.items(["Q16", "Q2", "Q3"])

    assert [item.label for item in found.values()] == ["Canada", "Erde", "Q3"]
    assert set(found["Q16"].aliases) == {"True North", "Dominion of Canada", "ᑲᓇᑕ"}
    assert graph.items(["Q16"], language="de-LU")["Q16"].label == "Kanada"


def test_deprecated_values_are_dropped_and_preferred_ones_marked(holding):
    heights = facts(holding("entitydata-Q513"), "Q513", "P2044")
    assert [(each.value.amount, each.preferred) for each in heights] == [
        (Decimal("8848.86"), True),
        (Decimal("8844.43"), False),
        (8848, False),
        (8850, False),
    ]
    assert {each.value.unit for each in heights} == {"Q11573"}


def test_unknown_and_absent_values_are_not_facts(holding):
    graph = holding("wbgetentities-novalue", "entity-Q16-mul")
    assert [each.value.label for each in graph.statements("Q483718")] == ["Foo Fighters"]
    assert facts(graph, "Q16", "P832") == facts(graph, "Q16", "P3075") == []
    assert facts(graph, "Q16", "P41") == []  # a picture


@pytest.mark.parametrize(
    ("name", "item_id", "property_id", "labels"),
    [
        ("entitydata-Q42", "Q42", "P569", ["11 March 1952"]),
        ("wbgetentities-Q6-Q42-P31", "Q42", "P569", ["11 March 1952"]),  # an 11-digit year
        ("wbgetentities-Q65-2026", "Q65", "P571", ["4 September 1781"]),
        ("entity-Q7038-bce", "Q7038", "P571", ["79 BCE"]),
        ("entitydata-Q45", "Q45", "P571", ["12 October 1143"]),  # 5 October, Julian
        ("entitydata-Q1", "Q1", "P580", []),  # to the nearest million years
    ],
)
def test_a_date_keeps_its_precision(holding, name, item_id, property_id, labels):
    assert [each.value.label for each in facts(holding(name), item_id, property_id)] == labels


def test_a_century_is_not_taken_for_a_year(remote, serve, recorded):
    france = recorded("entity-Q142-century")
    # Its centuries qualify pictures of flags, which are left out, so they go on an item instead.
    for flag in france["claims"]["P41"]:
        flag["mainsnak"] = france["claims"]["P36"][0]["mainsnak"]
    flags = facts(remote(api=serve(wikibase({"Q142": france}))), "Q142", "P41")
    spans = [{each.value.label for each in flag.qualifiers} for flag in flags]
    assert any({"12th century", "13th century"} <= span for span in spans)  # 1101 and 1300


def test_a_statement_keeps_its_qualifiers_and_outside_references(holding):
    graph = holding("entitydata-Q42")
    college = facts(graph, "Q42", "P69")[0]
    qualifiers = {each.property.id: each.value.label for each in college.qualifiers}
    assert qualifiers == {"P580": "1971", "P582": "1974", "P812": "Q186579", "P512": "Q1765120"}
    assert college.references == ("http://www.nndb.com/people/731/000023662/",)
    statements = graph.statements("Q42")
    assert not [url for each in statements for url in each.references if "wikipedia.org" in url]
    assert "P214" not in {each.property.id for each in statements}  # an identifier


def test_lag_is_an_error_and_not_an_empty_result(remote, serve, recorded):
    asked = []
    graph = remote(api=serve(lambda each: asked.append(each) or Response(recorded("error-maxlag"))))
    for ask in (lambda: graph.search("abc"), lambda: graph.items(["Q42"]), graph.check):
        with pytest.raises(OutsideError, match=r"maxlag.*Try again later"):
            ask()
    assert not any("maxlag" in each.params for each in asked)  # A person is waiting.


def test_recorded_query_results_are_read_whole(remote, serve, recorded):
    reply = recorded("sparql-optional-values")
    rows = remote(sparql=serve(lambda request: Response(reply))).select("SELECT * {}")
    assert [set(row) for row in rows] == [set(row) for row in reply["results"]["bindings"]]
