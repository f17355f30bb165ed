"""Human studies, in which people attempt a release's questions: starting, judging, reporting."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session

from authoring.checks.judge_calls import judge_answers
from authoring.errors import (
    ForbiddenServiceError,
    InputError,
    NotFoundError,
    OutsideError,
    StoppedError,
)
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set, open_question
from authoring.review.rounds import RetirementHistory, find_round, revisions_in, rounds_of
from authoring.review.study_results import (
    StudiedQuestion,
    results_by_question,
    study_cases,
)
from authoring.store.tables import RoundRow
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work
from authoring.work.runner import started
from authoring.workspace import Workspace
from schemas.base import new_id
from schemas.records import Verdict
from schemas.studies import WEEK_IN_MINUTES, Ending, Study


@dataclass(frozen=True)
class StudyReport:
    """The results of a study so far, by question id. It holds no question's text and no answer."""

    study: Study
    started_at: datetime
    is_open: bool
    questions: dict[str, StudiedQuestion]
    retired: int
    """How many questions were retired before they had a tier. They are in none of the figures."""

    @property
    def size(self) -> int:
        """The number of questions that the figures cover."""
        return len(self.study.revisions) - self.retired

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
        reports, history = [], RetirementHistory(db, set_name)
        for row in reversed(rounds_of(db, set_name, "study")):
            study = Study.model_validate_json(row.document)
            results = results_by_question(db, study)
            finished = {id_ for id_, studied in results.items() if studied.tier}
            retired = study.revisions.keys() - questions_left_in(study, row, history) - finished
            kept = {id_: studied for id_, studied in results.items() if id_ not in retired}
            reports.append(
                StudyReport(study, row.started_at, not row.closed_at, kept, len(retired))
            )
        return reports


def judge_study(workspace: Workspace, actor: Actor, study_id: str) -> None:
    """Ask the judge about a study's answers that are still ungraded, such as after an outage."""
    with workspace.database.transaction(writes=False) as db:
        study = find_study(db, actor, study_id, Action.LEAD)
        row = db.get_one(RoundRow, study_id)
        set_name, history = row.set_name, RetirementHistory(db, row.set_name)
        waiting = study_cases(db, study, questions_left_in(study, row, history))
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


def questions_left_in(study: Study, row: RoundRow, history: RetirementHistory) -> set[str]:
    """Return the ids of a study's questions that are not retired, or were not when it closed."""
    return {id_ for id_ in study.revisions if not history.was_retired(id_, row.closed_at)}


def find_study(db: Session, actor: Actor, study_id: str, action: Action) -> Study:
    """Return a study, if the actor may do `action` in its set."""
    if (row := find_round(db, actor, study_id, action)).kind != "study":
        raise NotFoundError("There is no such study. Reload the page.")
    return Study.model_validate_json(row.document)
