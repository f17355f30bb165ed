"""Solvers' clocks on one question, and who may still attempt it.

A question has a fixed number of places for attempts, and a running clock holds one. Throughout, a
study of None stands for the attempts that the gate requires.
"""

from datetime import datetime, timedelta

from sqlmodel import Session

from authoring.questions.access import OpenQuestion
from authoring.review.study_results import is_counted
from authoring.rules.gate.case import Case
from authoring.rules.gate.reviewers import attempt_outcomes
from authoring.rules.grading.grader import grade
from authoring.store.tables import RoundRow, now
from schemas.records import Attempt, ClockStart, Record, Verdict
from schemas.studies import WEEK_IN_MINUTES, Study

GRACE = timedelta(seconds=90)
"""How long after its deadline a page may report a timeout. A hidden tab ticks once a minute."""


def open_clocks(case: Case) -> dict[str, Record]:
    """Return, by person, the clocks that no attempt has ended, even if their time is up."""
    clocks = {}
    for record in case.records:
        if isinstance(record.body, ClockStart):
            clocks[record.by] = record
        elif isinstance(record.body, Attempt):
            clocks.pop(record.body.person, None)
    return clocks


def study_of(db: Session, clock: Record) -> Study | None:
    """Return the study for which a clock was started, or None if it was started for the gate."""
    if not (isinstance(clock.body, ClockStart) and clock.body.study):
        return None
    return Study.model_validate_json(db.get_one(RoundRow, clock.body.study).document)


def deadline(case: Case, study: Study | None, clock: Record) -> datetime:
    """Return when a clock's time is up. A study with no time limit allows a week."""
    return clock.at + timedelta(
        minutes=(study.minutes or WEEK_IN_MINUTES) if study else case.protocol.minutes
    )


def abandon(question: OpenQuestion, study: Study | None, clock: Record) -> None:
    """End a clock with an attempt that is marked as abandoned, and does not count."""
    seconds = max(0, (now() - clock.at).total_seconds())
    attempt = Attempt(
        person=clock.by, outcome="abandoned", seconds=seconds, study=study.id if study else ""
    )
    question.add(attempt, clock.key)


def clocks_on(case: Case, study: Study | None) -> tuple[list[Record], list[Record]]:
    """Return the open clocks that still hold a place, and those that have lapsed."""
    keys = {study.id} if study else case.wordings
    clocks = [clock for clock in open_clocks(case).values() if clock.key in keys]
    holding = [clock for clock in clocks if now() < deadline(case, study, clock) + GRACE]
    return holding, [clock for clock in clocks if clock not in holding]


def counted_attempts(case: Case, study: Study | None) -> int:
    """Count the finished attempts that take up a place, at the gate or in the study."""
    if not study:
        return len(attempt_outcomes(case))
    return sum(is_counted(study, attempt) for attempt in case.bodies(Attempt, [study.id]))


def has_room(case: Case, study: Study | None) -> bool:
    """Return whether the question has a place left for another attempt."""
    taken = counted_attempts(case, study) + len(clocks_on(case, study)[0])
    return taken < (study or case.protocol).attempts


def ineligible_solvers(case: Case, study: Study | None) -> set[str]:
    """Return the people who may not attempt this question, having tried it or not being blind.

    At the gate, a new wording gives another try to those who missed.
    """
    keys = None if study else case.wordings
    tried = {person for person, _ in case.signed(ClockStart, keys)}
    return tried | {attempt.person for attempt in case.bodies(Attempt, keys)} | not_blind(case)


def not_blind(case: Case) -> set[str]:
    """Return the people whose earlier attempts rule out a blind attempt at any wording.

    They skipped the question because they knew it, gave an answer that may be right, or worked on
    it in a study.
    """
    verdicts = case.bodies(Verdict)
    right = {verdict.candidate for verdict in verdicts if verdict.grade == "correct"}
    wrong = {verdict.candidate for verdict in verdicts if verdict.grade == "incorrect"}

    def may_be_right(answer: str) -> bool:
        # An answer to a wording that has been replaced may never get a verdict.
        graded = grade(case.draft.question, case.draft.answers, answer)
        return (
            answer in right or graded == "correct" or (graded == "unsure" and answer not in wrong)
        )

    return {person for person, clock in case.signed(ClockStart) if clock.study} | {
        attempt.person
        for attempt in case.bodies(Attempt)
        if attempt.outcome == "skipped"
        or any(may_be_right(answer) for answer in (attempt.answer, attempt.other) if answer)
    }
