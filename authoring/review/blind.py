"""Blind attempts, in which people try to solve questions against a clock.

Nothing here returns an answer, a trail or a verdict. An attempt is either "at the gate", where the
protocol requires it before release, or part of a study of a release.
"""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from sqlmodel import Session, col, select

from authoring.checks.judge_calls import judge_answers
from authoring.errors import ConflictError, InputError, NotAllowedError, NotFoundError
from authoring.people.exposure import is_exposed
from authoring.people.names import stored_name
from authoring.people.permissions import Action, Actor, allowed, require
from authoring.questions.access import (
    OpenQuestion,
    load_question,
    open_question,
    read_set,
    rule_verdicts,
    scan_question_ahead,
)
from authoring.review import clocks, solver_queue
from authoring.review.rivals import claim_rivals
from authoring.review.study_results import study_case
from authoring.rules.gate.case import Case
from authoring.rules.gate.reviewers import attempt_outcomes
from authoring.rules.text.words import collapse_spaces
from authoring.solving import footage
from authoring.store.tables import PersonRow, QuestionRow, RecordRow, now
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work
from authoring.work.runner import started
from authoring.workspace import Workspace
from schemas.records import Attempt, ClockStart
from schemas.studies import Study

AttemptOutcome = Literal["answered", "gave_up", "timed_out", "skipped"]


@dataclass(frozen=True)
class Puzzle:
    """A question as a solver gets it during an attempt. Nothing else reaches their browser."""

    id: str
    question: str
    started_at: datetime
    ends_at: datetime | None
    has_video: bool
    study: str
    least_minutes: float
    """How long the solver must try before giving up counts as a miss."""


@dataclass(frozen=True)
class AttemptOffer:
    """The number of questions that one person could attempt, at the gate or in one study.

    `study` is the study's id, or "" for the gate.
    """

    study: str
    release: int | None
    minutes: float | None
    waiting: int


def offers(workspace: Workspace, actor: Actor, set_name: str) -> list[AttemptOffer]:
    """List what the actor could attempt in a set, at the gate and in each open study."""
    with read_set(workspace, actor, set_name, Action.SOLVE) as (db, question_set):
        return [
            AttemptOffer(study.id, study.release, study.minutes, waiting)
            if study
            else AttemptOffer("", None, question_set.protocol.minutes, waiting)
            for study in (None, *solver_queue.open_studies(db, set_name))
            if (waiting := solver_queue.count_available(workspace, db, actor, question_set, study))
        ]


def count_to_solve(workspace: Workspace, actor: Actor, set_name: str) -> int:
    """Count the questions that the actor could attempt in a set."""
    return sum(offer.waiting for offer in offers(workspace, actor, set_name))


def current_puzzle(workspace: Workspace, actor: Actor) -> Puzzle | None:
    """Return the actor's attempt that is under way, if any. One whose time is up is abandoned."""
    with workspace.database.transaction() as db:
        return _running_attempt(workspace, db, actor)


def next_puzzle(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    wanted: str | None = None,
    study: str | None = None,
) -> Puzzle | None:
    """Start an attempt on the `wanted` question if it is waiting, or else on the first that is.

    `study` is a study's id, or "" for the gate. If it is None, the gate's questions come before any
    study's. An attempt that is already under way is returned in place of a new one.
    """
    with read_set(workspace, actor, set_name, Action.SOLVE) as (db, question_set):
        waiting = [
            (question_id, its_study)
            for its_study in (None, *solver_queue.open_studies(db, set_name))
            if study in (None, its_study.id if its_study else "")
            for question_id in solver_queue.queue(workspace, db, actor, question_set, its_study)
        ]
    for question_id, its_study in sorted(waiting, key=lambda pair: pair[0] != wanted):
        if puzzle := _claim(workspace, actor, question_id, its_study):
            return puzzle
    return current_puzzle(workspace, actor)


