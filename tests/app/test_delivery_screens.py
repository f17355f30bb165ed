"""Delivery and the Questions table, drawn without a browser."""

import time
from datetime import date, timedelta
from unittest.mock import patch

import pytest

from app.old_addresses import new_address
from app.widgets import catching_up
from app.widgets.charts import Bar, bar_chart, burn_up_chart
from authoring.people.permissions import OWNER
from authoring.questions.backlog import SMALL_BACKLOG
from authoring.releases.releases import make_release
from authoring.review.passes import pass_reports
from authoring.review.studies import study_reports
from authoring.sets import upkeep
from authoring.sets.pace import ReadyDay, pace_of
from authoring.sets.quotas import set_quotas
from authoring.sets.upkeep import backlog_of
from tests.app.test_grading_screens import screen_of, shown
from tests.builders import ANSWER, SET, SOLVERS, Team
from tests.many import fill


@pytest.fixture
def team(tmp_path, serve):
    return Team(tmp_path / "team", serve)


def delivery(team, show="Progress", **options):
    screen = screen_of(team, "screens.set_overview", **options)
    screen.query_params["show"] = show
    return screen.run()


def press(screen, label):
    next(button for button in screen.button if button.label == label).click().run()


def test_progress_offers_a_target_and_admits_what_it_does_not_know(team):
    screen = delivery(team)
    assert "No target is set" in shown(screen)
    press(screen, "Set a target")
    assert screen.session_state["destination"][0] == "settings"
    team.demand(samples=1)
    team.write(topic="Art")
    team.check()
    set_quotas(team.workspace, OWNER, SET, {"Art": 4})
    page = shown(delivery(team))
    for words in ("1 of 4", "Too early", "Unknown", "No price is known for 1 call"):
        assert words in page
    assert "$0" not in page


def test_progress_is_the_same_to_a_solver_however_their_answer_was_graded(tmp_path, serve):
    pages = []
    for number, answer in enumerate((ANSWER, "Olaf")):
        team = Team(tmp_path / str(number), serve)
        team.demand(attempts=1)
        team.write()
        team.submit()
        team.attempts(answer)
        pages.append((team.view.stage, shown(delivery(team, "Team", actor=SOLVERS[0]))))
    assert [stage for stage, _ in pages] == ["needs_work", "ready"]
    assert pages[0][1] == pages[1][1]


def test_a_pass_and_a_study_start_from_quality(team):
    team.write()
    team.freeze()
    for kind, reports in (("pass", pass_reports), ("study", study_reports)):
        screen = screen_of(team, "screens.set_overview")
        screen.query_params["show"] = "Quality"
        for _ in range(2):  # AppTest does not keep a fold open.
            screen.session_state[f"new {kind} 0"] = True
            if screen.button:
                press(screen, f"Start the {kind}")
            else:
                screen.run()
        assert len(reports(team.workspace, OWNER, SET)) == 1


@pytest.mark.parametrize(
    ("old", "tab"),
    [("Sources", "Quality"), ("Verification passes", "Quality"), ("Audit log", "Team")],
)
def test_an_old_address_leads_to_its_section(team, old, tab):
    path, query = new_address("set", {"show": old})
    assert (path, query["show"]) == ("set", tab)
    screen = screen_of(team, "screens.set_overview")
    screen.query_params.update(query)
    screen.run()
    assert f'=== "{old}"' in shown(screen)
    assert f'<h2 class="section">{old}</h2>' in shown(delivery(team, tab))


def test_the_audit_log_is_drawn_only_when_its_fold_or_its_old_address_is_opened(team, visit):
    team.write()
    tab = visit(team.workspace, "Delivery", show="Team")
    assert not tab.rows("Audit log")
    tab.unfold("Who did what")
    assert tab.row("Audit log", "ann saw an answer")
    by_address = visit(team.workspace, "Delivery", show="Team", scroll="Audit log")
    assert by_address.row("Audit log", "ann saw an answer")


def test_a_large_set_is_drawn_at_once_and_counted_meanwhile(team):
    fill(team, SMALL_BACKLOG + 1)
    screen = delivery(team, "Quality")
    assert "Still being counted" in shown(screen)
    assert "No search or model call is due" not in shown(screen)
    deadline = time.monotonic() + 60
    while backlog_of(team.workspace, OWNER, SET) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert "Questions checked at a time" in shown(screen.run())
    assert "Still being counted" not in shown(screen)


def test_charts_keep_to_their_scale_and_escape_their_words():
    today = date(2030, 1, 10)
    chart = burn_up_chart(pace_of([ReadyDay(today - timedelta(9), "Art", 10)], {"Art": 20}, today))
    assert "50.00% 50.00%, 100.00% 0.00%" in chart
    assert "20 Jan, projected" in chart
    bars = bar_chart("Cost", [Bar("<b>", 1, "1"), Bar("b", 4, "4")], "<i>")
    assert "width: 25.0%" in bars
    assert "<b>" not in bars
    assert "<i>" not in bars


def test_home_and_release_do_not_wait_for_a_backlog_but_a_release_asks_the_gate(team):
    fill(team, size := SMALL_BACKLOG + 1)
    team.demand()
    with patch.object(catching_up, "catch_up"):
        for module in ("screens.home", "screens.release"):
            assert "stages may be out of date" in shown(screen_of(team, module).run())
    assert len(backlog_of(team.workspace, OWNER, SET).ids) == size
    edition = make_release(team.workspace, OWNER, SET)
    assert (edition.release, edition.held_back) == (1, {})


def test_an_unexpected_error_in_upkeep_is_shown_and_not_tried_in_a_loop(team):
    fill(team, SMALL_BACKLOG + 1)
    with patch.object(upkeep, "cache_shares", side_effect=KeyError(ANSWER)) as counting:
        upkeep.keep_up(team.workspace)
        catching_up._catch_up(team.workspace)
        screen = delivery(team)
    assert counting.call_count == 2
    assert "KeyError" in screen.error[0].value
    assert "Quillhaven" not in screen.error[0].value
    assert "Working out" not in shown(screen)
    assert backlog_of(team.workspace, OWNER, SET).subject == "the pace of delivery"
