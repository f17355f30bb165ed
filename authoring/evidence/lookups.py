"""Asks the search engine and the graph on behalf of no particular question, as commands do."""

from authoring.evidence.discovery import search_with_phrases
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.workspace import Workspace
from schemas.graph import Statement
from schemas.sources import FirstPage


def search_freely(workspace: Workspace, actor: Actor, text: str) -> FirstPage:
    """Return the engine's first page for a text.

    No set's service limits apply here, so it takes a lead of the whole workspace.
    """
    authorise(workspace, actor, Action.LEAD, None)
    return search_with_phrases(workspace, text)


def statements_about(workspace: Workspace, actor: Actor, item_id: str) -> list[Statement]:
    """Return the graph's statements about an item, sorted by property."""
    language = authorise(workspace, actor, Action.LEAD, None)
    return workspace.graph.statements(item_id.strip().upper(), language=language)
