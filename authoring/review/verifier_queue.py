"""A verifier's queue, and what they are shown beside the question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy import union_all
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from authoring.people.effort import PAUSE, spend
from authoring.people.permissions import Action, Actor, allowed
from authoring.questions.access import OpenQuestion, load, open_question, read_set
from authoring.questions.changes import Change, changes
from authoring.questions.indexed_columns import has_unmet_check
from authoring.questions.views import QuestionView, show
from authoring.review.verification import last_writer, may_settle
from authoring.rules.gate.case import Case
from authoring.rules.gate.gate import ask_gate
from authoring.rules.gate.verification import (
    UNSEEN,
    has_yet_to_vote,
    is_split,
    is_submitted,
    standing_votes,
)
from authoring.store.tables import EffortRow, QuestionRow, RecordRow, RevisionRow, now
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import Assignment, Vote

_FOR_SOLVERS = ("reviewers:not_run", "reviewers:stale")


@dataclass(frozen=True)
class Review:
    view: QuestionView
    votes: dict[str, Vote]
    """Empty until the reader has voted, unless they are to settle a split."""
    settles: bool
    earlier: tuple[str, Vote] | None
    """The reader's last vote on an earlier version, or else the one that returned it."""
    changes: list[Change]


def open_review(workspace: Workspace, actor: Actor, question_id: str) -> Review:
    view = show(workspace, actor, question_id)
    with open_question(workspace, actor, question_id, Action.READ) as question:
        if Action.VERIFY in view.may:
            spend(question.db, actor, question_id, "verifying")
        settles, case, votes = may_settle(question), view.case, standing_votes(view.case)
        past = [
            (record.by, record.body)
            for record in case.records
            if isinstance(record.body, Vote) and record.key not in case.reviews
        ]
        mine = [one for one in past if one[0] == actor.name]
        earlier = next(reversed(mine or [one for one in past if not one[1].approves]), None)
        then = earlier and question.db.get(RevisionRow, (question_id, earlier[1].revision))
    if Action.VERIFY in view.may and not settles and has_yet_to_vote(case, actor.name):
        votes, view = {}, replace(view, gate={**view.gate, "verification": UNSEEN})
    changed = changes(Draft.model_validate_json(then.document), view.draft) if then else []
    return Review(view, votes, settles, earlier, changed)


def to_verify(workspace: Workspace, actor: Actor, set_name: str) -> list[str]:
    """What this person could move on as a verifier.

    First come the questions that were assigned to them, then the longest waiting, and last those
    that somebody else is reading.
    """
    with read_set(workspace, actor, set_name, Action.READ) as (db, _):
        if not allowed(db, actor, Action.VERIFY, set_name):
            return []
        being_verified, ranks = being_read(db, actor), {}
        for question_id, is_certain in _candidates(db, actor, set_name):
            is_kept_for_actor = False
            if not is_certain:
                question = load(workspace, db, actor, db.get_one(QuestionRow, question_id))
                if not _needs_actor(question):
                    continue
                is_kept_for_actor = actor.name in _awaited(question)
            if is_kept_for_actor:
                ranks[question_id] = 0
            else:
                ranks[question_id] = 2 if question_id in being_verified else 1
        return sorted(ranks, key=ranks.__getitem__)


def _candidates(db: Session, actor: Actor, set_name: str) -> Sequence[tuple[str, bool]]:
    """List the questions that may need this verifier, the longest waiting first.

    Each is an id, and whether its row alone shows that any verifier could approve it. The others
    must be loaded to tell.
    """
    stage, question_id = col(QuestionRow.stage), col(QuestionRow.id)
    waits = (stage == "in_review") & col(QuestionRow.unmet).not_in(_FOR_SOLVERS)
    revised = select(RevisionRow.question_id).where(RevisionRow.person == actor.name)
    voted = _with_records("vote").where(RecordRow.person == actor.name)
    is_special = col(QuestionRow.kept) | question_id.in_(voted) | question_id.in_(revised)
    is_certain = waits & has_unmet_check("verification") & ~is_special
    by_others = select(question_id, is_certain).where(
        QuestionRow.set_name == set_name, QuestionRow.author != actor.name
    )
    # A dismissed finding needs a second person at any stage.
    dismissed = by_others.where(
        question_id.in_(_with_records("dismissal")), ~waits & stage.not_in(("ready", "retired"))
    )
    # A union, since SQLite can use an index for each part but none for an OR of the two.
    parts = (
        part.add_columns(col(QuestionRow.since)) for part in (by_others.where(waits), dismissed)
    )
    both = union_all(*parts).subquery()
    return db.connection().execute(select(*both.c[:2]).order_by(both.c.since, both.c.id)).all()


def being_read(db: Session, actor: Actor) -> set[str]:
    """The questions that another verifier has had open in the last minutes."""
    query = select(EffortRow.question_id).where(
        EffortRow.task == "verifying",
        EffortRow.person != actor.name,
        EffortRow.last_at > now() - timedelta(seconds=PAUSE),
    )
    return set(db.exec(query))


def awaited(case: Case, can_approve: Callable[[str], bool]) -> list[str]:
    """Whose vote it is kept for: whoever objects to it as it is, or else whom a lead asked."""
    votes = standing_votes(case) if case.bodies(Vote) else {}
    objectors = [name for name, vote in votes.items() if not vote.approves]
    asked = [one.person for one in case.bodies(Assignment)[-1:] if one.person not in votes]
    return list(filter(can_approve, objectors or asked))


def _with_records(*kinds: str) -> SelectOfScalar[str]:
    return select(RecordRow.question_id).where(col(RecordRow.kind).in_(kinds))


def _awaited(question: OpenQuestion) -> list[str]:
    def can(name: str) -> bool:
        may = allowed(question.db, Actor(name), Action.VERIFY, question.row)
        return may and name != last_writer(question)

    return awaited(question.case, can)


def _needs_actor(question: OpenQuestion) -> bool:
    case, me = question.case, question.actor.name
    gate = ask_gate(case)
    if any(
        finding.stands and finding.dismissed_by and me not in finding.dismissed_by
        for result in gate.values()
        for finding in result.findings
    ):
        return True
    if question.row.stage != "in_review":
        return False
    if (result := gate.pop("verification", None)) and result.waits and is_submitted(case):
        votes = standing_votes(case)
        if is_split(case):
            return may_settle(question)
        kept_for, can_vote = _awaited(question), me not in votes and me != last_writer(question)
        if not all(vote.approves for vote in votes.values()):
            # It came back unchanged. If they have left, another vote makes a split for a lead.
            return me in kept_for if kept_for else can_vote
        if kept_for not in ([], [me]) and case.protocol.approvals - len(votes) <= 1:
            return False
        if can_vote:
            return True
    if case.ungraded and all(case.gave(me, one) for one in case.ungraded):
        gate.pop("reviewers", None)
    ungraded = any(result.waits and result.status == "inconclusive" for result in gate.values())
    return ungraded or any(gate[name].waits for name in gate.keys() & {"evidence", "unique"})
