"""Undoing and redoing a person's edits of a question. Only their working copy changes."""

from authoring.errors import InputError
from authoring.people.exposure import expose
from authoring.people.permissions import Action, Actor
from authoring.questions.access import open_question
from authoring.questions.editing import copy_to_edit, store_working_copy
from authoring.questions.undo_steps import add_step_back_to, last_step
from authoring.workspace import Workspace
from schemas.draft import Draft


def undo(workspace: Workspace, actor: Actor, question_id: str) -> Draft:
    """Take back the actor's last edit, and return the draft as it was before.

    If a revision has been made since that was not saved from this working copy, even by the actor's
    own command, the copy is then in conflict. It cannot be saved until the actor chooses a version.
    """
    return _take_step(workspace, actor, question_id, is_redo=False)


def redo(workspace: Workspace, actor: Actor, question_id: str) -> Draft:
    """Make again the edit that the actor last took back, and return the draft."""
    return _take_step(workspace, actor, question_id, is_redo=True)


def _take_step(workspace: Workspace, actor: Actor, question_id: str, *, is_redo: bool) -> Draft:
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        if not (step := last_step(question, is_redo=is_redo)):
            raise InputError(
                f"There is nothing to {'redo' if is_redo else 'undo'}. "
                "Saved versions are under History."
            )
        expose(question.db, actor, question_id)
        copy, draft = copy_to_edit(question), Draft.model_validate_json(step.document)
        add_step_back_to(question, copy, is_redo=not is_redo)
        copy.base = step.base
        store_working_copy(question, copy, draft)
        question.db.delete(step)
        return draft
