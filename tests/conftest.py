import contextlib
import os
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from tests.long_tests import skip_unless_long
from tests.servers.postgres import postgres_server
from tests.servers.web import serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# A developer's own settings must not reach the workspaces that tests make.
for name in list(os.environ):
    if name.startswith("BACKTRAIL_") and not name.startswith("BACKTRAIL_TEST_"):
        del os.environ[name]
# The default model would be downloaded.
os.environ["BACKTRAIL_SPEECH_MODEL"] = "off"


def pytest_collection_modifyitems(items):
    """The long tests go first, so that the processes finish together."""
    items.sort(key=lambda item: item.path.parent.name != "browser")


def pytest_runtest_setup(item):
    if item.get_closest_marker("long"):
        skip_unless_long()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("BACKTRAIL_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure here. {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def data():
    """The folder of real data."""
    folder = os.environ.get("BACKTRAIL_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs real data: set BACKTRAIL_TEST_DATA to its folder")
    return Path(folder).resolve()


@pytest.fixture
def serve():
    """Start servers on loopback: `serve(handler)` gives a base address."""
    with contextlib.ExitStack() as stack:
        yield lambda handler: stack.enter_context(serving(handler))


@pytest.fixture(scope="session")
def postgres():
    skip_unless_long()
    with postgres_server() as server:
        yield server


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """`built_once(name, build)` gives a folder that `build` filled once for all test processes."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def folder(name, build):
        with FileLock(base / f"{name}.lock"):
            if not (base / f"{name}.done").exists():
                (base / name).mkdir(exist_ok=True)
                build(base / name)
                (base / f"{name}.done").touch()
        return base / name

    return folder


@pytest.fixture(scope="session")
def slice_root(data, built_once):
    """A folder whose embedded graph is the real slice of Wikidata. Only read it."""
    from authoring.outside.graph.load import load_graph

    file = data / "wikidata" / "wikidata-slice.nt.gz"
    return built_once("slice", lambda root: load_graph(root, [file]))


@pytest.fixture(scope="session")
def practice_root(built_once):
    """A practice workspace. Copy it before changing it."""
    from authoring.practice.workspace import make_practice

    return built_once("practice", lambda root: make_practice(root).database.engine.dispose())


@pytest.fixture
def visit(monkeypatch):
    """`visit(workspace)` opens the app without a browser: see tests/app/visit.py."""
    from tests.app.visit import Visit, do_without_browser_and_worker

    do_without_browser_and_worker(monkeypatch)
    return Visit
