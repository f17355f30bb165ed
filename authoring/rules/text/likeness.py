"""How alike two texts are: as wholes, and in runs of words that one took from the other."""

import hashlib
import zlib
from collections.abc import Callable, Iterable

from authoring.rules.text.words import COMMON, fold, folded_words, is_unspaced, words

ALIKE = 0.7
# Texts that are just ALIKE share a band with probability 1 - (1 - 0.7**4)**16, or 99%.
_BANDS, _ROWS = 16, 4
_ODD = bytes(one | 1 for one in hashlib.shake_128(b"likeness").digest(_BANDS * _ROWS * 8))
_RUN, _UNSPACED_RUN = 8, 14


def terms(text: str) -> frozenset[str]:
    return frozenset(fold(text).split()) - COMMON


def alike(one: frozenset[str], other: frozenset[str]) -> bool:
    shared = len(one & other)
    return bool(one) and shared >= ALIKE * (len(one) + len(other) - shared)


def bands(text: str) -> list[int]:
    """MinHash keys, none negative. Texts that are alike nearly always share one; others seldom."""
    import numpy as np

    if not (hashes := [zlib.crc32(term.encode()) for term in terms(text)]):
        return []
    # To multiply by an odd number, and overflow, is to shuffle the hashes.
    odd = np.frombuffer(_ODD, "<u8")
    least = (np.array(hashes, np.uint64)[:, None] * odd).min(axis=0)
    keys: list[int] = (least.reshape(_BANDS, _ROWS).sum(axis=1) >> 1).tolist()
    return keys


def shared_runs(
    text: str, sources: Iterable[str], names: Callable[[], Iterable[tuple[int, int]]] = list
) -> list[tuple[int, int]]:
    """The long stretches of the text that a source, given folded, has word for word.

    A name has only one wording, so each span that `names` gives counts as a single word.
    """
    folded = folded_words(text)
    size = _UNSPACED_RUN if is_unspaced(text) else _RUN
    everything = " | ".join(f" {source} " for source in sources)
    # A run holds one of these blocks whole, and few texts share even that much.
    half = size // 2
    if not any(
        " ".join(folded[at : at + half]) in everything
        for at in range(0, len(folded) - half + 1, half)
    ):
        return []
    row, spans = words(text), list(names())
    counts = [not any(start < word.start < end for start, end in spans) for word in row]
    runs: list[tuple[int, int]] = []
    for first in range(len(row) - size + 1):
        if " ".join(folded[first : first + size]) not in everything:
            continue
        last = first + size
        while last < len(row) and sum(counts[first:last]) < size:
            last += 1
        if sum(counts[first:last]) == size and f" {' '.join(folded[first:last])} " in everything:
            start = runs.pop()[0] if runs and runs[-1][1] > row[first].start else row[first].start
            runs.append((start, row[last - 1].end))
    return runs
