"""Whose text a request holds: checking that a service may see it, and recording that it did."""

from dataclasses import dataclass

from sqlmodel import Session, select

from authoring.errors import ForbiddenServiceError
from authoring.people.permissions import Actor
from authoring.rules.gate.services_shown import WITH_ANSWERS
from authoring.rules.service_limits import Content, refusal
from authoring.store.tables import NoteRow, RecordRow, SetRow, now
from authoring.workspace import Workspace
from schemas.records import Record, Sent
from schemas.sets import QuestionSet

TASK_SENT = "task sent"
"""The kind of note in which a set of report tasks records what a service was shown."""


@dataclass(frozen=True)
class Material:
    """The text that a request is made from."""

    set_name: str
    question_id: str | None = None
    task_id: int | None = None
    """In a set of report tasks, the task, if the request is about only one."""
    content: Content = "answers"
    """The default is the more private, so that a caller has to vouch for the other."""


def require_allowed(db: Session, material: Material, service: str) -> None:
    """Raise ForbiddenServiceError unless the set, as it is now, lets the service see this."""
    question_set = QuestionSet.model_validate_json(db.get_one(SetRow, material.set_name).document)
    if reason := refusal(question_set.service_limits, service, material.content):
        raise ForbiddenServiceError(reason)


def record_disclosure(workspace: Workspace, actor: Actor, material: Material, name: str) -> None:
    """Record that the named model or engine is shown this material, unless that is on record."""
    sent = Sent(service=name + WITH_ANSWERS if material.content == "answers" else name)
    with workspace.database.transaction() as db:
        if material.question_id is None:
            _add_note(db, actor, material, sent)
        else:
            _add_record(db, actor, material.question_id, sent)


def _add_record(db: Session, actor: Actor, question_id: str, sent: Sent) -> None:
    """No check reads this kind of record, so the question's index stays as it is."""
    rows = db.exec(select(RecordRow.kind, RecordRow.document).filter_by(question_id=question_id))
    known = (Record.model_validate_json(text).body for kind, text in rows if kind == sent.kind)
    if sent not in known:
        document = Record(key="", by=actor.name, at=now(), body=sent).model_dump_json()
        db.add(
            RecordRow(question_id=question_id, kind=sent.kind, person=actor.name, document=document)
        )


def _add_note(db: Session, actor: Actor, material: Material, sent: Sent) -> None:
    note = {
        "set_name": material.set_name,
        "kind": TASK_SENT,
        "key": "" if material.task_id is None else str(material.task_id),
        "document": sent.model_dump_json(),
    }
    if db.exec(select(NoteRow.id).filter_by(**note)).first() is None:
        db.add(NoteRow.model_validate({"person": actor.name, **note}))
