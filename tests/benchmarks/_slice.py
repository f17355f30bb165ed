"""A workspace on the real slice and articles, built once in the cache folder."""

import os
from pathlib import Path

from authoring.outside.graph.builds import FOLDER, STORE, current_build
from authoring.people.permissions import OWNER
from authoring.sets.sets import create_set, list_sets
from authoring.team.setup import add_to_corpus, use_graph
from authoring.workspace import make_workspace
from schemas.protocol import Protocol
from tests.servers.llama import CACHE

SET = "benchmark"


def data_folder():
    if not (folder := os.environ.get("BACKTRAIL_TEST_DATA")):
        raise SystemExit("This benchmark needs real data: set BACKTRAIL_TEST_DATA to its folder.")
    return Path(folder)


def slice_store():
    root = slice_workspace().root
    return root / FOLDER / current_build(root).folder / STORE


def slice_workspace():
    workspace = make_workspace(CACHE / "slice")
    if not list_sets(workspace, OWNER):
        use_graph(workspace, OWNER, [data_folder() / "wikidata" / "wikidata-slice.nt.gz"])
        add_to_corpus(workspace, OWNER, [data_folder() / "wikipedia" / "articles.jsonl.gz"])
        create_set(workspace, OWNER, SET, Protocol())
    return workspace.reloaded()
