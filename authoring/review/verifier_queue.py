"""The queue of questions that wait for a verifier, and what a verifier is shown with each."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import lru_cache

from sqlalchemy import Subquery, union_all
from sqlalchemy import case as sql_case
from sqlmodel import Session, col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from authoring.people.effort import BREAK_SECONDS, record_effort
from authoring.people.permissions import Action, Actor, allowed
from authoring.questions.access import OpenQuestion, load_question, open_question, read_set
from authoring.questions.changes import Change, changes
from authoring.questions.comments import version_voted_on
from authoring.questions.indexed_columns import has_unmet_check
from authoring.questions.views import QuestionView, show
from authoring.review.verification import last_writer, may_settle, why_no_ballot
from authoring.rules.gate.case import Case
from authoring.rules.gate.gate import ask_gate
from authoring.rules.gate.separation import solvers_of
from authoring.rules.gate.verification import (
    VOTES_HIDDEN,
    describe_vote,
    has_yet_to_vote,
    is_split,
    is_submitted,
    standing_votes,
)
from authoring.store.tables import EffortRow, QuestionRow, RecordRow, RevisionRow, now
from authoring.workspace import Workspace
from schemas.records import Assignment, Vote

_FOR_SOLVERS = ("reviewers:not_run", "reviewers:stale")


@dataclass(frozen=True)
class Review:
    """A question as a verifier sees it, with the votes on it and what has changed."""

    view: QuestionView
    votes: dict[str, Vote]
    """The votes by name. Empty until the reader has voted, unless they are to settle a split."""
    settles: bool
    """Whether the verifiers disagree, and the reader may decide between them."""
    no_ballot: str
    """Why the reader cannot vote, or "" if they can."""
    earlier: str
    """The last vote on an earlier version, in words.

    It is the reader's own, or else one on the last version that had any, an objection first.
    """
    changes: list[Change]
    """What has changed since the version of that earlier vote."""


def open_review(workspace: Workspace, actor: Actor, question_id: str) -> Review:
    """Show a question to a verifier, which records the exposure and counts their time."""
    # The comments are left out, because they would show the other votes too early.
    view = replace(show(workspace, actor, question_id), comments=())
    with open_question(workspace, actor, question_id, Action.READ) as question:
        if Action.VERIFY in view.may:
            record_effort(question.db, actor, question_id, "verifying")
        settles, case, votes = may_settle(question), view.case, standing_votes(view.case)
        earlier, changed = _since_earlier_vote(question, case)
    if Action.VERIFY in view.may and not settles and has_yet_to_vote(case, actor.name):
        votes, view = {}, replace(view, gate={**view.gate, "verification": VOTES_HIDDEN})
    return Review(view, votes, settles, why_no_ballot(case, actor.name), earlier, changed)


def _since_earlier_vote(question: OpenQuestion, case: Case) -> tuple[str, list[Change]]:
    """Return `Review.earlier` and `Review.changes`, which are empty if there is no such vote."""
    past = [
        (record, record.body)
        for record in case.records
        if isinstance(record.body, Vote) and record.key not in case.reviews
    ]
    own_votes = [(record, vote) for record, vote in past if record.by == question.actor.name]
    latest = [(record, vote) for record, vote in past if record.key == past[-1][0].key]
    objections = [(record, vote) for record, vote in latest if not vote.approves]
    for record, vote in reversed(own_votes or objections or latest):
        if version := version_voted_on(question, record):
            number, voted_on = version
            summary = describe_vote(vote, case.draft, voted_on)
            return f"At revision {number}, {record.by} {summary}", changes(voted_on, case.draft)
    return "", []


def to_verify(workspace: Workspace, actor: Actor, set_name: str) -> list[str]:
    """Return the ids of the questions that the actor could advance as a verifier.

    First come those that are reserved for them, then the longest waiting, and last those that
    somebody else is reading.
    """
    with read_set(workspace, actor, set_name, Action.READ) as (db, _):
        if not allowed(db, actor, Action.VERIFY, set_name):
            return []
        being_verified, ranks = being_read(db, actor), {}
        rows = _candidates(actor.name, set_name)
        longest_waiting = select(*rows.c[:2]).order_by(rows.c.since, rows.c.id)
        for question_id, is_certain in db.connection().execute(longest_waiting).all():
            is_kept_for_actor = False
            if not is_certain:
                question = load_question(workspace, db, actor, db.get_one(QuestionRow, question_id))
                if not _needs_actor(question):
                    continue
                is_kept_for_actor = actor.name in _reserved_for(question)
            if is_kept_for_actor:
                ranks[question_id] = 0
            else:
                ranks[question_id] = 2 if question_id in being_verified else 1
        return sorted(ranks, key=ranks.__getitem__)


def count_to_verify(workspace: Workspace, actor: Actor, set_name: str) -> int:
    """Count what `to_verify` lists, without fetching the questions whose rows tell enough."""
    with read_set(workspace, actor, set_name, Action.READ) as (db, _):
        if not allowed(db, actor, Action.VERIFY, set_name):
            return 0
        rows = _candidates(actor.name, set_name)
        # The certain questions fall into one group, without an id. Each other has its own.
        doubtful = sql_case((~rows.c.is_certain, rows.c.id))
        groups = db.connection().execute(select(doubtful, func.count()).group_by(doubtful)).all()
        return sum(
            number
            for id_, number in groups
            if id_ is None
            or _needs_actor(load_question(workspace, db, actor, db.get_one(QuestionRow, id_)))
        )


@lru_cache(maxsize=256)
def _candidates(person: str, set_name: str) -> Subquery:
    """Select the questions that may need this verifier: each one's `id`, `is_certain` and `since`.

    A question is certain if its row alone shows that any verifier could approve it. The others
    must be loaded to tell.
    """
    stage, question_id = col(QuestionRow.stage), col(QuestionRow.id)
    waits = (stage == "in_review") & col(QuestionRow.unmet).not_in(_FOR_SOLVERS)
    revised = select(RevisionRow.question_id).where(RevisionRow.person == person)
    voted = _with_records("vote").where(RecordRow.person == person)
    is_special = col(QuestionRow.kept) | question_id.in_(voted) | question_id.in_(revised)
    is_special |= question_id.in_(_with_records("attempt"))
    is_certain = waits & has_unmet_check("verification") & ~is_special
    by_others = select(question_id, is_certain.label("is_certain")).where(
        QuestionRow.set_name == set_name, QuestionRow.author != person
    )
    # A dismissed finding needs a second person at any stage.
    dismissed = by_others.where(
        question_id.in_(_with_records("dismissal")), ~waits & stage.not_in(("ready", "retired"))
    )
    # A union, since SQLite can use an index for each part but none for an OR of the two.
    parts = (
        part.add_columns(col(QuestionRow.since)) for part in (by_others.where(waits), dismissed)
    )
    return union_all(*parts).subquery()


def being_read(db: Session, actor: Actor) -> set[str]:
    """Return the ids of the questions that another verifier has opened in the last few minutes."""
    query = select(EffortRow.question_id).where(
        EffortRow.task == "verifying",
        EffortRow.person != actor.name,
        EffortRow.last_at > now() - timedelta(seconds=BREAK_SECONDS),
    )
    return set(db.exec(query))


def reserved_for(case: Case, can_approve: Callable[[str], bool]) -> list[str]:
    """Return the verifiers for whom a question is reserved, of those for whom `can_approve` holds.

    They are whoever objects to its current version, or else the person to whom a lead assigned it.
    It is never reserved for somebody who attempted it.
    """
    votes = standing_votes(case) if case.bodies(Vote) else {}
    objectors = [name for name, vote in votes.items() if not vote.approves]
    asked = [
        assignment.person
        for assignment in case.bodies(Assignment)[-1:]
        if assignment.person not in votes
    ]
    solvers = solvers_of(case)
    return [name for name in objectors or asked if name not in solvers and can_approve(name)]


def _with_records(*kinds: str) -> SelectOfScalar[str]:
    """Select the ids of the questions that have a record of one of these kinds."""
    return select(RecordRow.question_id).where(col(RecordRow.kind).in_(kinds))


def _reserved_for(question: OpenQuestion) -> list[str]:
    """Return the verifiers for whom an open question is reserved, and who may still approve it."""

    def can_approve(name: str) -> bool:
        may = allowed(question.db, Actor(name), Action.VERIFY, question.row)
        return may and name != last_writer(question)

    return reserved_for(question.case, can_approve)


def _needs_actor(question: OpenQuestion) -> bool:
    """Return whether the actor could advance this question as a verifier.

    They could by confirming a dismissal, voting, settling a split, grading an answer, or vouching.
    Somebody who attempted it can do none of that.
    """
    case, actor_name = question.case, question.actor.name
    if actor_name in solvers_of(case):
        return False
    gate = ask_gate(case)
    if any(
        finding.blocks_release and finding.dismissed_by and actor_name not in finding.dismissed_by
        for result in gate.values()
        for finding in result.findings
    ):
        return True
    if question.row.stage != "in_review":
        return False
    result = gate.pop("verification", None)
    if result and result.waits and is_submitted(case):
        votes = standing_votes(case)
        if is_split(case):
            return may_settle(question)
        kept_for, can_vote = (
            _reserved_for(question),
            actor_name not in votes and actor_name != last_writer(question),
        )
        if not all(vote.approves for vote in votes.values()):
            # It was resubmitted unchanged. If the objectors have left, another verifier's vote
            # makes a split, which a lead can settle.
            return actor_name in kept_for if kept_for else can_vote
        if kept_for not in ([], [actor_name]) and case.protocol.approvals - len(votes) <= 1:
            return False
        if can_vote:
            return True
    ungraded = any(result.waits and result.status == "inconclusive" for result in gate.values())
    return ungraded or any(gate[name].waits for name in gate.keys() & {"evidence", "unique"})
