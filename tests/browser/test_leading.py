from playwright.sync_api import expect

from authoring.people.permissions import OWNER
from authoring.questions.views import has_seen
from authoring.sets.sets import list_sets
from authoring.team.members import add_person
from tests.browser.driver import app_on
from tests.builders import ANSWER, SOLVERS, Team


def test_a_lead_steers_a_set_without_seeing_an_answer(tmp_path, serve, open_tab):
    team = Team(tmp_path / "team", serve)
    team.demand(samples=1, approvals=2, attempts=3)
    add_person(team.workspace, OWNER, "bo", "author")
    ids = [team.write(question="哪位船长画过灯塔？", topic="History"), team.write(topic="Art")]
    team.check()
    team.submit()
    team.approve()
    team.approve(SOLVERS[5])
    team.attempts(ANSWER, None)
    (file := tmp_path / "log.csv").write_text("query;topic\na;Art\nb;Shipping\nc;shipping\nd;Art")
    with app_on(team.workspace.root) as url:
        tab = open_tab(url)
        tab.page.goto(f"{url}/set?show=Quotas")
        tab.page.locator("input[type=file]").set_input_files(file)
        tab.click("Use these quotas")
        tab.page.get_by_role("spinbutton", name="Art", exact=True).fill("7")
        tab.page.keyboard.press("Enter")
        tab.sees("Questions wanted: 57")
        tab.picture("quotas")
        tab.page.get_by_role("radiogroup", name="Section").get_by_text("Guidelines").click()
        tab.fill("Guidelines", "No quizzes.")
        tab.go("Delivery")
        tab.pick("People")
        expect(tab.row("Solve rate by author", "ann")).to_contain_text("1 of 2")
        assert list_sets(team.workspace, OWNER)[0].guidelines == "No quizzes."
        tab.picture("people")
        for part in ("Verification passes", "Studies", "Audit log", "Progress"):
            tab.pick(part)
        expect(tab.row("Topics", "Art")).to_contain_text("6 short")
        tab.picture("progress")
        tab.click("List", tab.row("Waiting", "ann, to finish"))
        tab.sees("1 question.")
        tab.page.reload()
        expect(tab.row("Questions", "灯塔")).to_be_visible()
        tab.sees("1 question.")

        tab.row("Questions", "灯塔").get_by_role("checkbox").check()
        tab.pick("Assign")
        tab.select("New author", "bo")
        tab.picture("assign")
        tab.click("Hand over")
        tab.sees("No question matches")
        tab.page.goto(f"{url}/questions?search=灯塔")
        expect(tab.row("Questions", "灯塔")).to_contain_text("bo")
        tab.click("Select all 1")
        tab.pick("Check")
        expect(tab.row("Calls due", "model")).to_contain_text("1 due")
        tab.picture("check")
        tab.click("Run what is due")
        tab.sees("Checked 1 of 1 question")
        tab.sees("No search or model call is due")
        tab.pick("Retire")
        tab.click("Retire 1")
        expect(tab.row("Questions", "灯塔")).to_contain_text("retired")
        tab.picture("retired")
        tab.click("Undo")
        expect(tab.row("Questions", "灯塔")).to_contain_text("checking")
        tab.go("Home")
        expect(tab.row("Topics that are short", "Shipping")).to_contain_text("50 short")
        assert not tab.was_sent(ANSWER)
    assert not any(has_seen(team.workspace, OWNER, one) for one in ids)
