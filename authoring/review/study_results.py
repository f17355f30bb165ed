"""What human studies found. These take a session: the caller has checked permission."""

from collections import defaultdict
from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from authoring.questions.access import batches
from authoring.review.rounds import revisions_in, rounds_of
from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.store.tables import RecordRow, RevisionRow
from schemas.draft import Draft
from schemas.protocol import Protocol
from schemas.records import Attempt, Record, Verdict
from schemas.studies import WEEK, Ending, Study, Tier

LOW_FROM = 0.4


@dataclass(frozen=True)
class Studied:
    """One question's counted attempts in one study, each with its ending and its minutes."""

    attempts: tuple[tuple[Ending, float], ...]
    wanted: int

    def count(self, ending: Ending) -> int:
        return sum(ended == ending for ended, _ in self.attempts)

    @property
    def tier(self) -> Tier | None:
        if len(self.attempts) < self.wanted or self.count("ungraded"):
            return None
        rate = self.count("solved") / self.wanted
        return "low" if rate >= LOW_FROM else "medium" if rate else "high"


def tiers(db: Session, set_name: str, release: int | None = None) -> dict[str, Tier]:
    """By question, for those that `solve_counts` knows."""
    return {id_: one.tier for id_, one in _settled(db, set_name, release).items() if one.tier}


def solve_counts(
    db: Session, set_name: str, release: int | None = None
) -> dict[str, tuple[int, int]]:
    """By question, (solved, attempts) in the latest study that is complete and graded for it.

    A study counts only for the wording that it used: that of this release, or else the latest.
    """
    settled = _settled(db, set_name, release)
    return {id_: (one.count("solved"), one.wanted) for id_, one in settled.items()}


def results(db: Session, study: Study) -> dict[str, Studied]:
    """By question, for those that somebody has attempted."""
    found = {}
    for question_id, case in cases(db, study).items():
        attempts = [one for one in case.bodies(Attempt) if counts(study, one)][: study.attempts]
        ended = tuple((_ending(study, case, one), one.seconds / 60) for one in attempts)
        found[question_id] = Studied(ended, study.attempts)
    return found


def counts(study: Study, attempt: Attempt) -> bool:
    if attempt.outcome == "gave_up":
        return attempt.seconds >= study.least_minutes * 60
    return attempt.outcome in ("answered", "timed_out")


def attempts_in(db: Session, study: Study) -> dict[str, list[Record]]:
    query = select(RecordRow.question_id, RecordRow.document).where(RecordRow.kind == "attempt")
    found = defaultdict(list)
    for question_id, document in db.exec(query.order_by(col(RecordRow.id))):
        if (
            question_id in study.revisions
            and (record := Record.model_validate_json(document)).key == study.id
        ):
            found[question_id].append(record)
    return dict(found)


def cases(db: Session, study: Study) -> dict[str, Case]:
    """`study_case` for each question that somebody has attempted."""
    records = attempts_in(db, study)
    verdicts = select(RecordRow.question_id, RecordRow.document).where(RecordRow.kind == "verdict")
    for batch in batches(records):
        query = verdicts.where(col(RecordRow.question_id).in_(batch)).order_by(col(RecordRow.id))
        for question_id, document in db.exec(query):
            records[question_id].append(Record.model_validate_json(document))
    return {
        question_id: study_case(db, study, question_id, tuple(own_records))
        for question_id, own_records in records.items()
    }


def study_case(db: Session, study: Study, question_id: str, records: tuple[Record, ...]) -> Case:
    """The released revision with only this study's attempts, in the form that the grader reads."""
    case = Case(Protocol(), draft_of(db, question_id, study.revisions[question_id]))
    kept = tuple(
        record if isinstance(record.body, Verdict) else record.but(key=case.wording)
        for record in records
        if isinstance(record.body, Verdict)
        or (isinstance(record.body, Attempt) and record.key == study.id)
    )
    return replace(case, records=kept, judge=study.judge)


def draft_of(db: Session, question_id: str, revision: int) -> Draft:
    return Draft.model_validate_json(db.get_one(RevisionRow, (question_id, revision)).document)


def _ending(study: Study, case: Case, attempt: Attempt) -> Ending:
    if attempt.outcome == "timed_out" or attempt.seconds > (study.minutes or WEEK) * 60:
        return "out of time"
    if attempt.outcome == "gave_up":
        return "gave up"
    grade = case.grade(attempt.answer)
    return "solved" if grade == "correct" else "wrong" if grade == "incorrect" else "ungraded"


def _settled(db: Session, set_name: str, release: int | None) -> dict[str, Studied]:
    rounds, found = rounds_of(db, set_name, "study"), {}
    wanted = revisions_in(db, set_name, release) if rounds else {}
    for study in (Study.model_validate_json(row.document) for row in rounds):
        for id_, one in results(db, study).items():
            if one.tier and id_ in wanted:
                both = {study.revisions[id_], wanted[id_]}
                if len({keys.wording_key(draft_of(db, id_, number)) for number in both}) == 1:
                    found[id_] = one
    return found
