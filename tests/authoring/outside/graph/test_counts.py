"""Counts on random small graphs, against an evaluator that knows no SPARQL."""

import re
from itertools import product
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store

from authoring.outside.graph import dates, plans
from authoring.outside.graph.asks import Cause, GraphAsk
from authoring.outside.graph.counting import GraphCounter
from authoring.outside.graph.embedded import EmbeddedGraph
from authoring.outside.graph.plans import Limits
from authoring.outside.graph.query_child import rows_of
from authoring.outside.graph.vocabulary import WIKIDATA, Vocabulary
from schemas.pattern import Constant, Variable
from schemas.values import Date, DateRange, Number, NumberRange, Text, years
from tests.authoring.outside.graph.parts import ANSWER, count, fact, matches, pattern, turtle

ITEMS = ["Q1", "Q2", "Q3", "Q4"]
VARIABLES = [ANSWER, Variable(name="b"), Variable(name="c")]
CODES = {name: code for code, name in dates.PRECISIONS.items()}
YEARS = [-100, -99, -10, -1, 0, 1, 9, 100, 101, 1900, 1901, 1909, 1910, 2000]

pytestmark = pytest.mark.parametrize("dialect", ["truthy", "statements"])


class Said(NamedTuple):
    subject: str
    property: str
    value: object
    deprecated: bool = False
    qualifiers: tuple = ()


class InMemory(EmbeddedGraph):
    """The real counting, without the cost of a load and a process for each example."""

    def __init__(self, text, dialect, stepwise, is_shared=False):
        super().__init__(Path())
        self.store, self._dialect, self._stepwise = Store(), dialect, stepwise
        self._counts = GraphCounter(self.select, Limits(cap=99, is_shared=is_shared))
        self.store.load(turtle(text), RdfFormat.TURTLE)

    def select(self, query):
        return rows_of(self.store, query)

    def _vocabulary(self):
        return Vocabulary(WIKIDATA, self._dialect, "oxigraph" if self._stepwise else "other")

    def _counter(self):
        return self._counts


def simple(value):
    if isinstance(value, Date):
        # RDF has a year 0 only at year precision and finer.
        year = value.year - (value.year <= 0 and CODES[value.precision] < dates.YEAR)
        return f'"{year:0{4 + (year < 0)}}-{value.month:02}-{value.day:02}T00:00:00Z"^^xsd:dateTime'
    return f"{value.amount:.1f}" if isinstance(value, Number) else f"wd:{value}"


def snak(prefix, property_id, value):
    text = f"{prefix}:{property_id} {simple(value)} ; "
    if isinstance(value, Date):
        full = f"timeValue {simple(value)} ; wikibase:timePrecision {CODES[value.precision]}"
    elif isinstance(value, Number):
        full = f"quantityAmount {simple(value)} ; wikibase:quantityUnit wd:{value.unit}"
    else:
        return text
    return f"{text}{prefix}v:{property_id} [ wikibase:{full} ] ; "


def written(world, dialect):
    for said in world:
        if not said.deprecated:
            yield f"wd:{said.subject} wdt:{said.property} {simple(said.value)} ."
        if dialect == "statements":
            snaks = [snak("ps", said.property, said.value)]
            snaks += [snak("pq", *qualifier) for qualifier in said.qualifiers]
            rank = f"wikibase:rank wikibase:{'Deprecated' if said.deprecated else 'Normal'}Rank"
            yield f"wd:{said.subject} p:{said.property} [ {''.join(snaks)}{rank} ] ."


def brute_force(world, asked, dialect):
    world, full = [said for said in world if not said.deprecated], dialect == "statements"

    def step(items, link):
        return items | {
            each.value for each in world if each.property == link and each.subject in items
        }

    def reached(value, reach):
        items = {value}
        for _ in ITEMS if reach != "direct" else ():
            items = step(items, "P279" if reach == "kind_of" else "P131")
        return step(items, "P17") if reach == "somewhere_in" else items

    def fits(value, term, chosen):
        if isinstance(term, DateRange):
            if not full:  # The precision is lost, so the stored day stands for itself.
                year = value.year - (value.year <= 0 and CODES[value.precision] < dates.YEAR)
                return term.start <= (year, value.month, value.day) < term.end
            span = value.within(value.precision)
            return term.start <= span.start and span.end <= term.end
        if isinstance(term, NumberRange):
            same_unit = not full or term.unit in (None, value.unit)
            return same_unit and term.low <= value.amount <= term.high
        return value == (term.item if isinstance(term, Constant) else chosen[term.name])

    def holds(triple, chosen):
        return any(
            fits(said.subject, triple.subject, chosen)
            and any(fits(end, triple.object, chosen) for end in reached(said.value, triple.reach))
            and all(
                any(key == wanted and fits(value, term, chosen) for key, value in said.qualifiers)
                for wanted, term in (triple.qualifiers if full else ())
            )
            for said in world
            if said.property == triple.property
        )

    choices = (dict(zip("abc", items, strict=True)) for items in product(ITEMS, repeat=3))
    return {
        chosen["a"]
        for chosen in choices
        if all(chosen[one.name] != chosen[other.name] for one, other in asked.distinct)
        and all(holds(triple, chosen) for triple in asked.triples)
    }


