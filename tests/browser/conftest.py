import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from authoring.people.permissions import OWNER
from authoring.team.setup import add_to_corpus
from authoring.workspace import open_workspace
from tests.browser.driver import FRUGAL, Tab, app_on
from tests.long_tests import skip_unless_long

expect.set_options(timeout=120_000)


@pytest.fixture(scope="package")
def browser():
    skip_unless_long()
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FRUGAL)


@pytest.fixture(scope="package")
def app(browser, practice_root, tmp_path_factory):
    """One practice app's address and workspace, for tests that add only things of their own."""
    folder = tmp_path_factory.mktemp("app")
    workspace = open_workspace(shutil.copytree(practice_root, folder / "workspace"))
    # The answer of test_prose.py. Searching a corpus that lacks the answer would prove nothing.
    (folder / "shelf.txt").write_text("Morning Tern stands upon our topmost shelf.")
    add_to_corpus(workspace, OWNER, [folder / "shelf.txt"])
    with app_on(workspace.root) as url:
        yield url, workspace


@pytest.fixture
def open_tab(browser, request):
    """`open_tab(url)` gives a page in a browser of its own, which may ask no other host."""
    tabs = []

    def opened(url):
        context = browser.new_context(
            viewport={"width": 1280, "height": 800}, reduced_motion="reduce"
        )
        tabs.append(Tab(context.new_page(), url, request.node.name))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.picture("last")
        assert tab.page.get_by_test_id("stException").count() == 0
        tab.page.context.close()
        assert tab.foreign_requests == []
