"""A set's questions as they would be released, with the gate asked afresh."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sqlmodel import Session, col, select

from authoring.gate.case import Case
from authoring.gate.gate import ask_gate
from authoring.gate.patterns import wholly_counted
from authoring.questions.access import cases_by_id
from authoring.review.study_results import tiers
from authoring.store.tables import PersonRow, QuestionRow
from authoring.workspace import Workspace
from schemas.records import Assignment, Attempt, Record
from schemas.sets import Entry, QuestionSet

_AT_ONCE = 100


def questions_in(db: Session, set_name: str) -> tuple[list[str], list[str]]:
    """The ids of those in use, and of the retired. Oldest first."""
    query = select(QuestionRow.id, QuestionRow.stage).where(QuestionRow.set_name == set_name)
    live, retired = list[str](), list[str]()
    for id_, stage in db.exec(query.order_by(col(QuestionRow.created_at), col(QuestionRow.id))):
        (retired if stage == "retired" else live).append(id_)
    return live, retired


def entries_of(
    workspace: Workspace, db: Session, question_set: QuestionSet, ids: Sequence[str]
) -> Iterator[Entry]:
    """People are given their pseudonyms."""
    names = dict(db.exec(select(PersonRow.name, PersonRow.pseudonym)).all())
    tier = tiers(db, question_set.name)
    latest = select(QuestionRow.id, QuestionRow.revision)
    for start in range(0, len(ids), _AT_ONCE):
        batch = ids[start : start + _AT_ONCE]
        revisions = dict(db.exec(latest.where(col(QuestionRow.id).in_(batch))).all())
        cases = dict(cases_by_id(workspace, db, question_set, batch))
        for id_ in batch:
            case = _unnamed(cases[id_], names)
            draft, counted = case.draft, wholly_counted(case.draft)
            yield Entry(
                id=id_,
                revision=revisions[id_],
                draft=draft,
                gate=ask_gate(case),
                not_counted=tuple(clue.id for clue in draft.clues if clue.id not in counted),
                records=case.records,
                tier=tier.get(id_),
            )


def _unnamed(case: Case, names: Mapping[str, str]) -> Case:
    def record(one: Record) -> Record:
        body = one.body
        if isinstance(body, Attempt | Assignment):
            body = body.but(person=names.get(body.person, body.person))
        return one.model_copy(update={"by": names.get(one.by, one.by), "body": body})

    apart = tuple(one.but(by=names.get(one.by, one.by)) for one in case.draft.apart)
    draft = case.draft.model_copy(update={"apart": apart}) if apart else case.draft
    return replace(case, draft=draft, records=tuple(map(record, case.records)))
