"""People's verdicts on the answers in runs, which audit the judge and grade what it left."""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from authoring.errors import NotFoundError
from authoring.evaluation.verdicts import NO_ATTEMPT, judgement_row
from authoring.people.exposure import expose
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set
from authoring.rules.statistics import agreement, wilson_interval
from authoring.store.tables import JudgementRow, QuestionRow
from authoring.workspace import Workspace
from schemas.runs import Answered, Judgement


@dataclass(frozen=True)
class Audit:
    """How often people agreed with the judge, on the answers that both have graded."""

    judged: int
    audited: int
    too_kind: int
    """The number of answers that the judge graded correct and a person graded incorrect."""
    too_harsh: int
    """The number of answers that the judge graded incorrect and a person graded correct."""
    alpha: float | None

    @property
    def agreed(self) -> int:
        return self.audited - self.too_kind - self.too_harsh

    @property
    def interval(self) -> tuple[float, float]:
        """The Wilson interval for the share of audited verdicts that people agreed with."""
        return wilson_interval(self.agreed, self.audited)


def audit_of(workspace: Workspace, actor: Actor, set_name: str) -> Audit:
    """Compare the judge's verdicts with people's, over all the runs of a set."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        judge, people = _grades_by(db, set_name, "judge"), _grades_by(db, set_name, "person")
    pairs = [(judge[key], people[key]) for key in people if key in judge]
    too_kind, too_harsh = (
        pairs.count(("correct", "incorrect")),
        pairs.count(("incorrect", "correct")),
    )
    return Audit(len(judge), len(pairs), too_kind, too_harsh, agreement(pairs).alpha)


def next_to_audit(workspace: Workspace, actor: Actor, set_name: str) -> Answered | None:
    """Return the next judged answer that no person has graded, without the judge's verdict.

    Answers come in the order of their keys, which are hashes, so they form a random sample.
    """
    in_set = col(JudgementRow.set_name) == set_name
    done = select(JudgementRow.key).where(in_set, JudgementRow.grader == "person")
    query = select(JudgementRow.document).where(in_set, col(JudgementRow.key).not_in(done))
    with workspace.database.transaction() as db:
        find_set(db, actor, set_name, Action.LEAD)
        if not (document := db.exec(query.order_by(JudgementRow.key).limit(1)).first()):
            return None
        found = Judgement.model_validate_json(document)
        expose(db, actor, found.id)
    return Answered(**found.model_dump(exclude={"judge", "rules_version"}))


def give_verdict(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    answered: Answered,
    *,
    correct: bool,
    attempted: bool = True,
) -> None:
    """Record a person's verdict on an answer. It overrides the judge's in every run of the set."""
    with workspace.database.transaction() as db:
        find_set(db, actor, set_name, Action.LEAD)
        if not (question := db.get(QuestionRow, answered.id)) or question.set_name != set_name:
            raise NotFoundError(f"That question is not in {set_name}. Reload the page.")
        grade = "correct" if correct else "incorrect"
        db.add(
            judgement_row(set_name, answered, grade if attempted else NO_ATTEMPT, person=actor.name)
        )


def _grades_by(db: Session, set_name: str, grader: str) -> dict[str, str]:
    """Return the latest grades of the judge or of people, by answer key.

    What was no attempt counts as incorrect here, since a score does not tell the two apart.
    """
    query = select(JudgementRow.key, JudgementRow.grade).filter_by(set_name=set_name, grader=grader)
    rows = db.exec(query.order_by(col(JudgementRow.id)))
    return {key: "incorrect" if grade == NO_ATTEMPT else grade for key, grade in rows}
