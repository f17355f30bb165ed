"""The stretches of a long page that bear on a statement."""

import re
from collections.abc import Iterable
from itertools import pairwise

from authoring.rules.text.passages import PassageIndex, search_terms
from authoring.rules.text.words import COMMON, fold, words
from schemas.sources import Reading

Span = tuple[int, int]
_STRETCH = re.compile(
    r"(?s).{1,1000}\Z|.{400,1000}\n|.{400,1000}[.!?。！？]\s?|.{400,1000}\s|.{1000}"
)
MOST = 12_000
"""Characters of one page that the judge reads for one statement."""


def text_of(reading: Reading) -> str:
    return "\n".join(passage.text for passage in reading.passages)


class Stretches:
    def __init__(self, text: str) -> None:
        self.text = text
        self._spans = [found.span() for found in _STRETCH.finditer(text)]
        self._index = PassageIndex(text[start:end] for start, end in self._spans)

    def about(self, statement: str) -> list[Span]:
        """As many as the judge reads, first those that share the rarest words with it."""
        chosen, room = [], MOST
        for position in self._index.ranked(search_terms(statement)):
            start, end = self._spans[position]
            if (room := room - (end - start)) < 0:
                break
            chosen.append((start, end))
        return chosen


def joined(text: str, spans: Iterable[Span]) -> str:
    """In the page's order, with a sign where something is left out."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        pieces.append(("\n[…]\n" if start > done else "") + text[start:end])
        done = end
    return "".join(pieces)


def shared_words(passage: str, statement: str) -> list[Span]:
    """Where the passage has two or more of the statement's words in a row."""
    pairs = set(pairwise(fold(statement).split()))
    spans: list[Span] = []
    for one, other in pairwise(words(passage)):
        if (pair := (one.folded, other.folded)) in pairs and not COMMON.issuperset(pair):
            start = spans.pop()[0] if spans and spans[-1][1] > one.start else one.start
            spans.append((start, other.end))
    return spans
