"""Figures on the progress of a set's work. None of them holds a question's text or its answer."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import partial

import sqlalchemy
from sqlmodel import Session, col, func, select

from authoring.people.permissions import Action, Actor, people_who_may
from authoring.questions.access import batches, cases_by_id, load_question, read_set
from authoring.questions.cached_statistics import (
    Measure,
    Sums,
    group_counts,
    nested_group_counts,
    sum_over_set,
)
from authoring.questions.indexed_columns import has_unmet_check, unmet_checks
from authoring.review.verification import last_writer
from authoring.review.verifier_queue import reserved_for
from authoring.rules.gate.case import Case
from authoring.rules.gate.record_kinds import RECORD_KINDS
from authoring.rules.gate.reviewers import attempt_outcomes
from authoring.rules.statistics import Agreement, agreement
from authoring.store.tables import EffortRow, QuestionRow, RevisionRow
from authoring.workspace import Workspace
from schemas.records import Assignment, Attempt, PassVerdict, Vote
from schemas.sets import QuestionSet

ANY_VERIFIER, SOLVERS, A_LEAD = "any verifier", "solvers", "a lead"


@dataclass(frozen=True)
class Wait:
    """A group of questions that wait for the same person, or kind of person, to do one thing."""

    on: str
    """Who is awaited: a person's name, `ANY_VERIFIER`, `SOLVERS` or `A_LEAD`."""
    to: str
    """The action that is awaited, such as `verify`."""
    authors: Counter[str]
    """The number of waiting questions, by author."""
    since: datetime
    stages: tuple[str, ...]


@dataclass(frozen=True)
class PeopleFigures:
    """Figures on people's work in a set: solve rates, time spent, votes and attempts."""

    by_author: dict[str, Counter[str]]
    """By author, each `solve` and `miss` as the gate counts them, and the `questions` tried."""
    by_topic: dict[str, Counter[str]]
    """The same counts as `by_author`, by topic."""
    solved: dict[str, Counter[str]]
    """The solves and misses of each question that somebody solved, by its id."""
    seconds: dict[str, Counter[str]]
    """The time that each person spent on `writing`, `verifying` and `solving`."""
    votes: Counter[str]
    attempts: Counter[str]
    agreement: Agreement


def why_held(workspace: Workspace, actor: Actor, set_name: str) -> dict[str, Counter[str]]:
    """Count the questions that each check holds back, by status."""
    held: dict[str, Counter[str]] = defaultdict(Counter)
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, _):
        query = select(QuestionRow.unmet, func.count()).where(
            QuestionRow.set_name == set_name, QuestionRow.stage != "retired"
        )
        for unmet, number in db.exec(query.group_by(QuestionRow.stage, QuestionRow.unmet)):
            for check, status in unmet_checks(unmet).items():
                held[check][status] += number
    return dict(sorted(held.items(), key=lambda item: (-item[1]["failed"], -item[1].total())))


def waiting(workspace: Workspace, actor: Actor, set_name: str) -> list[Wait]:
    """List who has the next move on the questions that are under way, longest wait first."""
    authors: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    since: dict[tuple[str, str], datetime] = {}
    stages: dict[tuple[str, str], set[str]] = defaultdict(set)
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, question_set):
        reservations = _reserved_verifiers(workspace, db, actor, question_set)
        # A question that may be reserved for one verifier forms a group of its own.
        kept = col(QuestionRow.kept) & (col(QuestionRow.stage) == "in_review")
        reserved_id = sqlalchemy.case((kept, QuestionRow.id), else_="").label("own")
        columns = (
            reserved_id,
            col(QuestionRow.author),
            col(QuestionRow.stage),
            col(QuestionRow.unmet),
        )
        query = (
            select(*columns)
            .add_columns(func.min(QuestionRow.since), func.count())
            .group_by(*columns)
        )
        under_way = col(QuestionRow.stage).not_in(("ready", "retired"))
        rows = db.connection().execute(
            query.where(col(QuestionRow.set_name) == set_name, under_way)
        )
        for question_id, author, stage, unmet, waiting_since, number in rows.all():
            verifier, asked_at = reservations.get(question_id, ("", waiting_since))
            move = _next_move(author, stage, unmet_checks(unmet), verifier)
            began = max(waiting_since, asked_at) if move == (verifier, "verify") else waiting_since
            authors[move][author] += number
            since[move] = min(began, since.get(move, began))
            stages[move].add(stage)
    waits = [Wait(*move, authors[move], since[move], (*sorted(stages[move]),)) for move in since]
    return sorted(waits, key=lambda wait: wait.since)


