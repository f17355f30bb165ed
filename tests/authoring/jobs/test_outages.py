import pytest

from authoring.errors import StorageError
from authoring.jobs import outages
from authoring.store.database import Database
from authoring.team.members import roster
from authoring.workspace import make_workspace
from tests.servers.web import free_port


def test_work_starts_again_when_the_server_is_back(postgres, tmp_path, monkeypatch):
    monkeypatch.setattr(outages, "PAUSES", (0,))
    workspace, found = make_workspace(postgres.adopt(tmp_path)), []

    def work():
        with workspace.database.transaction(writes=False) as db:
            if not found:
                found.append("cut off")
                db.connection().exec_driver_sql("SELECT pg_terminate_backend(pg_backend_pid())")
        found.append(roster(workspace))

    outages.retry_through_outages(work)
    assert found == ["cut off", {"owner": ["lead"]}]


def test_another_fault_of_the_database_is_not_tried_again(tmp_path):
    workspace, tries = make_workspace(tmp_path), []

    def work():
        with workspace.database.transaction() as db:
            tries.append(db.connection().exec_driver_sql("PRAGMA max_page_count = 1"))
            db.connection().exec_driver_sql("CREATE TABLE big AS SELECT zeroblob(1000000)")

    with pytest.raises(StorageError, match="full"):
        outages.retry_through_outages(work)
    assert len(tries) == 1


def test_a_server_that_never_comes_back_ends_the_work(monkeypatch):
    monkeypatch.setattr(outages, "PAUSES", (0, 0))
    url, tries = f"postgresql://nobody@127.0.0.1:{free_port()}/absent", []
    with pytest.raises(StorageError, match="refused"):
        outages.retry_through_outages(lambda: tries.append(url) or Database(url))
    assert len(tries) == 3
