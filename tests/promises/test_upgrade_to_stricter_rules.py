"""A workspace of 0.1.0 is read again under the new rules, and its lead is told what changed."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from authoring.people.permissions import OWNER
from authoring.releases.releases import list_releases
from authoring.rules.grading.candidates import candidate_of
from authoring.sets.delivery import delivery_of
from authoring.sets.lost_passes import dismiss_lost_passes
from authoring.workspace import open_workspace
from schemas.records import Call, Reply, Solver
from tests.promises.reading import lost, questions_of
from tests.promises.surface import HERE
from tests.promises.tour import WORKSPACE, command

FROZEN = HERE / "0.1.0"


@pytest.fixture(autouse=True)
def old_workspace(tmp_path, monkeypatch, serve):
    """Unpack the workspace, and fail the test if a model is asked anything."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BACKTRAIL_GRAPH_KIND", "embedded")
    asked = []
    model = {"model": "openai-chat:scripted", "base_url": f"{serve(asked.append)}/v1"}
    monkeypatch.setenv("BACKTRAIL_MODELS", json.dumps({"small": model}))
    shutil.unpack_archive(FROZEN / "workspace.zip", WORKSPACE)
    yield
    assert asked == []


def replace_stored_replies(text_for):
    """Give a released question other replies, which 0.1.0 had taken for misses. Return its id."""
    with closing(sqlite3.connect(Path(WORKSPACE, "backtrail.db"))) as db, db:
        question_id, answer = db.execute(
            "SELECT id, answer FROM question WHERE stage = 'ready' AND set_name = 'pilot'"
            " AND id IN (SELECT question_id FROM release_entry)"
        ).fetchone()
        changed = db.execute(
            "UPDATE record SET document = json_set(document, "
            " '$.body.text', ?, '$.body.answer', '```')"
            " WHERE question_id = ? AND kind = 'reply'",
            (text_for(answer), question_id),
        )
        assert changed.rowcount
    return question_id


def no_longer_passing():
    return command("list", "--set", "pilot")["no_longer_pass"]


def test_a_workspace_whose_passes_all_hold_gets_no_notice():
    assert no_longer_passing() == []


@pytest.mark.parametrize(
    ("text_for", "status"),
    [
        (lambda answer: f"Exact Answer:\n```\n{answer}\n```", "failed"),
        (lambda answer: "The server is busy.", "inconclusive"),
    ],
)
def test_the_lead_is_told_of_a_released_question_that_passed_falsely(text_for, status):
    question_id = replace_stored_replies(text_for)
    (told,) = no_longer_passing()
    assert (told["id"], told["unmet"]) == (question_id, {"models": status})
    assert told["releases"]
    released = json.loads((FROZEN / "expected.json").read_bytes())["workspace"]["release of pilot"]
    assert list(lost(released, questions_of("pilot", "--release", 1))) == []
    dismiss_lost_passes(open_workspace(Path(WORKSPACE)), OWNER, "pilot")
    assert no_longer_passing() == []


def test_questions_that_pass_the_new_rules_get_a_new_release_once():
    def exported():
        (number,) = {row["release"] for row in questions_of("pilot").values()}
        return number, "old rules" in Path("out.jsonl.datasheet.md").read_text()

    last = list_releases(open_workspace(Path(WORKSPACE)), OWNER, "pilot")[-1].release
    assert exported() == exported() == (last + 1, False)


def test_delivery_dates_and_costs_what_was_done_before_the_upgrade():
    with closing(sqlite3.connect(Path(WORKSPACE, "backtrail.db"))) as db, db:
        db.execute("UPDATE question SET created_at = '2020-01-01 00:00:00.000000'")
        db.execute(
            "UPDATE record SET document = json_set(document, '$.at', '2020-02-03T04:00:00Z')"
        )
        priced = db.execute(
            "UPDATE record SET document = json_set(document, '$.body.cost', 0.25) "
            "WHERE kind = 'reply' AND document ->> '$.body.solver.model' <> '' "
            "AND question_id IN (SELECT id FROM question WHERE set_name = 'pilot')"
        ).rowcount
    found = delivery_of(open_workspace(Path(WORKSPACE)), OWNER, "pilot")
    assert found.pace.history == [(date(2020, 2, 3), found.pace.ready)]
    assert found.costs["Before the upgrade"].dollars == priced * 0.25 > 0


@pytest.mark.parametrize(
    ("model", "urls", "is_read_whole"),
    [
        ("stand-in:top-hit", ["https://a.example/"], False),
        ("stand-in:top-hit", [], True),
        ("openai-chat:scripted", ["https://a.example/"], True),
    ],
)
def test_only_the_old_stand_ins_top_hit_needs_no_confidence(model, urls, is_read_whole):
    reply = Reply(
        solver=Solver(name="old", model=model, mode="agent"),
        text="Explanation: I am a stand-in, and took the top search hit.\nExact Answer: Liora Dor",
        answer="Liora Dor",
        trace=[Call(tool="search", arguments={"query": "Who?"}, urls=urls)],
    )
    assert candidate_of("Who?", ("Ottoline Zeverin",), reply).is_whole_reply == is_read_whole


def test_a_ready_question_is_dated_by_its_history_and_not_by_a_later_change_of_settings():
    with closing(sqlite3.connect(Path(WORKSPACE, "backtrail.db"))) as db, db:
        db.execute("UPDATE question SET since = '2099-01-01 00:00:00.000000'")
    open_workspace(Path(WORKSPACE)).database.engine.dispose()
    with closing(sqlite3.connect(Path(WORKSPACE, "backtrail.db"))) as db:
        dated = db.execute(
            "SELECT first_ready_at >= created_at AND first_ready_at < '2099-01-01',"
            " first_ready_revision BETWEEN 1 AND revision FROM question"
            " WHERE id IN (SELECT question_id FROM release_entry)"
        ).fetchall()
    assert set(dated) == {(1, 1)}