def puzzle_video(workspace: Workspace, actor: Actor, question_id: str) -> Path:
    """Return the solver's copy of a question's video clip, only while the actor's clock runs."""
    with open_question(workspace, actor, question_id, Action.SOLVE) as question:
        clock = clocks.open_clocks(question.case).get(actor.name)
        anchor = (
            _attempted_case(question, clocks.study_of(question.db, clock)).draft.video
            if clock
            else None
        )
        if not anchor:
            raise NotAllowedError("The video is shown only while your clock runs.")
    return footage.clip(workspace, anchor)


def finish(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    outcome: AttemptOutcome,
    answer: str = "",
    *,
    confidence: int | None = None,
    source: str = "",
    other: str = "",
) -> None:
    """End the actor's attempt and record it. `other` is a second answer that they say fits too.

    If they have been shown the answer meanwhile, the attempt is recorded as skipped.
    """
    with open_question(workspace, actor, question_id, Action.SOLVE) as question:
        if not (clock := clocks.open_clocks(question.case).get(actor.name)):
            raise ConflictError("This attempt has already ended.")
        if outcome == "answered" and not answer.strip():
            raise InputError("Type your answer, or give up.")
        if confidence is not None and not 0 <= confidence <= 100:
            raise InputError(f"Confidence cannot be {confidence}. Give 0 to 100, or leave it out.")
        if len(other) > 120:
            raise InputError("Give only the other answer itself, in at most 120 characters.")
        study = clocks.study_of(question.db, clock)
        ends_at = clocks.deadline(question.case, study, clock)
        if outcome == "timed_out" and now() < ends_at:
            raise ConflictError("There is still time. Reload the page to see how much.")
        if outcome == "timed_out" and now() > ends_at + clocks.GRACE:
            clocks.abandon(question, study, clock)  # the computer slept
            return
        attempt = Attempt(
            person=actor.name,
            outcome="skipped" if is_exposed(question.db, actor, question_id) else outcome,
            seconds=max(0, (now() - clock.at).total_seconds()),
            study=study.id if study else "",
        )
        if attempt.outcome == "answered":
            attempt = attempt.but(
                answer=collapse_spaces(answer),
                confidence=confidence,
                source=collapse_spaces(source),
                other=collapse_spaces(other),
            )
        question.add(attempt, clock.key)
        case = _attempted_case(question, study)
        for verdict in rule_verdicts(case, actor):
            question.add(verdict.body, verdict.key)
        claim_rivals(question, case.draft, attempt)


def judge_attempt(workspace: Workspace, actor: Actor, question_id: str) -> None:
    """Ask the judge about the answers that the rules could not grade, after the actor's attempt.

    The solver must not wait for this, since the time it takes would hint at their grade.
    """
    with open_question(workspace, actor, question_id, Action.SOLVE) as question:
        records = reversed(question.case.records)
        own_clocks = (
            record
            for record in records
            if isinstance(record.body, ClockStart) and record.by == actor.name
        )
        if not (clock := next(own_clocks, None)):
            raise NotFoundError("You have not attempted this question.")
        case = _attempted_case(question, clocks.study_of(question.db, clock))
    with started(workspace, actor, Work("grading of attempts", question_id)) as runner:
        calls = ModelCalls(runner, Material(question.set.name, question_id))
        for verdict, key in judge_answers(calls, case):
            with open_question(workspace, actor, question_id, Action.SOLVE) as question:
                question.add(verdict, key)


