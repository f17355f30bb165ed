"""What was written against a release still runs, and what it stored still opens."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

from app.cli.main import COMMANDS
from authoring.evaluation.runs import progress_of
from authoring.people.permissions import OWNER
from authoring.workspace import open_workspace
from tests.promises.laying_out import lay_out_workspace
from tests.promises.reading import imported, lost, questions_of, read_back
from tests.promises.surface import HERE, promised, surface
from tests.promises.tour import WORKSPACE, command, toured

VERSIONS = sorted(file.parent.name for file in HERE.glob("*/expected.json"))


@pytest.fixture(params=VERSIONS)
def frozen(request, tmp_path, monkeypatch):
    """A version's folder, and what it must read back as."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BACKTRAIL_GRAPH_KIND", "embedded")
    folder = HERE / request.param
    return folder, json.loads((folder / "expected.json").read_bytes())


@pytest.fixture
def no_calls(serve, monkeypatch):
    """Stored results must be read, and not asked for again."""
    asked = []
    model = {"model": "openai-chat:scripted", "base_url": f"{serve(asked.append)}/v1"}
    monkeypatch.setenv("BACKTRAIL_MODELS", json.dumps({"small": model}))
    yield
    assert asked == []


def test_this_version_is_frozen():
    assert version("backtrail") in VERSIONS, "Run scripts/promises."


@pytest.mark.usefixtures("no_calls")
@pytest.mark.parametrize("kept_as", ["workspace", "backup"])
def test_what_was_stored_opens_whole(frozen, database, kept_as):
    folder, expected = frozen
    if kept_as == "backup":
        command("restore", folder / "backup.zip")
    else:
        lay_out_workspace(folder, database)
    assert list(lost(expected["workspace"], read_back())) == []
    assert command("trace", folder / "exports" / "csv.zip")["copies"]
    assert open_workspace(Path(WORKSPACE)).database.engine.dialect.name == database


@pytest.mark.parametrize("frozen", ["0.1.0"], indirect=True)
def test_what_a_run_had_spent_still_counts_after_the_migration(frozen):
    shutil.unpack_archive(frozen[0] / "workspace.zip", WORKSPACE)
    with closing(sqlite3.connect(Path(WORKSPACE, "backtrail.db"))) as db, db:
        db.execute("UPDATE run_sample SET cost = 2")
        db.execute("UPDATE run SET document = json_set(document, '$.judge_spent', 0.5)")
        replies = dict(db.execute("SELECT run_id, COUNT(*) FROM run_sample GROUP BY run_id"))
    workspace = open_workspace(Path(WORKSPACE))
    spent = {run: progress_of(workspace, OWNER, run).spent for run in replies}
    assert len(spent) > 1
    assert spent == {run: 2 * count + 0.5 for run, count in replies.items()}


@pytest.mark.usefixtures("database")
def test_what_was_exported_imports(frozen):
    folder, expected = frozen
    command("init")
    # First, while its ids are free.
    names = sorted(expected["exports"], key=lambda name: name != "jsonl")
    found = {name: imported(folder / "exports" / f"{name}.zip", name) for name in names}
    assert list(lost(expected["exports"], found)) == []
    again = questions_of("jsonl", "--drafts")
    for row in expected["workspace"]["release of trails"].values():
        trail = {key: row[key] for key in ("anchor", "nodes", "links", "clues", "citations")}
        assert list(lost(trail, again[row["id"]])) == []


def test_no_command_option_field_or_setting_is_removed_or_renamed(built_once):
    printed = toured(built_once)[1]
    assert {name for name, _ in printed} == COMMANDS.keys() - {"serve", "worker"}, (
        "Use each new command in tests/promises/tour.py."
    )
    today = surface(printed)
    assert sorted(promised() - today) == [], "Programs rely on these. Keep them beside the new."
    assert sorted(today - promised()) == [], "These are new. Run scripts/promises --added."


def test_a_loss_is_noticed_and_an_addition_is_not():
    was = {"a": [{"b": 1}], "c": None}
    assert not list(lost(was, {"a": [{"b": 1, "new": 2}], "c": None}))
    for now in ({"a": [{"b": 2}], "c": None}, {"a": [], "c": None}, {"a": [{"b": 1}]}):
        assert list(lost(was, now))


def test_a_released_folder_is_not_frozen_again_even_without_its_tag(tmp_path):
    frozen = tmp_path / "tests" / "promises" / version("backtrail") / "expected.json"
    frozen.parent.mkdir(parents=True)
    frozen.write_text("{}")
    # This hides the real `tests` package, so that a broken guard cannot rewrite the real folder.
    (tmp_path / "tests" / "__init__.py").touch()
    shutil.copytree(Path(__file__).parents[2] / "scripts", tmp_path / "scripts")
    git = ["git", "-C", tmp_path, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for words in (["init"], ["add", "."], ["commit", "--message", "Release"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    (tmp_path / ".venv").symlink_to(sys.prefix)

    refused = subprocess.run([tmp_path / "scripts" / "promises"], capture_output=True, text=True)

    assert refused.returncode == 2
    assert "is released" in refused.stderr
