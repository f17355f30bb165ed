"""This module follows a newcomer's own practice question on its way to a release."""

from dataclasses import dataclass

from sqlmodel import col, select

from authoring.people.permissions import Action, Actor
from authoring.practice.samples import SAMPLE_COUNT, SET
from authoring.questions.access import find_set
from authoring.questions.indexed_columns import unmet_checks
from authoring.store.tables import EntryRow, QuestionRow
from authoring.workspace import Workspace

_IN_THE_SET = QuestionRow.set_name == SET


@dataclass(frozen=True)
class Walk:
    """How far a question has come. Until one is written, its id is empty."""

    question_id: str = ""
    steps_done: int = 0
    """How many of these are done: writing, sending to review, verifying, solving, releasing."""
    came_back: bool = False


def walk_so_far(workspace: Workspace, actor: Actor) -> Walk:
    """Return how far the actor's newest practice question has come. The samples do not count."""
    created = col(QuestionRow.created_at)
    last_sample = select(created).where(_IN_THE_SET).order_by(created).offset(SAMPLE_COUNT - 1)
    own = select(QuestionRow).where(
        _IN_THE_SET,
        QuestionRow.author == actor.name,
        QuestionRow.stage != "retired",
        created > last_sample.limit(1).correlate(None).scalar_subquery(),
    )
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, SET, Action.WRITE)
        if not (row := db.exec(own.order_by(created.desc()).limit(1)).first()):
            return Walk()
        if db.exec(select(EntryRow.position).filter_by(question_id=row.id)).first() is not None:
            return Walk(row.id, 5)
        if row.stage == "ready":
            return Walk(row.id, 4)
        if row.stage == "in_review":
            return Walk(row.id, 2 if "verification" in unmet_checks(row.unmet) else 3)
        return Walk(row.id, 1 if row.text else 0, came_back=row.stage == "needs_work")
