"""The three kinds of small query, called lookups, from which every count is made.

Each kind has `work`, its rough cost in rows; `queries`, which writes its SPARQL; and `read`, which
turns the reply's rows into an answer.
"""

from dataclasses import dataclass

from authoring.outside.graph import render
from authoring.outside.graph.asks import Cause, Found, counted, unknown
from authoring.outside.graph.branches import Start
from authoring.outside.graph.vocabulary import Rows, Vocabulary
from schemas.pattern import Pattern

_NO_NUMBER = unknown(Cause.QUERY_FAILED, "No number came back.")


@dataclass(frozen=True)
class SizeLookup:
    """A lookup of how many rows a query would read if it began at `start`, up to `limit`.

    The number includes deprecated statements and repeats, so it is used only to choose a plan, and
    is never shown.
    """

    start: Start
    limit: int

    @property
    def work(self) -> int:
        """The rough cost in joined rows. A size mostly reads an index, which is far cheaper."""
        return self.limit // 10

    def queries(self, vocabulary: Vocabulary) -> list[str]:
        return render.rows_from(self.start, vocabulary, limit=self.limit + 1)

    def read(self, rows: Rows, vocabulary: Vocabulary) -> Found:
        return _largest_number(rows, self.limit)


@dataclass(frozen=True)
class JoinLookup:
    """A lookup of up to `limit` items that fit a pattern, which the engine joins from `start`."""

    pattern: Pattern
    start: Start
    limit: int
    work: int
    """The largest number of the start's rows that the join reads."""
    is_sample: bool = False
    """Whether the start has more rows than `work`, so that more items may fit than are found."""
    lists: bool = False
    """Whether the items' ids are wanted, and not only their number."""

    def queries(self, vocabulary: Vocabulary) -> list[str]:
        rows = self.work if self.is_sample else None
        answers = render.answers_from(
            self.pattern, self.start, vocabulary, limit=self.limit + 1, rows=rows
        )
        return [answers if self.lists else render.count_of(answers)]

    def read(self, rows: Rows, vocabulary: Vocabulary) -> Found:
        if not self.lists:
            return _largest_number(rows, self.limit)
        ids = _answer_ids(rows, vocabulary)
        return counted(len(rows), self.limit, ids)


@dataclass(frozen=True)
class FitTest:
    """A lookup of which of the given items fit a branch."""

    branch: Pattern
    items: frozenset[str]

    @property
    def work(self) -> int:
        return len(self.items)

    def queries(self, vocabulary: Vocabulary) -> list[str]:
        return [render.answers_among(self.branch, sorted(self.items), vocabulary)]

    def read(self, rows: Rows, vocabulary: Vocabulary) -> Found:
        ids = _answer_ids(rows, vocabulary)
        return counted(len(ids), len(self.items), ids)


Lookup = SizeLookup | JoinLookup | FitTest


def _answer_ids(rows: Rows, vocabulary: Vocabulary) -> frozenset[str]:
    return frozenset(filter(None, (vocabulary.id_in("wd", row.get("answer", "")) for row in rows)))


def _largest_number(rows: Rows, limit: int) -> Found:
    """Return the largest `?n` in the rows as a count, which is unknown if any row has no number."""
    numbers = [row.get("n", "") for row in rows]
    if not (numbers and all(map(str.isdecimal, numbers))):
        return _NO_NUMBER
    return counted(max(map(int, numbers)), limit)
