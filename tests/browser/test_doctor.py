import shutil
import threading

from playwright.sync_api import expect

from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.settings import load_settings
from tests.browser.driver import app_on
from tests.builders import Team, saying
from tests.servers.web import Response


def test_steps_appear_as_they_end_and_the_page_stays_usable(tmp_path, slice_root, serve, open_tab):
    team = Team(shutil.copytree(slice_root, tmp_path / "team"), serve)
    build_corpus(
        team.workspace.root, [IndexedDocument("https://mill.test/", "The mill", "It stood.")]
    )
    team.configure(search={"engine": "corpus"}, fetch={"archive_url": "off"})
    may_reply = threading.Event()
    team.model = lambda request: may_reply.wait() and saying("1989")(request)
    team.judge = lambda request: Response({}, 404)
    with app_on(team.workspace.root) as url:
        tab = open_tab(url)
        tab.go("Settings")
        tab.pick("Services")
        tab.click("Test everything")
        expect(tab.row("Test of everything", "total")).to_contain_text("Robert F. Boyle")
        expect(tab.row("Test of everything", "model model")).to_contain_text("running")
        expect(tab.page.get_by_role("button", name="Test everything")).to_be_disabled()
        tab.picture("running")

        tab.pick("Models")
        judge = tab.page.locator(".st-key-model-judge")
        judge.get_by_text("Reasoning, images and prices").click()
        tab.select("Reasoning of judge", "Low")
        tab.sees("Saved.")
        assert load_settings(team.workspace.root).models["judge"].thinking == "low"
        tab.click("Test", judge)
        expect(tab.row("Test of model judge", "closed-book")).to_contain_text("was not found")
        tab.picture("models")

        tab.pick("Services")
        may_reply.set()
        tab.sees("1 step failed")
        expect(tab.row("Test of everything", "model model")).to_contain_text("got 1 of 3")
        expect(tab.page.get_by_role("button", name="Test everything")).to_be_enabled()
        tab.row("Test of everything", "model judge").scroll_into_view_if_needed()
    assert team.calls.count("model") == 3