def people_figures(workspace: Workspace, actor: Actor, set_name: str) -> PeopleFigures:
    """Work out the figures on people's work in a set."""
    sums = sum_over_set(workspace, actor, set_name, WORK)

    seconds = defaultdict(Counter, nested_group_counts(sums, "seconds"))
    effort = select(EffortRow.person, EffortRow.task, func.sum(EffortRow.seconds)).join(QuestionRow)
    effort = effort.filter_by(set_name=set_name).group_by(EffortRow.person, EffortRow.task)
    with workspace.database.transaction(writes=False) as db:
        for person, task, spent in db.exec(effort):
            seconds[person][task] = round(spent)
    return PeopleFigures(
        nested_group_counts(sums, "author"),
        nested_group_counts(sums, "topic"),
        nested_group_counts(sums, "question"),
        dict(seconds),
        group_counts(sums, "votes"),
        group_counts(sums, "attempts"),
        agreement(group_counts(sums, "ballot").elements()),
    )


def _work_share(row: QuestionRow, case: Case) -> Sums:
    """Return what one question adds to the figures on people's work."""
    share = Sums()
    for attempt in case.bodies(Attempt):
        if attempt.outcome != "abandoned":  # nobody knows when it was left
            share["seconds", attempt.person, "solving"] += round(attempt.seconds)
            share["attempts", attempt.person] += attempt.outcome != "skipped"
    first = list(attempt_outcomes(case).values())[: case.protocol.attempts or None]
    if graded := [outcome for outcome in first if outcome != "ungraded"]:
        for label in (*graded, "questions"):
            share.update([("author", row.author, label), ("topic", row.topic, label)])
    if "solve" in graded:
        share.update(("question", row.id, label) for label in (*graded, "questions"))
    # For each version of the question, whether each verifier approved it at first.
    ballots: dict[str, dict[str, str]] = defaultdict(dict)
    for record in case.records:
        if isinstance(record.body, Vote) and not record.body.settles:
            ballots[record.key].setdefault(record.by, "y" if record.body.approves else "n")
        elif isinstance(record.body, PassVerdict):
            share["votes", record.by] += 1
    for ballot in ballots.values():
        share.update(("votes", person) for person in ballot)
        share["ballot", "".join(sorted(ballot.values()))] += 1
    return share


_KINDS_OF_WORK = tuple(
    body.model_fields["kind"].default for body, kind in RECORD_KINDS.items() if kind.in_team_figures
)
WORK = Measure("work", _work_share, _KINDS_OF_WORK)


def _next_move(author: str, stage: str, unmet: dict[str, str], verifier: str) -> tuple[str, str]:
    """Return who must act next on a question, and what they must do."""
    if stage != "in_review":
        return author, "mend" if stage == "needs_work" else "finish"
    if unmet.get("verification") == "inconclusive":
        return A_LEAD, "settle a split"
    if "verification" in unmet:
        return verifier or ANY_VERIFIER, "verify"
    if unmet.keys() == {"reviewers"} and unmet["reviewers"] != "inconclusive":
        return SOLVERS, "attempt"
    return ANY_VERIFIER, "grade or vouch"


def _reserved_verifiers(
    workspace: Workspace, db: Session, actor: Actor, question_set: QuestionSet
) -> dict[str, tuple[str, datetime]]:
    """Return, by question, the verifier for whom it is reserved and since when.

    A question is reserved for a verifier who objected to it, or to whom a lead assigned it.
    """
    kinds = ("assignment", "attempt", "vote", "carry")
    query = select(QuestionRow.id, QuestionRow.author).where(
        QuestionRow.set_name == question_set.name,
        QuestionRow.stage == "in_review",
        has_unmet_check("verification"),
        col(QuestionRow.kept),
    )
    authors, reserved = dict(db.exec(query).all()), {}
    verifiers = people_who_may(db, Action.VERIFY, question_set.name)
    writers = select(RevisionRow.question_id, RevisionRow.person)
    revised = {
        pair
        for batch in batches(authors)
        for pair in db.exec(writers.where(col(RevisionRow.question_id).in_(batch)))
    }

    def can_approve(question_id: str, name: str) -> bool:
        if name not in verifiers or name == authors[question_id]:
            return False
        if (question_id, name) not in revised:
            return True
        return name != last_writer(
            load_question(workspace, db, actor, db.get_one(QuestionRow, question_id))
        )

    for question_id, case in cases_by_id(workspace, db, question_set, authors, kinds):
        for name in reserved_for(case, partial(can_approve, question_id))[:1]:
            times = (
                r.at for r in case.records if r.by == name or r.body == Assignment(person=name)
            )
            reserved[question_id] = (name, max(times))
    return reserved
