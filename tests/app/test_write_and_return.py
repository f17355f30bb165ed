"""Refusals, waivers and returns on Write, and the way out of an unreachable graph."""

import re
import shutil

import pytest

from authoring.people.permissions import OWNER
from authoring.questions.editing import new_question
from authoring.questions.views import show
from authoring.sets.sets import create_set
from authoring.workspace import make_workspace, open_workspace
from schemas.protocol import PRESETS
from schemas.trail import Clue
from tests.builders import ANN, QUESTION, VERA, Team
from tests.servers.web import free_port

COMMENT = "sold for $40 in 1961 and $900 in 1988, *net*"


@pytest.fixture
def practice(practice_root, tmp_path):
    return open_workspace(shutil.copytree(practice_root, tmp_path / "workspace"))


def test_a_refusal_inside_a_step_is_shown(practice, visit):
    question_id = new_question(practice, OWNER, "practice")
    tab = visit(practice, "Write", q=question_id)
    tab.fill("Seed fact", "Nothing Known")
    tab.click("Use it anyway")
    assert "name" in tab.app.toast[0].value
    assert not show(practice, OWNER, question_id, working=True).draft.nodes
    tab.add_clue("kept bees")
    tab.click("4 Check")
    tab.unfold("Put forward another answer")
    tab.click("Raise a rival")
    assert ["answer" in toast.value for toast in tab.app.toast] == [True]


def test_a_lead_can_waive_a_check(practice, visit):
    tab = visit(practice, "Write", q=new_question(practice, OWNER, "practice"))
    tab.fill("Answer", "Zebedee")
    tab.fill("Question", "Who had hives?")
    tab.add_clue("had hives")
    tab.click("Run checks")
    tab.has_passed("models", "stand-in")
    tab.unfold("Waive a check")
    tab.select("Check to waive", "Evidence")
    tab.fill("Why?", "Common knowledge", then="Waive")
    assert "waived" in tab.row("Checks", "Common knowledge")


def test_another_sets_question_turns_the_page_to_that_set(practice, visit):
    create_set(practice, OWNER, "second", PRESETS["solo"])
    tab = visit(practice, "Write", q=new_question(practice, OWNER, "second"))
    tab.sees("owner · second")
    tab.go("Delivery")
    tab.sees("second · Protocol: solo")


def test_a_returned_question_comes_back_and_its_verifier_sees_the_change(tmp_path, serve, visit):
    team = Team(tmp_path, serve)
    team.demand(approvals=1)
    team.write(clues=[Clue(kind="sentence", text="painted lighthouses")])
    team.submit()
    vera = visit(team.workspace, "Verify", VERA.name)
    vera.click("Start verifying")
    vera.fill("Comment on clue 1", "Say which year.")
    vera.fill("Comment for the author", COMMENT, then="Return")

    ann = visit(team.workspace, person=ANN.name)
    ann.click("Open", ann.row("Came back", "lighthouses"))
    ann.sees(f"vera returned it: {COMMENT}. Clue 1: Say which year.")
    ann.fill("Question", QUESTION.replace("Which", "What"))
    ann.send_to_review()

    vera.go("Verify")
    vera.click("Start verifying")
    vera.sees("Changed since an earlier vote")
    changes = "".join(one.value for one in vera.app.get("html") if 'class="change' in one.value)
    assert re.findall(r"<mark[^>]*>(.*?)</mark>", changes) == ["Which", "What"]


def test_unreachable_wikidata_offers_practice(tmp_path, practice_root, visit):
    closed = f"http://127.0.0.1:{free_port()}"
    (tmp_path / "backtrail.toml").write_text(
        f'[graph]\napi_url = "{closed}/api"\nsparql_url = "{closed}/sparql"\n'
    )
    shutil.copytree(practice_root, tmp_path / "practice")
    tab = visit(make_workspace(tmp_path))
    tab.click("Start for real")
    tab.click("Start")
    tab.sees("Give an e-mail address")
    tab.fill("Your e-mail address or web site", "lead@example.org", then="Start")
    tab.click("Practise offline instead")
    tab.sees("everything here is invented")
