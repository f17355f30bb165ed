"""The three kinds of small query that every count is made from."""

from dataclasses import dataclass

from authoring.outside.graph import render
from authoring.outside.graph.asks import Cause, Found, counted, unknown
from authoring.outside.graph.branches import Start
from authoring.outside.graph.vocabulary import Rows, Vocabulary
from schemas.pattern import Pattern

_NO_NUMBER = unknown(Cause.QUERY_FAILED, "No number came back.")


@dataclass(frozen=True)
class Size:
    """How many rows a query would read if it began at this start, up to `limit`.

    It includes deprecated statements and repeats, so it only chooses plans and is never shown.
    """

    start: Start
    limit: int

    @property
    def work(self) -> int:
        """Roughly how many rows it joins. A size mostly reads an index, which is far cheaper."""
        return self.limit // 10

    def queries(self, vocabulary: Vocabulary) -> list[str]:
        return render.rows_from(self.start, vocabulary, limit=self.limit + 1)

    def read(self, rows: Rows, vocabulary: Vocabulary) -> Found:
        return _largest_number(rows, self.limit)


@dataclass(frozen=True)
class Join:
    """The items that fit a pattern, up to `limit`, found by the engine from one start."""

    pattern: Pattern
    start: Start
    limit: int
    work: int
    """How many of the start's rows it reads at most."""
    is_sample: bool = False
    """The start has more rows than that, so more items may fit than are found."""
    lists: bool = False

    def queries(self, vocabulary: Vocabulary) -> list[str]:
        rows = self.work if self.is_sample else None
        answers = render.answers_from(
            self.pattern, self.start, vocabulary, limit=self.limit + 1, rows=rows
        )
        return [answers if self.lists else render.count_of(answers)]

    def read(self, rows: Rows, vocabulary: Vocabulary) -> Found:
        if not self.lists:
            return _largest_number(rows, self.limit)
        ids = _answers(rows, vocabulary)
        return counted(len(rows), self.limit, ids)


@dataclass(frozen=True)
class Test:
    """Which of these items fit a branch."""

    branch: Pattern
    items: frozenset[str]

    @property
    def work(self) -> int:
        return len(self.items)

    def queries(self, vocabulary: Vocabulary) -> list[str]:
        return [render.answers_among(self.branch, sorted(self.items), vocabulary)]

    def read(self, rows: Rows, vocabulary: Vocabulary) -> Found:
        ids = _answers(rows, vocabulary)
        return counted(len(ids), len(self.items), ids)


Lookup = Size | Join | Test


def _answers(rows: Rows, vocabulary: Vocabulary) -> frozenset[str]:
    return frozenset(filter(None, (vocabulary.id_in("wd", row.get("answer", "")) for row in rows)))


def _largest_number(rows: Rows, limit: int) -> Found:
    numbers = [row.get("n", "") for row in rows]
    if not (numbers and all(map(str.isdecimal, numbers))):
        return _NO_NUMBER
    return counted(max(map(int, numbers)), limit)
