"""Grading the answers of human studies by hand, and listing their verdicts."""

from dataclasses import dataclass

from sqlmodel import Session, select

from authoring.checks.decisions import why_not_grade
from authoring.errors import (
    ConflictError,
    NotAllowedError,
    NotFoundError,
)
from authoring.people.exposure import expose, expose_all
from authoring.people.permissions import Action, Actor, allowed
from authoring.questions.access import find_set, open_question
from authoring.questions.attempts import attempted_ids
from authoring.review.rounds import RetirementHistory, rounds_of
from authoring.review.studies import find_study, questions_left_in
from authoring.review.study_results import (
    study_case,
    study_cases,
)
from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.store.tables import ExposureRow, QuestionRow
from authoring.workspace import Workspace
from schemas.records import RULES_VERSION, Grade, Verdict
from schemas.studies import Study


@dataclass(frozen=True)
class StudyAnswer:
    """An answer given in a study, with the answers that are accepted."""

    study: str
    question_id: str
    question: str
    accepted: tuple[str, ...]
    candidate: str


@dataclass(frozen=True)
class GradedAnswer:
    """An answer given in a study, with the verdict that counts."""

    answer: StudyAnswer
    is_correct: bool
    by: str
    """Who gave the verdict: a person's name, "the judge" or "the rules"."""
    reason: str
    overturned: tuple[str, ...]
    """The people whose verdict was the opposite."""
    is_by_hand: bool
    may_change: bool
    """Whether the reader may overturn it."""


def count_to_grade(workspace: Workspace, actor: Actor, set_name: str) -> int:
    """Count the answers from a set's studies that the actor could grade."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.READ)
        return len(_ungraded(db, actor, set_name))


def next_to_grade(workspace: Workspace, actor: Actor, set_name: str) -> StudyAnswer | None:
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
    reason: str = "",
    *,
    correct: bool,
) -> None:
    """Record the actor's grade for an answer in a study, against the released revision.

    The verdict also counts at the gate, so the same people may give it as there. Overturning a
    verdict takes a reason, so of two people who grade at once the second is told of the first.
    """
    with open_question(workspace, actor, question_id, Action.VERIFY) as question:
        study = find_study(question.db, actor, study_id, Action.VERIFY)
        if question_id not in study.revisions:
            raise NotFoundError("That question is not in this study. Reload the page.")
        case = study_case(question.db, study, question_id, question.case.records)
        if candidate not in case.candidates:
            raise NotFoundError("Nobody gave that answer in this study. Reload the page.")
        if case.gave(actor.name, candidate):
            raise NotAllowedError("You gave this answer, so somebody else must grade it.")
        if refusal := why_not_grade(question.case, actor.name, candidate, correct=correct):
            raise NotAllowedError(refusal)
        grade: Grade = "correct" if correct else "incorrect"
        if case.grade(candidate) not in ("unsure", grade) and not reason.strip():
            raise ConflictError(
                f"This answer is already marked {'wrong' if correct else 'right'}, by "
                f"{_grader_of(case, candidate)}. To overturn that, give a reason under Verdicts."
            )
        expose(question.db, actor, question_id)
        verdict = Verdict(
            candidate=candidate,
            grade=grade,
            grader="person",
            reason=reason.strip(),
            rules_version=RULES_VERSION,
        )
        question.add(verdict, keys.verdict_key(case.draft, candidate))


def study_verdicts(workspace: Workspace, actor: Actor, set_name: str) -> list[GradedAnswer]:
    """List the verdicts in a set's studies, on the questions whose answer the actor has seen.

    Those that were overturned come first, and then the others that a person gave.
    """
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.VERIFY)
        if not (rows := rounds_of(db, set_name, "study")):
            return []
        seen = set(db.exec(select(ExposureRow.question_id).filter_by(person=actor.name)))
        attempted, found = attempted_ids(db, actor), []
        for study in (Study.model_validate_json(row.document) for row in rows):
            for id_, case in study_cases(db, study, seen).items():
                may_grade = allowed(db, actor, Action.VERIFY, db.get_one(QuestionRow, id_))
                found += [
                    _graded(
                        _answer(study, id_, case, candidate),
                        case,
                        may_change=may_grade and id_ not in attempted,
                    )
                    for candidate in case.candidates
                    if case.grade(candidate) != "unsure"
                ]
    return sorted(found, key=lambda graded: (not graded.overturned, not graded.is_by_hand))


def reveal_study(workspace: Workspace, actor: Actor, study_id: str) -> None:
    """Record that a lead is shown the key of every question that was answered in a study."""
    with workspace.database.transaction(writes=False) as db:
        cases = study_cases(db, find_study(db, actor, study_id, Action.LEAD))
    with workspace.database.transaction() as db:
        expose_all(db, actor, (id_ for id_, case in cases.items() if case.candidates))


def _answer(study: Study, question_id: str, case: Case, candidate: str) -> StudyAnswer:
    draft = case.draft
    return StudyAnswer(study.id, question_id, draft.question, tuple(draft.answers), candidate)


def _graded(answer: StudyAnswer, case: Case, *, may_change: bool) -> GradedAnswer:
    verdict = case.verdict(answer.candidate)
    by_hand = _verdicts_by_hand(case, answer.candidate)
    opposed = (person for person, earlier in by_hand if earlier.grade != verdict.grade)
    return GradedAnswer(
        answer=answer,
        is_correct=verdict.grade == "correct",
        by=_grader_of(case, answer.candidate),
        reason=verdict.reason if by_hand else "",
        overturned=tuple(dict.fromkeys(opposed)),
        is_by_hand=bool(by_hand),
        may_change=may_change,
    )


def _verdicts_by_hand(case: Case, candidate: str) -> list[tuple[str, Verdict]]:
    """List the verdicts that people gave on an answer, oldest first, each after its giver."""
    verdicts = case.signed(Verdict, [keys.verdict_key(case.draft, candidate)])
    return [(person, verdict) for person, verdict in verdicts if verdict.grader == "person"]


def _grader_of(case: Case, candidate: str) -> str:
    """Name whoever gave the verdict that counts."""
    by_hand = _verdicts_by_hand(case, candidate)
    return by_hand[-1][0] if by_hand else f"the {case.verdict(candidate).grader}"


def _ungraded(db: Session, actor: Actor, set_name: str) -> list[StudyAnswer]:
    """List the ungraded answers in a set's studies that the actor may grade either way."""
    rows = rounds_of(db, set_name, "study")
    if not (rows and allowed(db, actor, Action.VERIFY, set_name)):
        return []
    history, attempted, found = RetirementHistory(db, set_name), attempted_ids(db, actor), []
    for row in rows:
        study = Study.model_validate_json(row.document)
        found += [
            _answer(study, question_id, case, candidate)
            for question_id, case in study_cases(
                db, study, questions_left_in(study, row, history)
            ).items()
            for candidate in case.ungraded
            if question_id not in attempted
            and allowed(db, actor, Action.VERIFY, db.get_one(QuestionRow, question_id))
        ]
    return found
