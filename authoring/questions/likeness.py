"""The index through which a question finds those that resemble it."""

from sqlmodel import Session, select

from authoring.rules.gate.keys import digest
from authoring.rules.text.likeness import bands
from authoring.rules.text.words import fold
from authoring.store.tables import LikenessRow
from schemas.draft import Draft


def keys_of(draft: Draft) -> set[int]:
    """Keys for its wording, its anchor's item (or name, off the graph) and its clip."""
    anchors = []
    if node := draft.anchor_node:
        anchors.append(node.item or fold(node.label))
    if draft.video:
        anchors.append(draft.video.video.sha256)
    return {*bands(draft.question), *map(anchor_key, filter(None, anchors))}


def anchor_key(anchor: str) -> int:
    return ~int(digest(anchor)[:15], 16)


def is_of_anchor(key: int) -> bool:
    return key < 0


def index(db: Session, question_id: str, keys: set[int]) -> None:
    rows = db.exec(select(LikenessRow).where(LikenessRow.question_id == question_id)).all()
    for row in rows:
        if row.key not in keys:
            db.delete(row)
    new = keys - {row.key for row in rows}
    db.add_all(LikenessRow(question_id=question_id, key=key) for key in new)
