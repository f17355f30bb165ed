"""Chooses the parts of a long page that the judge reads to check a statement."""

import re
from collections.abc import Iterable
from itertools import pairwise

from authoring.rules.text.passages import PassageIndex, search_terms
from authoring.rules.text.words import COMMON_WORDS, fold, words
from schemas.sources import Reading

Span = tuple[int, int]
"""The start and end of a part of a text, as character offsets."""
_STRETCH = re.compile(
    r"(?s).{1,1000}\Z|.{400,1000}\n|.{400,1000}[.!?。！？]\s?|.{400,1000}\s|.{1000}"
)
MAX_CHARACTERS_SHOWN = 12_000
"""The judge reads at most this many characters of one page for one statement."""


def text_of(reading: Reading) -> str:
    """Return a saved page's whole text, with each passage on a new line."""
    return "\n".join(passage.text for passage in reading.passages)


class PageStretches:
    """A page's text, cut into stretches of about 1,000 characters that can be ranked."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._spans = [found.span() for found in _STRETCH.finditer(text)]
        self._index = PassageIndex(text[start:end] for start, end in self._spans)

    def about(self, statement: str) -> list[Span]:
        """Return as many stretches as the judge reads, the best match for the statement first."""
        chosen, room = [], MAX_CHARACTERS_SHOWN
        for position in self._index.ranked(search_terms(statement)):
            start, end = self._spans[position]
            if (room := room - (end - start)) < 0:
                break
            chosen.append((start, end))
        return chosen


def join_stretches(text: str, spans: Iterable[Span]) -> str:
    """Join these parts of a text in the text's order, with "[…]" where text was skipped."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        pieces.append(("\n[…]\n" if start > done else "") + text[start:end])
        done = end
    return "".join(pieces)


def shared_words(passage: str, statement: str) -> list[Span]:
    """Return the spans in which a passage repeats two or more consecutive words of a statement."""
    pairs = set(pairwise(fold(statement).split()))
    spans: list[Span] = []
    for first, second in pairwise(words(passage)):
        if (pair := (first.folded, second.folded)) in pairs and not COMMON_WORDS.issuperset(pair):
            start = spans.pop()[0] if spans and spans[-1][1] > first.start else first.start
            spans.append((start, second.end))
    return spans
