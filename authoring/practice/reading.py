"""This module lets a solver search and read the invented world, which no search engine knows.

It reads only the corpus, and is told of no question, so it can show nothing of a trail.
"""

from authoring.errors import InputError, NotFoundError
from authoring.outside.corpus import Corpus, IndexedDocument
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.workspace import Workspace
from schemas.sources import Hit


def search_world(workspace: Workspace, actor: Actor, set_name: str, query: str) -> list[Hit]:
    """Return the first page of results for a query. An empty query has none."""
    corpus = _world(workspace, actor, set_name)
    return corpus.search(query) if query.strip() else []


def read_world_page(workspace: Workspace, actor: Actor, set_name: str, url: str) -> IndexedDocument:
    """Return the page of the invented world that has this address."""
    if not (page := _world(workspace, actor, set_name).get(url)):
        raise NotFoundError(f"The invented world has no page at {url}. Search for another.")
    return page


def _world(workspace: Workspace, actor: Actor, set_name: str) -> Corpus:
    authorise(workspace, actor, Action.SOLVE, set_name)
    if not workspace.settings.practice:
        raise InputError("Only practice has an invented world. Use a search engine instead.")
    return Corpus(workspace.root)
