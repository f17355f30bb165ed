"""Who may be handed one question, and whose clock holds a place on it.

Throughout, a study of None stands for the attempts that the gate asks for.
"""

from datetime import datetime, timedelta

from sqlmodel import Session

from authoring.questions.access import OpenQuestion
from authoring.review.study_results import counts
from authoring.rules.gate.case import Case
from authoring.rules.gate.reviewers import outcomes
from authoring.rules.grading.grader import grade
from authoring.store.tables import RoundRow, now
from schemas.records import Attempt, ClockStart, Record, Verdict
from schemas.studies import WEEK, Study

GRACE = timedelta(seconds=90)
"""For an open page to say that its time ran out. A hidden tab's timers tick once a minute."""


def open_clocks(case: Case) -> dict[str, Record]:
    """By person, the clocks that no attempt has ended, even if their time is up."""
    clocks = {}
    for record in case.records:
        if isinstance(record.body, ClockStart):
            clocks[record.by] = record
        elif isinstance(record.body, Attempt):
            clocks.pop(record.body.person, None)
    return clocks


def study_of(db: Session, clock: Record) -> Study | None:
    if not (isinstance(clock.body, ClockStart) and clock.body.study):
        return None
    return Study.model_validate_json(db.get_one(RoundRow, clock.body.study).document)


def deadline(case: Case, study: Study | None, clock: Record) -> datetime:
    return clock.at + timedelta(minutes=(study.minutes or WEEK) if study else case.protocol.minutes)


def abandon(question: OpenQuestion, study: Study | None, clock: Record) -> None:
    seconds = max(0, (now() - clock.at).total_seconds())
    attempt = Attempt(
        person=clock.by, outcome="abandoned", seconds=seconds, study=study.id if study else ""
    )
    question.add(attempt, clock.key)


def clocks_on(case: Case, study: Study | None) -> tuple[list[Record], list[Record]]:
    """The open clocks that hold a place, and those that have lost theirs."""
    under = {study.id} if study else case.wordings
    clocks = [clock for clock in open_clocks(case).values() if clock.key in under]
    holding = [clock for clock in clocks if now() < deadline(case, study, clock) + GRACE]
    return holding, [clock for clock in clocks if clock not in holding]


def counted_attempts(case: Case, study: Study | None) -> int:
    if not study:
        return len(outcomes(case))
    return sum(counts(study, attempt) for attempt in case.bodies(Attempt, [study.id]))


def has_room(case: Case, study: Study | None) -> bool:
    taken = counted_attempts(case, study) + len(clocks_on(case, study)[0])
    return taken < (study or case.protocol).attempts


def spent(case: Case, study: Study | None) -> set[str]:
    """Whoever has had their try. At the gate, a new wording gives another to those who missed."""
    under = None if study else case.wordings
    tried = {person for person, _ in case.signed(ClockStart, under)}
    return tried | {attempt.person for attempt in case.bodies(Attempt, under)} | not_blind(case)


def not_blind(case: Case) -> set[str]:
    """They said that they knew it, may have found it under any wording, or had a study's time."""
    verdicts = case.bodies(Verdict)
    right = {one.candidate for one in verdicts if one.grade == "correct"}
    wrong = {one.candidate for one in verdicts if one.grade == "incorrect"}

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
