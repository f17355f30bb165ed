"""Building the entries of a release from a set's current questions, by running the gate on each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sqlmodel import Session, select

from authoring.errors import ConflictError
from authoring.questions.access import cases_by_id
from authoring.releases.bundle import BATCH_SIZE
from authoring.review.study_results import tiers
from authoring.rules.gate.case import Case
from authoring.rules.gate.gate import ask_gate
from authoring.rules.trail.patterns import uncounted_clues
from authoring.store.tables import PersonRow, QuestionRow
from authoring.workspace import Workspace
from schemas.grid import GRID_RECORDS
from schemas.hardening import HardeningStep
from schemas.records import ProbeReply, Record, Reply
from schemas.sets import Entry, QuestionSet

_ADVICE = (*GRID_RECORDS, ProbeReply, HardeningStep)
"""The records that only advise the author and the verifier, and that no release holds."""


def entries_of(
    workspace: Workspace, db: Session, question_set: QuestionSet, ids: Sequence[str]
) -> Iterator[Entry]:
    """Yield an entry for each question's latest revision, with people's names pseudonymised."""
    if not ids:
        return
    pseudonyms = dict(db.exec(select(PersonRow.name, PersonRow.pseudonym)).all())
    tier = tiers(db, question_set.name)
    latest = select(QuestionRow.id, QuestionRow.revision).filter_by(set_name=question_set.name)
    revisions = dict(db.exec(latest).all())
    if not revisions.keys() >= set(ids):
        raise ConflictError("A question was moved to another set at the same moment. Try again.")
    for start in range(0, len(ids), BATCH_SIZE):
        batch = ids[start : start + BATCH_SIZE]
        named = dict(cases_by_id(workspace, db, question_set, batch))
        cases = [_with_pseudonyms(named[id_], pseudonyms) for id_ in batch]
        gates = [ask_gate(case) for case in cases]
        yield from [
            Entry(
                id=id_,
                revision=revisions[id_],
                draft=case.draft,
                gate=gate,
                not_counted=uncounted_clues(case.draft),
                records=tuple(
                    _without_page_names(one)
                    for one in case.records
                    if not isinstance(one.body, _ADVICE)
                ),
                tier=tier.get(id_),
            )
            for id_, case, gate in zip(batch, cases, gates, strict=True)
        ]


def _without_page_names(record: Record) -> Record:
    """Return a record whose trace, if it has one, lacks the names copied from fetched pages."""

    def blanked(reply: Reply) -> Reply:
        trace = tuple(call.but(names={}, has_all_names=False) for call in reply.trace)
        return reply.but(trace=trace)

    body = record.body
    if body.kind == "reply":
        return record.model_copy(update={"body": blanked(body)})
    if body.kind == "reverse" or body.kind == "loop try":
        return record.model_copy(update={"body": body.but(reply=blanked(body.reply))})
    if body.kind == "history":
        records = tuple(map(_without_page_names, body.records))
        return record.model_copy(update={"body": body.but(records=records)})
    return record


def _with_pseudonyms(case: Case, names: Mapping[str, str]) -> Case:
    """Return a copy of a case in which each person's name is replaced as `names` says."""

    def renamed(record: Record) -> Record:
        body = record.body
        if body.kind == "attempt" or body.kind == "assignment":
            body = body.but(person=names.get(body.person, body.person))
        return record.model_copy(update={"by": names.get(record.by, record.by), "body": body})

    if (draft := case.draft).apart:
        apart = tuple(pair.but(by=names.get(pair.by, pair.by)) for pair in draft.apart)
        draft = draft.model_copy(update={"apart": apart})
    return replace(case, draft=draft, records=tuple(map(renamed, case.records)))
