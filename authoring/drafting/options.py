"""Finds which items fit each of the facts that a suggestion may use.

Only narrow facts are listed. A broad one, such as a decade or a country, is tested on the items of
the narrowest.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from authoring.drafting.facts import ANSWER, Fact
from authoring.outside.graph.asks import Cause, GraphAsk
from authoring.outside.graph.base import Graph
from authoring.rules.trail.patterns import HUMAN, of_kind
from schemas.pattern import Count, Pattern
from schemas.trail import Kind

MAX_ITEMS_TESTED = 2_000
"""A broad fact is tested on at most this many items."""
_MAX_LISTED = 4_000
_MAX_KINDS, _KIND_SAMPLE_SIZE = 6, 500


@dataclass(frozen=True, eq=False)
class Option:
    """A fact that could be a clue, with the items that are known to fit it."""

    fact: Fact
    fit: frozenset[str]
    """The items of any kind that fit, so that a missing or narrow class never removes a rival."""
    of_kind: frozenset[str]
    """The items in `fit` that are of the answer's kind."""
    is_listed: bool
    """Whether `fit` holds every item that fits, and not only those that were tested."""
    is_base: bool = False
    """Whether every fact that is not listed was tested on all of the items that fit this one."""

    @property
    def count(self) -> Count:
        """How many items of the answer's kind fit. It is a lower bound if they are not listed."""
        if self.is_listed:
            return Count(number=len(self.of_kind))
        return Count(number=len(self.of_kind) - 1, capped=True)


@dataclass(frozen=True)
class Options:
    """The facts that could be clues about one item, and the kind within which they were counted."""

    kind: str
    """The id of the broadest of the item's kinds."""
    options: list[Option]
    timeout: str
    """The message of a failed query that left some facts out, or "" if none failed."""


def find_options(
    graph: Graph, item: str, kinds: Sequence[str], facts: Sequence[Fact], floor: int
) -> Options:
    """Find the items that fit each fact, and keep the facts that the intended item fits.

    A fact that is narrow enough to list is kept only if at least `floor` items of the kind fit it.
    """
    asks = {fact: GraphAsk(fact.pattern(), _MAX_LISTED, effort="lists") for fact in facts}
    answers = graph.ask_all(asks.values())
    lists = {fact: answers[ask].ids for fact, ask in asks.items() if answers[ask].is_exact}
    broad = [fact for fact in facts if fact not in lists]
    lists = {fact: ids for fact, ids in lists.items() if item in ids and len(ids) >= floor}

    listed = frozenset[str]().union(*lists.values())
    kind = _broadest_kind(graph, kinds, listed)
    [same_kind] = graph.lists([GraphAsk(kind_pattern(kind), among=tuple(listed))])
    lists = {fact: ids for fact, ids in lists.items() if len(ids & same_kind.ids) >= floor}

    pool = _narrowest_items(list(lists.values()))
    tests = {fact: GraphAsk(fact.pattern(), among=tuple(pool)) for fact in broad}
    tested = graph.ask_all(tests.values())
    options = [
        Option(fact, ids, ids & same_kind.ids, is_listed=True, is_base=ids <= pool)
        for fact, ids in lists.items()
    ] + [
        Option(fact, ids, ids & same_kind.ids, is_listed=False)
        for fact, test in tests.items()
        if item in (ids := tested[test].ids)
    ]
    failures = [
        found.count.problem
        for found in (*answers.values(), *tested.values())
        if found.cause not in (None, Cause.TOO_BROAD)
    ]
    return Options(kind, options, min(failures, default=""))


def kind_pattern(kind: str) -> Pattern:
    """Return the pattern of the items that belong to the class with this id."""
    return Pattern(target=ANSWER, triples=(of_kind(ANSWER, Kind(item=kind, label="")),))


def _broadest_kind(graph: Graph, kinds: Sequence[str], items: frozenset[str]) -> str:
    """Return the kind that most of these items have, judged on an evenly spaced sample."""
    if HUMAN in kinds:
        return HUMAN
    sample = tuple(sorted(items)[:: len(items) // _KIND_SAMPLE_SIZE + 1])
    kinds = kinds[:_MAX_KINDS]
    found = graph.lists([GraphAsk(kind_pattern(kind), among=sample) for kind in kinds])
    return max(zip(kinds, found, strict=True), key=lambda pair: len(pair[1].ids))[0]


def _narrowest_items(lists: Sequence[frozenset[str]]) -> frozenset[str]:
    """Return the items on which broad facts are tested: as many of the shortest lists as fit.

    With fewer than two lists the tests would prove nothing, so the result is empty.
    """
    pool: frozenset[str] = frozenset()
    if len(lists) < 2:
        return pool
    for ids in sorted(lists, key=len):
        if len(pool | ids) <= MAX_ITEMS_TESTED:
            pool |= ids
    return pool
