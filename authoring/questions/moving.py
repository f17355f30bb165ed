"""Moving a question to another set."""

from dataclasses import replace

from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set, open_question
from authoring.questions.editing import save
from authoring.workspace import Workspace


def move(workspace: Workspace, actor: Actor, question_id: str, set_name: str) -> None:
    """Move a question, with all its records, to another set, whose protocol then applies to it.

    The actor's working copy is saved first.
    """
    save(workspace, actor, question_id)
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        question.set = find_set(question.db, actor, set_name, Action.WRITE)
        question.row.set_name = set_name
        question.case = replace(question.case, protocol=question.set.protocol)
        question.changed = True
