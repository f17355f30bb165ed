"""Putting the co-author's drafts into a set's inbox. `inbox_claims.py` has what people do there.

A draft is a real question from the start, so that its records have a home. It has no human author,
and is therefore hidden from every list, until somebody takes it. Nothing here records that the
person who asked for the batch has seen an answer.
"""

from collections.abc import Callable
from dataclasses import replace

from sqlmodel import Session, select

from authoring.errors import NotFoundError
from authoring.people.permissions import Action, Actor, require
from authoring.questions.access import blank_case, find_question, find_set, load_question
from authoring.questions.editing import add_question
from authoring.questions.held_texts import scan_ahead
from authoring.questions.pool_claims import free_entry
from authoring.store.tables import NO_AUTHOR, InboxRow, PersonRow, SubjectRow, now
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.sets import OTHER_TOPIC

WRITING, DROPPED, WAITING, TAKEN, REJECTED = "writing", "dropped", "waiting", "taken", "rejected"


def start_draft(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    draft: Draft,
    alongside: Callable[[Session, str], object] = lambda db, question_id: None,
) -> str:
    """Add a hidden question for the co-author to write, and return its id.

    Until it is delivered or dropped, the actor may open it with `Action.WRITE`. `alongside` is
    given the id within the same transaction, so a kill leaves no question that nothing knows of.
    """
    with workspace.database.transaction() as db:
        question_set = find_set(db, actor, set_name, Action.WRITE)
        if not db.get(PersonRow, NO_AUTHOR):
            db.add(PersonRow(name=NO_AUTHOR, active=False, pseudonym="co-author"))
            db.flush()
        question_id = add_question(workspace, db, Actor(NO_AUTHOR), question_set, draft)
        db.add(
            InboxRow(question_id=question_id, set_name=set_name, asked_by=actor.name, state=WRITING)
        )
        db.flush()
        alongside(db, question_id)
        return question_id


def deliver(workspace: Workspace, actor: Actor, question_id: str, draft: Draft) -> None:
    """Store the finished draft, and put it into the inbox.

    Nothing happens if it has already been delivered or dropped, so a resumed job may repeat this.
    """
    with workspace.database.transaction(writes=False) as db:
        set_name = _own_entry(db, actor, question_id).set_name
        question_set = find_set(db, actor, set_name, Action.WRITE)
    topic = draft.topic if draft.topic in question_set.topics else OTHER_TOPIC
    draft = draft.but(topic=topic).with_valid_unicode()
    scan_ahead(replace(blank_case(workspace, question_set), draft=draft))
    with workspace.database.transaction() as db:
        if (entry := _own_entry(db, actor, question_id)).state != WRITING:
            return
        row = find_question(db, actor, question_id, Action.WRITE)
        # A revision in the actor's name would bar them from verifying the question.
        question = replace(load_question(workspace, db, actor, row), actor=Actor(NO_AUTHOR))
        if draft != question.case.draft:
            question.revise(draft)
        question.reindex()
        entry.state, entry.since = WAITING, now()


def set_aside(db: Session, entry: InboxRow, state: str) -> None:
    """Mark a draft as dropped or rejected, and free any subject of the pool that it has claimed."""
    entry.state, entry.since = state, now()
    for subject in db.exec(select(SubjectRow).filter_by(question_id=entry.question_id)).all():
        free_entry(db, subject)


def find_entry(db: Session, actor: Actor, question_id: str) -> InboxRow:
    """Return a draft's row of the inbox, if the actor may write questions in its set."""
    if not (entry := db.get(InboxRow, question_id)):
        raise NotFoundError(f"There is no draft {question_id!r} in an inbox. Check the id.")
    require(db, actor, Action.WRITE, entry.set_name)
    return entry


def _own_entry(db: Session, actor: Actor, question_id: str) -> InboxRow:
    """Return a draft's row of the inbox, if the actor asked for its batch or is a lead."""
    entry = find_entry(db, actor, question_id)
    if entry.asked_by != actor.name:
        require(db, actor, Action.LEAD, entry.set_name)
    return entry
