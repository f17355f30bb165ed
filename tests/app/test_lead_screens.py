"""A lead's way through Settings, Delivery and Questions."""

from authoring.people.permissions import OWNER
from authoring.questions.views import has_seen
from authoring.sets.sets import list_sets
from authoring.team.members import add_person
from tests.builders import ANSWER, SOLVERS, Team


def test_a_lead_steers_a_set_without_seeing_an_answer(tmp_path, serve, visit):
    team = Team(tmp_path / "team", serve)
    team.demand(samples=1, approvals=2, attempts=3)
    add_person(team.workspace, OWNER, "bo", "author")
    ids = [team.write(question="哪位船长画过灯塔？", topic="History"), team.write(topic="Art")]
    team.check()
    team.submit()
    team.approve()
    team.approve(SOLVERS[5])
    team.attempts(ANSWER, None)
    tab = visit(team.workspace, "Settings", section="Quotas")
    tab.upload("log.csv", b"query;topic\na;Art\nb;Shipping\nc;shipping\nd;Art")
    tab.run()
    tab.click("Use these quotas")
    tab.fill("Art", 7)
    tab.sees("Questions wanted: 57")
    tab.pick("Guidelines")
    tab.fill("Guidelines", "No quizzes.")
    tab.go("Delivery")
    tab.pick("Team")
    assert not tab.rows("Solve rate by author")
    tab.unfold("Solve rates and agreement")
    assert "1 of 2" in tab.row("Solve rate by author", "ann")
    assert list_sets(team.workspace, OWNER)[0].guidelines == "No quizzes."
    tab.pick("Quality")
    tab.pick("Progress")
    assert "6 short" in tab.row("Topics", "Art")
    tab.pick("Team")
    tab.click("List", tab.row("Waiting", "ann, to finish"))
    tab.sees("1 question.")
    assert not tab.was_sent(ANSWER)
    tab = visit(team.workspace, "Questions", **tab.app.query_params)  # as a reload does
    assert tab.row("Questions", "灯塔")
    tab.sees("1 question.")

    tab.tick(tab.row("Questions", "灯塔"))
    tab.pick("Assign")
    tab.select("New author", "bo")
    tab.click("Hand over")
    tab.sees("No question matches")
    assert not tab.was_sent(ANSWER)
    tab = visit(team.workspace, "Questions", search="灯塔")
    assert "bo" in tab.row("Questions", "灯塔")
    tab.click("Select all 1")
    tab.pick("Check")
    assert "1 due" in tab.row("Calls due", "model")
    tab.click("Run what is due")
    tab.sees("Checked 1 of 1 question")
    tab.sees("No search or model call is due")
    tab.pick("Retire")
    tab.click("Retire 1")
    assert "retired" in tab.row("Questions", "灯塔")
    tab.click("Undo")
    assert "checking" in tab.row("Questions", "灯塔")
    tab.go("Home")
    assert "50 short" in tab.row("Topics that are short", "Shipping")
    assert not tab.was_sent(ANSWER)
    assert not any(has_seen(team.workspace, OWNER, one) for one in ids)
