"""A lead's set-up of the whole workspace: its settings, graph and corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from authoring.errors import InputError
from authoring.outside.corpus import build_corpus
from authoring.outside.graph.load import load_graph
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.reading.documents import read_documents
from authoring.settings import save_settings
from authoring.workspace import Workspace


def configure(workspace: Workspace, actor: Actor, **changes: Any) -> Workspace:
    """Write top-level settings, and return the reloaded workspace. Empty values remove keys."""
    authorise(workspace, actor, Action.LEAD, None)
    save_settings(workspace.root, changes)
    return workspace.reloaded()


def set_contact(workspace: Workspace, actor: Actor, contact: str) -> Workspace:
    """Set the e-mail or web address that is sent to Wikimedia with each request."""
    contact = contact.strip()
    reachable = "@" in contact.strip("@") or contact.startswith(("http://", "https://"))
    if not (reachable and contact.isascii() and contact.isprintable()):
        raise InputError("Give an e-mail address or a web address at which you can be reached.")
    return configure(workspace, actor, contact=contact)


def use_graph(workspace: Workspace, actor: Actor, files: Sequence[Path]) -> int:
    """Load RDF files as the workspace's graph, and return the number of triples."""
    authorise(workspace, actor, Action.LEAD, None)
    triples = load_graph(workspace.root, files)
    configure(workspace, actor, graph={"kind": "embedded"})
    return triples


def add_to_corpus(workspace: Workspace, actor: Actor, paths: Sequence[Path]) -> int:
    """Add documents to the corpus, and return their number.

    The corpus becomes the search engine, unless the settings already name one.
    """
    authorise(workspace, actor, Action.LEAD, None)
    count = build_corpus(workspace.root, read_documents(paths))
    if "engine" not in workspace.settings.search.model_fields_set:
        configure(workspace, actor, search={"engine": "corpus"})
    return count
