"""Who saw an answer, changed a verdict, waived a check, exported, or changed an account."""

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
    """Newest first. Candidates and typed reasons are left out, as they can hold the answer."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        # What is about a question goes with it to another set.
        here = func.coalesce(QuestionRow.set_name, EventRow.set_name) == set_name
        if allowed(db, actor, Action.LEAD, None):
            here = or_(here, col(EventRow.set_name).is_(None))
        only = {name: value for name, value in (("person", by), ("what", what)) if value}
        logged = select(EventRow).filter_by(**only).outerjoin(QuestionRow).where(here)
        events = [
            Event(row.at, row.person, row.what, row.detail, row.question_id or "")
            for row in db.exec(logged.order_by(col(EventRow.id).desc()).limit(most))
        ]
        if what in ("", SAW):
            ours = select(QuestionRow.id).filter_by(id=ExposureRow.question_id, set_name=set_name)
            seen = select(ExposureRow).where(ours.exists())
            seen = seen.where(ExposureRow.person == by) if by else seen
            events += [
                Event(row.first_at, row.person, SAW, "", row.question_id)
                for row in db.exec(seen.order_by(col(ExposureRow.first_at).desc()).limit(most))
            ]
    return sorted(events, key=lambda event: event.at, reverse=True)[:most]
