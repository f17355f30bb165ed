"""Rounds of work on a fixed list of revisions: the code shared by human studies and passes."""

from collections import defaultdict
from datetime import datetime
from typing import Literal

from sqlmodel import Session, col, select

from authoring.errors import NotFoundError
from authoring.people.permissions import Action, Actor, require
from authoring.store.tables import EntryRow, QuestionRow, RecordRow, ReleaseRow, RoundRow, now
from authoring.workspace import Workspace
from schemas.records import Record, Retirement


class RetirementHistory:
    """When each of a set's questions was retired or brought back, for leaving it out of a round."""

    def __init__(self, db: Session, set_name: str) -> None:
        query = select(RecordRow.question_id, RecordRow.document).join(QuestionRow)
        query = query.where(RecordRow.kind == "retirement", QuestionRow.set_name == set_name)
        self._changes: dict[str, list[tuple[datetime, bool]]] = defaultdict(list)
        for question_id, document in db.exec(query.order_by(col(RecordRow.id))):
            if isinstance((record := Record.model_validate_json(document)).body, Retirement):
                self._changes[question_id].append((record.at, record.body.retired))

    def was_retired(self, question_id: str, moment: datetime | None) -> bool:
        """Say whether a question was retired just before this moment. None stands for now."""
        states = [
            retired
            for at, retired in self._changes.get(question_id, ())
            if moment is None or at < moment
        ]
        return bool(states) and states[-1]


def revisions_in(db: Session, set_name: str, release: int | None) -> dict[str, int]:
    """Return the revision number of each question in a release, by id.

    With no release, return the latest revision of each question that is not retired.
    """
    if release is None:
        query = select(QuestionRow.id, QuestionRow.revision).where(
            QuestionRow.set_name == set_name, QuestionRow.stage != "retired"
        )
        return dict(db.exec(query.order_by(col(QuestionRow.created_at), col(QuestionRow.id))).all())
    entries = (
        select(EntryRow.question_id, EntryRow.revision)
        .join(ReleaseRow)
        .where(ReleaseRow.set_name == set_name, ReleaseRow.number == release)
    )
    if not (found := dict(db.exec(entries.order_by(col(EntryRow.position))).all())):
        raise NotFoundError(f"{set_name} has no release {release}. Make one under Release.")
    return found


def rounds_of(db: Session, set_name: str, kind: Literal["study", "pass"]) -> list[RoundRow]:
    """Return a set's studies or its passes, oldest first."""
    query = select(RoundRow).where(RoundRow.set_name == set_name, RoundRow.kind == kind)
    return list(db.exec(query.order_by(col(RoundRow.started_at))))


def find_round(db: Session, actor: Actor, round_id: str, action: Action) -> RoundRow:
    """Return a study's or a pass's row, if the actor may do `action` in its set."""
    if not (row := db.get(RoundRow, round_id)):
        raise NotFoundError("There is no such study or pass. Reload the page.")
    require(db, actor, action, row.set_name)
    return row


def close_round(workspace: Workspace, actor: Actor, round_id: str) -> None:
    """End a study or a pass, so that no more of its work is handed out. Its results are kept."""
    with workspace.database.transaction() as db:
        row = find_round(db, actor, round_id, Action.LEAD)
        row.closed_at = row.closed_at or now()
