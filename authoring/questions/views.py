"""Showing questions to people. Each function that shows an answer records the exposure."""

from dataclasses import dataclass, replace
from datetime import datetime

from sqlmodel import select

from authoring.people.exposure import expose_all, is_exposed
from authoring.people.permissions import Action, Actor, allowed
from authoring.questions.access import (
    find_question,
    read_set,
    rule_verdicts,
    shown_question,
)
from authoring.questions.comments import ReviewComment, comments_on
from authoring.questions.editing import working_copy
from authoring.questions.lists import Filter, ListedQuestion, listed_rows, matching_ids
from authoring.questions.undo_steps import steps_available
from authoring.rules.gate.case import Case
from authoring.rules.gate.gate import ask_gate, stage_of
from authoring.rules.gate.separation import solvers_of
from authoring.rules.gate.verification import VOTES_HIDDEN, has_yet_to_vote, is_submitted
from authoring.store.tables import QuestionRow, WorkingCopyRow
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.gate import Gate, Stage
from schemas.sets import QuestionSet


@dataclass(frozen=True)
class QuestionView:
    """A whole question as one person sees it, with its answer, trail and check results."""

    id: str
    set: QuestionSet
    author: str
    revision: int
    case: Case
    gate: Gate
    stage: Stage
    may: frozenset[Action]
    """The actions that this person may do to the question."""
    unsaved: bool = False
    """Whether the view is of their working copy."""
    conflict: bool = False
    """Whether a revision has been saved since that working copy was begun."""
    comments: tuple[ReviewComment, ...] = ()
    """What reviewers wrote about it, newest first. Only its author and leads are given these."""
    can_undo: bool = False
    """Whether they have an edit to take back. Only a view of their working copy says so."""
    can_redo: bool = False
    has_working_copy: bool = False
    """Whether they have edits that are in no revision, whether or not the view shows them."""

    @property
    def draft(self) -> Draft:
        return self.case.draft

    @property
    def submitted(self) -> bool:
        return is_submitted(self.case)


@dataclass(frozen=True)
class Revision:
    """One saved version of a question, with who saved it and when."""

    number: int
    by: str
    at: datetime
    draft: Draft


def show(
    workspace: Workspace, actor: Actor, question_id: str, *, working: bool = False
) -> QuestionView:
    """Return a question's latest revision or, with `working`, the actor's working copy if any.

    A verifier who has yet to vote is not shown how the others voted.
    """
    with shown_question(workspace, actor, question_id) as question:
        row, case = question.row, question.case
        own_copy = working_copy(question)
        if copy := own_copy if working else None:
            case = replace(case, draft=Draft.model_validate_json(copy.document))
            case = replace(case, records=(*case.records, *rule_verdicts(case, actor)))
        may = frozenset(action for action in Action if allowed(question.db, actor, action, row))
        comments = comments_on(question, case.draft) if Action.WRITE in may else []
        can_undo, can_redo = steps_available(question) if working else (False, False)
    if actor.name in solvers_of(case):
        may -= {Action.VOUCH}
    stage = stage_of(case, gate := ask_gate(case))
    only_verifies = Action.VERIFY in may and not may & {Action.LEAD, Action.WRITE}
    if only_verifies and stage != "ready" and has_yet_to_vote(case, actor.name):
        gate = {**gate, "verification": VOTES_HIDDEN}
    return QuestionView(
        id=row.id,
        set=question.set,
        author=row.author,
        revision=row.revision,
        case=case,
        gate=gate,
        stage=stage,
        may=may,
        unsaved=copy is not None,
        conflict=copy is not None and copy.base != row.revision,
        comments=tuple(comments),
        can_undo=can_undo,
        can_redo=can_redo,
        has_working_copy=own_copy is not None,
    )


def has_seen(workspace: Workspace, actor: Actor, question_id: str) -> bool:
    """Return whether the actor has already been shown this question's answer or trail."""
    with workspace.database.transaction(writes=False) as db:
        return is_exposed(db, actor, find_question(db, actor, question_id, Action.READ).id)


def ids_with_working_copy(workspace: Workspace, actor: Actor, set_name: str) -> set[str]:
    """Return the ids of a set's questions to which the actor has edits that are in no revision."""
    with read_set(workspace, actor, set_name, Action.READ) as (db, _):
        query = select(WorkingCopyRow.question_id).filter_by(person=actor.name)
        return set(db.exec(query.join(QuestionRow).where(QuestionRow.set_name == set_name)))


def history(workspace: Workspace, actor: Actor, question_id: str) -> list[Revision]:
    """Return all of a question's revisions, oldest first."""
    with shown_question(workspace, actor, question_id) as question:
        return [
            Revision(row.number, row.person, row.made_at, Draft.model_validate_json(row.document))
            for row in question.revisions()
        ]


def list_questions(
    workspace: Workspace, actor: Actor, set_name: str, search: str = "", *, reveal: bool = False
) -> list[ListedQuestion]:
    """List a set's questions, oldest first. A search never looks at an answer that is hidden.

    With `reveal`, the list has the saved revisions and every answer, and the exposure is recorded.
    Without it, the list has the actor's working copies, and only the answers that they have seen.
    """
    with read_set(workspace, actor, set_name, Action.READ) as (db, question_set):
        ids = matching_ids(db, actor, set_name, Filter(search), reveal=reveal)[::-1]
        listed = listed_rows(workspace, db, actor, question_set, ids, reveal=reveal)
    if reveal:
        with workspace.database.transaction() as db:
            expose_all(db, actor, ids)
    return listed
