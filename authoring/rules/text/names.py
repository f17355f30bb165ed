"""This module finds names in a text. Leaks, search results and grading all use it.

A Chinese, Japanese, Thai, Lao, Khmer or Burmese name matches inside any longer run of characters,
and a Chinese or Japanese surname is found only after a middle dot. Numerals and single letters are
never slips, so Henry VIII is not Henry VII. A name made of common words needs its capitals.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from opencc import OpenCC
from rapidfuzz import process
from rapidfuzz.distance import OSA

from authoring.rules.text.affixes import prefix_length, stem_of
from authoring.rules.text.words import COMMON_WORDS, Word, folded_words, is_unspaced, words

ORDINARY_WORDS = COMMON_WORDS | {"am", "may", "us", "go", "yes"}
"""Words that are a name only by their capitals."""
_KATAKANA = re.compile("[\u30a1-\u30fa\u30fc\uff66-\uff9f]{2}")
_WITHIN_NUMBER = re.compile(r"\d[.,]\d")
_NUMBER_OR_INITIAL = re.compile(r"\d+|\b(?:[ivx]+|\w)\b")
APOSTROPHES = dict.fromkeys(map(ord, "ʻʼʾʿ"))


class Mention(NamedTuple):
    """One place where a text says a name, with its offsets in the text."""

    name: str
    start: int
    end: int


def find_names(text: str, names: Iterable[str], *, misspelt: bool = False) -> list[Mention]:
    """List the places where the text says any of these names, in order and without overlaps.

    Case, accents, width, hyphens, spacing and the forms of Chinese characters make no difference.
    Only whole words match, so "Ada" is not found in "Canada", but a particle may be joined on, as
    in 이순신이. Of two names that start together, the longer is kept. With `misspelt`, a typo of a
    letter or two matches too, which suits a question but is too loose for a page full of names.
    """
    spellings = {name: parts for name in names if (parts := _name_parts(name))}
    if not spellings:
        return []
    text_keys = _word_keys(text)
    found = list(_exact_mentions(text, text_keys, spellings))
    if not text.isascii():
        found += _affixed_mentions(text, text_keys, spellings)
    if misspelt:
        found += [
            typo
            for typo in _misspelt_mentions(text, text_keys, spellings)
            if not any(typo.start < other.end and other.start < typo.end for other in found)
        ]
    return without_overlaps(found)


def without_overlaps(mentions: Iterable[Mention]) -> list[Mention]:
    """Put mentions in order. Of two that overlap, keep the earlier, or else the longer."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept


def starts_sentence(text: str, offset: int) -> bool:
    """Tell whether the word at this offset is the first of a sentence."""
    return text[:offset].rstrip()[-1:] in ("", ".", "?", "!")


def _exact_mentions(
    text: str, text_keys: Sequence[str], spellings: dict[str, list[str]]
) -> Iterator[Mention]:
    """Yield each run of whole words that has a name's letters, however they are spaced."""
    letters = "".join(text_keys)
    present = {name: parts for name, parts in spellings.items() if "".join(parts) in letters}
    if not present:
        return
    boundaries = accumulate(map(len, text_keys), initial=0)
    word_at = {offset: number for number, offset in enumerate(boundaries)}
    for name, parts in present.items():
        key, at = "".join(parts), -1
        while (at := letters.find(key, at + 1)) >= 0:
            if at in word_at and at + len(key) in word_at:
                run = _words_between(text, word_at[at], word_at[at + len(key)])
                if _stands_alone(text, run) and _is_name(text, run, name, parts):
                    yield Mention(name, run[0].start, run[-1].end)


def _affixed_mentions(
    text: str, text_keys: Sequence[str], spellings: dict[str, list[str]]
) -> Iterator[Mention]:
    """Yield each name that has a particle joined to it. The particle is no part of the mention."""
    letters = "".join(text_keys)
    edges: list[int] = []
    for name, parts in spellings.items():
        key, at = "".join(parts), -1
        stem = stem_of(key)
        while (at := letters.find(stem, at + 1)) >= 0:
            edges = edges or list(accumulate(map(len, text_keys), initial=0))
            end = at + len(stem)
            first, stop = bisect_right(edges, at) - 1, bisect_left(edges, end)
            before, after = letters[edges[first] : at], letters[end : edges[stop]]
            skipped = prefix_length(key, before, after) if before or after else None
            if skipped is None or letters[edges[first] : edges[stop]] == key:
                continue
            run = _words_between(text, first, stop)
            start = _offset_after(text, run[0], skipped)
            end = _offset_after(text, run[-1], end - edges[stop - 1])
            if _stands_alone(text, run) and _numbers_in(text[start:end]) == _numbers_in(name):
                yield Mention(name, start, end)


def _offset_after(text: str, word: Word, count: int) -> int:
    """Return the offset in the text that follows the first `count` letters of a word's key."""

    def letters_before(offset: int) -> int:
        return len("".join(map(word_key, folded_words(text[word.start : offset]))))

    return bisect_right(range(word.end + 1), count, lo=word.start, key=letters_before) - 1


def _words_between(text: str, first: int, stop: int) -> list[Word]:
    """Return a slice of the text's words, each with its key in place of its folded form."""
    return [Word(word_key(folded), start, end) for folded, start, end in words(text)[first:stop]]


