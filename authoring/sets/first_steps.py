"""This module tells a lead which steps of setting up a set are done."""

from dataclasses import dataclass
from typing import Literal

from sqlmodel import select

from authoring.people.permissions import Action, Actor, people_who_may
from authoring.questions.access import find_set
from authoring.sets.sets import lacking_models, lacking_people
from authoring.store.tables import QuestionRow
from authoring.workspace import Workspace

StepName = Literal["model", "judge", "co-author", "people", "question"]


@dataclass(frozen=True)
class FirstStep:
    """One step of setting up a set."""

    name: StepName
    is_done: bool
    lacking: tuple[str, ...] = ()
    """What the protocol demands of this step and does not have yet, in words."""


def first_steps(workspace: Workspace, actor: Actor, set_name: str) -> list[FirstStep]:
    """List the steps in order. Models and people are left out if the protocol asks for none."""
    with workspace.database.transaction(writes=False) as db:
        question_set = find_set(db, actor, set_name, Action.LEAD)
        members = len(people_who_may(db, Action.SOLVE, set_name))
        question = db.exec(select(QuestionRow.id).filter_by(set_name=set_name).limit(1)).first()
    settings, protocol, steps = workspace.settings, question_set.protocol, []
    if protocol.samples:
        models = tuple(lacking_models(workspace, question_set))
        steps.append(FirstStep("model", not models, models))
        steps.append(FirstStep("judge", bool(settings.judge.model)))
    steps.append(FirstStep("co-author", bool(settings.author.model)))
    if protocol.approvals or protocol.attempts:
        people = tuple(lacking_people(question_set, members))
        steps.append(FirstStep("people", not people, people))
    return [*steps, FirstStep("question", question is not None)]
