"""The index of similar questions, in which those with like wording or one anchor share a key."""

from collections.abc import Iterable

from sqlmodel import Session, delete

from authoring.rules.gate.keys import digest
from authoring.rules.text.likeness import minhash_bands
from authoring.rules.text.words import fold
from authoring.store import bulk
from authoring.store.tables import LikenessRow
from schemas.draft import Draft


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


def insert(db: Session, rows: Iterable[tuple[str, int]]) -> None:
    """Add rows to the index. Each is a question's id and one of its keys."""
    bulk.insert_many(db, LikenessRow, "question_id key", rows)


def replace_keys(db: Session, question_id: str, keys: set[int]) -> None:
    """Replace all of a question's keys in the index with these."""
    db.exec(delete(LikenessRow).filter_by(question_id=question_id))
    insert(db, ((question_id, key) for key in keys))
