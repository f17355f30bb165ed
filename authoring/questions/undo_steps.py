"""The stored steps by which a person can undo and redo their edits of a question.

A step holds the whole draft that it leads back to, so taking it restores that draft exactly.
"""

from datetime import timedelta
from typing import Any

from sqlmodel import Session, col, delete, select, update

from authoring.questions.access import OpenQuestion
from authoring.store.tables import UndoStepRow, WorkingCopyRow, now

MAX_STEPS = 100
KEPT_FOR = timedelta(days=30)
PAUSE_IN_TYPING = timedelta(seconds=5)
"""Typing that goes on after a longer pause than this is a new step."""


def steps_available(question: OpenQuestion) -> tuple[bool, bool]:
    """Return whether the actor has a step to undo, and whether they have one to redo."""
    kinds = set(
        question.db.exec(select(UndoStepRow.is_redo).filter_by(**_own(question)).distinct())
    )
    return False in kinds, True in kinds


def last_step(question: OpenQuestion, *, is_redo: bool) -> UndoStepRow | None:
    """Return the step that the actor's next Undo or Redo would take."""
    query = select(UndoStepRow).filter_by(**_own(question), is_redo=is_redo)
    return question.db.exec(query.order_by(col(UndoStepRow.id).desc()).limit(1)).first()


def open_burst(question: OpenQuestion, copy: WorkingCopyRow, typing: str) -> UndoStepRow | None:
    """Return the step that more typing in this field would be part of, if there is one."""
    step = last_step(question, is_redo=False) if typing else None
    if not step or (step.typing, step.base) != (typing, copy.base):
        return None
    is_going_on = now() - step.at <= PAUSE_IN_TYPING and not last_step(question, is_redo=True)
    return step if is_going_on else None


def record_edit(question: OpenQuestion, copy: WorkingCopyRow, typing: str = "") -> None:
    """Remember a working copy that is about to be edited, and forget what could be redone."""
    if burst := open_burst(question, copy, typing):
        burst.at = now()
        return
    db, own = question.db, _own(question)
    db.exec(delete(UndoStepRow).filter_by(**own, is_redo=True))
    expired = col(UndoStepRow.at) < now() - KEPT_FOR
    db.exec(delete(UndoStepRow).filter_by(person=question.actor.name).where(expired))
    newest_first = select(UndoStepRow.id).filter_by(**own).order_by(col(UndoStepRow.id).desc())
    if surplus := db.exec(newest_first.offset(MAX_STEPS - 1)).all():
        db.exec(delete(UndoStepRow).where(col(UndoStepRow.id).in_(surplus)))
    add_step_back_to(question, copy, is_redo=False, typing=typing)


def add_step_back_to(
    question: OpenQuestion, copy: WorkingCopyRow, *, is_redo: bool, typing: str = ""
) -> None:
    """Store a step that leads back to a working copy as it is now."""
    step = UndoStepRow(
        **_own(question), is_redo=is_redo, typing=typing, base=copy.base, document=copy.document
    )
    question.db.add(step)


def carry_steps_over_save(question: OpenQuestion, base: int) -> None:
    """Note that the latest revision was saved from the working copy that began at `base`.

    Undo may then go back past it without a conflict. It may not go past any other revision.
    """
    steps = update(UndoStepRow).filter_by(**_own(question)).where(col(UndoStepRow.base) >= base)
    question.db.exec(steps.values(base=question.row.revision, typing=""))


def forget_steps(db: Session, question_id: str) -> None:
    """Delete everybody's steps for a question."""
    db.exec(delete(UndoStepRow).filter_by(question_id=question_id))


def _own(question: OpenQuestion) -> dict[str, Any]:
    return {"question_id": question.row.id, "person": question.actor.name}
