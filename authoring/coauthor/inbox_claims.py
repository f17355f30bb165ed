"""What authors do in the inbox: list its topics, open a draft, and take or reject it.

Opening a draft claims it for a while, so that two people never read the same one at once. The list
holds nothing that could tell a blind solver what a question is about.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, select, update

from authoring.coauthor.inbox import DROPPED, REJECTED, TAKEN, WAITING, find_entry, set_aside
from authoring.errors import ConflictError
from authoring.people.exposure import expose
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_question, find_set, load_question, scan_question_ahead
from authoring.questions.views import QuestionView, show
from authoring.store.hidden_questions import including_hidden
from authoring.store.tables import NO_AUTHOR, InboxRow, QuestionRow, SubjectRow, now
from authoring.workspace import Workspace
from schemas.records import Submission

CLAIM_LASTS = timedelta(hours=1)
"""After this long, another author may open a draft. Until one does, its reader can still decide."""


@dataclass(frozen=True)
class WaitingDraft:
    """All that the inbox says about a draft before it is opened."""

    id: str
    topic: str
    arrived_at: datetime
    held_by: str
    """The person who has it open, or "" if it is free."""

    def is_open_to(self, person: str) -> bool:
        """Return whether this person may open it: it is free, or they hold it themselves."""
        return self.held_by in ("", person)


def list_inbox(workspace: Workspace, actor: Actor, set_name: str) -> list[WaitingDraft]:
    """List the drafts that wait in a set's inbox, oldest first. This exposes nobody."""
    query = (
        select(InboxRow, QuestionRow.topic)
        .join(QuestionRow)
        .where(InboxRow.set_name == set_name, InboxRow.state == WAITING)
        .order_by(col(InboxRow.since), col(InboxRow.question_id))
    )
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.WRITE)
        return [
            WaitingDraft(entry.question_id, topic, entry.since, _holder_of(entry))
            for entry, topic in db.exec(including_hidden(query))
        ]


def open_draft(workspace: Workspace, actor: Actor, question_id: str) -> None:
    """Claim a waiting draft, and record that the actor is shown its answer.

    Raises ConflictError if somebody else holds it, or if it no longer waits.
    """
    with workspace.database.transaction() as db:
        entry = _unheld_entry(db, actor, question_id)
        entry.claimed_by, entry.claimed_at = actor.name, now()
        expose(db, actor, question_id)


def opened_draft(workspace: Workspace, actor: Actor, question_id: str) -> QuestionView | None:
    """Return a waiting draft if the actor was the last to open it, and otherwise None.

    Raises ConflictError if somebody else holds it, or if it no longer waits.
    """
    with workspace.database.transaction(writes=False) as db:
        is_open = _unheld_entry(db, actor, question_id).claimed_by == actor.name
    return show(workspace, actor, question_id) if is_open else None


def is_untaken(view: QuestionView) -> bool:
    """Tell whether a question is a draft by the co-author that nobody has taken."""
    return view.author == NO_AUTHOR


def give_back(workspace: Workspace, actor: Actor, question_id: str) -> None:
    """End the actor's claim on a draft, if they have one. They can never attempt it blind."""
    with workspace.database.transaction() as db:
        entry = find_entry(db, actor, question_id)
        if (entry.state, entry.claimed_by) == (WAITING, actor.name):
            entry.claimed_by = entry.claimed_at = None


def take_draft(
    workspace: Workspace, actor: Actor, question_id: str, *, seen_revision: int, send: bool
) -> None:
    """Make the actor the author of the draft that they have open, which puts it into the set.

    With `send`, it goes to review as soon as it has passed the automatic checks, which the caller
    then starts.
    """
    with workspace.database.transaction(writes=False) as db:
        _opened_entry(db, actor, question_id)
    scan_question_ahead(workspace, actor, question_id, Action.READ)
    with workspace.database.transaction() as db:
        entry = _opened_entry(db, actor, question_id)
        row = find_question(db, actor, question_id, Action.READ)
        question = load_question(workspace, db, actor, row)
        question.expect(seen_revision)
        row.author, row.since = actor.name, now()
        entry.state, entry.since = TAKEN, now()
        claimed = update(SubjectRow).filter_by(question_id=question_id)
        db.exec(claimed.values(claimed_by=actor.name))
        if send:
            question.add(Submission())
        question.reindex()


def reject_draft(workspace: Workspace, actor: Actor, question_id: str) -> None:
    """Take a draft out of the inbox for good. It stays hidden, with its records."""
    with workspace.database.transaction() as db:
        entry = _unheld_entry(db, actor, question_id)
        entry.claimed_by = actor.name
        set_aside(db, entry, REJECTED)


def _holder_of(entry: InboxRow) -> str:
    """Return the name of the person whose claim on a draft has not lapsed, or "" if none has."""
    if entry.claimed_by and entry.claimed_at and now() < entry.claimed_at + CLAIM_LASTS:
        return entry.claimed_by
    return ""


def _unheld_entry(db: Session, actor: Actor, question_id: str) -> InboxRow:
    """Return a draft's row of the inbox, or raise unless it waits and nobody else holds it."""
    entry = find_entry(db, actor, question_id)
    if entry.state in (TAKEN, REJECTED):
        raise ConflictError(f"{entry.claimed_by} has already {entry.state} this draft.")
    if entry.state != WAITING:
        what = "has dropped" if entry.state == DROPPED else "is still writing"
        raise ConflictError(f"This draft is not in the inbox: the co-author {what} it.")
    if (holder := _holder_of(entry)) not in ("", actor.name):
        raise ConflictError(f"{holder} is reading this draft. Open another, or try again later.")
    return entry


def _opened_entry(db: Session, actor: Actor, question_id: str) -> InboxRow:
    """Return a waiting draft's row of the inbox, or raise unless the actor has it open."""
    entry = _unheld_entry(db, actor, question_id)
    if entry.claimed_by != actor.name:
        raise ConflictError("Open this draft and read it before you take it.")
    return entry
