"""Searches, in memory, for small sets of broad facts that together leave only one item.

A close item is one that fits every clue but one. Missing data must not be what removes it. So it
needs another value recorded for the clue that it lacks, and that property must be `single` or
`closed`: a school or an award never removes a close item by itself. The clues must also leave one
item without the help of its kind.

The best set has the fewest items that lack only two entries in open lists, and then the most items
left by its two strongest clues.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from authoring.drafting.facts import Fact
from authoring.drafting.options import MAX_ITEMS_TESTED, Option, find_options
from authoring.errors import TooSlowError
from authoring.outside.graph.asks import GraphAsk
from authoring.outside.graph.base import Graph
from schemas.pattern import Pattern

_MIN_CLUES, _MAX_CLUES = 3, 5
_MAX_OVERLAP = 0.7
"""Two clues say the same thing if more than this share of one's candidates fit the other."""
_MAX_SETS_EXTENDED = 5_000


@dataclass(frozen=True)
class ClueSet:
    """A set of facts that together leave only the intended item."""

    options: tuple[Option, ...]
    rivals: tuple[frozenset[str], ...]
    """For each fact, the other items that fit all the rest, so that only this fact removes them."""

    @property
    def relies_on_missing_data(self) -> bool:
        """Whether some rival is removed only by its absence from a list that may be incomplete."""
        pairs = zip(self.options, self.rivals, strict=True)
        return any(rivals and not option.fact.can_contradict for option, rivals in pairs)

    @cached_property
    def risk(self) -> int:
        """How many other items would fit, if each had two more entries in incomplete lists."""
        open_lists = [option for option in self.options if not option.fact.can_contradict]
        without_two = (
            [option.fit for option in self.options if option not in pair]
            for pair in combinations(open_lists, 2)
        )
        return sum(len(frozenset.intersection(*fits)) - 1 for fits in without_two)

    @cached_property
    def space(self) -> int:
        """How many candidates the two strongest clues leave together."""
        return min(
            len(first.of_kind & second.of_kind) for first, second in combinations(self.options, 2)
        )


def find_clue_sets(
    graph: Graph, item: str, kinds: Sequence[str], facts: Sequence[Fact], floor: int
) -> tuple[str, list[ClueSet]]:
    """Return the id of the item's broadest kind, and the sets of facts that identify the item.

    A fact whose query timed out is left out. If no set is then found, TooSlowError is raised.
    """
    found = find_options(graph, item, kinds, facts, floor)
    clue_sets = _without_missing_data(graph, list(_clue_sets(item, found.options)))
    if found.timeout and not clue_sets:
        raise TooSlowError(found.timeout)
    return found.kind, clue_sets


def _are_compatible(item: str, first: Option, second: Option) -> bool:
    """Return whether two facts may be clues of the same question.

    Together they must leave several candidates, but clearly fewer than either does alone. They must
    also differ in area and properties, and mention no item in common except the intended one.
    """
    shared = len(first.of_kind & second.of_kind)
    return (
        1 < shared <= _MAX_OVERLAP * min(len(first.of_kind), len(second.of_kind))
        and first.fact.rules[0].area != second.fact.rules[0].area
        and set(first.fact.properties).isdisjoint(second.fact.properties)
        and first.fact.items & second.fact.items == {item}
    )


def _clue_sets(item: str, options: Sequence[Option]) -> Iterator[ClueSet]:
    """Yield the sets of three to five compatible facts that leave only the item, smallest first."""
    compatible_later = {
        option: {other for other in options[n + 1 :] if _are_compatible(item, option, other)}
        for n, option in enumerate(options)
    }
    # Each entry holds the chosen facts, the other items that fit them, and the facts that may join.
    level: list[tuple[tuple[Option, ...], frozenset[str], set[Option]]]
    level = [((option,), option.fit - {item}, compatible_later[option]) for option in options]
    for size in range(2, _MAX_CLUES + 1):
        level = [
            ((*chosen, option), rivals & option.fit, addable & compatible_later[option])
            for chosen, rivals, addable in level[:_MAX_SETS_EXTENDED]
            for option in options
            if option in addable
        ]
        if size < _MIN_CLUES:
            continue
        for chosen, rivals, _ in level:
            specific = sum(option.fact.is_specific for option in chosen)
            if rivals or specific < (2 if size == _MIN_CLUES else 1):
                continue
            # A fact that was not listed was tested only on the items of the base facts. With two
            # of those, the result stays exact when any one clue is left out.
            if (
                not all(option.is_listed for option in chosen)
                and sum(option.is_base for option in chosen) < 2
            ):
                continue
            without_each = (
                [other.fit for other in chosen if other is not option] for option in chosen
            )
            clue_set = ClueSet(
                chosen, tuple(frozenset.intersection(*fits) - {item} for fits in without_each)
            )
            if not clue_set.relies_on_missing_data:
                yield clue_set


def _without_missing_data(graph: Graph, clue_sets: list[ClueSet]) -> list[ClueSet]:
    """Drop each set that removes some rival only because the graph has no value for it.

    The least risky sets are checked first, and those beyond the limit on tested items are dropped.
    """
    options = {option for clue_set in clue_sets for option in clue_set.options}
    shapes = {option: option.fact.pattern(any_value=True) for option in options}
    wanted: dict[Pattern, set[str]] = defaultdict(set)
    asked = []
    for clue_set in sorted(clue_sets, key=lambda clue_set: clue_set.risk):
        needs = [
            (shapes[option], rivals)
            for option, rivals in zip(clue_set.options, clue_set.rivals, strict=True)
            if rivals
        ]
        if sum(map(len, wanted.values())) < MAX_ITEMS_TESTED:
            asked.append((clue_set, needs))
            for shape, rivals in needs:
                wanted[shape] |= rivals
    replies = graph.lists(
        [GraphAsk(shape, among=tuple(sorted(rivals))) for shape, rivals in wanted.items()]
    )
    have_a_value = {shape: set(reply.ids) for shape, reply in zip(wanted, replies, strict=True)}
    return [
        clue_set
        for clue_set, needs in asked
        if all(rivals <= have_a_value[shape] for shape, rivals in needs)
    ]
