from playwright.sync_api import expect

from authoring.people.permissions import OWNER
from authoring.review.studies import start_study
from authoring.rules.gate.unique import open_rivals
from schemas.records import Attempt
from tests.browser.driver import app_on
from tests.builders import QUESTION, REWORDED, SET, SOLVERS, Team

TYPED = {
    "Your answer": "Quillhaven",
    "Where did you find it?": "https://ferries.test/captains",
    "The second answer": "Olaf Berg",
}


def test_a_second_solver_finds_an_empty_form_and_nothing_of_the_first(tmp_path, serve, open_tab):
    team = Team(tmp_path / "team", serve)
    team.write(question=REWORDED)
    team.freeze()
    start_study(team.workspace, OWNER, SET, 1, None, 2)
    team.demand(attempts=5)
    team.write()
    team.submit()
    with app_on(team.workspace.root) as url:
        tab = open_tab(url)
        tab.act_as(SOLVERS[0].name)
        tab.go("Solve")
        tab.picture("offers")
        tab.click("Start the clock")
        expect(tab.field("Your answer")).to_be_focused()
        tab.sees(QUESTION)
        for label in list(TYPED)[:2]:
            tab.fill(label, TYPED[label])
        tab.page.get_by_role("spinbutton").fill("70")
        tab.page.get_by_text("Does a second answer fit").click()
        tab.fill("The second answer", "no other")
        tab.picture("form")
        tab.click("Submit")
        tab.sees("Your attempt is recorded")
        (first,) = team.view.case.bodies(Attempt)
        assert (first.confidence, first.source) == (70, TYPED["Where did you find it?"])

        # The same tab, where a leftover is likeliest.
        tab.act_as(SOLVERS[1].name)
        tab.received.clear()
        tab.go("Solve")
        tab.click("Start the clock")
        expect(tab.field("Your answer")).to_be_focused()
        tab.sees(QUESTION)
        tab.page.get_by_text("Does a second answer fit").click()
        for field in (*map(tab.field, TYPED), tab.page.get_by_role("spinbutton")):
            expect(field).to_have_value("")
        assert tab.was_sent(QUESTION)
        assert not any(map(tab.was_sent, ("Quillhaven", "ferries.test", "no other")))

        tab.fill("The second answer", TYPED["The second answer"])
        contested = team.id
        team.write(question="Who built the pier?", answer="Nils")
        team.submit()
        tab.fill("Your answer", "Marit Quillhaven", then="Enter")
        tab.sees("Next question")
        tab.picture("next")
        tab.page.keyboard.press("n")
        tab.sees("Who built the pier?")
        expect(tab.field("Your answer")).to_have_value("")
        team.id = contested
        assert [rival.answer for rival in open_rivals(team.view.case)] == ["Olaf Berg"]
