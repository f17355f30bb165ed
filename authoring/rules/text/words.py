"""The one normaliser: text as a row of comparable words that remember where they stood."""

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
# The same for ASCII, many times as fast: letters are lowered, and all but words becomes spaces.
_ASCII = bytes(c if chr(c).isalnum() else 32 for c in range(256)).lower()
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_DROPPED = re.compile(f"[{_MARKS}]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_SHORT = 2000

COMMON = frozenset(
    """a about after all also an and any are as at be been before being between both but by can did
    do does during each for from had has have he her here him his how i if in into is it its me more
    my name no nor not of on once one or other our out over person she so some such than that the
    their them then there these they this those through to under until up was we were what when
    where which while who whom whose why will with would you""".split()  # noqa: SIM905
)
"""English words that say nothing about a subject."""


class Word(NamedTuple):
    folded: str
    start: int
    end: int


@lru_cache(maxsize=16)  # the checks ask for one question's again and again
def words(text: str) -> Sequence[Word]:
    if not text.isascii():
        return [Word(_fold(found[0]), *found.span()) for found in _WORD.finditer(text)]
    parts = text.encode().translate(_ASCII).decode().split(" ")
    starts = accumulate((len(part) + 1 for part in parts), initial=0)
    return [Word(part, at, at + len(part)) for part, at in zip(parts, starts, strict=False) if part]


def folded_words(text: str) -> list[str]:
    """`words` without their places, which take most of its time."""
    if text.isascii():
        return text.encode().translate(_ASCII).decode().split()
    return list(map(_fold, _WORD.findall(text)))


def fold(text: str) -> str:
    """The text without case, accents, width or punctuation."""
    return _short(text) if len(text) < _SHORT else " ".join(folded_words(text))


def squeeze(text: str) -> str:
    """The text on one line, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def is_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_IS_UNSPACED.search(text))


def keywords(text: str) -> list[str]:
    """What somebody would type into a search box, as written and without repeats."""
    found = re.findall(r"\w(?:[\w'’-]*\w)?", text)
    return list(dict.fromkeys(word for word in found if fold(word) not in COMMON))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


@lru_cache(maxsize=1024)  # a question, its names and their parts are folded by check after check
def _short(text: str) -> str:
    return " ".join(folded_words(text))


@lru_cache(maxsize=65_536)
def _fold(word: str) -> str:
    bare = _DROPPED.sub("", unicodedata.normalize("NFKD", word))
    return unicodedata.normalize("NFC", bare.casefold().translate(_PLAIN_LETTERS))
