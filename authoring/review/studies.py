"""Starting a human study, grading its answers, and its report."""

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
from authoring.review.study_results import Studied, cases, results, study_case
from authoring.rules.gate import keys
from authoring.store.tables import QuestionRow, RoundRow
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work
from authoring.work.runner import started
from authoring.workspace import Workspace
from schemas.base import new_id
from schemas.records import Verdict
from schemas.studies import WEEK, Ending, Study


@dataclass(frozen=True)
class Report:
    """It holds no question and no answer."""

    study: Study
    started_at: datetime
    is_open: bool
    questions: dict[str, Studied]

    def minutes(self, *endings: Ending) -> list[float]:
        """The times of the counted attempts that ended so, or of all; shortest first."""
        attempts = (one for question in self.questions.values() for one in question.attempts)
        return sorted(minutes for ended, minutes in attempts if not endings or ended in endings)

    def count(self, *endings: Ending) -> int:
        return len(self.minutes(*endings))


@dataclass(frozen=True)
class Ungraded:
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
    """Offer a release's questions to solvers, with this limit or none. Gives the study's id."""
    with workspace.database.transaction() as db:
        protocol = find_set(db, actor, set_name, Action.LEAD).protocol
        if minutes is not None and not 0 < minutes <= WEEK:
            raise InputError(f"A limit cannot be {minutes:g} minutes. Give up to a week, or none.")
        if attempts < 1:
            raise InputError("A study needs at least one attempt for each question.")
        study = Study(
            id=new_id(),
            release=release,
            minutes=minutes,
            attempts=attempts,
            least_minutes=min(protocol.minutes, minutes or WEEK) * protocol.least_effort,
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


def study_reports(workspace: Workspace, actor: Actor, set_name: str) -> list[Report]:
    """Newest first."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        reports = []
        for row in reversed(rounds_of(db, set_name, "study")):
            study = Study.model_validate_json(row.document)
            reports.append(Report(study, row.started_at, not row.closed_at, results(db, study)))
        return reports


def judge_study(workspace: Workspace, actor: Actor, study_id: str) -> None:
    """Put to the judge whatever is still ungraded, as after an outage."""
    with workspace.database.transaction(writes=False) as db:
        waiting = cases(db, _find(db, actor, study_id, Action.LEAD))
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


def to_grade(workspace: Workspace, actor: Actor, set_name: str) -> int:
    """How many answers from studies this person could grade."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.READ)
        return len(_ungraded(db, actor, set_name))


def next_to_grade(workspace: Workspace, actor: Actor, set_name: str) -> Ungraded | None:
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
    """Grade an answer against the released key: neither its author nor its solver may."""
    with open_question(workspace, actor, question_id, Action.VERIFY) as question:
        study = _find(question.db, actor, study_id, Action.VERIFY)
        if question_id not in study.revisions:
            raise NotFoundError("That question is not in this study. Reload the page.")
        case = study_case(question.db, study, question_id, question.case.records)
        if candidate not in case.candidates:
            raise NotFoundError("Nobody gave that answer in this study. Reload the page.")
        if case.gave(actor.name, candidate):
            raise NotAllowedError("You gave this answer, so somebody else must grade it.")
        expose(question.db, actor, question_id)
        verdict = Verdict(
            candidate=candidate, grade="correct" if correct else "incorrect", grader="person"
        )
        question.add(verdict, keys.verdict_key(case.draft, candidate))


def _find(db: Session, actor: Actor, study_id: str, action: Action) -> Study:
    if (row := find_round(db, actor, study_id, action)).kind != "study":
        raise NotFoundError("There is no such study. Reload the page.")
    return Study.model_validate_json(row.document)


def _ungraded(db: Session, actor: Actor, set_name: str) -> list[Ungraded]:
    return [
        Ungraded(row.id, question_id, case.draft.question, tuple(case.draft.answers), candidate)
        for row in rounds_of(db, set_name, "study")
        for question_id, case in cases(db, Study.model_validate_json(row.document)).items()
        for candidate in case.ungraded
        if not case.gave(actor.name, candidate)
        and allowed(db, actor, Action.VERIFY, db.get_one(QuestionRow, question_id))
    ]