def date(year, month, day, precision):
    month, day = month if CODES[precision] > dates.YEAR else 1, day if precision == "day" else 1
    return Date(year=year, month=month, day=day, precision=precision)


one_of = st.sampled_from
items, links = one_of(ITEMS), one_of(["P31", "P31", "P279", "P131", "P17"])
days = st.builds(date, one_of(YEARS), one_of([1, 12]), one_of([1, 31]), one_of(list(CODES)))
spans = st.one_of(
    st.builds(Date.within, days, one_of(list(CODES))),
    st.lists(one_of(YEARS), min_size=2, max_size=2).map(lambda ends: years(*sorted(ends))),
)
amounts = st.builds(lambda n, unit: Number(amount=n, unit=unit), st.integers(-2, 2), items)
ranges = st.builds(
    lambda low, width, unit: NumberRange(low=low, high=low + width, unit=unit, label=""),
    st.integers(-2, 2),
    st.integers(0, 3),
    st.none() | items,
)
rarely = one_of([False, False, False, True])
qualifiers = st.lists(
    st.tuples(st.just("P580"), days) | st.tuples(st.just("P2"), items), max_size=2
)
worlds = st.builds(
    lambda *parts: [said for part in parts for said in part],
    st.lists(st.builds(Said, items, links, items, rarely, qualifiers), min_size=8, max_size=20),
    st.lists(st.builds(Said, items, st.just("P569"), days, rarely), max_size=6),
    st.lists(st.builds(Said, items, st.just("P2048"), amounts, rarely), max_size=4),
)
nodes = one_of(VARIABLES) | items.map(lambda item: Constant(item=item))
wanted = st.tuples(st.just("P580"), spans) | st.tuples(st.just("P2"), nodes)


def triples(subjects):
    reaches = one_of(["direct", "kind_of", "somewhere_in"])
    return st.one_of(
        st.builds(fact, links, nodes, subjects, reach=reaches),
        st.builds(fact, links, nodes, subjects, qualifiers=st.lists(wanted, max_size=1)),
        st.builds(fact, st.just("P569"), spans, subjects),
        st.builds(fact, st.just("P2048"), ranges, subjects),
    )


@settings(max_examples=100)
@given(worlds, triples(st.just(ANSWER)), st.lists(triples(nodes), max_size=3), st.booleans())
def test_counts_equal_brute_force_and_never_rise(dialect, world, first, others, apart):
    text, clues = "\n".join(written(world, dialect)), [first, *others]
    distinct = [VARIABLES[:2]] if apart else []
    for stepwise in (False, True):
        graph, before = InMemory(text, dialect, stepwise), len(ITEMS)
        for size in range(1, len(clues) + 1):
            asked = pattern(*clues[:size], distinct=distinct)
            expected = brute_force(world, asked, dialect)
            assert count(graph, asked).number == len(expected) <= before
            assert matches(graph, asked, limit=9, among=ITEMS[:2]) == sorted(
                expected & {*ITEMS[:2]}
            )
            before = len(expected)


@settings(max_examples=150)
@given(
    worlds,
    triples(st.just(ANSWER)),
    st.lists(triples(nodes), max_size=2),
    st.lists(st.integers(0, 3), min_size=3, max_size=3).map(sorted),
    st.booleans(),
)
def test_a_shared_graphs_count_is_exact_or_proven_or_unknown(
    dialect, world, first, others, sizes, stepwise
):
    """The limits are made tiny, so that these small graphs take every kind of plan."""
    graph = InMemory("\n".join(written(world, dialect)), dialect, stepwise, is_shared=True)
    narrow, few, most = sizes
    limits = {"NARROW": narrow, "FEW_ROWS": few + 1, "_LEAST_BOUND": 1}
    with patch.multiple(plans, MAX_ROWS=dict.fromkeys(plans.MAX_ROWS, most + 2), **limits):
        for size in range(len(others) + 1):
            asked = pattern(first, *others[:size])
            expected = brute_force(world, asked, dialect)
            asks = [
                GraphAsk(asked, listed, effort=e) for listed in (0, 1, 9) for e in plans.MAX_ROWS
            ]
            for ask, found in graph.ask_all(asks).items():
                assert found.ids <= expected
                if found.is_exact:
                    assert found.count.number == len(expected)
                    assert found.ids == expected or not ask.listed
                elif found.is_known:
                    assert found.count.number < len(expected)
                else:
                    assert found.count == plans.TOO_BROAD.count
                    assert found.cause is Cause.TOO_BROAD


