"""From settings to a graph. Nothing here touches the network or opens a store."""

from pathlib import Path

from authoring.outside.graph.base import Graph
from authoring.outside.graph.builds import current_build
from authoring.outside.graph.embedded import EmbeddedGraph
from authoring.outside.graph.remote import WIKIDATA_SPARQL, RemoteGraph
from authoring.settings import Settings


def open_graph(settings: Settings, root: Path, *, replies: Path | None = None) -> Graph:
    """The graph of the workspace at `root`. It connects when it is first used.

    A remote graph caches its replies in the workspace, or else under `replies`.
    """
    if settings.graph.kind == "embedded":
        return EmbeddedGraph(root)
    return RemoteGraph(settings.graph, settings.contact, root, replies or root)


def graph_identity(settings: Settings, root: Path) -> str:
    """What counts are keyed by: the SPARQL address, or the content of the loaded files."""
    if settings.graph.kind == "embedded":
        build = current_build(root)
        return f"embedded:{build.content if build else 'empty'}"
    return settings.graph.sparql_url or WIKIDATA_SPARQL
