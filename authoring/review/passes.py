"""Verification passes: a second check of a set or a release, whole or sampled, outside the gate."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, func, select

from authoring.errors import ConflictError, InputError, NotAllowedError, NotFoundError
from authoring.evidence.citations import cite
from authoring.evidence.sources import from_address
from authoring.people.effort import record_effort
from authoring.people.exposure import expose, is_exposed
from authoring.people.permissions import Action, Actor, allowed, require
from authoring.questions.access import OpenQuestion, find_set, open_question
from authoring.questions.attempts import attempted_ids
from authoring.questions.changes import Change, changes
from authoring.questions.editing import prepare_edit, revise_open
from authoring.review.rounds import RetirementHistory, find_round, revisions_in, rounds_of
from authoring.review.verification import refuse_solver
from authoring.review.verifier_queue import being_read
from authoring.rules.gate.gate import is_retired
from authoring.rules.gate.separation import KINDS_OF_JOB, solvers_in, solvers_of
from authoring.rules.grading.grader import grade
from authoring.rules.text.words import collapse_spaces
from authoring.rules.trail.clues import add_sentence
from authoring.store.query_hints import without_index
from authoring.store.tables import QuestionRow, RecordRow, RevisionRow, RoundRow
from authoring.workspace import Workspace
from schemas.base import Model, new_id
from schemas.draft import Draft
from schemas.records import PassVerdict, Record, Retirement

_Verdicts = dict[tuple[str, str], tuple[Record, PassVerdict]]
"""Each verdict after its record, by the ids of its pass and its question."""


class _Plan(Model):
    """The stored plan of a pass: the revision of each question drawn, out of how many questions."""

    release: int | None
    out_of: int
    revisions: dict[str, int]


@dataclass(frozen=True)
class PassRemark:
    """A question that a pass repaired or rejected, or kept with a note.

    The comment may hold the answer, so it is empty for a reader who has not seen the answer.
    """

    question_id: str
    outcome: str
    by: str
    comment: str


@dataclass(frozen=True)
class PassReport:
    """The results of a pass so far. Its `size` questions were drawn from `out_of`."""

    id: str
    started_at: datetime
    is_open: bool
    release: int | None
    size: int
    out_of: int
    counts: Counter[str]
    faults: list[PassRemark]
    notes: list[PassRemark]
    """The sound questions that were kept with a note."""
    retired: int
    """How many were retired before their turn. They are in none of the other figures."""


def start_pass(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    release: int | None = None,
    sample: int | None = None,
) -> str:
    """Start a pass over a release or the current questions, and return its id.

    With `sample`, only that many questions are drawn, at random.
    """
    with workspace.database.transaction() as db:
        find_set(db, actor, set_name, Action.LEAD)
        revisions = revisions_in(db, set_name, release)
        blank = db.exec(select(QuestionRow.id).where(QuestionRow.answer == ""))
        ids = sorted(revisions.keys() - set(() if release else blank) - _retired(db, set_name))
        if not ids:
            raise InputError("There is nothing to verify yet. Write or import some questions.")
        if sample is not None and not 1 <= sample <= len(ids):
            raise InputError(f"A sample takes from 1 to {len(ids):,} questions here.")
        # Shuffled even when whole, so that a pass that ends early is still a random sample.
        drawn = {
            question_id: revisions[question_id]
            for question_id in random.sample(ids, sample or len(ids))
        }
        plan = _Plan(release=release, out_of=len(ids), revisions=drawn).model_dump_json()
        row = RoundRow(
            id=new_id(), set_name=set_name, kind="pass", person=actor.name, document=plan
        )
        db.add(row)
        return row.id


def to_recheck(workspace: Workspace, actor: Actor, set_name: str) -> list[tuple[str, str]]:
    """List what the actor could verify in open passes, as pairs of a pass's and a question's id.

    Questions that another verifier is reading come last.
    """
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.READ)
        passes = [row for row in rounds_of(db, set_name, "pass") if not row.closed_at]
        if not (passes and allowed(db, actor, Action.VERIFY, set_name)):
            return []
        own, done, busy = (
            _first_own_revisions(db, actor),
            _verdicts(db, set_name),
            being_read(db, actor),
        )
        barred = attempted_ids(db, actor) | _retired(db, set_name)
        left = [
            (row.id, question_id)
            for row in passes
            for question_id, revision in _Plan.model_validate_json(row.document).revisions.items()
            if revision < own.get(question_id, math.inf)
            and (row.id, question_id) not in done
            and question_id not in barred
        ]
        return sorted(left, key=lambda pair: pair[1] in busy)


def open_in_pass(
    workspace: Workspace, actor: Actor, question_id: str, pass_id: str
) -> tuple[list[Change], bool]:
    """Open a question in a pass, which records the exposure.

    Return the changes since the revision that the pass drew, and whether that revision had no
    clues.
    """
    with _opened_in_pass(workspace, actor, question_id, pass_id) as (question, drawn_version):
        return changes(drawn_version, question.case.draft), not drawn_version.clues


def add_citation(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    pass_id: str,
    claim: str,
    url: str,
    quote: str,
) -> None:
    """Add a clue to a question that has no trail, and cite it from a saved copy of the page."""
    if not open_in_pass(workspace, actor, question_id, pass_id)[1]:
        raise InputError("This question has a trail, which only its author or a lead can change.")
    if not (claim.strip() and url.strip() and quote.strip()):
        raise InputError("Give what is supported, the page's address, and the page's own words.")
    saved = from_address(workspace, url)

    def add(draft: Draft) -> Draft:
        source = next((known for known in draft.sources if known.sha256 == saved.sha256), saved)
        draft = draft.but(sources=tuple(dict.fromkeys((*draft.sources, source))))
        if collapse_spaces(claim) not in (clue.text for clue in draft.clues):
            draft = add_sentence(draft, claim, None)
        clue = next(
            clue for clue in draft.clues if collapse_spaces(clue.text) == collapse_spaces(claim)
        )
        return cite(draft, workspace, source.id, clue.id, quote).with_valid_unicode()

    edit = prepare_edit(workspace, actor, question_id, Action.READ, add)
    with _opened_in_pass(workspace, actor, question_id, pass_id) as (question, _):
        _expect_unfinished(question, pass_id)
        revise_open(question, edit(question.case.draft))


def conclude(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    pass_id: str,
    comment: str,
    *,
    seen_revision: int,
    rejects: bool = False,
    repair: tuple[str, str] | None = None,
) -> str:
    """Record the actor's verdict on a question in a pass, and return its outcome.

    `rejects` retires the question. Otherwise it is kept, and `repair` may give it a new text and
    answer. It counts as repaired if those differ from the pass's revision, whoever changed them.
    """

    def mend(draft: Draft) -> Draft:
        if not repair or rejects:
            return draft
        if not all(text.strip() for text in repair):
            raise InputError("A repair needs both a question and an answer.")
        old = (draft.question, draft.answer)
        if list(map(collapse_spaces, repair)) == list(map(collapse_spaces, old)):
            return draft
        return _repaired(draft, *(text.strip() for text in repair))

    edit = prepare_edit(workspace, actor, question_id, Action.READ, mend)
    with _opened_in_pass(workspace, actor, question_id, pass_id) as (question, drawn_version):
        question.expect(seen_revision)
        _expect_unfinished(question, pass_id)
        draft = edit(question.case.draft)
        if (rejects or draft != question.case.draft) and not comment.strip():
            raise InputError("Say what was wrong. It goes into the report.")
        revise_open(question, draft)
        same = (drawn_version.question, drawn_version.answers) == (draft.question, draft.answers)
        verdict = PassVerdict(
            outcome="rejected" if rejects else "sound" if same else "repaired",
            comment=comment.strip(),
        )
        question.add(verdict, pass_id)
        if rejects:
            question.add(Retirement(retired=True))
        return verdict.outcome


def pass_reports(workspace: Workspace, actor: Actor, set_name: str) -> list[PassReport]:
    """Return the results of each of a set's passes, newest first."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        if not (rows := rounds_of(db, set_name, "pass")):
            return []
        verdicts, history = _verdicts(db, set_name), RetirementHistory(db, set_name)
        return [_report(db, actor, row, verdicts, history) for row in reversed(rows)]


