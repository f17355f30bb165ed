"""This module finds texts that are near duplicates, and passages that one copies from another."""

import hashlib
import zlib
from collections.abc import Callable, Iterable

from authoring.rules.text.words import COMMON_WORDS, fold, folded_words, is_unspaced, words

MIN_SIMILARITY = 0.7
# Texts whose similarity is exactly the threshold above share a band with probability
# 1 - (1 - 0.7**4)**16, or 99%.
_BANDS, _ROWS = 16, 4
_ODD_MULTIPLIERS = bytes(
    byte | 1 for byte in hashlib.shake_128(b"likeness").digest(_BANDS * _ROWS * 8)
)
_MIN_RUN_WORDS, _MIN_UNSPACED_RUN_WORDS = 8, 14


def terms(text: str) -> frozenset[str]:
    """Return the set of a text's folded words, without the common English ones."""
    return frozenset(fold(text).split()) - COMMON_WORDS


def are_near_duplicates(one: frozenset[str], other: frozenset[str]) -> bool:
    """Tell whether two sets of terms are near duplicates, by their Jaccard similarity."""
    shared = len(one & other)
    return bool(one) and shared >= MIN_SIMILARITY * (len(one) + len(other) - shared)


def minhash_bands(text: str) -> list[int]:
    """Return the text's MinHash band keys, which are never negative.

    Near duplicates almost always share a key, and other texts seldom do.
    """
    import numpy as np

    if not (hashes := [zlib.crc32(term.encode()) for term in terms(text)]):
        return []
    # Multiplying by an odd number modulo 2**64 permutes the hashes.
    odd = np.frombuffer(_ODD_MULTIPLIERS, "<u8")
    least = (np.array(hashes, np.uint64)[:, None] * odd).min(axis=0)
    keys: list[int] = (least.reshape(_BANDS, _ROWS).sum(axis=1) >> 1).tolist()
    return keys


def shared_runs(
    text: str, sources: Iterable[str], names: Callable[[], Iterable[tuple[int, int]]] = list
) -> list[tuple[int, int]]:
    """Return the spans of the long passages that the text shares word for word with a source.

    The sources must have been through `fold`. A name has only one wording, so each span that
    `names` returns counts as a single word.
    """
    folded = folded_words(text)
    size = _MIN_UNSPACED_RUN_WORDS if is_unspaced(text) else _MIN_RUN_WORDS
    all_sources = " | ".join(f" {source} " for source in sources)
    # Any shared passage holds one of these half-length blocks whole, so most texts stop here.
    half = size // 2
    if not any(
        " ".join(folded[at : at + half]) in all_sources
        for at in range(0, len(folded) - half + 1, half)
    ):
        return []
    text_words, spans = words(text), list(names())
    is_counted = [not any(start < word.start < end for start, end in spans) for word in text_words]
    runs: list[tuple[int, int]] = []
    for first in range(len(text_words) - size + 1):
        if " ".join(folded[first : first + size]) not in all_sources:
            continue
        last = first + size
        while last < len(text_words) and sum(is_counted[first:last]) < size:
            last += 1
        if (
            sum(is_counted[first:last]) == size
            and f" {' '.join(folded[first:last])} " in all_sources
        ):
            start = (
                runs.pop()[0]
                if runs and runs[-1][1] > text_words[first].start
                else text_words[first].start
            )
            runs.append((start, text_words[last - 1].end))
    return runs
