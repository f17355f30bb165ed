"""The types in which callers ask a graph to count items, and in which they get the answer."""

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
class GraphAsk:
    """A request to count, list or test the items that fit a pattern. By default it counts them."""

    pattern: Pattern
    listed: int = 0
    """If this is not 0, the items' ids are wanted too, and counting stops past this many."""
    among: tuple[str, ...] | None = None
    """If this is given, the ask is only which of these items fit the pattern."""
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
    """The answer to an ask: a count, and the ids of any items that were found on the way.

    Every item in `ids` fits the pattern. Other items may fit too, unless the ask was for a list and
    the count is exact.
    """

    count: Count
    ids: frozenset[str] = frozenset()
    cause: Cause | None = None
    """Why the count is unknown, if it is."""

    @property
    def is_known(self) -> bool:
        """Whether the count has a number, which may be exact or only a lower bound."""
        return self.count.number is not None

    @property
    def is_exact(self) -> bool:
        """Whether the count is the true number of items, and not unknown or a lower bound."""
        return self.is_known and not self.count.capped


Answers = Mapping[GraphAsk, Found]


def unknown(cause: Cause, problem: str) -> Found:
    """Return the answer for a count that could not be made. `problem` is shown to people."""
    return Found(Count(number=None, problem=problem), cause=cause)


def counted(number: int, limit: int, ids: frozenset[str] = frozenset()) -> Found:
    """Return the answer for `number` items. It says "over `limit`" if the number is larger."""
    return Found(Count(number=min(number, limit), capped=number > limit), ids)
