"""What callers ask of a graph's counting, and what they get back."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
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


class Cause(Enum):
    """Why a count is unknown. The count's `problem` says the same in words, for people."""

    TOO_BROAD = auto()
    """Counting would mean reading too much of the graph."""
    QUERY_FAILED = auto()
    """A query that the count needed timed out, or its reply held no number."""
    NO_PATH = auto()
    """No triple of the pattern mentions the item that is to be counted."""
    INTERRUPTED = auto()
    """The graph failed before the count was made, and could not be asked any further."""
    SPLIT_GRAPH = auto()
    """The endpoint holds only a part of Wikidata, which lacks an item of the trail."""
    NOT_ALONE = auto()
    """The clue can be counted only together with another clue."""


@dataclass(frozen=True)
class Found:
    """The answer to an ask. Every id fits; they are all that fit only if the count is exact."""

    count: Count
    ids: frozenset[str] = frozenset()
    cause: Cause | None = None
    """Why the count is unknown, if it is."""

    @property
    def is_known(self) -> bool:
        return self.count.number is not None

    @property
    def is_exact(self) -> bool:
        return self.is_known and not self.count.capped


Answers = Mapping[Ask, Found]


def unknown(cause: Cause, problem: str) -> Found:
    return Found(Count(number=None, problem=problem), cause=cause)


def counted(number: int, limit: int, ids: frozenset[str] = frozenset()) -> Found:
    """A count that says "over `limit`" for any larger number."""
    return Found(Count(number=min(number, limit), capped=number > limit), ids)
