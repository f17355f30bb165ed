"""Boyle's question from seed to export in Chromium, on a large graph that answers in 5 s.

The graph also times out on every scan of dates, and asks once for a pause of 30 s.
"""

import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.benchmarks._people import store_with
from tests.benchmarks._slice import data_folder, slice_store
from tests.browser.driver import Tab
from tests.browser.remote_walk import walk
from tests.servers.documents import action_api
from tests.servers.moody_graph import MoodyGraph
from tests.servers.oxigraph import oxigraph_server

expect.set_options(timeout=300_000)
store = store_with(data_folder() / "wikidata" / "wikidata-slice.nt.gz", 100_000)
with (
    oxigraph_server(store, copy=False) as sparql,
    sync_playwright() as playwright,
    tempfile.TemporaryDirectory() as folder,
):
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    graph = MoodyGraph(sparql, action_api(slice_store()))
    graph.delay, started = 5, time.perf_counter()
    walk(
        lambda url: Tab(page, url, "bench_slow_graph"), Path(folder) / "workspace", graph, pause=30
    )
print(
    f"Exported after {time.perf_counter() - started:.0f} s and {len(graph.queries)} queries, "
    f"of which {graph.failed.count(500)} timed out."
)
