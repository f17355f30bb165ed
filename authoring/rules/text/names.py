"""The one name matcher."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from opencc import OpenCC
from rapidfuzz import process
from rapidfuzz.distance import OSA

from authoring.rules.text.words import COMMON, Word, folded_words, is_unspaced, words

_ORDINARY = COMMON | {"am", "may", "us", "go", "yes"}
_KATAKANA = re.compile("[\u30a1-\u30fa\u30fc\uff66-\uff9f]{2}")
_WITHIN_NUMBER = re.compile(r"\d[.,]\d")
_MARKER = re.compile(r"\d+|\b(?:[ivx]+|\w)\b")
_APOSTROPHES = dict.fromkeys(map(ord, "ʻʼʾʿ"))


class Mention(NamedTuple):
    name: str
    start: int
    end: int


def find_names(text: str, names: Iterable[str], *, misspelt: bool = False) -> list[Mention]:
    """Where the text says any of these names, in order. Of two that overlap, the longer is kept.

    Case, accents, width, hyphens, spacing and the forms of Chinese characters make no difference.
    Only whole words match, so "Ada" is not found in "Canada". With `misspelt`, a slip of a letter
    or two matches too, which suits a question but is too loose for a page full of names.
    """
    if not (spellings := {name: parts for name in names if (parts := _spelling(name))}):
        return []
    found = list(_exact(text, spellings))
    if misspelt:
        found += [
            slip
            for slip in _slips(text, spellings)
            if not any(slip.start < other.end and other.start < slip.end for other in found)
        ]
    if len(found) < 2:
        return found
    kept: list[Mention] = []
    for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept


def starts_sentence(text: str, place: int) -> bool:
    return text[:place].rstrip()[-1:] in ("", ".", "?", "!")


@lru_cache(maxsize=4)  # one question is searched for many names in turn
def _letters(text: str) -> str:
    """Its words, run together. Most texts lack a name's, and need no closer look."""
    return "".join(_keys(text))


@lru_cache(maxsize=4)
def _edges(text: str) -> dict[int, int]:
    """By its offset in `_letters`, the number of the word that starts there."""
    return {at: n for n, at in enumerate(accumulate(map(len, _keys(text)), initial=0))}


@lru_cache(maxsize=4)
def _row(text: str) -> Sequence[Word]:
    if text.isascii():
        return words(text)
    return [Word(_key(folded), start, end) for folded, start, end in words(text)]


def _exact(text: str, spellings: dict[str, list[str]]) -> Iterator[Mention]:
    letters = _letters(text)
    for name, parts in spellings.items():
        key, at = "".join(parts), -1
        while (at := letters.find(key, at + 1)) >= 0:
            if at in (edges := _edges(text)) and at + len(key) in edges:
                run = _row(text)[edges[at] : edges[at + len(key)]]
                if _stands_alone(text, run) and _is_name(text, run, name, parts):
                    yield Mention(name, run[0].start, run[-1].end)


def _stands_alone(text: str, run: Sequence[Word]) -> bool:
    """It is no piece of a longer number ("5" in "3.5") or of a longer word in katakana."""
    start, end = run[0].start, run[-1].end
    return not (
        (start > 1 and _WITHIN_NUMBER.match(text, start - 2))
        or _WITHIN_NUMBER.match(text, end - 1)
        or (start and _KATAKANA.match(text, start - 1))
        or _KATAKANA.match(text, end - 1)
    )


def _is_name(text: str, run: Sequence[Word], name: str, parts: list[str]) -> bool:
    """Whether words with the name's letters are the name, and not ordinary words."""
    said, given = text[run[0].start : run[-1].end], [word.folded for word in run]
    if given == parts:
        if name.islower() or not _ORDINARY.issuperset(parts):
            return True
        # "US", "It" and "The Who" are names only by their capitals.
        if name.isupper() and len(name) > 1:
            return said.isupper() or "." in said
        quiet = len(run) == 1 and starts_sentence(text, run[0].start) and said != text.strip()
        return text[run[-1].start].isupper() and not quiet
    if _digits(said) != _digits(name):
        return False
    if len("".join(parts)) >= 8 or said.isupper():
        return True
    # "Tomé" is not in "to me", nor "U.S." in "us".
    return _ORDINARY.isdisjoint(given) or (not said.islower() and len(run) > 1 and " " not in said)


def _digits(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text)
    return re.findall(r"\d+", re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", plain))


def _slips(text: str, spellings: dict[str, list[str]]) -> Iterator[Mention]:
    for name, parts in spellings.items():
        key = "".join(parts)
        allowed = 1 if len(key) < 14 else 2
        if len(key) < 5 or is_unspaced(key) or not _may_be_near(_letters(text), key, allowed):
            continue
        sizes = range(max(len(parts) - 1, 1), len(parts) + 2)
        near = sorted(
            (distance, size, first, given)
            for size in sizes
            for given, distance, first in process.extract(
                key, _runs(text, size), scorer=OSA.distance, score_cutoff=allowed, limit=None
            )
            if distance
        )
        taken: set[Word] = set()
        for _, size, first, given in near:
            run = _row(text)[first : first + size]
            if taken.isdisjoint(run) and _is_slip(text, run, name, given):
                taken.update(run)
                yield Mention(name, run[0].start, run[-1].end)


def _may_be_near(letters: str, key: str, slips: int) -> bool:
    """Of one piece more than there are slips, one is intact, if they stand a letter apart."""
    step = (len(key) + 1) // (slips + 1)
    return any(key[n * step : (n + 1) * step - 1] in letters for n in range(slips + 1))


@lru_cache(maxsize=16)
def _runs(text: str, size: int) -> list[str]:
    """The letters of each run of so many words."""
    keys = _keys(text)
    return list(map("".join, zip(*(keys[first:] for first in range(size)), strict=False)))


def _is_slip(text: str, run: Sequence[Word], name: str, given: str) -> bool:
    """Whether words that are a letter or two from the name are more likely it than another."""
    parts, said = _spelling(name), [word.folded for word in run]
    key = "".join(parts)
    if _MARKER.findall(" ".join(said)) != _MARKER.findall(" ".join(parts)):
        return False  # Henry VII is not Henry VIII, nor vitamin A vitamin C.
    if len(key) >= 10:
        return True
    if given[0] != key[0] or len(said) > len(parts) or _ORDINARY.issuperset(said):
        return False
    if len(key) == len(given) == 5 and sorted(key) != sorted(given):
        return False  # Among short words, one changed letter makes another word.
    return len(key) >= 8 or text[run[0].start].isupper() or given == f"{key}s"


@lru_cache(maxsize=256)
def _spelling(name: str) -> list[str]:
    return list(filter(None, _keys(name)))


@lru_cache(maxsize=16)
def _keys(text: str) -> list[str]:
    return folded_words(text) if text.isascii() else list(map(_key, folded_words(text)))


@lru_cache(maxsize=65_536)
def _key(folded: str) -> str:
    if not is_unspaced(folded):
        return folded.translate(_APOSTROPHES)
    for step in ("t2s", "jp2t", "t2s"):
        folded = _converter(step).convert(folded)
    # Half-width kana have their voicing marks apart, so all kana are taken apart.
    return unicodedata.normalize("NFD", folded)


@cache
def _converter(name: str) -> OpenCC:
    return OpenCC(name)
