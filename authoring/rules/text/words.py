"""This module splits text into words, and normalises them for comparison.

A "folded" word has no case, accents or full-width letters. Every matcher of text uses this module.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f"
_MARKS = "\u0300-\u036f\u00ad\u200b-\u200d\u2060\ufeff"
# Chinese and Japanese have no spaces, so each of their characters is a word.
_WORD = re.compile(rf"(?=\w)[{_UNSPACED}]|[^\W_{_UNSPACED}](?:[^\W_{_UNSPACED}]|[{_MARKS}])*")
# This table splits ASCII many times as fast. It lowers letters, and turns punctuation into spaces.
_ASCII_FOLDING = bytes(c if chr(c).isalnum() else 32 for c in range(256)).lower()
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_DROPPED = re.compile(f"[{_MARKS}]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_MAX_CACHED_LENGTH = 2000

COMMON_WORDS = frozenset(
    """a about after all also an and any are as at be been before being between both but by can did
    do does during each for from had has have he her here him his how i if in into is it its me more
    my name no nor not of on once one or other our out over person she so some such than that the
    their them then there these they this those through to under until up was we were what when
    where which while who whom whose why will with would you""".split()  # noqa: SIM905
)
"""English words that say nothing about a subject."""


class Word(NamedTuple):
    """One word of a text, in its folded form, with its offsets in the original text."""

    folded: str
    start: int
    end: int


@lru_cache(maxsize=16)  # Check after check asks for the words of the same question.
def words(text: str) -> Sequence[Word]:
    """Split a text into folded words, each with its offsets."""
    if not text.isascii():
        return [Word(_fold_word(found[0]), *found.span()) for found in _WORD.finditer(text)]
    parts = text.encode().translate(_ASCII_FOLDING).decode().split(" ")
    starts = accumulate((len(part) + 1 for part in parts), initial=0)
    return [Word(part, at, at + len(part)) for part, at in zip(parts, starts, strict=False) if part]


def folded_words(text: str) -> list[str]:
    """Split a text into folded words. This is faster than `words`, as it finds no offsets."""
    if text.isascii():
        return text.encode().translate(_ASCII_FOLDING).decode().split()
    return list(map(_fold_word, _WORD.findall(text)))


def fold(text: str) -> str:
    """Return the text's words, without case, accents, width or punctuation, joined by spaces."""
    return _fold_cached(text) if len(text) < _MAX_CACHED_LENGTH else " ".join(folded_words(text))


def collapse_spaces(text: str) -> str:
    """Return the text on one line, with single spaces and in Unicode's composed form."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def is_unspaced(text: str) -> bool:
    """Tell whether the text has Chinese or Japanese characters, which take no spaces."""
    return not text.isascii() and bool(_IS_UNSPACED.search(text))


def keywords(text: str) -> list[str]:
    """List a text's words as written, without repeats or common words, as for a search box."""
    found = re.findall(r"\w(?:[\w'’-]*\w)?", text)
    return list(dict.fromkeys(word for word in found if fold(word) not in COMMON_WORDS))


def pluralise(number: int, noun: str, plural: str = "") -> str:
    """Write a number with its noun in the singular or plural, such as "1 clue" or "1,200 clues"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def join_with_and(names: Sequence[str]) -> str:
    """Write one or more names as a list in a sentence, such as "Ann, Bo and Cy"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def name_clues(numbers: Sequence[int]) -> str:
    """Name one or more clues by their numbers, such as "clue 2" or "clues 1, 2 and 3"."""
    return f"{'clue' if len(numbers) == 1 else 'clues'} {join_with_and(list(map(str, numbers)))}"


@lru_cache(maxsize=1024)  # Check after check folds the same question and names.
def _fold_cached(text: str) -> str:
    return " ".join(folded_words(text))


@lru_cache(maxsize=65_536)
def _fold_word(word: str) -> str:
    bare = _DROPPED.sub("", unicodedata.normalize("NFKD", word))
    return unicodedata.normalize("NFC", bare.casefold().translate(_PLAIN_LETTERS))
