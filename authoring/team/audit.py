"""Reading the audit log: who saw an answer, graded, waived, exported or changed an account."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, func, or_, select

from authoring.people.events import ACCOUNT, EXPORTED, GRADED, HANDED_OVER, LIMITED, WAIVED
from authoring.people.permissions import Action, Actor, allowed
from authoring.questions.access import find_set
from authoring.store.tables import EventRow, ExposureRow, QuestionRow
from authoring.workspace import Workspace

SAW = "saw an answer"
KINDS = (SAW, GRADED, WAIVED, EXPORTED, HANDED_OVER, ACCOUNT, LIMITED)


@dataclass(frozen=True)
class Event:
    """One line of the audit log."""

    at: datetime
    person: str
    what: str
    detail: str = ""
    question_id: str = ""


def audit_log(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    *,
    by: str = "",
    what: str = "",
    most: int | None = None,
) -> list[Event]:
    """Return a set's audit log, newest first.

    `by` keeps one person's events, `what` one kind of event, and `most` limits their number. Given
    answers and typed reasons are not in the log, as they can reveal the answer.
    """
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        # An event about a question belongs to the set that the question is in now.
        in_set = func.coalesce(QuestionRow.set_name, EventRow.set_name) == set_name
        if allowed(db, actor, Action.LEAD, None):
            in_set = or_(in_set, col(EventRow.set_name).is_(None))
        filters = {name: value for name, value in (("person", by), ("what", what)) if value}
        logged = select(EventRow).filter_by(**filters).outerjoin(QuestionRow).where(in_set)
        events = [
            Event(row.at, row.person, row.what, row.detail, row.question_id or "")
            for row in db.exec(logged.order_by(col(EventRow.id).desc()).limit(most))
        ]
        if what in ("", SAW):
            question_in_set = select(QuestionRow.id).filter_by(
                id=ExposureRow.question_id, set_name=set_name
            )
            seen = select(ExposureRow).where(question_in_set.exists())
            seen = seen.where(ExposureRow.person == by) if by else seen
            events += [
                Event(row.first_at, row.person, SAW, "", row.question_id)
                for row in db.exec(seen.order_by(col(ExposureRow.first_at).desc()).limit(most))
            ]
    return sorted(events, key=lambda event: event.at, reverse=True)[:most]
