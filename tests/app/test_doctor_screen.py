"""Testing the services and the models from Settings."""

import shutil
import threading

from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.settings import load_settings
from tests.builders import Team, saying
from tests.servers.web import Response


def test_steps_appear_as_they_end_and_the_page_stays_usable(
    tmp_path, slice_root, serve, visit, monkeypatch
):
    team = Team(shutil.copytree(slice_root, tmp_path / "team"), serve)
    build_corpus(
        team.workspace.root, [IndexedDocument("https://mill.test/", "The mill", "It stood.")]
    )
    team.configure(search={"engine": "corpus"}, fetch={"archive_url": "off"})
    may_reply = threading.Event()
    team.model = lambda request: may_reply.wait(120) and saying("1989")(request)
    team.judge = lambda request: Response({}, 404)
    monkeypatch.setattr("app.widgets.actions._WAIT_BEFORE_PROGRESS", 0)
    tab = visit(team.workspace, "Settings", part="Services")
    tab.click("Test everything")
    tab.until("model model")
    assert "Robert F. Boyle" in tab.row("Test of everything", "total")
    assert "running" in tab.row("Test of everything", "model model")
    assert tab.widget("Test everything", "button").disabled

    tab.pick("Models")
    tab.app.session_state["options of judge"] = True
    tab.run()
    tab.select("Reasoning of judge", "Low")
    tab.sees("Saved.")
    assert load_settings(team.workspace.root).models["judge"].thinking == "low"
    judge = tab.app.get_by_key("model judge")
    next(button for button in judge.button if button.label == "Test").click()
    tab.until("was not found")
    assert "was not found" in tab.row("Test of model judge", "closed-book")

    tab.pick("Services")
    may_reply.set()
    tab.until("1 step failed")
    assert "got 1 of 3" in tab.row("Test of everything", "model model")
    assert not tab.widget("Test everything", "button").disabled
    assert team.calls.count("model") == 3
