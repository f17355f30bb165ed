"""Freezing the approved tasks as a numbered release, and reading one back."""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from authoring.errors import InputError, NotFoundError
from authoring.people.events import EXPORTED, log
from authoring.people.permissions import Action, Actor
from authoring.reports.access import add_note, notes_in, report_set, reports_in
from authoring.reports.tasks import states_in
from authoring.rules.gate.keys import digest
from authoring.rules.text.words import pluralise
from authoring.store.tables import ReleaseRow, TaskRow, now
from authoring.workspace import Workspace
from schemas.base import Model
from schemas.reports import Report, Task
from schemas.sets import Edition

_KIND = "release"


class _Frozen(Model):
    revisions: dict[int, int]


@dataclass(frozen=True)
class TaskBundle:
    """The tasks of a release or of the current drafts, ready to be exported."""

    edition: Edition
    tasks: list[Task]
    reports: list[Report]
    """The systems' reports. The list is empty for a release, which holds none."""


def release_tasks(workspace: Workspace, actor: Actor, set_name: str) -> Edition:
    """Release the approved tasks. If they equal the last release, that release is returned."""
    with workspace.database.transaction() as db:
        task_set = report_set(db, actor, set_name, Action.LEAD)
        states = states_in(db, task_set)
        ready = {id_: state for id_, state in states.items() if state.stage == "ready"}
        if not ready:
            raise InputError(f"No task of {set_name} is approved yet, so nothing can be released.")
        contents = digest(task_set.protocol.approvals, [state.task for state in ready.values()])
        if (past := _editions(db, set_name)) and past[-1].digest == contents:
            return past[-1]
        number = len(past) + 1
        edition = Edition(
            set=task_set, release=number, made_at=now(), written=len(states), digest=contents
        )
        document = edition.model_dump_json()
        db.add(ReleaseRow(set_name=set_name, number=number, person=actor.name, document=document))
        frozen = _Frozen(revisions={id_: state.revision for id_, state in ready.items()})
        add_note(db, actor, set_name, _KIND, str(number), frozen)
        return edition


def bundle_tasks(
    workspace: Workspace, actor: Actor, set_name: str, number: int | None
) -> TaskBundle:
    """Return the tasks of a release for export, and log the export.

    With no `number`, return every current task that has a prompt and is not retired.
    """
    with workspace.database.transaction(writes=False) as db:
        task_set = report_set(db, actor, set_name, Action.LEAD)
        if number is None:
            states = states_in(db, task_set).items()
            kept = {
                id_: state.task for id_, state in states if state.task.prompt and not state.retired
            }
            if not kept:
                raise InputError(f"{set_name} has no tasks yet. Write or import some first.")
            reports = [report for report in reports_in(db, set_name) if report.task in kept]
            edition = Edition(set=task_set, release=None, made_at=now())
            bundle = TaskBundle(edition, list(kept.values()), reports)
        else:
            bundle = _read_release(db, set_name, number)
    with workspace.database.transaction() as db:
        detail = f"{bundle.edition.title}, {pluralise(len(bundle.tasks), 'task')}"
        log(db, actor, EXPORTED, detail, set_name)
    return bundle


def _read_release(db: Session, set_name: str, number: int) -> TaskBundle:
    if not 1 <= number <= len(past := _editions(db, set_name)):
        latest = f"The latest is {len(past)}." if past else "It has none yet."
        raise NotFoundError(f"{set_name} has no release {number}. {latest}")
    ((_, frozen),) = notes_in(db, set_name, _KIND, _Frozen)[str(number)]
    rows = (db.get_one(TaskRow, (set_name, *key)) for key in frozen.revisions.items())
    tasks = [Task.model_validate_json(row.document) for row in rows]
    return TaskBundle(past[number - 1], tasks, [])


def _editions(db: Session, set_name: str) -> list[Edition]:
    query = select(ReleaseRow.document).where(ReleaseRow.set_name == set_name)
    return list(map(Edition.model_validate_json, db.exec(query.order_by(col(ReleaseRow.number)))))
