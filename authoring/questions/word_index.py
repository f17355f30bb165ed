"""The index that narrows a search to a few questions. It decides nothing about who sees them.

A search reads each question that the index offers, so words are only ever added. Questions are
listed by when they were made, so that a search can take the newest and stop at a full page.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from sqlalchemy import bindparam
from sqlmodel import Session, col, func, select

from authoring.rules.text.words import COMMON, fold, is_unspaced
from authoring.store import bulk
from authoring.store.tables import WordRow
from schemas.base import new_id

WordRows = list[tuple[str, str, str]]

_DIGITS = 14  # of microseconds in hexadecimal, which then sort as text
_EPOCH, _TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_AT_ONCE = 200
_LONGEST = 24
_FEW = 3000
"""Where more have the word, reading the newest questions fills a page sooner."""
_UNLISTED = {word[:end] for word in COMMON for end in range(1, len(word) + 1)}
_BEGINS = (col(WordRow.word) >= bindparam("first"), col(WordRow.word) < bindparam("last"))
_STAMPS = select(func.aggregate_strings(col(WordRow.stamps), " ")).where(*_BEGINS)
_SIZES = select(func.length(WordRow.stamps) + 1).where(*_BEGINS).limit(bindparam("most"))
_SIZE = select(func.sum(_SIZES.subquery().c[0]))


@lru_cache(maxsize=16_384)
def plain(text: str) -> str:
    # Half-width kana carry their voicing as a character of its own, until they are composed.
    return fold(unicodedata.normalize("NFKC", text))


def words_of(question: str, answer: str) -> set[str]:
    return {word[:_LONGEST] for word in f"{plain(question)} {plain(answer)}".split()} - COMMON


def rows_for(questions: Iterable[tuple[datetime, Iterable[str]]]) -> WordRows:
    """From when each was made, and its words."""
    stamps, batch = defaultdict[str, list[str]](list), new_id()
    for created_at, words in questions:
        stamp = _stamp(created_at)
        for word in words:
            stamps[word].append(stamp)
    return [(word, batch, " ".join(stamps[word])) for word in sorted(stamps)]


def insert(db: Session, rows: WordRows) -> None:
    bulk.insert_many(db, WordRow, "word batch stamps", rows)


def rarest(db: Session, terms: Iterable[str]) -> str:
    """The word of these folded terms that narrows a search most. Empty if none is rare."""
    best, fewest = "", _FEW
    for word in {word[:_LONGEST] for term in terms for word in term.split()} - _UNLISTED:
        # Other scripts, such as Thai, may not mark where a word begins.
        if word.isascii() or is_unspaced(word):
            size = db.connection().scalar(_SIZE, {**_range(word), "most": fewest}) or 0
            if (count := size // (_DIGITS + 1)) < fewest:
                best, fewest = word, count
    return best


def candidates(db: Session, word: str, others: Iterable[datetime]) -> Iterator[list[datetime]]:
    """When the questions with this word were made, and the `others`. Newest first, in batches."""
    listed = db.connection().scalar(_STAMPS, _range(word)) or ""
    stamps = sorted(dict.fromkeys([*listed.split(), *map(_stamp, others)]), reverse=True)
    for start in range(0, len(stamps), _AT_ONCE):
        yield [_EPOCH + int(stamp, 16) * _TICK for stamp in stamps[start : start + _AT_ONCE]]


def _range(word: str) -> dict[str, object]:
    return {"first": word, "last": f"{word}\U0010ffff"}


def _stamp(at: datetime) -> str:
    return f"{(at - _EPOCH) // _TICK:0{_DIGITS}x}"
