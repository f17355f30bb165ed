"""Check records that came with imported questions, and a lead's acceptance of them."""

from collections import Counter
from collections.abc import Collection, Iterable

from sqlmodel import col, select

from authoring.errors import InputError
from authoring.people.events import log
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set, open_each, refuse_reports
from authoring.rules.text.words import counted
from authoring.store.tables import QuestionRow, RecordRow
from authoring.workspace import Workspace
from schemas.records import Acceptance, Attempt, History, Record

# These ran another workspace's queues and rounds, and say nothing about the question.
_NOT_CHECKS = ("arrival", "acceptance", "assignment", "clock", "pass", "retirement", "submission")


def unpacked(records: Iterable[Record]) -> tuple[Record, ...]:
    """An export's records as one history, with those of any earlier import among them, once."""
    found: dict[str, Record] = {}
    for record in records:
        for one in unpacked(record.body.records) if isinstance(record.body, History) else [record]:
            found.setdefault(one.model_dump_json(), one)
    return tuple(found.values())


def checks_in(records: Iterable[Record]) -> list[Record]:
    return [
        record
        for record in records
        if record.body.kind not in _NOT_CHECKS
        and not (isinstance(record.body, Attempt) and record.body.study)
    ]


def unaccepted(workspace: Workspace, actor: Actor, set_name: str) -> dict[str, Counter[str]]:
    """By question, how many imported check records of each kind wait for a lead."""
    accepted = select(RecordRow.question_id).where(RecordRow.kind == "acceptance")
    query = (
        select(RecordRow.question_id, RecordRow.document)
        .join(QuestionRow)
        .where(RecordRow.kind == "history", QuestionRow.set_name == set_name)
        .where(col(RecordRow.question_id).not_in(accepted))
    )
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        return {
            id_: Counter(record.body.kind for record in checks)
            for id_, document in db.exec(query.execution_options(yield_per=100))
            if (checks := checks_in(unpacked([Record.model_validate_json(document)])))
        }


def accept_history(
    workspace: Workspace, actor: Actor, set_name: str, ids: Collection[str] = ()
) -> int:
    """Let the imported records of these questions, or of all, count. Gives how many questions."""
    with workspace.database.transaction(writes=False) as db:
        refuse_reports(find_set(db, actor, set_name, Action.LEAD))
    waiting, count = unaccepted(workspace, actor, set_name), 0
    if strange := set(ids) - set(waiting):
        raise InputError(f"{min(strange)!r} has no imported records waiting in {set_name}.")
    for question in open_each(workspace, actor, set_name, ids or waiting, Action.LEAD):
        if not question.case.bodies(Acceptance):
            question.add(Acceptance())
            for history in question.case.bodies(History):
                for record in checks_in(history.records):
                    question.enter(record)
            count += 1
    if count:
        with workspace.database.transaction() as db:
            log(
                db, actor, "accepted imported records", f"of {counted(count, 'question')}", set_name
            )
    return count
