from authoring.outside.graph.builds import FOLDER, STORE, current_build
from tests.browser.remote_walk import walk
from tests.servers.documents import action_api
from tests.servers.moody_graph import MoodyGraph
from tests.servers.oxigraph import oxigraph_server


def test_boyle_reaches_export_on_a_graph_that_misbehaves(slice_root, tmp_path, open_tab):
    """`scripts/bench slow_graph` takes the same walk on a large graph that answers in 5 s."""
    store = slice_root / FOLDER / current_build(slice_root).folder / STORE
    with oxigraph_server(store) as sparql:
        graph = MoodyGraph(sparql, action_api(store))
        graph.delay = 0.2
        walk(open_tab, tmp_path / "workspace", graph, pause=8)
