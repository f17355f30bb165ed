"""The queue of questions that wait for blind attempts, and those that are short of solvers.

Most questions are decided from their rows and from counts of records. Only the doubtful ones are
loaded. Throughout, a study of None stands for the attempts that the gate requires.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from sqlalchemy import ColumnElement
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from authoring.people.permissions import Action, Actor, people_who_may
from authoring.questions.access import load_question, read_set
from authoring.questions.attempts import attempts_by
from authoring.review.clocks import clocks_on, counted_attempts, has_room, ineligible_solvers
from authoring.review.rounds import rounds_of
from authoring.review.study_results import attempts_in, is_counted
from authoring.rules.gate.case import Case
from authoring.rules.gate.reviewers import attempt_outcomes, misses_to_pass
from authoring.store.tables import ExposureRow, QuestionRow, RecordRow, RevisionRow
from authoring.workspace import Workspace
from schemas.records import Attempt, Record
from schemas.sets import QuestionSet
from schemas.studies import Study

# Verification comes first, because a change of wording costs fresh people.
WAITING = ("reviewers:not_run", "reviewers:stale", "reviewers:inconclusive")
_AT_THE_GATE = (QuestionRow.stage == "in_review", col(QuestionRow.unmet).in_(WAITING))
_IS_BEGUN = col(QuestionRow.id).in_(
    select(RecordRow.question_id).where(col(RecordRow.kind).in_(("attempt", "clock")))
)


@dataclass(frozen=True)
class Shortage:
    """A question that `needs` more attempts than there are people `left` who may make one."""

    id: str
    author: str
    release: int | None
    """The release whose study needs the attempts, or None if the gate needs them."""
    needs: int
    left: int


class Unfinished(NamedTuple):
    """A question that needs more attempts, as far as can be told without loading it."""

    id: str
    author: str
    taken: int
    """An upper bound on the places that attempts and open clocks have taken."""
    may_be_full: bool


def open_studies(db: Session, set_name: str) -> list[Study]:
    rows = rounds_of(db, set_name, "study")
    return [Study.model_validate_json(row.document) for row in rows if not row.closed_at]


def count_available(
    workspace: Workspace, db: Session, actor: Actor, question_set: QuestionSet, study: Study | None
) -> int:
    """Count what `available_questions` lists. The database counts those that nobody has begun."""
    if study:
        return len(available_questions(workspace, db, actor, question_set, study))
    seen = select(ExposureRow.person).filter_by(question_id=QuestionRow.id, person=actor.name)
    fresh = select(func.count()).where(
        QuestionRow.set_name == question_set.name,
        QuestionRow.author != actor.name,
        *_AT_THE_GATE,
        ~_IS_BEGUN,
        ~seen.exists(),
    )
    begun = available_questions(workspace, db, actor, question_set, None, _IS_BEGUN)
    return db.exec(fresh).one() + len(begun)


def available_questions(
    workspace: Workspace,
    db: Session,
    actor: Actor,
    question_set: QuestionSet,
    study: Study | None,
    *only: ColumnElement[bool],
) -> list[Unfinished]:
    """Return the questions that the actor could attempt now, at the gate or in the study.

    `only` holds any further conditions on their rows.
    """
    unfinished = [
        question
        for question in _unfinished(db, question_set, study, *only)
        if question.author != actor.name
    ]
    if not unfinished:
        return []
    seen = set(db.exec(select(ExposureRow.question_id).where(ExposureRow.person == actor.name)))
    tried, unchanged = _tried(db, actor)
    tried |= {question_id for question_id, _ in attempts_by(db, actor)}
    barred, found = seen | (tried if study else unchanged), []
    for question in unfinished:
        if question.id in barred:
            continue
        if question.may_be_full or question.id in tried:
            case = _load_case(workspace, db, actor, question.id)
            if actor.name in ineligible_solvers(case, study) or not has_room(case, study):
                continue
        found.append(question)
    return found


def queue(
    workspace: Workspace, db: Session, actor: Actor, question_set: QuestionSet, study: Study | None
) -> list[str]:
    """Return the ids of the questions that the actor could attempt, in the order to hand them out.

    Those nearest to having enough attempts come first. Among equals, authors take turns.
    """
    found = available_questions(workspace, db, actor, question_set, study)
    latest = (
        select(QuestionRow.author, func.max(RecordRow.id))
        .join(RecordRow)
        .where(RecordRow.kind == "clock", QuestionRow.set_name == question_set.name)
    )
    last_clock_by_author = dict(db.exec(latest.group_by(QuestionRow.author)).all())
    found.sort(
        key=lambda question: (-question.taken, last_clock_by_author.get(question.author) or 0)
    )
    return [question.id for question in found]


def short_of_people(workspace: Workspace, actor: Actor, set_name: str) -> list[Shortage]:
    """List the questions, at the gate or in an open study, with too few blind solvers left."""
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, question_set):
        people, found = people_who_may(db, Action.SOLVE, set_name), []
        exposed = defaultdict(set)
        exposures = select(ExposureRow.question_id, ExposureRow.person).join(QuestionRow)
        exposures = exposures.where(QuestionRow.set_name == set_name)
        if not (studies := open_studies(db, set_name)):
            exposures = exposures.where(*_AT_THE_GATE)
        for question_id, person in db.connection().execute(exposures).all():
            exposed[question_id].add(person)
        tries = _attempt_counts(db) + _open_clock_counts(db)
        for study in (None, *studies):
            fewest = study.attempts if study else misses_to_pass(question_set.protocol)
            for question in _unfinished(db, question_set, study):
                needs, left = fewest, people - exposed[question.id] - {question.author}
                if tries[question.id] and len(left) - tries[question.id] < needs:
                    case = _load_case(workspace, db, actor, question.id)
                    left -= ineligible_solvers(case, study) - {
                        clock.by for clock in clocks_on(case, study)[0]
                    }
                    needs -= counted_attempts(case, study)
                    needs += 0 if study else list(attempt_outcomes(case).values()).count("solve")
                if len(left) < needs:
                    release = study.release if study else None
                    found.append(Shortage(question.id, question.author, release, needs, len(left)))
    return found


def _unfinished(
    db: Session, question_set: QuestionSet, study: Study | None, *only: ColumnElement[bool]
) -> list[Unfinished]:
    """Return the questions that need more attempts, the longest waiting first."""
    query = (
        select(QuestionRow.id, QuestionRow.author, QuestionRow.unmet)
        .where(QuestionRow.set_name == question_set.name, QuestionRow.stage != "retired")
        .where(*only, *(() if study else _AT_THE_GATE))
        .order_by(col(QuestionRow.since), col(QuestionRow.id))
    )
    if not (rows := db.connection().execute(query).all()):
        return []
    if study:
        attempts = Counter(
            question_id
            for question_id, records in attempts_in(db, study).items()
            for record in records
            if isinstance(record.body, Attempt) and is_counted(study, record.body)
        )
    else:
        attempts = _attempt_counts(db)
    clocks, places, found = _open_clock_counts(db), (study or question_set.protocol).attempts, []
    for id_, author, unmet in rows:
        made, running = attempts.get(id_, 0), clocks.get(id_, 0)
        if study and (id_ not in study.revisions or made >= places):
            continue
        if not study and unmet != "reviewers:inconclusive":
            # The row says that none of the attempts count any more, or that too few do.
            made = 0 if unmet == "reviewers:stale" else min(made, places - 1)
        found.append(Unfinished(id_, author, made + running, made + running >= places))
    return found


def _attempt_counts(db: Session) -> Counter[str]:
    """Count the attempts of every outcome on each question of the workspace."""
    query = select(RecordRow.question_id).where(RecordRow.kind == "attempt")
    return Counter(db.connection().scalars(query).all())


def _open_clock_counts(db: Session) -> Counter[str]:
    """Count the clocks that no attempt has ended, by question."""
    return Counter(db.connection().scalars(_open_clocks_query()).all())


@cache
def _open_clocks_query() -> SelectOfScalar[str]:
    """Build the query for the question of each open clock.

    A person has one clock at a time, so only their latest can be open.
    """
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
    """Return the questions that the actor has started a clock on, and those not revised since."""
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


def _load_case(workspace: Workspace, db: Session, actor: Actor, question_id: str) -> Case:
    return load_question(workspace, db, actor, db.get_one(QuestionRow, question_id)).case