def record_attempt(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    person: str,
    answer: str | None,
    minutes: float,
) -> None:
    """Record, as a lead, an attempt that `person` made elsewhere. With no answer, they gave up."""
    with open_question(workspace, actor, question_id, Action.LEAD) as question:
        solver = Actor(person := stored_name(question.db, person))
        if not question.db.get(PersonRow, person):
            raise NotFoundError(f"Nobody is called {person!r}. Add them with 'backtrail user add'.")
        require(question.db, solver, Action.SOLVE, question.row)
        if not 0 <= minutes < 1e6:
            raise InputError(f"An attempt cannot take {minutes} minutes.")
        if answer is not None and not answer.strip():
            raise InputError("The answer is empty. Give it, or record that they gave up.")
        if is_exposed(question.db, solver, question_id) or person in clocks.not_blind(
            question.case
        ):
            raise NotAllowedError(f"{person} already knows the answer, so cannot attempt it blind.")
        if person in attempt_outcomes(question.case):
            raise NotAllowedError(
                f"{person} has already attempted this wording. Ask somebody else."
            )
        attempt = Attempt(
            person=person,
            outcome="gave_up" if answer is None else "answered",
            answer=collapse_spaces(answer or ""),
            seconds=minutes * 60,
        )
        question.add(attempt, question.case.wording)


def _attempted_case(question: OpenQuestion, study: Study | None) -> Case:
    """Return the case that an attempt is about: the latest revision, or the one in the study."""
    if not study:
        return question.case
    return study_case(question.db, study, question.row.id, question.case.records)


def _claim(
    workspace: Workspace, actor: Actor, question_id: str, study: Study | None
) -> Puzzle | None:
    """Start the actor's clock on a question, or return None if they cannot have it.

    Somebody may have taken the last place since the queue was read, so every condition is checked
    again. An attempt that the actor already has under way is returned instead.
    """
    scan_question_ahead(workspace, actor, question_id, Action.READ)
    with workspace.database.transaction() as db:
        if puzzle := _running_attempt(workspace, db, actor):
            return puzzle
        row = db.get_one(QuestionRow, question_id)
        question = load_question(workspace, db, actor, row)
        question.reindex()
        if (
            row.stage == "retired"
            or not (study or (row.stage == "in_review" and row.unmet in solver_queue.WAITING))
            or not allowed(db, actor, Action.SOLVE, row)
            or is_exposed(db, actor, question_id)
            or actor.name in clocks.ineligible_solvers(question.case, study)
            or not clocks.has_room(question.case, study)
        ):
            return None
        # A lapsed clock's place is given away here, so what its solver sends later must not count.
        for lapsed in clocks.clocks_on(question.case, study)[1]:
            clocks.abandon(question, study, lapsed)
        study_id = study.id if study else ""
        question.add(ClockStart(study=study_id), study_id or question.case.wording)
        question.reindex()
        return _running_attempt_on(question)


def _running_attempt(workspace: Workspace, db: Session, actor: Actor) -> Puzzle | None:
    """Return the actor's running attempt, which can only be on the question of their last clock."""
    own_clocks = select(RecordRow.question_id).where(
        RecordRow.kind == "clock", RecordRow.person == actor.name
    )
    if not (question_id := db.exec(own_clocks.order_by(col(RecordRow.id).desc()).limit(1)).first()):
        return None
    row = db.get_one(QuestionRow, question_id)
    if not allowed(db, actor, Action.SOLVE, row):
        return None
    question = load_question(workspace, db, actor, row)
    puzzle = _running_attempt_on(question)
    if question.changed:
        question.reindex()
    return puzzle


def _running_attempt_on(question: OpenQuestion) -> Puzzle | None:
    """Return the actor's running attempt on this question, if any.

    An attempt whose time is up, or whose wording has been replaced, is abandoned instead.
    """
    case = question.case
    if not (clock := clocks.open_clocks(case).get(question.actor.name)):
        return None
    study = clocks.study_of(question.db, clock)
    ends_at = clocks.deadline(case, study, clock)
    if now() >= ends_at or not (study or clock.key in case.wordings):
        clocks.abandon(question, study, clock)
        return None
    draft, protocol = _attempted_case(question, study).draft, case.protocol
    return Puzzle(
        id=question.row.id,
        question=draft.question,
        started_at=clock.at,
        ends_at=None if study and study.minutes is None else ends_at,
        has_video=bool(draft.video),
        study=study.id if study else "",
        least_minutes=study.least_minutes if study else protocol.minutes * protocol.least_effort,
    )
