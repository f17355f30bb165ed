"""The index of similar questions, in which those with like wording or one anchor share a key."""

from array import array
from collections.abc import Iterable, Iterator

from sqlmodel import Session, delete

from authoring.rules.gate.keys import digest
from authoring.rules.text.likeness import minhash_bands
from authoring.rules.text.words import fold
from authoring.store import bulk
from authoring.store.tables import LikenessRow
from schemas.draft import Draft

_KEY_RANGE = 1 << 60
"""The width of the eight ranges into which `rows_in_disk_order` divides the keys of wording."""


def keys_of(draft: Draft) -> set[int]:
    """Return a draft's likeness keys, for its wording, its anchor and its video.

    The anchor's key is made from its item, or from its name if it is not in the graph.
    """
    anchors = []
    if node := draft.anchor_node:
        anchors.append(node.item or fold(node.label))
    if draft.video:
        anchors.append(draft.video.video.sha256)
    return {*minhash_bands(draft.question), *map(anchor_key, filter(None, anchors))}


def anchor_key(anchor: str) -> int:
    """Hash an anchor's item, name or video to a negative key. Keys of wording are not negative."""
    return ~int(digest(anchor)[:15], 16)


def is_anchor_key(key: int) -> bool:
    """Return whether a key stands for an anchor, and not for wording."""
    return key < 0


def rows_in_disk_order(questions: Iterable[tuple[str, set[int]]]) -> Iterator[tuple[str, int]]:
    """Yield the rows for many questions' ids and keys, by range of keys and then by id.

    The table is sorted by key and indexed by id, and each commit writes out every page that it
    touched. In any one order of questions or of keys, every commit would touch most pages of one.
    """
    by_id = sorted((question_id, array("q", keys)) for question_id, keys in questions)
    for start in range(-_KEY_RANGE, 8 * _KEY_RANGE, _KEY_RANGE):  # anchors' keys come first
        end = start + _KEY_RANGE
        yield from ((id_, key) for id_, keys in by_id for key in keys if start <= key < end)


def insert(db: Session, rows: Iterable[tuple[str, int]]) -> None:
    """Add rows to the index. Each is a question's id and one of its keys."""
    bulk.insert_many(db, LikenessRow, "question_id key", rows)


def replace_keys(db: Session, question_id: str, keys: set[int]) -> None:
    """Replace all of a question's keys in the index with these."""
    db.exec(delete(LikenessRow).filter_by(question_id=question_id))
    insert(db, ((question_id, key) for key in keys))
