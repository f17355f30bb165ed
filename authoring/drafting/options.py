"""The facts that a suggestion may use, each with the items that are known to fit it.

Only narrow facts are listed. A broad one, such as a decade or a country, is tested on the items of
the narrowest.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from authoring.drafting.facts import ANSWER, Fact
from authoring.outside.graph.asks import Ask, Cause
from authoring.outside.graph.base import Graph
from authoring.rules.trail.patterns import HUMAN, of_kind
from schemas.pattern import Count, Pattern
from schemas.trail import Kind

MOST_TESTED = 2_000
"""How many items each broad fact is tested on."""
_MOST_LISTED = 4_000
_MOST_KINDS, _TRIED_FOR_KIND = 6, 500


@dataclass(frozen=True, eq=False)
class Option:
    """A fact, with the items known to fit it."""

    fact: Fact
    fit: frozenset[str]
    """Of any kind: a missing or narrow class must not be what removes a rival."""
    of_kind: frozenset[str]
    is_listed: bool
    """`fit` holds every item that fits, and not only those that were tested."""
    is_base: bool = False
    """Each fact that is not listed was tested on all of its items."""

    @property
    def count(self) -> Count:
        """How many items of the kind it leaves: exactly, or as far as the tests prove."""
        if self.is_listed:
            return Count(number=len(self.of_kind))
        return Count(number=len(self.of_kind) - 1, capped=True)


@dataclass(frozen=True)
class Options:
    kind: str
    """The broadest of the item's kinds."""
    options: list[Option]
    timeout: str
    """Why some facts are missing, if any are."""


def find_options(
    graph: Graph, item: str, kinds: Sequence[str], facts: Sequence[Fact], floor: int
) -> Options:
    """The facts that the item fits. A listed one leaves at least `floor` items of its kind."""
    asks = {fact: Ask(fact.pattern(), _MOST_LISTED, effort="lists") for fact in facts}
    answers = graph.ask_all(asks.values())
    lists = {fact: answers[ask].ids for fact, ask in asks.items() if answers[ask].is_exact}
    broad = [fact for fact in facts if fact not in lists]
    lists = {fact: ids for fact, ids in lists.items() if item in ids and len(ids) >= floor}

    listed = frozenset[str]().union(*lists.values())
    kind = _broadest_kind(graph, kinds, listed)
    [same_kind] = graph.lists([Ask(kind_pattern(kind), among=tuple(listed))])
    lists = {fact: ids for fact, ids in lists.items() if len(ids & same_kind.ids) >= floor}

    pool = _narrowest_items(list(lists.values()))
    tests = {fact: Ask(fact.pattern(), among=tuple(pool)) for fact in broad}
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
    return Pattern(target=ANSWER, triples=(of_kind(ANSWER, Kind(item=kind, label="")),))


def _broadest_kind(graph: Graph, kinds: Sequence[str], items: frozenset[str]) -> str:
    """The kind that most of these items have, judged on an even sample of them."""
    if HUMAN in kinds:
        return HUMAN
    sample = tuple(sorted(items)[:: len(items) // _TRIED_FOR_KIND + 1])
    kinds = kinds[:_MOST_KINDS]
    found = graph.lists([Ask(kind_pattern(kind), among=sample) for kind in kinds])
    return max(zip(kinds, found, strict=True), key=lambda pair: len(pair[1].ids))[0]


def _narrowest_items(lists: Sequence[frozenset[str]]) -> frozenset[str]:
    """The items of as many whole lists as can be tested. Fewer than two prove nothing."""
    pool: frozenset[str] = frozenset()
    for ids in sorted(lists, key=len) if len(lists) > 1 else ():
        if len(pool | ids) <= MOST_TESTED:
            pool |= ids
    return pool
