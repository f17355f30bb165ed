"""A lead's actions on many questions at once: handing over, assigning a verifier, retiring."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from sqlmodel import update

from authoring.errors import InputError
from authoring.people import permissions
from authoring.people.events import HANDED_OVER, log
from authoring.people.permissions import Action, Actor
from authoring.questions.access import OpenQuestion, authorise, find_set, open_each
from authoring.questions.undo_steps import forget_steps
from authoring.rules.gate.gate import is_retired
from authoring.rules.gate.separation import solvers_of
from authoring.store.tables import SubjectRow, VideoRow, WorkingCopyRow
from authoring.workspace import Workspace
from schemas.records import Assignment, Attempt, Retirement, Vote


@dataclass
class BulkOutcome:
    """The outcome of an action on many questions. `ids` are those to which it was applied."""

    ids: list[str] = field(default_factory=list)
    left: Counter[str] = field(default_factory=Counter)
    """How many questions were left as they were, by reason."""


def people_who_may(workspace: Workspace, actor: Actor, set_name: str, action: Action) -> list[str]:
    """List, for a lead, the active people whose role in this set allows the action."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        return sorted(permissions.people_who_may(db, action, set_name))


def hand_over(
    workspace: Workspace, actor: Actor, set_name: str, ids: Collection[str], person: str
) -> BulkOutcome:
    """Make `person` the author of these questions, and give them the old author's unsaved work."""
    if person not in people_who_may(workspace, actor, set_name, Action.WRITE):
        raise InputError(f"{person} is not an author here. Give them that role in Settings.")

    def change(question: OpenQuestion) -> str:
        db, row, case = question.db, question.row, question.case
        if row.author == person:
            return f"already {person}'s"
        # An author can bring back any version, so it could pass on its own author's approval.
        if any(name == person and vote.approves for name, vote in case.signed(Vote)):
            return f"approved by {person}"
        if any(attempt.person == person for attempt in case.bodies(Attempt)):
            return f"attempted by {person}"
        if copy := db.get(WorkingCopyRow, (row.id, row.author)):
            if db.get(WorkingCopyRow, (row.id, person)):
                return f"{person} must first save or discard their own changes"
            copy.person = person
        forget_steps(db, row.id)
        if _assigned_verifier(question) == person:
            question.add(Assignment(person=""))
        log(db, actor, HANDED_OVER, f"{row.id}, from {row.author} to {person}", set_name)
        for pool in (VideoRow, SubjectRow):
            db.exec(update(pool).filter_by(question_id=row.id).values(claimed_by=person))
        row.author, question.changed = person, True
        return ""

    return _change_each(workspace, actor, set_name, ids, change)


def ask_to_verify(
    workspace: Workspace, actor: Actor, set_name: str, ids: Collection[str], person: str
) -> BulkOutcome:
    """Assign these questions to one verifier. With `person` empty, any verifier may take them."""
    if person not in ("", *people_who_may(workspace, actor, set_name, Action.VERIFY)):
        raise InputError(f"{person} is not a reviewer here. Give them that role in Settings.")

    def change(question: OpenQuestion) -> str:
        if question.row.author == person:
            return f"written by {person}"
        if person in solvers_of(question.case):
            return f"attempted by {person}"
        if _assigned_verifier(question) != person:
            question.add(Assignment(person=person))
        return ""

    return _change_each(workspace, actor, set_name, ids, change)


def retire_many(
    workspace: Workspace, actor: Actor, set_name: str, ids: Collection[str], *, retired: bool = True
) -> BulkOutcome:
    """Retire questions, or bring them back. `Done.ids` holds only those that changed."""

    def change(question: OpenQuestion) -> str:
        if is_retired(question.case) == retired:
            return "already retired" if retired else "not retired"
        question.add(Retirement(retired=retired))
        return ""

    return _change_each(workspace, actor, set_name, ids, change)


def _assigned_verifier(question: OpenQuestion) -> str:
    """Return the verifier to whom a question was last assigned, or "" if there is none."""
    return next(
        (assignment.person for assignment in reversed(question.case.bodies(Assignment))), ""
    )


def _change_each(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    ids: Collection[str],
    change: Callable[[OpenQuestion], str],
) -> BulkOutcome:
    """Apply `change` to each question. It returns why it left one alone, or "" if it did not."""
    authorise(workspace, actor, Action.LEAD, set_name)
    done = BulkOutcome()
    for question in open_each(workspace, actor, set_name, ids, Action.LEAD):
        if reason := change(question):
            done.left[reason] += 1
        else:
            done.ids.append(question.row.id)
    if gone := len(set(ids)) - len(done.ids) - done.left.total():
        done.left["no longer in this set"] = gone
    return done
