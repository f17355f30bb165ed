"""Check records that came with imported questions, and a lead's acceptance of them."""

from collections import Counter
from collections.abc import Collection, Iterable

from sqlmodel import col, select

from authoring.errors import InputError
from authoring.people.events import log
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set, open_each, refuse_reports
from authoring.rules.gate.record_kinds import kind_of
from authoring.rules.text.words import pluralise
from authoring.store.tables import QuestionRow, RecordRow
from authoring.workspace import Workspace
from schemas.records import Acceptance, Attempt, History, Record


def flatten_records(records: Iterable[Record]) -> tuple[Record, ...]:
    """Flatten an export's records, and those of any earlier import, leaving out repeats."""
    found: dict[str, Record] = {}
    for record in records:
        for inner in (
            flatten_records(record.body.records) if isinstance(record.body, History) else [record]
        ):
            found.setdefault(inner.model_dump_json(), inner)
    return tuple(found.values())


def check_records(records: Iterable[Record]) -> list[Record]:
    """Select the records that count for the checks once a lead accepts them."""
    return [
        record
        for record in records
        if kind_of(record.body).is_check
        and not (isinstance(record.body, Attempt) and record.body.study)
    ]


def unaccepted_records(
    workspace: Workspace, actor: Actor, set_name: str
) -> dict[str, Counter[str]]:
    """Count the imported check records that wait for a lead, by question and by kind."""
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
            if (checks := check_records(flatten_records([Record.model_validate_json(document)])))
        }


def accept_history(
    workspace: Workspace, actor: Actor, set_name: str, ids: Collection[str] = ()
) -> int:
    """Accept the imported records of these questions, or of all, and count the questions."""
    with workspace.database.transaction(writes=False) as db:
        refuse_reports(find_set(db, actor, set_name, Action.LEAD))
    waiting, count = unaccepted_records(workspace, actor, set_name), 0
    if unknown := set(ids) - set(waiting):
        raise InputError(f"{min(unknown)!r} has no imported records waiting in {set_name}.")
    for question in open_each(workspace, actor, set_name, ids or waiting, Action.LEAD):
        if not question.case.bodies(Acceptance):
            question.add(Acceptance())
            for history in question.case.bodies(History):
                for record in check_records(history.records):
                    question.enter(record)
            count += 1
    if count:
        with workspace.database.transaction() as db:
            log(
                db,
                actor,
                "accepted imported records",
                f"of {pluralise(count, 'question')}",
                set_name,
            )
    return count