def _report(
    db: Session, actor: Actor, row: RoundRow, verdicts: _Verdicts, history: RetirementHistory
) -> PassReport:
    """Sum up one pass, leaving out each question that was retired before it had a verdict."""
    plan = _Plan.model_validate_json(row.document)
    counts, retired = Counter[str](), 0
    remarks = []
    for id_ in plan.revisions:
        given = verdicts.get((row.id, id_))
        if history.was_retired(id_, given[0].at if given else row.closed_at):
            retired += 1
        elif given:
            record, verdict = given
            counts[verdict.outcome] += 1
            if verdict.outcome != "sound" or verdict.comment:
                comment = verdict.comment if is_exposed(db, actor, id_) else ""
                remarks.append(PassRemark(id_, verdict.outcome, record.by, comment))
    size = len(plan.revisions) - retired
    return PassReport(
        id=row.id,
        started_at=row.started_at,
        is_open=not row.closed_at and counts.total() < size,
        release=plan.release,
        size=size,
        out_of=plan.out_of - retired,
        counts=counts,
        faults=[remark for remark in remarks if remark.outcome != "sound"],
        notes=[remark for remark in remarks if remark.outcome == "sound"],
        retired=retired,
    )


def _retired(db: Session, set_name: str) -> set[str]:
    """Return the ids of a set's retired questions."""
    return set(db.exec(select(QuestionRow.id).filter_by(set_name=set_name, stage="retired")))


