"""The word index, which narrows a search to a few questions. It does not check who may see them.

A search reads each question that the index offers, so stale entries do no harm and an edit only
adds words. The index names a question by its *stamp*, the time of its creation, so that a search
can start with the newest and stop at a full page.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, func, select

from authoring.rules.text.words import COMMON_WORDS, fold, is_unspaced
from authoring.store import bulk
from authoring.store.tables import WordRow
from schemas.base import new_id

WordRows = list[tuple[str, str, str]]
"""Rows of the index. Each is a word, the id of a batch, and stamps separated by spaces."""

_STAMP_DIGITS = 14  # microseconds in hexadecimal, padded so that stamps sort as text
_EPOCH, _MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_BATCH_SIZE = 200
_MAX_WORD_LENGTH = 24
_RARE_BELOW = 3000
"""If this many questions have a word, the index is no faster than reading the newest ones."""
_COMMON_PREFIXES = {word[:end] for word in COMMON_WORDS for end in range(1, len(word) + 1)}
_HAS_PREFIX = (col(WordRow.word) >= bindparam("first"), col(WordRow.word) < bindparam("last"))
_STAMPS = select(func.aggregate_strings(col(WordRow.stamps), " ")).where(*_HAS_PREFIX)
_STAMP_LENGTHS = (
    select(func.length(WordRow.stamps) + 1).where(*_HAS_PREFIX).limit(bindparam("limit"))
)
_TOTAL_LENGTH = select(func.sum(_STAMP_LENGTHS.subquery().c[0]))


@lru_cache(maxsize=16_384)
def fold_for_search(text: str) -> str:
    """Fold a text's case, accents and character widths, as the index and searches compare it."""
    # Half-width kana carry their voicing as a character of its own, until they are composed.
    return fold(unicodedata.normalize("NFKC", text))


def words_of(question: str, answer: str) -> set[str]:
    """Return the words to index for a question and its answer, leaving out common ones."""
    return {
        word[:_MAX_WORD_LENGTH]
        for word in f"{fold_for_search(question)} {fold_for_search(answer)}".split()
    } - COMMON_WORDS


def rows_for(questions: Iterable[tuple[datetime, Iterable[str]]], import_id: str = "") -> WordRows:
    """Build the index's rows from the time of creation and the words of each question.

    An import gives its id, by which the rows are found again if it does not finish.
    """
    stamps, batch = defaultdict[str, list[str]](list), import_id + new_id()
    for created_at, words in questions:
        stamp = _stamp(created_at)
        for word in words:
            stamps[word].append(stamp)
    return [(word, batch, " ".join(stamps[word])) for word in sorted(stamps)]


def insert(db: Session, rows: WordRows) -> None:
    bulk.insert_many(db, WordRow, "word batch stamps", rows)


def words_by_batch(db: Session, import_id: str) -> dict[str, list[str]]:
    """Return the words that an import has put in the index, by the id of their batch."""
    query = select(WordRow.batch, WordRow.word).where(col(WordRow.batch).startswith(import_id))
    words = defaultdict(list)
    for batch, word in db.exec(query):
        words[batch].append(word)
    return words


def remove(db: Session, batch: str, words: Iterable[str]) -> None:
    """Delete one batch's rows for these words."""
    db.exec(delete(WordRow).filter_by(batch=batch).where(col(WordRow.word).in_(words)))


def rarest(db: Session, terms: Iterable[str]) -> str:
    """Return the word of these folded terms that fewest questions have, or "" if none is rare."""
    best, fewest = "", _RARE_BELOW
    for word in {
        word[:_MAX_WORD_LENGTH] for term in terms for word in term.split()
    } - _COMMON_PREFIXES:
        # Other scripts, such as Thai, may not mark where a word begins.
        if word.isascii() or is_unspaced(word):
            size = (
                db.connection().scalar(_TOTAL_LENGTH, {**_prefix_range(word), "limit": fewest}) or 0
            )
            if (count := size // (_STAMP_DIGITS + 1)) < fewest:
                best, fewest = word, count
    return best


def candidates(db: Session, word: str, others: Iterable[datetime]) -> Iterator[list[datetime]]:
    """Yield the creation times of the questions in which a word begins with `word`, in batches.

    The times in `others` are merged in, and the newest come first.
    """
    listed = db.connection().scalar(_STAMPS, _prefix_range(word)) or ""
    stamps = sorted(dict.fromkeys([*listed.split(), *map(_stamp, others)]), reverse=True)
    for start in range(0, len(stamps), _BATCH_SIZE):
        yield [
            _EPOCH + int(stamp, 16) * _MICROSECOND for stamp in stamps[start : start + _BATCH_SIZE]
        ]


def _prefix_range(word: str) -> dict[str, object]:
    """Return the query parameters that select every word that begins with this one."""
    return {"first": word, "last": f"{word}\U0010ffff"}


def _stamp(at: datetime) -> str:
    return f"{(at - _EPOCH) // _MICROSECOND:0{_STAMP_DIGITS}x}"
