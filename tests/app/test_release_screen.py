"""What Release says goes out and is held back, and the words that screens use for checks."""

import shutil
from typing import get_args

import pytest
from streamlit.testing.v1 import AppTest

from app.context import PageContext
from app.widgets.obstacles import OBSTACLES, describe_obstacles
from app.widgets.results import result_cell
from app.widgets.text import colour_of, readable_status
from authoring.people.permissions import OWNER
from authoring.practice.samples import SET
from authoring.questions.lists import Filter, find_ids
from authoring.releases.held_back import Obstacle, first_obstacle, held_back_by, release_outlook
from authoring.rules.gate.gate import CHECKS, title_of
from authoring.sets.sets import list_sets
from authoring.workspace import open_workspace
from schemas.gate import Result, Stage, Status
from tests.app.test_grading_screens import click, shown


@pytest.fixture
def practice(practice_root, tmp_path):
    return open_workspace(shutil.copytree(practice_root, tmp_path / "practice"))


def _page(context):
    from unittest.mock import patch

    import streamlit as st

    from app.screens import release
    from app.widgets import actions, table

    def keep(data, **options):
        st.session_state[f"table {data['name']}"] = data["rows"]

    actions.finish_background_actions()
    with patch.object(table, "_table", keep), patch.object(actions, "_WAIT_BEFORE_PROGRESS", 30):
        release.draw(context)


def test_each_question_that_is_held_back_is_counted_and_listed_once(practice):
    scope = (practice, OWNER, SET)
    ready, held = release_outlook(*scope)
    listed = {obstacle: held_back_by(*scope, obstacle, 20) for obstacle in held}
    assert {obstacle: len(ids) for obstacle, ids in listed.items()} == held
    under_way = find_ids(*scope, Filter(stages=("draft", "checking", "in_review", "needs_work")))
    assert sorted(id_ for ids in listed.values() for id_ in ids) == sorted(under_way)
    assert ready == len(find_ids(*scope, Filter(stages=("ready",))))


@pytest.mark.parametrize(
    ("stage", "unmet", "obstacle"),
    [
        ("needs_work", {"search": "stale", "models": "failed"}, ("failed", "models")),
        ("checking", {"search": "not_run", "models": "inconclusive"}, ("undecided", "models")),
        ("checking", {"search": "stale", "verification": "not_run"}, ("unchecked",)),
        ("draft", {"unique": "not_run", "verification": "not_run"}, ("unchecked",)),
        ("checking", {"unique": "not_run", "verification": "not_run"}, ("unsent",)),
        ("in_review", {"unique": "not_run", "reviewers": "not_run"}, ("for verifiers",)),
        ("in_review", {"reviewers": "inconclusive"}, ("for verifiers",)),
        ("in_review", {"reviewers": "stale"}, ("for solvers",)),
        ("draft", {}, ("unchecked",)),
    ],
)
def test_the_first_obstacle(stage, unmet, obstacle):
    assert first_obstacle(stage, unmet) == Obstacle(*obstacle)


def test_a_lead_reads_why_and_then_releases_and_downloads(practice):
    (chosen,) = (one for one in list_sets(practice, OWNER) if one.name == SET)
    screen = AppTest.from_function(_page, args=(PageContext(practice, OWNER, chosen),))
    screen.session_state["obstacle"] = Obstacle("failed", "unique")
    page = shown(screen.run(timeout=60))
    assert ("1 question ready" in page, "Prepare the download" in page) == (True, False)
    rows = screen.session_state["table Held back"]
    assert ["The clues do not lead to one answer"] in [row["title"] for row in rows]
    assert all(row["detail"].startswith("Next: ") for row in rows)
    assert len(screen.session_state["table Held questions"]) == 1
    screen.default_timeout = 60
    click(screen, "Make a release")
    assert all(words in shown(screen) for words in ("Release 1", "Prepare the download"))
    primary = [button.label for button in screen.button if button.proto.type == "primary"]
    assert primary == ["Prepare the download"]
    assert "include the sample questions" in shown(screen)


def test_no_code_name_is_shown_and_a_solve_is_red():
    assert len({title_of(name) for name in CHECKS} - set(CHECKS)) == len(CHECKS)
    words = {readable_status(word) for word in (*get_args(Status), *get_args(Stage))}
    assert not words & {"not_run", "in_review", "needs_work", "stale", "inconclusive"}
    tag = result_cell("models", Result(status="failed", reason=""))
    assert (tag.text, tag.tone) == ("too easy", "bad")
    assert len({colour_of(tone) for tone in ("good", "bad", "warn", "info", "")}) == 5


def test_lists_word_the_obstacle_and_not_the_demand():
    assert OBSTACLES.keys() == CHECKS.keys()
    assert describe_obstacles({"search": "stale", "models": "failed"}) == "A model solved it"
    assert (
        describe_obstacles({"verification": "not_run", "reviewers": "not_run"})
        == "Not verified yet"
    )