def _expect_unfinished(question: OpenQuestion, pass_id: str) -> None:
    """Raise ConflictError if somebody has already given this question a verdict in the pass."""
    for person, verdict in question.case.signed(PassVerdict, [pass_id]):
        if _stands(person, verdict, solvers_of(question.case)):
            raise ConflictError(f"{person} has just finished this one. Go on to the next.")


def _stands(person: str, verdict: PassVerdict, solvers: Collection[str]) -> bool:
    """Tell whether a verdict counts. A solver's does only if it found a fault."""
    return person not in solvers or verdict.outcome != "sound"


def _repaired(draft: Draft, text: str, answer: str) -> Draft:
    """Return the draft with a new text and answer.

    If the answer is really another one, the aliases of the old one are dropped, so that they do not
    go on counting as right.
    """
    same = answer == draft.answer.strip() or grade(text, draft.answers, answer) == "correct"
    aliases = tuple(alias for alias in draft.aliases if same and alias != answer)
    return draft.but(question=text, answer=answer, aliases=aliases).with_valid_unicode()


def _first_own_revisions(db: Session, actor: Actor) -> dict[str, int]:
    """Return, by question, the first revision that is the actor's work. An import is nobody's."""
    imported = select(RecordRow.question_id).where(RecordRow.kind == "arrival")
    made = select(RevisionRow.question_id, func.min(RevisionRow.number)).where(
        RevisionRow.person == actor.name,
        (col(RevisionRow.number) > 1) | col(RevisionRow.question_id).not_in(imported),
    )
    owned = select(QuestionRow.id).where(
        QuestionRow.author == actor.name, col(QuestionRow.id).not_in(imported)
    )
    first = dict(db.exec(made.group_by(RevisionRow.question_id)).all())
    return first | dict.fromkeys(db.exec(owned), 1)


def _verdicts(db: Session, set_name: str) -> _Verdicts:
    """Return the verdicts that count, of all a set's passes."""
    judged = select(RecordRow.question_id).join(QuestionRow)
    judged = judged.where(RecordRow.kind == "pass", QuestionRow.set_name == set_name)
    query = select(RecordRow.question_id, RecordRow.document).where(
        col(RecordRow.question_id).in_(judged), without_index(RecordRow.kind).in_(KINDS_OF_JOB)
    )
    records = defaultdict(list)
    for question_id, document in db.exec(query.order_by(col(RecordRow.id))):
        records[question_id].append(Record.model_validate_json(document))
    return {
        (record.key, question_id): (record, record.body)
        for question_id, own in records.items()
        for record in own
        if isinstance(record.body, PassVerdict) and _stands(record.by, record.body, solvers_in(own))
    }


@contextmanager
def _opened_in_pass(
    workspace: Workspace, actor: Actor, question_id: str, pass_id: str
) -> Iterator[tuple[OpenQuestion, Draft]]:
    """Open a question for a verifier in a pass, and yield it with the draft that the pass drew."""
    with open_question(workspace, actor, question_id, Action.READ) as question:
        db = question.db
        require(db, actor, Action.VERIFY, question.row.set_name)
        row = find_round(db, actor, pass_id, Action.VERIFY)
        revisions = _Plan.model_validate_json(row.document).revisions if row.kind == "pass" else {}
        if question_id not in revisions:
            raise NotFoundError("That question is not part of the pass. Go back to Verify.")
        if revisions[question_id] >= _first_own_revisions(db, actor).get(question_id, math.inf):
            raise NotAllowedError("You wrote or edited this, so somebody else must verify it.")
        refuse_solver(question)
        if is_retired(question.case):
            _expect_unfinished(question, pass_id)
            raise ConflictError(
                "This question was retired, and has left the pass. Go back to Verify."
            )
        if row.closed_at:
            raise ConflictError("A lead has ended this pass. Go back to Verify.")
        expose(db, actor, question_id)
        record_effort(db, actor, question_id, "verifying")
        drawn_version = db.get_one(RevisionRow, (question_id, revisions[question_id]))
        yield question, Draft.model_validate_json(drawn_version.document)
