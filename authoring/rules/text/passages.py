"""Ranks the passages of a page by how likely each is to support a claim."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from authoring.rules.text.words import COMMON_WORDS, folded_words, is_unspaced

_ENGLISH_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|es|e|s)$")


class PassageIndex:
    """The passages of one page, prepared so that they can be ranked for many claims."""

    def __init__(self, passages: Iterable[str]) -> None:
        self._terms = [search_terms(passage) for passage in passages]
        self._passage_counts = Counter(term for terms in self._terms for term in terms)

    def ranked(self, wanted: set[str]) -> list[int]:
        """Return the position of every passage, the best match for the `wanted` terms first.

        Each wanted term that a passage contains adds to its score, and adds more the fewer of the
        page's passages contain it. Passages with equal scores stay in the page's order.
        """

        def score(position: int) -> float:
            shared = wanted & self._terms[position]
            return math.fsum(1 / (1 + self._passage_counts[term]) for term in shared)

        return sorted(range(len(self._terms)), key=score, reverse=True)

    def contains_any(self, position: int, wanted: set[str]) -> bool:
        """Return whether the passage at this position contains any of the `wanted` terms."""
        return not wanted.isdisjoint(self._terms[position])


def search_terms(*texts: str) -> set[str]:
    """Return the terms by which these texts are matched: their words' stems, without common words.

    Each two neighbouring Chinese or Japanese characters are a term too, since one says little.
    """
    terms: set[str] = set()
    for text in texts:
        words = folded_words(text)
        terms.update(filter(None, map(_stem, words)))
        if not text.isascii():
            terms.update("".join(pair) for pair in pairwise(words) if all(map(is_unspaced, pair)))
    return terms


@lru_cache(maxsize=65_536)
def _stem(word: str) -> str:
    """Return a word without its English ending, or "" for a common word or a single letter."""
    if word in COMMON_WORDS or re.fullmatch("[a-z]", word):
        return ""
    return _ENGLISH_ENDING.sub("", word)