def _stands_alone(text: str, run: Sequence[Word]) -> bool:
    """Tell whether the words are not part of a longer number ("5" in "3.5") or katakana word."""
    start, end = run[0].start, run[-1].end
    return not (
        (start > 1 and _WITHIN_NUMBER.match(text, start - 2))
        or _WITHIN_NUMBER.match(text, end - 1)
        or (start and _KATAKANA.match(text, start - 1))
        or _KATAKANA.match(text, end - 1)
    )


def _is_name(text: str, run: Sequence[Word], name: str, parts: list[str]) -> bool:
    """Tell whether words that have the name's letters are the name, and not ordinary words."""
    written, run_keys = text[run[0].start : run[-1].end], [word.folded for word in run]
    if run_keys == parts:
        if name.islower() or not ORDINARY_WORDS.issuperset(parts):
            return True
        # "US", "It" and "The Who" are names only by their capitals.
        if name.isupper() and len(name) > 1:
            return written.isupper() or "." in written
        only_opens_sentence = (
            len(run) == 1 and starts_sentence(text, run[0].start) and written != text.strip()
        )
        return text[run[-1].start].isupper() and not only_opens_sentence
    if _numbers_in(written) != _numbers_in(name):
        return False
    if len("".join(parts)) >= 8 or written.isupper():
        return True
    # "Tomé" is not in "to me", nor "U.S." in "us".
    return ORDINARY_WORDS.isdisjoint(run_keys) or (
        not written.islower() and len(run) > 1 and " " not in written
    )


def _numbers_in(text: str) -> list[str]:
    """List the runs of digits in a text, without separators of thousands."""
    plain = unicodedata.normalize("NFKC", text)
    return re.findall(r"\d+", re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", plain))


def _misspelt_mentions(
    text: str, text_keys: Sequence[str], spellings: dict[str, list[str]]
) -> Iterator[Mention]:
    """Yield each run of words that is one typo from a name, or two from a long name."""
    letters = "".join(text_keys)
    for name, parts in spellings.items():
        key = "".join(parts)
        allowed = 1 if len(key) < 14 else 2
        if len(key) < 5 or is_unspaced(key) or not _may_hold_misspelling(letters, key, allowed):
            continue
        sizes = range(max(len(parts) - 1, 1), len(parts) + 2)
        near = sorted(
            (distance, size, first, run_letters)
            for size in sizes
            for run_letters, distance, first in process.extract(
                key, _runs(text_keys, size), scorer=OSA.distance, score_cutoff=allowed, limit=None
            )
            if distance
        )
        taken: set[Word] = set()
        for _, size, first, run_letters in near:
            run = _words_between(text, first, first + size)
            if taken.isdisjoint(run) and _is_typo(text, run, parts, run_letters):
                taken.update(run)
                yield Mention(name, run[0].start, run[-1].end)


def _may_hold_misspelling(letters: str, key: str, typos: int) -> bool:
    """Tell cheaply whether the letters could hold the key with at most this many typos.

    The key is cut into one more piece than there are typos, with a letter between pieces, so a
    misspelling leaves some piece intact. Few texts hold one, and the rest skip the fuzzy search.
    """
    step = (len(key) + 1) // (typos + 1)
    return any(key[n * step : (n + 1) * step - 1] in letters for n in range(typos + 1))


def _runs(keys: Sequence[str], size: int) -> list[str]:
    """Return the joined letters of every run of `size` neighbouring words."""
    return list(map("".join, zip(*(keys[first:] for first in range(size)), strict=False)))


def _is_typo(text: str, run: Sequence[Word], parts: list[str], run_letters: str) -> bool:
    """Tell whether words that are a letter or two from a name are more likely it than another."""
    key, run_keys = "".join(parts), [word.folded for word in run]
    markers = _NUMBER_OR_INITIAL.findall(" ".join(run_keys))
    if markers != _NUMBER_OR_INITIAL.findall(" ".join(parts)):
        return False  # Henry VII is not Henry VIII, nor vitamin A vitamin C.
    if len(key) >= 10:
        return True
    if (
        run_letters[0] != key[0]
        or len(run_keys) > len(parts)
        or ORDINARY_WORDS.issuperset(run_keys)
    ):
        return False
    if len(key) == len(run_letters) == 5 and sorted(key) != sorted(run_letters):
        return False  # Among short words, one changed letter makes another word.
    return len(key) >= 8 or text[run[0].start].isupper() or run_letters == f"{key}s"


def _name_parts(name: str) -> list[str]:
    """Return the keys of a name's words, without any that are empty."""
    return list(filter(None, _word_keys(name)))


@lru_cache(maxsize=256)
def _word_keys(text: str) -> list[str]:
    """Return the key of each word of a text or a name.

    This is cached because the checks search one text for many names, and many texts for one name.
    """
    return folded_words(text) if text.isascii() else list(map(word_key, folded_words(text)))


@lru_cache(maxsize=65_536)
def word_key(folded: str) -> str:
    """Return the form in which a folded word is compared, with Chinese characters simplified.

    This is cached because each Chinese or Japanese character takes three slow conversions.
    """
    if not is_unspaced(folded):
        return folded.translate(APOSTROPHES)
    for step in ("t2s", "jp2t", "t2s"):
        folded = _converter(step).convert(folded)
    # Half-width kana have their voicing marks apart, so all kana are taken apart.
    return unicodedata.normalize("NFD", folded)


@cache
def _converter(name: str) -> OpenCC:
    """Load one of OpenCC's dictionaries on first use, and keep it."""
    return OpenCC(name)
