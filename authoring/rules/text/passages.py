"""Turns passages into search terms, and ranks them by the terms that they share with a claim."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise

import tantivy

from authoring.rules.text.blurred import NUMBER_WORDS
from authoring.rules.text.dates import MONTHS
from authoring.rules.text.names import word_key
from authoring.rules.text.words import COMMON_WORDS, folded_words, is_unspaced

_IRREGULAR = """die death dead, born birth, marry marriage wed, write wrote written writer, win won,
    build built, begin began begun, become became, lead led, leave left, lose lost, make made,
    take took taken, give gave given, run ran, sell sold, buy bought, teach taught, hold held,
    sing sang sung singer, speak spoke spoken, fight fought, meet met, grow grew grown, go went,
    draw drew drawn, choose chose chosen, sink sank sunk, child children, woman women, man men,
    bury burial, fly flew flown, shoot shot, send sent, spend spent, direct director"""
_SAME_AS = {
    **{form: forms.split()[0] for forms in _IRREGULAR.split(",") for form in forms.split()},
    **{word: str(number) for word, number in NUMBER_WORDS.items()},
    **{month[:3]: month for month in MONTHS},
    "sept": "september",
}
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")
_FOOTNOTE = re.compile(r"\[\d{1,3}\]|[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_NUMBER = re.compile(r"0*(\d{1,12})(?:st|nd|rd|th)?", re.ASCII)


class PassageIndex:
    """The passages of one page, prepared so that they can be ranked for many claims."""

    def __init__(self, passages: Iterable[str]) -> None:
        self._positions: dict[str, list[int]] = defaultdict(list)
        self._size = 0
        for passage in passages:
            for term in search_terms(passage):
                self._positions[term].append(self._size)
            self._size += 1
        self._numbers = [(int(term), term) for term in self._positions if _NUMBER.fullmatch(term)]

    def holding(self, term: str) -> Sequence[int]:
        """Return the positions of the passages that have a term."""
        return self._positions.get(term, ())

    def numbers_between(self, low: int, high: int) -> list[str]:
        """Return the page's terms that are numbers from `low` to `high`."""
        return [term for number, term in self._numbers if low <= number <= high]

    def ranked(self, wanted: set[str]) -> list[int]:
        """Return the position of every passage, the best match for the `wanted` terms first.

        Each wanted term that a passage has adds its rarity to the passage's score. Passages with
        equal scores stay in the page's order.
        """
        scores = [0.0] * self._size
        for positions in map(self.holding, sorted(wanted)):
            weight = rarity(len(positions), len(scores))
            for position in positions:
                scores[position] += weight
        return sorted(range(len(scores)), key=scores.__getitem__, reverse=True)


def rarity(holding: int, total: int) -> float:
    """Return BM25's weight for a term that `holding` of `total` passages have."""
    return math.log(1 + (total - holding + 0.5) / (holding + 0.5))


def search_terms(*texts: str) -> set[str]:
    """Return the terms by which these texts are matched: their words' stems, without common words.

    Each two neighbouring Chinese or Japanese characters are a term too, since one says little.
    """
    terms: set[str] = set()
    for text in texts:
        in_order = terms_in_order(text)
        terms.update(in_order)
        if not text.isascii():
            terms.update(a + b for a, b in pairwise(in_order) if is_unspaced(a) and is_unspaced(b))
    return terms


def terms_in_order(text: str) -> list[str]:
    """Return the term of each word of a text, leaving out common words and footnote marks."""
    plain = _FOOTNOTE.sub(" ", _THOUSANDS.sub("", text))
    return list(filter(None, map(term_of, folded_words(plain))))


@lru_cache(maxsize=65_536)
def term_of(word: str) -> str:
    """Return a folded word's stem, a number's digits, or "" for a common word or single letter."""
    if word in COMMON_WORDS or re.fullmatch("[a-z]", word):
        return ""
    word = _SAME_AS.get(word, word)
    if number := _NUMBER.fullmatch(word):
        return number[1]
    return _stemmer().analyze(word)[0] if word.isascii() else word_key(word)


@cache
def _stemmer() -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.raw())
    return builder.filter(tantivy.Filter.stemmer("english")).build()
