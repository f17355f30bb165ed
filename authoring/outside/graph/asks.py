"""What callers ask of a graph's counting, and what they get back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from schemas.pattern import Count, Pattern

Effort = Literal["lists", "several", "bound", "exact"]
"""How much work a count is worth when no part of its pattern is narrow enough to list.

- `lists`: none. The count is unknown.
- `several`: only enough to tell one item from several. The count of several may be unknown.
- `bound`: a proven lower bound, such as "over 200", will do.
- `exact`: the number itself, up to the graph's cap. A bound is given only where even the narrowest
  part is too large to read.
"""


@dataclass(frozen=True)
class Ask:
    """A question about the items that fit a pattern. By default, it asks how many there are."""

    pattern: Pattern
    listed: int = 0
    """Ask for their ids too, and stop counting past this many."""
    among: tuple[str, ...] | None = None
    """Ask only which of these items fit."""
    effort: Effort = "exact"


@dataclass(frozen=True)
class Found:
    """The answer to an ask. Every id fits; they are all that fit only if the count is exact."""

    count: Count
    ids: frozenset[str] = frozenset()

    @property
    def is_known(self) -> bool:
        return self.count.number is not None

    @property
    def is_exact(self) -> bool:
        return self.is_known and not self.count.capped


Answers = Mapping[Ask, Found]


def unknown(problem: str) -> Found:
    return Found(Count(number=None, problem=problem))


def counted(number: int, limit: int, ids: frozenset[str] = frozenset()) -> Found:
    """A count that says "over `limit`" for any larger number."""
    return Found(Count(number=min(number, limit), capped=number > limit), ids)
