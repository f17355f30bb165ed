import multiprocessing
import sqlite3
import threading

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from authoring.errors import NotFoundError, StorageError
from authoring.people.permissions import OWNER
from authoring.questions import views
from authoring.store.tables import SetRow, WorkerRow
from authoring.team.members import roster
from authoring.workspace import make_workspace, open_workspace


def test_the_migrations_make_the_tables(tmp_path, database):
    with make_workspace(database(tmp_path)).database.transaction() as db:
        context = MigrationContext.configure(db.connection())
        assert compare_metadata(context, SQLModel.metadata) == []


def test_any_text_is_kept_and_a_nul_breaks_nothing(team):
    text = "Which captain\0 of 渡轮 ⛴️ 100% painted?"
    team.write(question=text)
    assert team.view.draft.question == text
    with pytest.raises(NotFoundError):
        views.show(team.workspace, OWNER, f"{team.id}\0")
    with team.workspace.database.transaction() as db:
        db.add_all(SetRow(name=f"{number}\0", document="") for number in range(2))
    with team.workspace.database.transaction() as db:
        assert db.get(SetRow, "1\0")


def test_a_time_comes_back_as_it_went_in(team):
    with team.workspace.database.transaction() as db:
        db.add(row := WorkerRow(name="one"))
    with team.workspace.database.transaction() as db:
        assert db.get_one(WorkerRow, "one").seen_at.isoformat() == row.seen_at.isoformat()


def test_a_workspace_from_a_newer_version_is_refused_by_name(tmp_path, database):
    workspace = make_workspace(database(tmp_path))
    with workspace.database.engine.begin() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '0999'")
        db.exec_driver_sql("UPDATE backtrail_version SET version = '9.1.0'")
    # Settings that cannot be read do not say where a PostgreSQL is.
    for later in [""] if workspace.settings.database.url else ["", "a_later_setting = 1"]:
        with (tmp_path / "backtrail.toml").open("a") as settings:
            settings.write(later)
        with pytest.raises(StorageError, match=r"Backtrail 9\.1\.0 .* Upgrade"):
            open_workspace(tmp_path)


def test_a_damaged_database_is_reported(tmp_path):
    (tmp_path / "backtrail.db").write_text("Not a database. " * 100)
    with pytest.raises(StorageError, match="not a database"):
        make_workspace(tmp_path)


def test_a_folder_may_have_any_name(tmp_path):
    root = tmp_path / "50%25 off? #1 é"
    make_workspace(root)
    assert (root / "backtrail.db").is_file()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_several_processes_open_a_new_workspace_at_once(tmp_path, database):
    fork = multiprocessing.get_context("fork")
    roots = [database(tmp_path / str(number)) for number in range(2)]
    together = fork.Barrier(4)

    def open_each():
        for root in roots:
            together.wait(timeout=20)
            make_workspace(root)

    processes = [fork.Process(target=open_each) for _ in range(4)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0] * 4
    assert all(roster(open_workspace(root)) == {"owner": ["lead"]} for root in roots)


def test_opening_waits_for_whoever_is_making_the_database(tmp_path):
    other = sqlite3.connect(tmp_path / "backtrail.db", check_same_thread=False)
    other.execute("BEGIN IMMEDIATE")
    threading.Timer(0.2, other.close).start()
    assert roster(make_workspace(tmp_path)) == {"owner": ["lead"]}
