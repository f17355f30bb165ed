"""What only a browser draws of an evaluation: its charts, and a report's citations."""

from playwright.sync_api import expect

from app.widgets.text import asset
from authoring.evaluation.runs import new_run
from authoring.jobs.definitions import EVALUATE
from authoring.people.permissions import OWNER
from tests.browser.driver import app_on
from tests.builders import ANSWER, SET, Team, saying


def test_the_leaderboards_charts_are_drawn(tmp_path, serve, open_tab):
    team = Team(tmp_path, serve)
    team.write()
    team.freeze()
    team.judge = saying(ANSWER)
    for model in ("model", "judge"):
        run = new_run(team.workspace, OWNER, SET, model, "closed-book", release=1, samples=2)
        EVALUATE.work(team.workspace, OWNER, run.id)
    with app_on(tmp_path) as url:
        tab = open_tab(f"{url}/evaluate")
        expect(tab.page.get_by_test_id("stVegaLiteChart").locator("svg.marks")).to_have_count(4)
        tab.picture("leaderboard")


def test_a_click_on_a_reports_citation_sends_its_number(open_tab):
    page = open_tab("about:blank").page
    page.add_script_tag(content=asset("dom.js") + asset("cited.js"))
    page.evaluate(
        """draw({
          data: { html: '<button value="0">a</button><button value="1">b</button>', chosen: 0 },
          parentElement: document.body,
          setStateValue: (name, clicks) => (window.sent = clicks),
        })"""
    )
    expect(page.get_by_role("button", pressed=True)).to_have_text("a")
    page.get_by_role("button", name="b").click()
    assert page.evaluate("window.sent.map((click) => click[1])") == [1]
