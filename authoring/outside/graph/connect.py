"""Creates the graph that the settings choose, without using the network or opening a store."""

from pathlib import Path

from authoring.outside.graph.base import Graph
from authoring.outside.graph.builds import current_build
from authoring.outside.graph.embedded import EmbeddedGraph
from authoring.outside.graph.remote import WIKIDATA_SPARQL, RemoteGraph
from authoring.settings import Settings


def open_graph(settings: Settings, root: Path, *, replies: Path | None = None) -> Graph:
    """Return the graph of the workspace at `root`. The graph connects when it is first used.

    A remote graph caches its replies under `replies` if that is given, and else in the workspace.
    """
    if settings.graph.kind == "embedded":
        return EmbeddedGraph(root)
    return RemoteGraph(settings.graph, settings.contact, root, replies or root)


def graph_identity(settings: Settings, root: Path) -> str:
    """Return the text that identifies this graph in the keys of recorded counts.

    That is the SPARQL address of a remote graph, or the hash of an embedded graph's files.
    """
    if settings.graph.kind == "embedded":
        build = current_build(root)
        return f"embedded:{build.content if build else 'empty'}"
    return settings.graph.sparql_url or WIKIDATA_SPARQL
