import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from authoring.errors import StorageError
from authoring.people.exposure import expose
from authoring.people.permissions import OWNER
from authoring.releases.releases import freeze
from authoring.store import database as store
from authoring.store.tables import SetRow
from authoring.workspace import open_workspace
from tests.benchmarks.writers import race
from tests.builders import SET, VERA


def at_once(team, work):
    """Each has a workspace of its own, as another process would."""
    workspaces = [open_workspace(team.workspace.root) for _ in range(3)]
    with ThreadPoolExecutor(len(workspaces)) as pool:
        return list(pool.map(work, workspaces))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_writers_in_several_processes_lose_nothing_and_share_no_attempt(team):
    log, _, faults = race(team, rounds=2, threads=3)
    assert not any(faults.values()), (faults, log.errors)
    assert (len(log.saved), len(log.claimed)) == (120, 30)


def test_what_a_writer_has_read_holds_until_it_commits(team):
    team.write()

    def read_then_write(workspace):
        with workspace.database.transaction() as db, db.no_autoflush:
            row = db.get_one(SetRow, SET)
            expose(db, VERA, team.id)
            time.sleep(0.05)
            row.document += " "
            return len(row.document)

    assert len(set(at_once(team, read_then_write))) == 3


def test_the_same_release_frozen_at_once_is_made_once(team):
    team.write()
    releases = at_once(team, lambda workspace: freeze(workspace, OWNER, SET))
    assert [release.edition.release for release in releases] == [1, 1, 1]


def test_a_reader_waits_for_nobody_and_sees_one_moment(team):
    database = team.workspace.database
    with database.transaction(writes=False) as reader:
        with database.transaction() as writer:
            writer.add(SetRow(name="later", document=""))
            writer.flush()
            assert reader.get(SetRow, SET)
        assert not reader.get(SetRow, "later")


def test_a_writer_gives_up_on_a_turn_that_never_ends(team, monkeypatch):
    monkeypatch.setattr(store, "_LOCK_TIMEOUT_SECONDS", 0.2)
    mine, other = team.workspace.database, open_workspace(team.workspace.root).database
    with mine.transaction() as db:
        db.get(SetRow, SET)
        for database in (mine, other):
            with pytest.raises(StorageError, match="nothing was"), database.transaction() as late:
                late.get(SetRow, SET)


@pytest.mark.parametrize("apart", [False, True])
def test_a_busy_writer_lets_a_waiting_one_have_the_next_turn(team, apart):
    other = open_workspace(team.workspace.root) if apart else team.workspace

    def write(workspace, name):
        with workspace.database.transaction() as db:
            db.add(SetRow(name=name, document=""))
            db.flush()
            turns.append(name)

    turns = []
    with ThreadPoolExecutor(1) as pool:
        with team.workspace.database.transaction() as db:
            db.connection()
            pool.submit(write, other, "waiting")
            time.sleep(1)
        write(team.workspace, "busy")
    assert turns == ["waiting", "busy"]
