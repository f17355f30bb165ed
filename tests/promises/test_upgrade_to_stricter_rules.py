"""A workspace of 0.1.0 is read again under the new rules, and its lead is told what changed."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from authoring.people.permissions import OWNER
from authoring.releases.releases import list_releases
from authoring.rules.grading.candidates import candidate_of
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
