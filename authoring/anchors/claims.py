"""Claiming, giving back and rejecting the entries of a set's pools of videos and of subjects."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlmodel import Session

from authoring.errors import InputError, NotAllowedError, NotFoundError
from authoring.people.permissions import Action, Actor, allowed, require
from authoring.questions.editing import Edit, change, new_question, save
from authoring.questions.pool_claims import Entry, Pool, free_entry
from authoring.rules.text.words import collapse_spaces
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.sets import OTHER_TOPIC


@dataclass(frozen=True)
class PoolEntry:
    """One video or subject of a pool, as the list shows it to one author."""

    id: str
    title: str
    topic: str
    state: str
    """One of free, claimed and rejected. A video can also be downloading, failed or anchored."""
    detail: str
    """Why it was rejected or failed, or else a few words about it and who claimed it."""
    question_id: str | None
    mine: bool
    """Whether the author who is viewing the list has claimed it."""


@contextmanager
def open_entry(
    workspace: Workspace, actor: Actor, pool: Pool[Entry], entry_id: str, *, writes: bool = True
) -> Iterator[tuple[Session, Entry]]:
    """Open a transaction, check that the actor may write in the entry's set, and yield its row."""
    with workspace.database.transaction(writes=writes) as db:
        if not (row := db.get(pool.table, entry_id)):
            raise NotFoundError(f"That {pool.noun} is not in the pool. Reload the page.")
        require(db, actor, Action.WRITE, row.set_name)
        yield db, row


def start_from_entry(
    workspace: Workspace,
    actor: Actor,
    pool: Pool[Entry],
    entry_id: str,
    edit: Edit,
    question_id: str | None = None,
) -> str:
    """Start a question from an entry that the actor has just claimed, and return its id.

    `edit` puts the entry into a draft. A new question is made unless `question_id` names one, which
    keeps what its author wrote. If this fails, the entry is free again.
    """
    with open_entry(workspace, actor, pool, entry_id, writes=False) as (_, row):
        set_name, topic = row.set_name, row.topic

    def start(old: Draft) -> Draft:
        return edit(old).but(topic=topic if old.topic in ("", OTHER_TOPIC) else old.topic)

    started = None
    try:
        question_id = question_id or new_question(workspace, actor, set_name)
        change_and_save(workspace, actor, question_id, start)
        started = question_id
    finally:
        with open_entry(workspace, actor, pool, entry_id) as (_, claimed):
            claimed.question_id = started or claimed.question_id
            if not claimed.question_id:
                claimed.claimed_by = None
    return question_id


def reject_entry(
    workspace: Workspace, actor: Actor, pool: Pool[Entry], entry_id: str, reason: str
) -> None:
    """Mark an entry as unsuitable. It stays on the pool's list, so that nobody adds it again."""
    if not reason.strip():
        raise InputError(f"Say why this {pool.noun} will not do.")
    release_entry(workspace, actor, pool, entry_id, collapse_spaces(reason))


def release_entry(
    workspace: Workspace, actor: Actor, pool: Pool[Entry], entry_id: str, rejection: str = ""
) -> None:
    """End the claim on an entry, and reject the entry too if `rejection` gives a reason.

    Its question keeps what the author wrote. Undo or Restore claims it again, if it is free.
    """
    with open_entry(workspace, actor, pool, entry_id, writes=False) as (db, row):
        is_lead = allowed(db, actor, Action.LEAD, row.set_name)
        if row.claimed_by not in (None, actor.name) and not is_lead:
            raise NotAllowedError(f"{row.claimed_by} has claimed it. Only they or a lead can.")
        question_id, used = row.question_id, getattr(row, pool.column)

    def without_it(old: Draft) -> Draft:
        return pool.without(old) if pool.used_by(old) == used else old

    if question_id:
        change_and_save(workspace, actor, question_id, without_it)
    with open_entry(workspace, actor, pool, entry_id) as (db, row):
        free_entry(db, row)
        row.rejection = rejection


def change_and_save(workspace: Workspace, actor: Actor, question_id: str, edit: Edit) -> None:
    """Change a question's anchor for everybody, and keep the version before it in its history."""
    save(workspace, actor, question_id)
    change(workspace, actor, question_id, edit)
    save(workspace, actor, question_id)
