"""Counting the questions that the next release would hold, and why the others are held back.

This reads the index of stages, so it is quick. Making a release asks the gate again.
"""

from collections import Counter
from typing import Literal, NamedTuple

from sqlmodel import Session, col, func, select

from authoring.people.permissions import Action, Actor
from authoring.questions.access import read_set
from authoring.questions.indexed_columns import unmet_checks
from authoring.rules.gate.gate import first_failure
from authoring.store.tables import QuestionRow
from authoring.workspace import Workspace

_DONE_BY_PEOPLE = ("verification", "reviewers")


class Obstacle(NamedTuple):
    """The first thing that keeps a question out of a release."""

    kind: Literal["failed", "undecided", "unchecked", "unsent", "for verifiers", "for solvers"]
    check: str = ""
    """The name of the check that failed or is undecided."""


class Outlook(NamedTuple):
    """How many questions are ready, and how many each obstacle holds back, the largest first."""

    ready: int
    held: dict[Obstacle, int]


def first_obstacle(stage: str, unmet: dict[str, str]) -> Obstacle:
    """Return what to deal with first, given the status of each check that a question lacks."""
    if failed := first_failure(unmet):
        return Obstacle("failed", failed)
    if stage == "in_review":
        needs_solvers = unmet.keys() == {"reviewers"} and unmet["reviewers"] != "inconclusive"
        return Obstacle("for solvers" if needs_solvers else "for verifiers")
    automatic = {name: status for name, status in unmet.items() if name not in _DONE_BY_PEOPLE}
    for name, status in automatic.items():
        if status == "inconclusive":
            return Obstacle("undecided", name)
    # A hunt for a second answer may be all that `unique` lacks, and that is done in review.
    awaits_review = automatic.keys() <= {"unique"} and stage == "checking"
    is_unsent = unmet.keys() & _DONE_BY_PEOPLE and (awaits_review or not automatic)
    return Obstacle("unsent" if is_unsent else "unchecked")


def release_outlook(workspace: Workspace, actor: Actor, set_name: str) -> Outlook:
    """Count a set's ready questions, and each other one once, under its first obstacle."""
    ready, held = 0, Counter[Obstacle]()
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, _):
        for stage, unmet, number in _count_by_standing(db, set_name):
            if stage == "ready":
                ready += number
            else:
                held[first_obstacle(stage, unmet_checks(unmet))] += number
    return Outlook(ready, dict(held.most_common()))


def held_back_by(
    workspace: Workspace, actor: Actor, set_name: str, obstacle: Obstacle, limit: int
) -> list[str]:
    """Return the ids of the questions that this obstacle has held back the longest."""
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, _):
        oldest = [
            row
            for stage, unmet, _number in _count_by_standing(db, set_name)
            if stage != "ready" and first_obstacle(stage, unmet_checks(unmet)) == obstacle
            for row in db.exec(
                select(QuestionRow.since, QuestionRow.id)
                .filter_by(set_name=set_name, stage=stage, unmet=unmet)
                .order_by(col(QuestionRow.since), col(QuestionRow.id))
                .limit(limit)
            )
        ]
    return [question_id for _since, question_id in sorted(oldest)[:limit]]


def _count_by_standing(db: Session, set_name: str) -> list[tuple[str, str, int]]:
    """Count the questions that are not retired, for each stage and list of unmet checks."""
    query = (
        select(QuestionRow.stage, QuestionRow.unmet, func.count())
        .where(QuestionRow.set_name == set_name, QuestionRow.stage != "retired")
        .group_by(QuestionRow.stage, QuestionRow.unmet)
    )
    return list(db.exec(query))
