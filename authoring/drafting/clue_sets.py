"""Small sets of broad facts that leave only one item, found in memory."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from authoring.drafting.facts import Fact
from authoring.drafting.options import MOST_TESTED, Option, find_options
from authoring.errors import TooSlowError
from authoring.outside.graph.asks import Ask
from authoring.outside.graph.base import Graph
from schemas.pattern import Pattern

_FEWEST_CLUES, _MOST_CLUES = 3, 5
_MOST_SHARED = 0.7  # If this much of one clue's candidates fit another, they say the same thing.
_MOST_SETS = 5_000


@dataclass(frozen=True)
class Choice:
    """Facts that together leave only the item."""

    options: tuple[Option, ...]
    rivals: tuple[frozenset[str], ...]
    """For each fact, the other items that fit all the rest."""

    @property
    def rests_on_a_gap(self) -> bool:
        """A rival lacks nothing but an entry in a list that may be incomplete."""
        pairs = zip(self.options, self.rivals, strict=True)
        return any(rivals and not option.fact.can_contradict for option, rivals in pairs)

    @cached_property
    def risk(self) -> int:
        """How many other items would fit, if each had two more entries in such lists."""
        lists = [option for option in self.options if not option.fact.can_contradict]
        rests = ([o.fit for o in self.options if o not in two] for two in combinations(lists, 2))
        return sum(len(frozenset.intersection(*fits)) - 1 for fits in rests)

    @cached_property
    def space(self) -> int:
        """How many items the two strongest clues leave."""
        return min(len(one.of_kind & other.of_kind) for one, other in combinations(self.options, 2))


def search(
    graph: Graph, item: str, kinds: Sequence[str], facts: Sequence[Fact], floor: int
) -> tuple[str, list[Choice]]:
    """The broadest of the item's kinds, and the choices that obey the rules.

    A fact that timed out is left out. If that leaves no choice, the timeout is raised.
    """
    found = find_options(graph, item, kinds, facts, floor)
    choices = _without_missing_data(graph, list(_choices(item, found.options)))
    if found.timeout and not choices:
        raise TooSlowError(found.timeout)
    return found.kind, choices


def _go_together(item: str, one: Option, other: Option) -> bool:
    shared = len(one.of_kind & other.of_kind)
    return (
        1 < shared <= _MOST_SHARED * min(len(one.of_kind), len(other.of_kind))
        and one.fact.rules[0].area != other.fact.rules[0].area
        and set(one.fact.properties).isdisjoint(other.fact.properties)
        and one.fact.items & other.fact.items == {item}
    )


def _choices(item: str, options: Sequence[Option]) -> Iterator[Choice]:
    """Smallest first."""
    later = {
        one: {other for other in options[n + 1 :] if _go_together(item, one, other)}
        for n, one in enumerate(options)
    }
    level: list[tuple[tuple[Option, ...], frozenset[str], set[Option]]]
    level = [((option,), option.fit - {item}, later[option]) for option in options]
    for size in range(2, _MOST_CLUES + 1):
        level = [
            ((*chosen, option), left & option.fit, free & later[option])
            for chosen, left, free in level[:_MOST_SETS]
            for option in options
            if option in free
        ]
        for chosen, left, _ in level if size >= _FEWEST_CLUES else ():
            specific = sum(option.fact.is_specific for option in chosen)
            if left or specific < (2 if size == _FEWEST_CLUES else 1):
                continue
            # With two bases, every set of all clues but one is exact, whatever was not listed.
            if not all(o.is_listed for o in chosen) and sum(o.is_base for o in chosen) < 2:
                continue
            rest = ([other.fit for other in chosen if other is not o] for o in chosen)
            choice = Choice(chosen, tuple(frozenset.intersection(*fits) - {item} for fits in rest))
            if not choice.rests_on_a_gap:
                yield choice


def _without_missing_data(graph: Graph, choices: list[Choice]) -> list[Choice]:
    """Those where no rival is removed only because the graph says nothing about it."""
    shapes = {o: o.fact.pattern(any_value=True) for o in {o for c in choices for o in c.options}}
    wanted: dict[Pattern, set[str]] = defaultdict(set)
    asked = []
    for choice in sorted(choices, key=lambda choice: choice.risk):
        needs = [(shapes[o], r) for o, r in zip(choice.options, choice.rivals, strict=True) if r]
        if sum(map(len, wanted.values())) < MOST_TESTED:
            asked.append((choice, needs))
            for shape, rivals in needs:
                wanted[shape] |= rivals
    replies = graph.lists(
        [Ask(shape, among=tuple(sorted(rivals))) for shape, rivals in wanted.items()]
    )
    known = {shape: set(reply.ids) for shape, reply in zip(wanted, replies, strict=True)}
    return [choice for choice, needs in asked if all(r <= known[shape] for shape, r in needs)]
