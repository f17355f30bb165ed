"""Whole SPARQL queries, still without their prefixes. Pure.

Each is written in the order in which it should run, and the engine is held to that order where it
has a way: Oxigraph keeps no statistics, and Blazegraph's ignore listed items and ranges, so left
alone either may start by reading every human. Any other engine gets plain SPARQL 1.1.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from authoring.outside.graph.branches import Start
from authoring.outside.graph.steps import Step, Steps, steps_for
from authoring.outside.graph.vocabulary import IN_WRITTEN_ORDER, Vocabulary
from schemas.pattern import Pattern

LAST_PART = "end"
"""The name of a batch's closing row. A reply that lacks it is not whole."""
_MOST_READ = 5_000
"""How many of the triples that point to one item are looked at, since there may be millions."""


def portable_query(pattern: Pattern, vocabulary: Vocabulary) -> str:
    """For people to read and run: every `?answer` that fits, on any engine."""
    vocabulary = replace(vocabulary, engine="other")
    steps = steps_for(pattern, vocabulary)
    return _answers(steps.lead, steps, vocabulary)


def answers_among(pattern: Pattern, items: Sequence[str], vocabulary: Vocabulary) -> str:
    steps = steps_for(pattern, vocabulary, answer_is_given=True)
    given = Step(f"VALUES ?answer {{ {' '.join(f'wd:{item}' for item in items)} }}")
    return f"{_answers([given], steps, vocabulary)} LIMIT {len(items):d}"


def answers_from(
    pattern: Pattern, start: Start, vocabulary: Vocabulary, *, limit: int, rows: int | None
) -> str:
    """Up to `limit` answers. With `rows`, only those reached from so many of the start's rows."""
    steps = steps_for(pattern, vocabulary, start=start.triple, may_miss_some=bool(rows))
    lead = [Step(_levels(steps.lead, rows, vocabulary)[-1])] if rows else steps.lead
    return f"{_answers(lead, steps, vocabulary)} LIMIT {limit:d}"


def rows_from(start: Start, vocabulary: Vocabulary, *, limit: int) -> list[str]:
    """Queries for `?n`: the rows at each step that fans out between a start and the answer."""
    steps = steps_for(start.branch, vocabulary, start=start.triple, may_miss_some=True)
    return [count_of(level) for level in _levels(steps.lead, limit, vocabulary)]


def count_of(subquery: str) -> str:
    return f"SELECT (COUNT(*) AS ?n) WHERE {{ {{ {subquery} }} }}"


def batch(parts: Iterable[tuple[int, str]], vocabulary: Vocabulary, *, most_rows: int) -> str:
    """Several queries as one, whose rows carry their query's number in `?part`."""
    groups = [f"{{ {{ {query} }} BIND ({number:d} AS ?part) }}" for number, query in parts]
    groups.append(f'{{ BIND ("{LAST_PART}" AS ?part) }}')
    return _outermost("?part ?n ?answer", "\nUNION ".join(groups), most_rows + 1, vocabulary)


def pointing_to(item: str, vocabulary: Vocabulary, *, limit: int) -> str:
    """Rows of `?link` and `?holder` for triples whose value is this item.

    Where the holder is a statement, `?subject` is the item that it belongs to.
    """
    links = (f'STRSTARTS(STR(?link), "{vocabulary.iri(prefix)}P")' for prefix in ("wdt", "ps"))
    some = f"SELECT ?holder ?link WHERE {{ ?holder ?link wd:{item} }} LIMIT {_MOST_READ:d}"
    steps = [Step(f"{{ {some} }} FILTER ({' || '.join(links)})")]
    if vocabulary.dialect == "statements":
        owner = "?holder wikibase:rank ?rank . ?subject ?claim ?holder ."
        steps.append(Step(owner, is_optional=True))
    return _outermost("?holder ?link ?subject", _in_order(steps, vocabulary), limit, vocabulary)


def pointing_to_both(
    pairs: Iterable[tuple[str, str]], vocabulary: Vocabulary, *, limit: int
) -> str:
    """Rows of `?item` with a fact about each item of a pair, looked for from both ends."""
    groups = []
    for one, other in (ends for pair in pairs for ends in (pair, pair[::-1])):
        some = f"SELECT ?item ?link WHERE {{ ?item ?link wd:{one} }} LIMIT {_MOST_READ:d}"
        is_fact = f'STRSTARTS(STR(?link), "{vocabulary.iri("wdt")}P")'
        steps = [Step(f"{{ {some} }} FILTER ({is_fact})"), Step(f"?item ?second wd:{other} .")]
        groups.append(f"{{ {_in_order(steps, vocabulary)} }}")
    return _outermost("DISTINCT ?item", "\nUNION ".join(groups), limit, vocabulary)


def _outermost(columns: str, body: str, limit: int, vocabulary: Vocabulary) -> str:
    # Blazegraph streams NOT EXISTS, and so can stop early, only under an outermost LIMIT.
    hint = IN_WRITTEN_ORDER if vocabulary.engine == "blazegraph" else ""
    return f"SELECT {columns} WHERE {{ {hint}\n{body}\n}} LIMIT {limit:d}"


def _answers(lead: Sequence[Step], steps: Steps, vocabulary: Vocabulary) -> str:
    filters = [Step(f"FILTER {condition}") for condition in steps.filters]
    body = _in_order([*lead, *steps.rest, *filters], vocabulary)
    return f"SELECT DISTINCT ?answer WHERE {{\n  {body}\n}}"


def _levels(lead: Sequence[Step], limit: int, vocabulary: Vocabulary) -> list[str]:
    """The lead up to each step that fans out, as nested subqueries that each stop at `limit`."""
    levels: list[str] = []
    steps: list[Step] = []
    for number, step in enumerate(lead, 1):
        steps.append(step)
        if step.fans_out or number == len(lead):
            body = _in_order(steps, vocabulary)
            levels.append(f"{{ SELECT * WHERE {{ {body} }} LIMIT {limit:d} }}")
            steps = [Step(levels[-1])]
    return levels


def _in_order(steps: Sequence[Step], vocabulary: Vocabulary) -> str:
    first, *rest = (f"OPTIONAL {{ {one.text} }}" if one.is_optional else one.text for one in steps)
    if vocabulary.engine == "oxigraph":
        rest = [f"LATERAL {{ {text} }}" for text in rest]
    return "\n  ".join([first, *rest])
