"""This module ranks the sentences of several sources by how well each supports a claim.

A sentence scores the rarity of each of the claim's terms that it has. The shares below add to that.
They were chosen on the tuning half of tests/benchmarks/proposals.py.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from authoring.rules.text.blurred import blurred_ranges
from authoring.rules.text.dates import MONTHS
from authoring.rules.text.passages import PassageIndex, rarity, search_terms, terms_in_order
from authoring.rules.text.rewriting import Span
from authoring.rules.text.sentence_ends import is_prose, sentence_spans, with_line_ends
from authoring.rules.text.words import is_unspaced
from schemas.sources import Reading

_IN_PHRASE = 0.4
"""For a term that stands beside the same word as in the claim."""
_FIRST_MENTION = 0.35
"""For a term that no earlier sentence has, since a text states a fact and then refers to it."""
_NEXT_DOOR = 0.45
"""For a term that only the sentence before or after has."""
_KNOWN_NAME = 0.45
"""For the name of what a claim is about, which a sentence may leave to "she" or to the title."""
_WEAK_TERM = 0.35
"""For a lone Chinese character, or a word of a range such as the "1950" of "from 1950 to 1959"."""
_NOT_PROSE = 0.8
"""What is left of the score of a heading, menu or caption."""
_AT_THE_END = 0.75
"""What is left of the score of a page's last sentence, where comments and other stories are."""
_READ_FOR_PHRASES = 30
_LONGEST = 700
_PIECE = re.compile(rf"\S.{{0,{_LONGEST}}}(?<=[^\s\d-])(?=\s|$)|\S.{{0,{_LONGEST}}}")
_LINE_NUMBER = re.compile(r"\W*\d{0,2}\W*")
_CHINESE_MONTH = re.compile(r"(?<!\d)(1[0-2]|0?[1-9])\s?月")

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class Sought:
    """What a sentence should say: a claim's words, and the spellings of each thing it is about."""

    words: str
    names: tuple[tuple[str, ...], ...] = ()

    @cached_property
    def shares(self) -> dict[str, float]:
        """The terms of the words, each with the share of its rarity that it scores."""
        exact = self.words
        for found in blurred_ranges(self.words):
            exact = exact[: found.start] + " " * (found.end - found.start) + exact[found.end :]
        months = [MONTHS[int(month) - 1] for month in _CHINESE_MONTH.findall(exact)]
        strong = {
            term for term in search_terms(exact, *months) if len(term) > 1 or not is_unspaced(term)
        }
        return dict.fromkeys(search_terms(self.words), _WEAK_TERM) | dict.fromkeys(strong, 1.0)


class SentenceIndex:
    """The sentences and table rows of one source, in order.

    `lines` are those of a plain text's file. Its passages join them, headings and all.
    """

    def __init__(self, reading: Reading, lines: Sequence[str] = ()) -> None:
        self.reading = reading
        self.text = with_line_ends("\n".join(one.text for one in reading.passages), lines)
        self.starts = [0, *accumulate(len(one.text) + 1 for one in reading.passages)]
        """Where each passage starts in `text`, and then where another would."""
        self.spans = [
            (start + first, start + last)
            for start, stop in pairwise(self.starts)
            for first, last in _quotable_spans(self.text[start : stop - 1])
        ]

    def __getitem__(self, position: int) -> str:
        start, end = self.spans[position]
        return self.text[start:end]

    def __iter__(self) -> Iterator[str]:
        return (self.text[start:end] for start, end in self.spans)

    def __len__(self) -> int:
        return len(self.spans)

    def locator_at(self, offset: int) -> str:
        """Return the locator of the passage that holds this offset of `text`."""
        return self.reading.passages[bisect_right(self.starts, offset) - 1].locator

    def touching(self, start: int, end: int) -> range:
        """Return the positions of the sentences that overlap a span of `text`."""
        first = bisect_right(self.spans, start, key=lambda span: span[1])
        return range(first, bisect_left(self.spans, end, key=lambda span: span[0]))

    @cached_property
    def terms(self) -> PassageIndex:
        return PassageIndex(self)

    @cached_property
    def is_row(self) -> NDArray[np.bool_]:
        return np.array(["\t" in sentence for sentence in self], dtype=bool)

    @cached_property
    def standing(self) -> Scores:
        """The share of its score that each sentence keeps, by its form and its place."""
        by_form = [1 if is_prose(text) or "\t" in text else _NOT_PROSE for text in self]
        return np.linspace(1, _AT_THE_END, len(self)) * np.array(by_form, dtype=np.float64)

    def having(self, terms: Iterable[str]) -> Scores:
        """Return 1 for each sentence that has any of these terms, and 0 for the others."""
        found = np.zeros(len(self))
        found[[position for term in terms for position in self.terms.holding(term)]] = 1
        return found


