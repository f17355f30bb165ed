from pathlib import Path

import pytest

from authoring.outlines.compiling import compile_outline
from authoring.outlines.reading import outline_from
from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.outside.graph.load import load_graph
from authoring.people.permissions import OWNER
from authoring.sets.sets import create_set
from authoring.team.setup import configure
from authoring.workspace import make_workspace
from schemas.draft import Draft
from schemas.protocol import PRESETS
from tests.authoring.outlines.harbour import GRAPH, PAGES


@pytest.fixture(scope="module")
def harbour(tmp_path_factory):
    """A workspace with a small graph and corpus, and the set "s"."""
    root = tmp_path_factory.mktemp("harbour")
    workspace = configure(
        make_workspace(root / "workspace"),
        OWNER,
        graph={"kind": "embedded"},
        search={"engine": "corpus"},
        fetch={"archive_url": "off"},
    )
    world = (Path(__file__).parents[2] / "promises" / "world.ttl").read_text()
    (root / "world.ttl").write_text(world + GRAPH)
    load_graph(workspace.root, [root / "world.ttl"])
    build_corpus(workspace.root, [IndexedDocument(url, url, text) for url, text in PAGES.items()])
    create_set(workspace, OWNER, "s", PRESETS["browsecomp"])
    return workspace


@pytest.fixture(scope="module")
def merge(harbour):
    """Compile an outline, given as JSON values, into a draft or into an empty one."""

    def compiled(written, base=None, folder=None):
        return compile_outline(harbour, OWNER, "s", outline_from(written), base or Draft(), folder)

    return compiled
