"""The index that narrows a search to a few questions. It decides nothing about who sees them.

A search reads each question that the index offers, so words are only ever added. Questions are
listed by when they were made, so that a search can take the newest and stop at a full page.
"""

import struct
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from sqlmodel import Session, func, select
from sqlmodel.sql.expression import SelectOfScalar

from authoring.store import bulk
from authoring.store.tables import WordRow
from authoring.text.words import COMMON, fold, is_unspaced
from schemas.base import new_id

Rows = list[tuple[str, str, bytes]]

_STAMP = struct.Struct(">q")
_EPOCH, _TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_AT_ONCE = 250
_LONGEST = 24
_FEW = 3000
"""Where more have the word, reading the newest questions fills a page sooner."""
_UNLISTED = {word[:end] for word in COMMON for end in range(1, len(word) + 1)}


@lru_cache(maxsize=16_384)
def plain(text: str) -> str:
    # Half-width kana carry their voicing as a character of its own, until they are composed.
    return fold(unicodedata.normalize("NFKC", text))


def words_of(question: str, answer: str) -> set[str]:
    return {word[:_LONGEST] for word in f"{plain(question)} {plain(answer)}".split()} - COMMON


def rows_for(questions: Iterable[tuple[datetime, Iterable[str]]]) -> Rows:
    """From when each was made, and its words."""
    stamps, batch = defaultdict[str, bytearray](bytearray), new_id()
    for created_at, words in questions:
        stamp = _stamp(created_at)
        for word in words:
            stamps[word] += stamp
    return [(word, batch, bytes(stamps[word])) for word in sorted(stamps)]


def insert(db: Session, rows: Rows) -> None:
    bulk.insert_many(db, WordRow, "word batch stamps", rows)


def rarest(db: Session, terms: Iterable[str]) -> str:
    """The word of these folded terms that narrows a search most. Empty if none is rare."""
    best, fewest = "", _FEW
    for word in {word[:_LONGEST] for term in terms for word in term.split()} - _UNLISTED:
        # Other scripts, such as Thai, may not mark where a word begins.
        if word.isascii() or is_unspaced(word):
            sizes = _beginning(word).with_only_columns(func.length(WordRow.stamps))
            size = db.scalar(select(func.sum(sizes.limit(fewest).subquery().c[0]))) or 0
            if (count := size // _STAMP.size) < fewest:
                best, fewest = word, count
    return best


def candidates(db: Session, word: str, others: Iterable[datetime]) -> Iterator[list[datetime]]:
    """When the questions with this word were made, and the `others`. Newest first, in batches."""
    packed = b"".join([*db.connection().scalars(_beginning(word)).all(), *map(_stamp, others)])
    stamps = sorted({stamp for (stamp,) in _STAMP.iter_unpack(packed)}, reverse=True)
    for start in range(0, len(stamps), _AT_ONCE):
        yield [_EPOCH + stamp * _TICK for stamp in stamps[start : start + _AT_ONCE]]


def _beginning(word: str) -> SelectOfScalar[bytes]:
    return select(WordRow.stamps).where(WordRow.word >= word, WordRow.word < f"{word}\U0010ffff")


def _stamp(at: datetime) -> bytes:
    return _STAMP.pack((at - _EPOCH) // _TICK)
