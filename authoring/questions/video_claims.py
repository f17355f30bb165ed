"""Keeping the pool's claims in step with the video that a question starts from.

Undo and Restore can bring back a video that was given back, or take one away.
"""

from sqlmodel import col, select

from authoring.errors import ConflictError
from authoring.questions.access import OpenQuestion
from authoring.store.tables import VideoRow
from schemas.draft import Draft


def settle_video_claim(question: OpenQuestion, before: Draft, after: Draft) -> None:
    """Claim the video that an edit or a save brings in, and free the one that it takes out.

    A video stays claimed while the latest revision has it. Raises ConflictError if the video that
    comes in is no longer free.
    """
    old, new = _file_of(before), _file_of(after)
    if not (old or new) or (old, bool(before.anchor_node)) == (new, bool(after.anchor_node)):
        return
    own = question.db.exec(select(VideoRow).filter_by(question_id=question.row.id)).all()
    for row in own:
        if row.sha256 == new:
            row.anchored = bool(after.anchor_node)
        elif row.sha256 != _file_of(question.case.draft):
            row.claimed_by, row.question_id, row.anchored = None, None, False
    if new and new != old and all(row.sha256 != new for row in own):
        _claim(question, new, is_anchored=bool(after.anchor_node))


def _claim(question: OpenQuestion, sha256: str, *, is_anchored: bool) -> None:
    query = select(VideoRow).filter_by(set_name=question.row.set_name, sha256=sha256)
    # A second copy of a file is always rejected, so the one that is not comes first.
    query = query.order_by(col(VideoRow.rejection) != "", col(VideoRow.added_at))
    if not (row := question.db.exec(query).first()):
        return
    if row.rejection:
        raise ConflictError(
            f"This version's video has been rejected ({row.rejection.rstrip('.')}). "
            "Bring it back in the list of videos, or start from another."
        )
    if row.question_id or row.claimed_by not in (None, question.actor.name):
        raise ConflictError(
            f"{row.claimed_by} has claimed this version's video for another question. "
            "Ask them to give it back, or start from another."
        )
    row.claimed_by, row.question_id = question.row.author, question.row.id
    row.anchored = is_anchored


def _file_of(draft: Draft) -> str:
    return draft.video.video.sha256 if draft.video else ""
