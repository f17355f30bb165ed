"""Reads an item's facts from the graph, in the language of a question's set."""

from authoring.people.permissions import Action, Actor
from authoring.questions.access import open_question
from authoring.workspace import Workspace
from schemas.graph import Statement


def facts_of(
    workspace: Workspace, actor: Actor, question_id: str, item: str, *, incoming: bool = False
) -> list[Statement]:
    """Return the statements about an item or, with `incoming`, some that have it as their value."""
    with open_question(workspace, actor, question_id, Action.WRITE, writes=False) as question:
        language = question.set.language
    ask = workspace.graph.incoming if incoming else workspace.graph.statements
    return ask(item, language=language)
