"""Short ways to write patterns and small graphs."""

from itertools import pairwise

from authoring.outside.graph.asks import GraphAsk
from schemas.pattern import Constant, Pattern, Triple, Variable
from schemas.values import years

ANSWER = Variable(name="a")


def fact(property_id, value, subject=ANSWER, **options):
    value = Constant(item=value) if isinstance(value, str) else value
    return Triple(subject=subject, property=property_id, object=value, **options)


def pattern(*triples, **options):
    return Pattern(target=ANSWER, triples=triples, **options)


def count(graph, asked):
    return graph.ask_all([GraphAsk(asked)])[GraphAsk(asked)].count


def matches(graph, asked, *, limit, among=None):
    ask = GraphAsk(asked, limit, among and tuple(among))
    return sorted(graph.ask_all([ask])[ask].ids)


def turtle(body, base="http://www.wikidata.org/"):
    return f"""@prefix wd: <{base}entity/> .
@prefix wdt: <{base}prop/direct/> .
@prefix p: <{base}prop/> .
@prefix ps: <{base}prop/statement/> .
@prefix psv: <{base}prop/statement/value/> .
@prefix pq: <{base}prop/qualifier/> .
@prefix pqv: <{base}prop/qualifier/value/> .
@prefix pr: <{base}prop/reference/> .
@prefix wikibase: <http://wikiba.se/ontology#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix prov: <http://www.w3.org/ns/prov#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix schema: <http://schema.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
{body}
"""


HUMANS = pattern(fact("P31", "Q5"))
BOYLE = (fact("P570", years(2010, 2019)), fact("P69", "Q4614"), fact("P1411", "Q277751"))
# A hundred humans who each know twenty: a chain of seven has over a hundred billion ways to run.
_KNOWN = ", ".join(f"wd:Q{number}" for number in range(100, 120))
CROWD = turtle("\n".join(f"wd:Q{n} wdt:P31 wd:Q5 ; wdt:P1 {_KNOWN} ." for n in range(100, 200)))
_CHAIN = [Variable(name=name) for name in "abcdefgh"]
RUNAWAY = pattern(*(fact("P1", other, one) for one, other in pairwise(_CHAIN)))