class Match(NamedTuple):
    """One sentence, by the positions of its source and of itself there, with its score."""

    score: float
    source: int
    position: int


def _quotable_spans(text: str) -> Iterator[Span]:
    """Yield a passage's sentences, or a table's whole row. Those too long to show are cut up."""
    is_row = "\t" in text and "\n" not in text and len(text) <= _LONGEST
    for start, end in [(0, len(text))] if is_row else sentence_spans(text):
        if end - start > _LONGEST:
            yield from (piece.span() for piece in _PIECE.finditer(text, start, end))
        elif not _LINE_NUMBER.fullmatch(text, start, end):
            yield start, end


def best_sentences(sources: Sequence[SentenceIndex], sought: Sought) -> Iterator[Match]:
    """Yield the sentences that share a word, a number or a name with a claim, the best first."""
    total = sum(map(len, sources))
    name_terms = search_terms(*(name for names in sought.names for name in names))
    weights = {
        term: rarity(sum(len(source.terms.holding(term)) for source in sources), total)
        for term in (*sought.shares, *name_terms)
    }
    scores = [np.zeros(len(source)) for source in sources]
    shared = [np.zeros(len(source)) for source in sources]
    for found, share in _findings(sources, sought):
        weight = share * rarity(int(sum(has.sum() for has in found)), total)
        for number, has in enumerate(found):
            scores[number] += weight * _credit(sources[number], has)
            if share == 1:
                shared[number] += has
    for number, source in enumerate(sources):
        for names in sought.names:
            score, is_named = _name_scores(source, names, sought, weights)
            scores[number] += score
            shared[number] += is_named
        scores[number] *= source.standing
    matches = sorted(
        (
            Match(score, number, position)
            for number, positions in enumerate(map(np.flatnonzero, shared))
            for position, score in zip(
                positions.tolist(), scores[number][positions].tolist(), strict=True
            )
        ),
        key=lambda match: -match.score,
    )
    pairs = set(pairwise(terms_in_order(sought.words)))

    def score_with_phrases(match: Match) -> float:
        source = sources[match.source]
        phrases = pairs.intersection(pairwise(terms_in_order(source[match.position])))
        terms = sorted({term for pair in phrases for term in pair})
        gain = sum(weights[term] * sought.shares[term] for term in terms)
        return match.score + _IN_PHRASE * gain * float(source.standing[match.position])

    yield from sorted(matches[:_READ_FOR_PHRASES], key=score_with_phrases, reverse=True)
    yield from matches[_READ_FOR_PHRASES:]


def _findings(
    sources: Sequence[SentenceIndex], sought: Sought
) -> Iterator[tuple[list[Scores], float]]:
    """Yield, for each term and range of a claim, each source's sentences with it, and its share."""
    for term, share in sorted(sought.shares.items()):
        yield [source.having([term]) for source in sources], share
    for low, high, start, end, _ in blurred_ranges(sought.words):
        own = [term for term in search_terms(sought.words[start:end]) if term[0].isdigit()]
        yield [one.having(own + one.terms.numbers_between(low, high)) for one in sources], 1


def _credit(source: SentenceIndex, has: Scores) -> Scores:
    """Return the share of a term's weight that each sentence earns, given those that have it."""
    beside = np.zeros(len(has))
    beside[1:] = has[:-1]
    beside[:-1] = np.maximum(beside[:-1], has[1:])
    beside[source.is_row] = 0  # A row says nothing of the next.
    credit = np.maximum(has, _NEXT_DOOR * beside)
    if has.any() and not source.is_row[first := has.argmax()]:
        credit[first] += _FIRST_MENTION
    return credit


def _name_scores(
    source: SentenceIndex, names: Sequence[str], sought: Sought, weights: dict[str, float]
) -> tuple[Scores, Scores]:
    """Return what each sentence scores by one thing's best spelling, and 1 if it has one whole.

    Every sentence of a page whose title names the thing scores a little. Where the claim joins two
    things, a sentence is expected to name the one that the title does not.
    """
    title = search_terms(source.reading.title)
    best, is_named, in_title = np.zeros(len(source)), np.zeros(len(source)), 0.0
    for terms in {frozenset(search_terms(name)) for name in names} - {frozenset()}:
        found = {term: source.having([term]) for term in sorted(terms)}
        # A long name is no more telling than one of two words.
        worth = {t: weights[t] * min(1, 2 / len(terms)) for t in found if t not in sought.shares}
        best = np.maximum(best, sum(weight * found[term] for term, weight in worth.items()))
        is_named = np.maximum(is_named, np.min(list(found.values()), axis=0))
        if terms <= title:
            in_title = max(in_title, sum(worth.values()))
    share = 1 if len(sought.names) > 1 and not in_title else _KNOWN_NAME
    return share * (best + in_title), is_named
