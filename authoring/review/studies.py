"""Human studies, in which people attempt a release's questions: starting, grading, reporting."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session

from authoring.checks.judge_calls import judge_answers
from authoring.errors import (
    ForbiddenServiceError,
    InputError,
    NotAllowedError,
    NotFoundError,
    OutsideError,
    StoppedError,
)
from authoring.people.exposure import expose
from authoring.people.permissions import Action, Actor, allowed
from authoring.questions.access import find_set, open_question
from authoring.review.rounds import find_round, revisions_in, rounds_of
from authoring.review.study_results import (
    StudiedQuestion,
    results_by_question,
    study_case,
    study_cases,
)
from authoring.rules.gate import keys
from authoring.store.tables import QuestionRow, RoundRow
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work
from authoring.work.runner import started
from authoring.workspace import Workspace
from schemas.base import new_id
from schemas.records import RULES_VERSION, Verdict
from schemas.studies import WEEK_IN_MINUTES, Ending, Study


@dataclass(frozen=True)
class StudyReport:
    """The results of a study so far, by question id. It holds no question's text and no answer."""

    study: Study
    started_at: datetime
    is_open: bool
    questions: dict[str, StudiedQuestion]

    def minutes(self, *endings: Ending) -> list[float]:
        """Return the minutes of each counted attempt with one of these endings, shortest first.

        With no endings given, every counted attempt is included.
        """
        attempts = (
            attempt for question in self.questions.values() for attempt in question.attempts
        )
        return sorted(minutes for ended, minutes in attempts if not endings or ended in endings)

    def count(self, *endings: Ending) -> int:
        """Count the attempts with one of these endings, or with any ending if none is given."""
        return len(self.minutes(*endings))


@dataclass(frozen=True)
class UngradedAnswer:
    """An answer given in a study that a person must grade, with the answers that are accepted."""

    study: str
    question_id: str
    question: str
    accepted: tuple[str, ...]
    candidate: str


def start_study(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    release: int,
    minutes: float | None,
    attempts: int,
) -> str:
    """Offer a release's questions to solvers, and return the study's id.

    `minutes` is the time limit, if any, and `attempts` the number wanted for each question.
    """
    with workspace.database.transaction() as db:
        protocol = find_set(db, actor, set_name, Action.LEAD).protocol
        if minutes is not None and not 0 < minutes <= WEEK_IN_MINUTES:
            raise InputError(f"A limit cannot be {minutes:g} minutes. Give up to a week, or none.")
        if attempts < 1:
            raise InputError("A study needs at least one attempt for each question.")
        study = Study(
            id=new_id(),
            release=release,
            minutes=minutes,
            attempts=attempts,
            least_minutes=min(protocol.minutes, minutes or WEEK_IN_MINUTES) * protocol.least_effort,
            judge=bool(workspace.settings.judge.model),
            revisions=revisions_in(db, set_name, release),
        )
        document = study.model_dump_json()
        db.add(
            RoundRow(
                id=study.id, set_name=set_name, kind="study", person=actor.name, document=document
            )
        )
    return study.id


def study_reports(workspace: Workspace, actor: Actor, set_name: str) -> list[StudyReport]:
    """Return the results of each of a set's studies, newest first."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        reports = []
        for row in reversed(rounds_of(db, set_name, "study")):
            study = Study.model_validate_json(row.document)
            reports.append(
                StudyReport(
                    study, row.started_at, not row.closed_at, results_by_question(db, study)
                )
            )
        return reports


def judge_study(workspace: Workspace, actor: Actor, study_id: str) -> None:
    """Ask the judge about a study's answers that are still ungraded, such as after an outage."""
    with workspace.database.transaction(writes=False) as db:
        waiting = study_cases(db, _find_study(db, actor, study_id, Action.LEAD))
        set_name = find_round(db, actor, study_id, Action.LEAD).set_name
    if not workspace.settings.judge.model:
        raise InputError("No judge is set. Choose one in Settings, or let a reviewer grade.")

    def judge(question_id: str) -> None:
        case = waiting[question_id]
        if case.grading_refusal:
            raise ForbiddenServiceError(case.grading_refusal)
        calls = ModelCalls(runner, Material(set_name, question_id))
        for verdict, key in judge_answers(calls, case):
            if isinstance(verdict, Verdict) and verdict.grade == "unsure":
                runner.give_up(verdict.reason)
                raise OutsideError(verdict.reason)
            with open_question(workspace, actor, question_id, Action.LEAD) as question:
                question.add(verdict, key)

    with started(workspace, actor, Work("grading of a study", study_id)) as runner:
        progress = runner.work_through("Asking the judge", waiting, judge)
    if progress.stopped:
        raise StoppedError(progress.stop_notice("Ask the judge again to go on."))


def count_to_grade(workspace: Workspace, actor: Actor, set_name: str) -> int:
    """Count the answers from a set's studies that the actor could grade."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.READ)
        return len(_ungraded(db, actor, set_name))


def next_to_grade(workspace: Workspace, actor: Actor, set_name: str) -> UngradedAnswer | None:
    """Return an answer from a study for the actor to grade, if any, and record the exposure."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.VERIFY)
        if not (waiting := _ungraded(db, actor, set_name)):
            return None
    with workspace.database.transaction() as db:
        expose(db, actor, waiting[0].question_id)
        return waiting[0]


def grade_answer(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    study_id: str,
    candidate: str,
    *,
    correct: bool,
) -> None:
    """Record the actor's grade for an answer in a study, against the released revision.

    Neither the question's author nor anybody who gave that answer may grade it.
    """
    with open_question(workspace, actor, question_id, Action.VERIFY) as question:
        study = _find_study(question.db, actor, study_id, Action.VERIFY)
        if question_id not in study.revisions:
            raise NotFoundError("That question is not in this study. Reload the page.")
        case = study_case(question.db, study, question_id, question.case.records)
        if candidate not in case.candidates:
            raise NotFoundError("Nobody gave that answer in this study. Reload the page.")
        if case.gave(actor.name, candidate):
            raise NotAllowedError("You gave this answer, so somebody else must grade it.")
        expose(question.db, actor, question_id)
        verdict = Verdict(
            candidate=candidate,
            grade="correct" if correct else "incorrect",
            grader="person",
            rules_version=RULES_VERSION,
        )
        question.add(verdict, keys.verdict_key(case.draft, candidate))


def _find_study(db: Session, actor: Actor, study_id: str, action: Action) -> Study:
    if (row := find_round(db, actor, study_id, action)).kind != "study":
        raise NotFoundError("There is no such study. Reload the page.")
    return Study.model_validate_json(row.document)


def _ungraded(db: Session, actor: Actor, set_name: str) -> list[UngradedAnswer]:
    """List the ungraded answers in a set's studies that the actor may grade."""
    return [
        UngradedAnswer(
            row.id, question_id, case.draft.question, tuple(case.draft.answers), candidate
        )
        for row in rounds_of(db, set_name, "study")
        for question_id, case in study_cases(db, Study.model_validate_json(row.document)).items()
        for candidate in case.ungraded
        if not case.gave(actor.name, candidate)
        and allowed(db, actor, Action.VERIFY, db.get_one(QuestionRow, question_id))
    ]
