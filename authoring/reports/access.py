"""Reading and storing tasks, reports and notes in a session.

Only `report_set` checks permission.
"""

from typing import TypeVar

from sqlmodel import Session, col, func, select, tuple_

from authoring.errors import InputError
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set
from authoring.store.tables import NoteRow, ReportRow, TaskRow
from authoring.work.progress import Work
from schemas.base import Model
from schemas.reports import Report, Task
from schemas.sets import QuestionSet

M = TypeVar("M", bound=Model)


def report_set(db: Session, actor: Actor, name: str, action: Action) -> QuestionSet:
    """Return a set of report tasks if the actor may act on it. A set of questions is refused."""
    if (found := find_set(db, actor, name, action)).kind != "reports":
        raise InputError(
            f"{name} is a set of questions, and this needs a set of report tasks. Name one, "
            "or make one with 'backtrail set create NAME --kind reports'."
        )
    return found


def scoring_of(set_name: str) -> Work:
    """Return the work of scoring a set's reports. RACE and FACT share its cap and its progress."""
    return Work("scoring of reports", set_name)


def tasks_in(db: Session, set_name: str) -> dict[int, Task]:
    """Return the latest revision of each of the set's tasks, by task id."""
    in_set = TaskRow.set_name == set_name
    latest = select(TaskRow.id, func.max(TaskRow.revision)).where(in_set).group_by(col(TaskRow.id))
    is_latest = tuple_(col(TaskRow.id), col(TaskRow.revision)).in_(latest)
    documents = db.exec(select(TaskRow.document).where(in_set, is_latest).order_by(col(TaskRow.id)))
    return {task.id: task for task in map(Task.model_validate_json, documents)}


def add_revision(db: Session, actor: Actor, set_name: str, task: Task) -> int:
    """Store a task as its next revision, and return that revision's number."""
    numbers = select(TaskRow.revision).where(TaskRow.set_name == set_name, TaskRow.id == task.id)
    revision, document = (
        max(db.exec(numbers), default=0) + 1,
        task.with_valid_unicode().model_dump_json(),
    )
    db.add(
        TaskRow(
            set_name=set_name, id=task.id, revision=revision, person=actor.name, document=document
        )
    )
    return revision


def reports_in(db: Session, set_name: str, system: str | None = None) -> list[Report]:
    """Return each system's latest report for each task, or only those of `system`."""
    query = select(ReportRow).where(ReportRow.set_name == set_name).order_by(col(ReportRow.id))
    rows = db.exec(query if system is None else query.where(ReportRow.system == system))
    latest = {(row.system, row.task): row.document for row in rows}
    return [Report.model_validate_json(latest[key]) for key in sorted(latest)]


def add_note(db: Session, actor: Actor, set_name: str, kind: str, key: str, body: Model) -> None:
    """Store a note under a kind and a key. Notes hold a report set's votes, scores and the like."""
    document = body.with_valid_unicode().model_dump_json()
    db.add(NoteRow(set_name=set_name, kind=kind, key=key, person=actor.name, document=document))


def notes_in(
    db: Session, set_name: str, kind: str, body: type[M]
) -> dict[str, list[tuple[str, M]]]:
    """Return the set's notes of one kind by key, as (person, note) pairs with the oldest first."""
    query = select(NoteRow).where(NoteRow.set_name == set_name, NoteRow.kind == kind)
    found: dict[str, list[tuple[str, M]]] = {}
    for row in db.exec(query.order_by(col(NoteRow.id))):
        found.setdefault(row.key, []).append((row.person, body.model_validate_json(row.document)))
    return found
