"""Keeping a pool's claims in step with the video or the subject that a question starts from.

Undo and Restore can bring back one that was given back, or take one away.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlmodel import Session, col, select

from authoring.errors import ConflictError
from authoring.people.exposure import expose
from authoring.people.permissions import Actor
from authoring.questions.access import OpenQuestion
from authoring.rules.trail.anchoring import without_seed
from authoring.store.tables import ExposureRow, PoolRow, SubjectRow, VideoRow, now
from schemas.draft import Draft

Entry = TypeVar("Entry", bound=PoolRow)


@dataclass(frozen=True)
class Pool(Generic[Entry]):
    """One sort of thing that a set keeps for its authors to claim."""

    noun: str
    table: type[Entry]
    column: str
    """The column that holds what `used_by` returns."""
    used_by: Callable[[Draft], str]
    """Returns the hash of the video or the id of the item that a draft starts from, or ""."""
    without: Callable[[Draft], Draft]
    """Returns a draft that no longer starts from it."""


def _file_of(draft: Draft) -> str:
    return draft.video.video.sha256 if draft.video else ""


def _subject_of(draft: Draft) -> str:
    return (draft.anchor_node.item or "") if draft.anchor_node and not draft.video else ""


VIDEOS = Pool("video", VideoRow, "sha256", _file_of, lambda draft: draft.but(anchor=None))
SUBJECTS = Pool("subject", SubjectRow, "key", _subject_of, without_seed)


def settle_claims(question: OpenQuestion, before: Draft, after: Draft) -> None:
    """Claim the video or subject that an edit or a save brings in, and free what it takes out.

    One stays claimed while the latest revision has it. Raises ConflictError if what comes in is no
    longer free.
    """
    _settle(VIDEOS, question, before, after)
    _settle(SUBJECTS, question, before, after)


def free_entry(db: Session, row: PoolRow) -> None:
    """End the claim on a pool's entry. A subject goes to the back of its topic's queue."""
    if isinstance(row, SubjectRow) and row.question_id:
        exposed = select(ExposureRow.person).where(ExposureRow.question_id == row.question_id)
        row.seen_by = json.dumps(sorted({*who_has_seen(row), *db.exec(exposed)}))
        row.added_at = now()
    row.claimed_by, row.question_id, row.anchored = None, None, False


def who_has_seen(row: SubjectRow) -> list[str]:
    """Return the names of the people who know that this subject is in the pool."""
    return list(json.loads(row.seen_by))


def _settle(pool: Pool[Entry], question: OpenQuestion, before: Draft, after: Draft) -> None:
    old, new = pool.used_by(before), pool.used_by(after)
    if not (old or new) or (old, bool(before.anchor_node)) == (new, bool(after.anchor_node)):
        return
    own = question.db.exec(select(pool.table).filter_by(question_id=question.row.id)).all()
    for row in own:
        if getattr(row, pool.column) == new:
            row.anchored = bool(after.anchor_node)
        elif getattr(row, pool.column) != pool.used_by(question.case.draft):
            free_entry(question.db, row)
    if new and new != old and all(getattr(row, pool.column) != new for row in own):
        _claim(pool, question, new, is_anchored=bool(after.anchor_node))


def _claim(pool: Pool[Entry], question: OpenQuestion, used: str, *, is_anchored: bool) -> None:
    table, noun = pool.table, pool.noun
    query = select(table).filter_by(set_name=question.row.set_name, **{pool.column: used})
    # A second copy of a file is always rejected, so the one that is not comes first.
    query = query.order_by(col(table.rejection) != "", col(table.added_at))
    if not (row := question.db.exec(query).first()):
        return
    is_taken = bool(row.question_id) or row.claimed_by not in (None, question.actor.name)
    seen_by = who_has_seen(row) if isinstance(row, SubjectRow) else None
    if (row.rejection or is_taken) and seen_by is not None and question.actor.name not in seen_by:
        return  # They typed its name by chance, and a refusal would tell them whose answer it is.
    if row.rejection:
        raise ConflictError(
            f"This version's {noun} has been rejected ({row.rejection.rstrip('.')}). "
            f"Bring it back in the list of {noun}s, or start from another."
        )
    if is_taken:
        raise ConflictError(
            f"{row.claimed_by} has claimed this version's {noun} for another question. "
            "Ask them to give it back, or start from another."
        )
    row.claimed_by, row.question_id = question.row.author, question.row.id
    row.anchored = is_anchored
    # A subject is usually the answer, so whoever saw it in the pool cannot attempt this blind.
    for name in seen_by or ():
        expose(question.db, Actor(name), question.row.id)
