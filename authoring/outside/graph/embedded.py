"""The embedded graph: a read-only copy that was loaded into the workspace from RDF files."""

import threading
from collections.abc import Collection
from functools import partial
from pathlib import Path

from authoring.errors import OutsideError
from authoring.outside.graph.articles import Article
from authoring.outside.graph.base import Graph
from authoring.outside.graph.builds import FOLDER, NAMES, STORE, Build, current_build
from authoring.outside.graph.counting import GraphCounter
from authoring.outside.graph.entities import Entity, GraphClaim
from authoring.outside.graph.plans import Limits
from authoring.outside.graph.query_pool import QueryPool
from authoring.outside.graph.vocabulary import Rows, Vocabulary, probe_dialect

QUERY_SECONDS = 10.0


class EmbeddedGraph(Graph):
    """A graph that is stored in the workspace.

    Every call uses the newest build, so a load takes effect without a restart.
    """

    name = "this graph"

    def __init__(self, root: Path) -> None:
        self._root = root.absolute()
        self._lock = threading.Lock()
        self._opened: _OpenBuild | None = None

    def select(self, query: str) -> Rows:
        return self._open().queries.select(query, QUERY_SECONDS)

    def check(self) -> None:
        probe_dialect(self.select)
        self.search("a", limit=1)

    def _counter(self) -> GraphCounter:
        return self._open().counter

    def _vocabulary(self) -> Vocabulary:
        build = self._build()
        return Vocabulary(build.base, build.dialect, "oxigraph")

    def may_have_name(self, name: str) -> bool:
        return self._open().names.has(name)

    def _find(self, text: str, language: str, limit: int) -> dict[str, str]:
        return self._open().names.find(text, limit)

    def _subject_of(self, article: Article) -> str | None:
        return self._open().names.subject_of(article)

    def _entities(self, ids: Collection[str], language: str) -> dict[str, Entity]:
        reader = self._open().reader
        return {entity_id: entity for entity_id in ids if (entity := reader.entity(entity_id))}

    def claims(self, item_ids: Collection[str]) -> list[GraphClaim]:
        reader = self._open().reader
        return [claim for item_id in item_ids for claim in reader.claims(item_id)]

    def _build(self) -> Build:
        if not (build := current_build(self._root)):
            raise OutsideError(
                "No graph is loaded in this workspace. Load one with `backtrail graph load FILE`."
            )
        return build

    def _open(self) -> "_OpenBuild":
        """Return the current build, opening it first if it is not the one that is open."""
        with self._lock:
            build = self._build()
            if self._opened is None or self._opened.build != build:
                self._opened = _OpenBuild(self._root / FOLDER / build.folder, build)
            return self._opened


class _OpenBuild:
    """The query processes, counter, reader and name index that are open on one build."""

    def __init__(self, folder: Path, build: Build) -> None:
        from authoring.outside.graph.name_index import NameIndex
        from authoring.outside.graph.rdf_reader import RdfReader

        self.build = build
        self.queries = QueryPool(folder / STORE)
        select = partial(self.queries.select, seconds=QUERY_SECONDS)
        self.counter = GraphCounter(select, Limits(cap=100_000, is_shared=False))
        try:
            self.reader = RdfReader(folder / STORE, Vocabulary(build.base, build.dialect))
            self.names = NameIndex(folder / NAMES)
        except (OSError, RuntimeError, ValueError) as error:
            raise OutsideError(
                f"The graph in {folder} cannot be read: {error}. "
                "Load it again with `backtrail graph load FILE`."
            ) from error