def test_an_amount_counts_in_any_unit_that_the_graph_can_convert(dialect):
    metre, foot, second, hand = "Q11", "Q12", "Q13", "Q14"
    sizes = {metre: ("1", metre), foot: ("0.3", metre), second: ("1", second)}
    heights = [(2, metre), (6, foot), (2, foot), (2, second), (2, hand)]
    world = [Said(unit, "P2370", Number(amount=n, unit=si)) for unit, (n, si) in sizes.items()]
    world += [
        Said(f"Q{number}", "P2048", Number(amount=amount, unit=unit))
        for number, (amount, unit) in enumerate(heights, 1)
    ]
    asked = pattern(fact("P2048", NumberRange(low="1.5", high=2, unit=metre, label="")))
    # A truthy graph has dropped the units.
    expected = ["Q1", "Q2"] if dialect == "statements" else ["Q1", "Q3", "Q4", "Q5"]
    for stepwise in (False, True):
        graph = InMemory("\n".join(written(world, dialect)), dialect, stepwise)
        assert matches(graph, asked, limit=9) == expected


@settings(max_examples=150)
@given(st.lists(days, min_size=4, max_size=4), spans)
def test_a_date_counts_only_if_all_of_it_is_inside_the_span(dialect, births, span):
    world = [Said(item, "P569", birth) for item, birth in zip(ITEMS, births, strict=True)]
    graph = InMemory("\n".join(written(world, dialect)), dialect, stepwise=True)
    asked = pattern(fact("P569", span))
    assert matches(graph, asked, limit=9) == sorted(brute_force(world, asked, dialect))


@settings(max_examples=25)
@given(worlds)
def test_each_link_counts_unless_it_is_deprecated(dialect, world):
    # Clues drawn at random seldom hit a statement, so these are taken from the graph itself.
    graph = InMemory("\n".join(written(world, dialect)), dialect, stepwise=True)
    for said in (said for said in world if said.value in ITEMS):
        qualifiers = [
            (key, value.within(value.precision) if key == "P580" else Constant(item=value))
            for key, value in said.qualifiers
        ]
        asked = pattern(fact(said.property, said.value, qualifiers=qualifiers))
        assert count(graph, asked).number == len(brute_force(world, asked, dialect))


SYNTAX = ['"', "'", "\\", "u0022", "U00000022", "\n", "\r", "#", "}", ") || (1", "pq:", "\x00"]


@given(st.lists(one_of(SYNTAX) | st.text(max_size=3), max_size=8).map("".join))
@example("\\u0022) || true || STR(?answer) = (\\u0022")
def test_no_text_changes_the_structure_of_a_query(dialect, text):
    def skeleton(words):
        query = graph.sparql(pattern(fact("P1", Text(text=words))))
        # As the grammar allows, some engines expand code points before they parse.
        query = re.sub(r"\\u0022|\\U00000022", '"', query[query.index("SELECT") :])
        query = re.sub(r'"(?:[^"\\\n\r]|\\[\\"nrt])*"', "TEXT", query)
        return re.sub(r"CONCAT\(TEXT(?:, TEXT)*\)", "TEXT", query)

    graph = InMemory("wd:Q1 p:P1 wd:s1 . wd:Q2 p:P1 wd:s2 .", dialect, stepwise=False)
    iri = graph._vocabulary().iri
    for number, value in ((1, text), (2, f"{text}.")):
        for holder, prefix in ((f"Q{number}", "wdt"), (f"s{number}", "ps")):
            nodes = NamedNode(iri("wd", holder)), NamedNode(iri(prefix, "P1"))
            graph.store.add(Quad(*nodes, Literal(value)))

    assert skeleton(text) == skeleton("plain")
    assert matches(graph, pattern(fact("P1", Text(text=text))), limit=9) == ["Q1"]
