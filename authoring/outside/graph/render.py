"""Writes whole SPARQL queries, except for their PREFIX lines, which `Vocabulary.declare` adds.

Each is written in the order in which it should run, and the engine is held to that order where it
has a way: Oxigraph keeps no statistics, and Blazegraph's ignore listed items and ranges, so left
alone either may start by reading every human. Any other engine gets plain SPARQL 1.1.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from authoring.outside.graph.branches import Start
from authoring.outside.graph.steps import QueryStep, QuerySteps, steps_for
from authoring.outside.graph.vocabulary import IN_WRITTEN_ORDER, Vocabulary
from schemas.pattern import Pattern

LAST_PART = "end"
"""The value of `?part` in the row that ends a batch. A reply without that row is incomplete."""
_MAX_INCOMING_TRIPLES = 5_000
"""How many of the triples that point to one item are looked at, since there may be millions."""


def portable_query(pattern: Pattern, vocabulary: Vocabulary) -> str:
    """Return a query for every `?answer` that fits, for people to read and run on any engine."""
    vocabulary = replace(vocabulary, engine="other")
    steps = steps_for(pattern, vocabulary)
    return _select_answers(steps.lead, steps, vocabulary)


def answers_among(pattern: Pattern, items: Sequence[str], vocabulary: Vocabulary) -> str:
    """Return a query for those of these items that fit the pattern."""
    steps = steps_for(pattern, vocabulary, answer_is_given=True)
    given = QueryStep(f"VALUES ?answer {{ {' '.join(f'wd:{item}' for item in items)} }}")
    return f"{_select_answers([given], steps, vocabulary)} LIMIT {len(items):d}"


def answers_from(
    pattern: Pattern, start: Start, vocabulary: Vocabulary, *, limit: int, rows: int | None
) -> str:
    """Return a query that begins at `start` and finds up to `limit` items that fit the pattern.

    If `rows` is given, the query reads only that many of the start's rows, and so may miss items.
    """
    steps = steps_for(pattern, vocabulary, start=start.triple, may_miss_some=bool(rows))
    lead = (
        [QueryStep(_limited_subqueries(steps.lead, rows, vocabulary)[-1])] if rows else steps.lead
    )
    return f"{_select_answers(lead, steps, vocabulary)} LIMIT {limit:d}"


def rows_from(start: Start, vocabulary: Vocabulary, *, limit: int) -> list[str]:
    """Return queries that measure how many rows lie between a start and the answer.

    There is one query for each step that fans out. Each gives its count as `?n`, up to `limit`.
    """
    steps = steps_for(start.branch, vocabulary, start=start.triple, may_miss_some=True)
    return [count_of(level) for level in _limited_subqueries(steps.lead, limit, vocabulary)]


def count_of(subquery: str) -> str:
    """Return a query that gives the number of a subquery's rows as `?n`."""
    return f"SELECT (COUNT(*) AS ?n) WHERE {{ {{ {subquery} }} }}"


def batch(parts: Iterable[tuple[int, str]], vocabulary: Vocabulary, *, max_rows: int) -> str:
    """Combine numbered queries into one, whose rows carry their query's number in `?part`."""
    groups = [f"{{ {{ {query} }} BIND ({number:d} AS ?part) }}" for number, query in parts]
    groups.append(f'{{ BIND ("{LAST_PART}" AS ?part) }}')
    return _outermost("?part ?n ?answer", "\nUNION ".join(groups), max_rows + 1, vocabulary)


def pointing_to(item: str, vocabulary: Vocabulary, *, limit: int) -> str:
    """Return a query for the triples whose value is this item, as `?holder` and `?link`.

    Where the holder is a statement, `?subject` is the item that it belongs to.
    """
    links = (f'STRSTARTS(STR(?link), "{vocabulary.iri(prefix)}P")' for prefix in ("wdt", "ps"))
    incoming = (
        f"SELECT ?holder ?link WHERE {{ ?holder ?link wd:{item} }} LIMIT {_MAX_INCOMING_TRIPLES:d}"
    )
    steps = [QueryStep(f"{{ {incoming} }} FILTER ({' || '.join(links)})")]
    if vocabulary.dialect == "statements":
        owner = "?holder wikibase:rank ?rank . ?subject ?claim ?holder ."
        steps.append(QueryStep(owner, is_optional=True))
    return _outermost("?holder ?link ?subject", in_order(steps, vocabulary), limit, vocabulary)


def pointing_to_both(
    pairs: Iterable[tuple[str, str]], vocabulary: Vocabulary, *, limit: int
) -> str:
    """Return a query for each `?item` whose facts point to both items of some pair.

    The search runs from both ends of a pair, since only some of the links to each end are read.
    """
    groups = []
    for near, far in (ends for pair in pairs for ends in (pair, pair[::-1])):
        incoming = (
            f"SELECT ?item ?link WHERE {{ ?item ?link wd:{near} }} LIMIT {_MAX_INCOMING_TRIPLES:d}"
        )
        is_fact = f'STRSTARTS(STR(?link), "{vocabulary.iri("wdt")}P")'
        steps = [
            QueryStep(f"{{ {incoming} }} FILTER ({is_fact})"),
            QueryStep(f"?item ?second wd:{far} ."),
        ]
        groups.append(f"{{ {in_order(steps, vocabulary)} }}")
    return _outermost("DISTINCT ?item", "\nUNION ".join(groups), limit, vocabulary)


def _outermost(columns: str, body: str, limit: int, vocabulary: Vocabulary) -> str:
    """Wrap a body in the top-level SELECT, with the hint that holds Blazegraph to its order."""
    # Blazegraph streams NOT EXISTS, and so can stop early, only under an outermost LIMIT.
    hint = IN_WRITTEN_ORDER if vocabulary.engine == "blazegraph" else ""
    return f"SELECT {columns} WHERE {{ {hint}\n{body}\n}} LIMIT {limit:d}"


def _select_answers(lead: Sequence[QueryStep], steps: QuerySteps, vocabulary: Vocabulary) -> str:
    filters = [QueryStep(f"FILTER {condition}") for condition in steps.filters]
    body = in_order([*lead, *steps.rest, *filters], vocabulary)
    return f"SELECT DISTINCT ?answer WHERE {{\n  {body}\n}}"


def _limited_subqueries(lead: Sequence[QueryStep], limit: int, vocabulary: Vocabulary) -> list[str]:
    """Return a subquery for the leading steps up to each step that fans out, and up to the last.

    Each subquery contains the one before it, and stops at `limit` rows.
    """
    levels: list[str] = []
    steps: list[QueryStep] = []
    for number, step in enumerate(lead, 1):
        steps.append(step)
        if step.fans_out or number == len(lead):
            body = in_order(steps, vocabulary)
            levels.append(f"{{ SELECT * WHERE {{ {body} }} LIMIT {limit:d} }}")
            steps = [QueryStep(levels[-1])]
    return levels


def in_order(steps: Sequence[QueryStep], vocabulary: Vocabulary) -> str:
    """Join steps into a query's body. On Oxigraph, LATERAL makes them run in this order."""
    first, *rest = (
        f"OPTIONAL {{ {step.text} }}" if step.is_optional else step.text for step in steps
    )
    if vocabulary.engine == "oxigraph":
        rest = [f"LATERAL {{ {text} }}" for text in rest]
    return "\n  ".join([first, *rest])
