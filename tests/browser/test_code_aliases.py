"""A question that was stored with codes among its answers."""

from playwright.sync_api import expect

from authoring.people.permissions import OWNER
from schemas.trail import Node
from tests.browser.driver import app_on
from tests.builders import Team


def test_the_warning_about_codes_can_be_followed(tmp_path, serve, open_tab):
    team = Team(tmp_path / "team", serve)
    aliases = ("CA", "CAN", "Dominion of Canada")
    team.write(
        question="Which country had a railway boom ca. 1850?",
        answer="Canada",
        aliases=aliases,
        nodes=[Node(id="canada", label="Canada", aliases=aliases, hidden=True)],
        answer_node="canada",
    )
    team.edit(OWNER)
    with app_on(team.workspace.root) as url:
        tab = open_tab(url)
        tab.page.goto(f"{url}/write?q={team.id}")
        tab.sees("look like codes: “CA”, “CAN”.")
        tab.sees("“ca” names the answer")
        tab.picture("warned")

        tab.click("Remove the codes")

        tab.sees("+1 spelling")
        for text in ("look like codes", "names the answer", "Remove the codes"):
            expect(tab.page.get_by_text(text).locator("visible=true")).to_have_count(0)
