"""The results of human studies. These functions leave the permission check to their caller."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from authoring.questions.access import batches
from authoring.review.rounds import revisions_in, rounds_of
from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.reviewers import best_grade
from authoring.store.tables import RecordRow, RevisionRow
from schemas.draft import Draft
from schemas.protocol import Protocol
from schemas.records import Attempt, Record, Verdict
from schemas.studies import WEEK_IN_MINUTES, Ending, Study, Tier

LOW_DIFFICULTY_FROM = 0.4
"""The solve rate from which a question's difficulty is low."""


@dataclass(frozen=True)
class StudiedQuestion:
    """One question's counted attempts in one study, each with its ending and its minutes."""

    attempts: tuple[tuple[Ending, float], ...]
    wanted: int

    def count(self, ending: Ending) -> int:
        return sum(ended == ending for ended, _ in self.attempts)

    @property
    def tier(self) -> Tier | None:
        """The question's difficulty by its solve rate, or None until all attempts are graded."""
        if len(self.attempts) < self.wanted or self.count("ungraded"):
            return None
        rate = self.count("solved") / self.wanted
        return "low" if rate >= LOW_DIFFICULTY_FROM else "medium" if rate else "high"


def tiers(
    db: Session, set_name: str, release: int | None = None, among: Collection[str] | None = None
) -> dict[str, Tier]:
    """Return each question's difficulty tier, by id, from the same study as `solve_counts` uses.

    With `among`, only the questions that have one of those ids are loaded.
    """
    return {
        id_: studied.tier
        for id_, studied in _finished_results(db, set_name, release, among).items()
        if studied.tier
    }


def solve_counts(
    db: Session, set_name: str, release: int | None = None
) -> dict[str, tuple[int, int]]:
    """Return each question's solves and attempts, by id, in the latest study that finished it.

    A study has finished a question once all its attempts are made and graded. It counts only if it
    used the wording that the question has in this release or, with no release, has now.
    """
    settled = _finished_results(db, set_name, release)
    return {id_: (studied.count("solved"), studied.wanted) for id_, studied in settled.items()}


def results_by_question(
    db: Session, study: Study, among: Collection[str] | None = None
) -> dict[str, StudiedQuestion]:
    """Return a study's results for each question that somebody has attempted, by id."""
    found = {}
    for question_id, case in study_cases(db, study, among).items():
        attempts = [attempt for attempt in case.bodies(Attempt) if is_counted(study, attempt)][
            : study.attempts
        ]
        ended = tuple((_ending(study, case, attempt), attempt.seconds / 60) for attempt in attempts)
        found[question_id] = StudiedQuestion(ended, study.attempts)
    return found


def is_counted(study: Study, attempt: Attempt) -> bool:
    """Return whether an attempt counts in a study: it was answered, timed out or long enough."""
    if attempt.outcome == "gave_up":
        return attempt.seconds >= study.least_minutes * 60
    return attempt.outcome in ("answered", "timed_out")


def attempts_in(db: Session, study: Study) -> dict[str, list[Record]]:
    """Return the records of a study's attempts, by question, oldest first."""
    query = select(RecordRow.question_id, RecordRow.document).where(RecordRow.kind == "attempt")
    query = query.where(col(RecordRow.document).contains(study.id, autoescape=True))
    found = defaultdict(list)
    for question_id, document in db.exec(query.order_by(col(RecordRow.id))):
        if (
            question_id in study.revisions
            and (record := Record.model_validate_json(document)).key == study.id
        ):
            found[question_id].append(record)
    return dict(found)


def study_cases(db: Session, study: Study, among: Collection[str] | None = None) -> dict[str, Case]:
    """Return the `study_case` of each question that somebody has attempted in the study, by id.

    With `among`, only the questions that have one of those ids are loaded.
    """
    records = {
        question_id: attempts
        for question_id, attempts in attempts_in(db, study).items()
        if among is None or question_id in among
    }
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
    """Build a case for grading: the released revision, this study's attempts, and all verdicts.

    The attempts are keyed by the revision's wording, where the grading rules look for them.
    """
    case = Case(Protocol(), draft_of(db, question_id, study.revisions[question_id]))
    kept = tuple(
        record if isinstance(record.body, Verdict) else record.but(key=case.wording)
        for record in records
        if isinstance(record.body, Verdict)
        or (isinstance(record.body, Attempt) and record.key == study.id)
    )
    return replace(case, records=kept, judge=study.judge)


def draft_of(db: Session, question_id: str, revision: int) -> Draft:
    """Load one revision of a question."""
    return Draft.model_validate_json(db.get_one(RevisionRow, (question_id, revision)).document)


def _ending(study: Study, case: Case, attempt: Attempt) -> Ending:
    """Classify a counted attempt: solved, wrong, ungraded, given up or out of time."""
    if attempt.outcome == "timed_out" or attempt.seconds > (study.minutes or WEEK_IN_MINUTES) * 60:
        return "out of time"
    if attempt.outcome == "gave_up":
        return "gave up"
    grade = best_grade(case, attempt)
    return "solved" if grade == "correct" else "wrong" if grade == "incorrect" else "ungraded"


def _finished_results(
    db: Session, set_name: str, release: int | None, among: Collection[str] | None = None
) -> dict[str, StudiedQuestion]:
    """Return each question's results in the latest study that finished it at the wanted wording."""
    rounds, found = rounds_of(db, set_name, "study"), {}
    wanted = revisions_in(db, set_name, release) if rounds else {}
    for study in (Study.model_validate_json(row.document) for row in rounds):
        for id_, studied in results_by_question(db, study, among).items():
            if studied.tier and id_ in wanted:
                revisions = {study.revisions[id_], wanted[id_]}
                if len({keys.wording_key(draft_of(db, id_, number)) for number in revisions}) == 1:
                    found[id_] = studied
    return found
