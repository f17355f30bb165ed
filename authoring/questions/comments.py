"""What reviewers wrote with their votes and in passes, for a question's author and for leads."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, select

from authoring.people.permissions import Action, Actor
from authoring.questions.access import OpenQuestion, find_set, load_question
from authoring.rules.gate.keys import review_key, wording_key
from authoring.rules.gate.verification import describe_vote
from authoring.store.query_hints import without_index
from authoring.store.tables import ExposureRow, QuestionRow, RecordRow
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import PassVerdict, Record, Vote

_RECENT_VERDICTS = 200
"""How many of the latest votes and verdicts of passes are searched for recent comments."""
_DONE_IN_A_PASS = {"sound": "kept", "repaired": "repaired", "rejected": "rejected"}


@dataclass(frozen=True)
class ReviewComment:
    """One reviewer's comment. `text` follows their name, as in "approved it: Good sources."."""

    question_id: str
    by: str
    at: datetime
    text: str


def comments_on(question: OpenQuestion, draft: Draft) -> list[ReviewComment]:
    """List the comments on every version of a question, newest first.

    Clues are numbered as they are in `draft`.
    """
    records = filter(_has_comment, reversed(question.case.records))
    return [_comment(question, record, draft) for record in records]


def recent_comments(
    workspace: Workspace, actor: Actor, set_name: str, limit: int
) -> list[ReviewComment]:
    """List the latest comments on the actor's own questions in a set, newest first."""
    # A comment may hold the answer, which an author who was handed the question has yet to see.
    seen = select(ExposureRow.person).filter_by(question_id=QuestionRow.id, person=actor.name)
    own = select(QuestionRow.id).filter_by(set_name=set_name, author=actor.name)
    query = (
        select(RecordRow.question_id, RecordRow.document)
        .where(col(RecordRow.kind).in_(("vote", "pass")))
        .where(without_index(RecordRow.question_id).in_(own.where(seen.exists())))
        .order_by(col(RecordRow.id).desc())
        .limit(_RECENT_VERDICTS)
    )
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.READ)
        found: list[ReviewComment] = []
        for question_id, document in db.exec(query).all():
            if len(found) < limit and _has_comment(record := Record.model_validate_json(document)):
                question = load_question(workspace, db, actor, db.get_one(QuestionRow, question_id))
                found.append(_comment(question, record, question.case.draft))
        return found


def version_voted_on(question: OpenQuestion, vote: Record) -> tuple[int, Draft] | None:
    """Return the number and the draft of the revision that a vote is about.

    There is none if the vote was imported, and is about a version that was not.
    """
    for revision in reversed(question.revisions()):
        draft = Draft.model_validate_json(revision.document)
        if review_key(wording_key(draft), draft) == vote.key:
            return revision.number, draft
    return None


def _has_comment(record: Record) -> bool:
    if isinstance(body := record.body, Vote):
        return bool(body.comment or body.on_clues)
    return isinstance(body, PassVerdict) and bool(body.comment)


def _comment(question: OpenQuestion, record: Record, draft: Draft) -> ReviewComment:
    """Put a vote, or a verdict in a pass, into words."""
    if isinstance(body := record.body, PassVerdict):
        text = f"{_DONE_IN_A_PASS[body.outcome]} it in a pass: {body.comment}"
    else:
        assert isinstance(body, Vote)
        is_on_removed_clue = body.on_clues.keys() - {clue.id for clue in draft.clues}
        version = version_voted_on(question, record) if is_on_removed_clue else None
        text = describe_vote(body, draft, version[1] if version else None)
    return ReviewComment(question.row.id, record.by, record.at, text)
