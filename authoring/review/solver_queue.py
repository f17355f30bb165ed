"""Which questions wait for a solver, in what order, and which are running out of people.

The index and the record table answer for most questions. Only the doubtful ones are loaded.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from authoring.people.permissions import Action, Actor, people_who_may
from authoring.questions.access import load, read_set
from authoring.review.clocks import clocks_on, counted_attempts, has_room, spent
from authoring.review.rounds import rounds_of
from authoring.review.study_results import attempts_in, counts
from authoring.rules.gate.case import Case
from authoring.rules.gate.reviewers import misses_to_pass, outcomes
from authoring.store.tables import ExposureRow, QuestionRow, RecordRow, RevisionRow
from authoring.workspace import Workspace
from schemas.records import Attempt, Record
from schemas.sets import QuestionSet
from schemas.studies import Study

# Verification comes first, because a change of wording costs fresh people.
WAITING = ("reviewers:not_run", "reviewers:stale", "reviewers:inconclusive")
_AT_THE_GATE = (QuestionRow.stage == "in_review", col(QuestionRow.unmet).in_(WAITING))


@dataclass(frozen=True)
class Shortage:
    """A question that cannot finish with the people who are left."""

    id: str
    author: str
    release: int | None
    """That of the study which waits for it; None at the gate."""
    needs: int
    left: int


class Unfinished(NamedTuple):
    id: str
    author: str
    attempted: bool
    """By anybody, at any time."""
    taken: int
    """Attempts and open clocks: never fewer than really hold a place."""
    may_be_full: bool


def open_studies(db: Session, set_name: str) -> list[Study]:
    rows = rounds_of(db, set_name, "study")
    return [Study.model_validate_json(row.document) for row in rows if not row.closed_at]


def open_to(
    workspace: Workspace, db: Session, actor: Actor, question_set: QuestionSet, study: Study | None
) -> list[Unfinished]:
    """What this person could be handed."""
    unfinished = [one for one in _unfinished(db, question_set, study) if one.author != actor.name]
    if not unfinished:
        return []
    seen = set(db.exec(select(ExposureRow.question_id).where(ExposureRow.person == actor.name)))
    tried, unchanged = _tried(db, actor)
    tried |= _entered_for(db, actor, {one.id for one in unfinished if one.attempted})
    barred, found = seen | (tried if study else unchanged), []
    for one in unfinished:
        if one.id in barred:
            continue
        if one.may_be_full or one.id in tried:
            case = _case(workspace, db, actor, one.id)
            if actor.name in spent(case, study) or not has_room(case, study):
                continue
        found.append(one)
    return found


def queue(
    workspace: Workspace, db: Session, actor: Actor, question_set: QuestionSet, study: Study | None
) -> list[str]:
    """The order to hand them out in: the nearest to finished first, then authors in turn."""
    found = open_to(workspace, db, actor, question_set, study)
    latest = (
        select(QuestionRow.author, func.max(RecordRow.id))
        .join(RecordRow)
        .where(RecordRow.kind == "clock", QuestionRow.set_name == question_set.name)
    )
    served = dict(db.exec(latest.group_by(QuestionRow.author)).all())
    found.sort(key=lambda one: (-one.taken, served.get(one.author) or 0))
    return [one.id for one in found]


def short_of_people(workspace: Workspace, actor: Actor, set_name: str) -> list[Shortage]:
    """The questions, at the gate or in an open study, with too few unexposed people left."""
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, question_set):
        people, found = people_who_may(db, Action.SOLVE, set_name), []
        exposed = defaultdict(set)
        exposures = select(ExposureRow.question_id, ExposureRow.person).join(QuestionRow)
        exposures = exposures.where(QuestionRow.set_name == set_name)
        if not (studies := open_studies(db, set_name)):
            exposures = exposures.where(*_AT_THE_GATE)
        for question_id, person in db.connection().execute(exposures).all():
            exposed[question_id].add(person)
        tries = _attempts(db) + _open_clocks(db)
        for study in (None, *studies):
            fewest = study.attempts if study else misses_to_pass(question_set.protocol)
            for one in _unfinished(db, question_set, study):
                needs, left = fewest, people - exposed[one.id] - {one.author}
                if tries[one.id] and len(left) - tries[one.id] < needs:
                    case = _case(workspace, db, actor, one.id)
                    left -= spent(case, study) - {clock.by for clock in clocks_on(case, study)[0]}
                    needs -= counted_attempts(case, study)
                    needs += 0 if study else list(outcomes(case).values()).count("solve")
                if len(left) < needs:
                    release = study.release if study else None
                    found.append(Shortage(one.id, one.author, release, needs, len(left)))
    return found


def _unfinished(db: Session, question_set: QuestionSet, study: Study | None) -> list[Unfinished]:
    """Those that have waited longest come first."""
    query = (
        select(QuestionRow.id, QuestionRow.author, QuestionRow.unmet)
        .where(QuestionRow.set_name == question_set.name, QuestionRow.stage != "retired")
        .order_by(col(QuestionRow.since), col(QuestionRow.id))
    )
    attempts = ever = _attempts(db)
    if study:
        attempts = Counter(
            question_id
            for question_id, records in attempts_in(db, study).items()
            for record in records
            if isinstance(record.body, Attempt) and counts(study, record.body)
        )
    else:
        query = query.where(*_AT_THE_GATE)
    clocks, places, found = _open_clocks(db), (study or question_set.protocol).attempts, []
    for id_, author, unmet in db.connection().execute(query).all():
        made, running = attempts.get(id_, 0), clocks.get(id_, 0)
        if study and (id_ not in study.revisions or made >= places):
            continue
        if not study and unmet != "reviewers:inconclusive":
            # The index says that none of them count, or not enough.
            made = 0 if unmet == "reviewers:stale" else min(made, places - 1)
        found.append(Unfinished(id_, author, id_ in ever, made + running, made + running >= places))
    return found


def _attempts(db: Session) -> Counter[str]:
    query = select(RecordRow.question_id).where(RecordRow.kind == "attempt")
    return Counter(db.connection().scalars(query).all())


def _open_clocks(db: Session) -> Counter[str]:
    return Counter(db.connection().scalars(_open_clocks_query()).all())


@cache
def _open_clocks_query() -> SelectOfScalar[str]:
    """By question. A person has one clock at a time, so only their latest can be open."""
    clock, later = aliased(RecordRow), aliased(RecordRow)
    latest = select(func.max(clock.id)).where(clock.kind == "clock").group_by(clock.person)
    ended = select(later.id).where(
        later.question_id == RecordRow.question_id,
        later.person == RecordRow.person,
        later.kind == "attempt",
        col(later.id) > col(RecordRow.id),
    )
    return select(RecordRow.question_id).where(col(RecordRow.id).in_(latest), ~ended.exists())


def _tried(db: Session, actor: Actor) -> tuple[set[str], set[str]]:
    """The questions that this person has tried, and those of them not revised since the clock."""
    clocks = (
        select(RecordRow.question_id, RecordRow.document, RevisionRow.made_at)
        .join(QuestionRow, col(QuestionRow.id) == RecordRow.question_id)
        .join(RevisionRow, col(RevisionRow.question_id) == QuestionRow.id)
        .where(RevisionRow.number == QuestionRow.revision)
        .where(RecordRow.kind == "clock", RecordRow.person == actor.name)
    )
    tried, unchanged = set(), set()
    for question_id, document, revised_at in db.exec(clocks):
        tried.add(question_id)
        if Record.model_validate_json(document).at > revised_at:
            unchanged.add(question_id)
    return tried, unchanged


def _entered_for(db: Session, actor: Actor, ids: set[str]) -> set[str]:
    """Return the questions among `ids` on which a lead entered an attempt for this person."""
    if not ids:
        return set()
    by_others = select(RecordRow.question_id, RecordRow.document).where(
        RecordRow.kind == "attempt", RecordRow.person != actor.name
    )
    return {
        question_id
        for question_id, document in db.connection().execute(by_others)
        if question_id in ids
        and isinstance(attempt := Record.model_validate_json(document).body, Attempt)
        and attempt.person == actor.name
    }


def _case(workspace: Workspace, db: Session, actor: Actor, question_id: str) -> Case:
    return load(workspace, db, actor, db.get_one(QuestionRow, question_id)).case
