import hashlib
import json
import multiprocessing
import os
import random
import resource
import shutil
import signal
import zipfile
from pathlib import Path

import pytest
from sqlalchemy import inspect
from sqlmodel import SQLModel

from authoring.anchors.resolve import resolve
from authoring.errors import InputError, StorageError
from authoring.outside.corpus import Corpus
from authoring.people.permissions import OWNER
from authoring.store import database as databases
from authoring.store.backup import archive, rows, snapshot
from authoring.store.tables import PersonRow
from authoring.team import backups
from authoring.team.backups import back_up, restore
from authoring.team.members import add_person, roster
from authoring.workspace import make_workspace, open_workspace
from tests.servers.postgres import PASSWORD

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
FORK = multiprocessing.get_context("fork")
PEOPLE = {"owner": ["lead"], "ann": ["author"]}
SECOND_MIGRATION = """
from alembic import op
revision, down_revision = "9000", {!r}
def upgrade():
    op.execute("ALTER TABLE person ADD COLUMN shout VARCHAR")
    op.execute("UPDATE person SET shout = upper(name)")
"""


def small(root):
    add_person(workspace := make_workspace(root), OWNER, "ann", "author")
    workspace.files.put(b"A saved page.")
    return workspace


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backup")
    back_up(small(folder / "old"), OWNER, folder / "backup.zip")
    return folder / "backup.zip"


@pytest.fixture
def upgrade(tmp_path, monkeypatch):
    """Calling it installs a later Backtrail, which has one more migration."""

    def install():
        later = shutil.copytree(databases.MIGRATIONS, tmp_path / "migrations")
        script = SECOND_MIGRATION.format(databases.migrations()[-1])
        (later / "versions" / "9000_shouts.py").write_text(script)
        monkeypatch.setattr(databases, "MIGRATIONS", later)

    return install


def members(file):
    with zipfile.ZipFile(file) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def rewritten(file, to, changes=None, **fields):
    """A copy with other members, whose hashes are right unless `sha256` is given."""
    found = members(file) | (changes or {})
    manifest = json.loads(found.pop("manifest.json"))
    manifest["sha256"] = {name: hashlib.sha256(one).hexdigest() for name, one in found.items()}
    with zipfile.ZipFile(to, "w") as zipped:
        for name, content in (found | {"manifest.json": json.dumps(manifest | fields)}).items():
            zipped.writestr(name, content)
    return to


def all_rows(workspace):
    with workspace.database.transaction(writes=False) as db:
        tables = SQLModel.metadata.sorted_tables
        return {one.name: set(db.connection().execute(one.select())) for one in tables}


def shouts(workspace):
    with workspace.database.engine.connect() as connection:
        return set(connection.exec_driver_sql("SELECT shout FROM person").scalars())


def apart(*works):
    processes = [FORK.Process(target=work) for work in works]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    return [process.exitcode for process in processes]


def die(*arguments):
    os.kill(os.getpid(), signal.SIGKILL)


def test_a_workspace_moves_to_postgresql_and_back(practice_root, postgres, tmp_path):
    old = open_workspace(shutil.copytree(practice_root, tmp_path / "old"))
    back_up(old, OWNER, tmp_path / "1.zip")
    restore(tmp_path / "1.zip", postgres.adopt(tmp_path / "grown"))
    grown = open_workspace(tmp_path / "grown")
    assert grown.database.engine.dialect.name == "postgresql"
    assert all_rows(grown) == all_rows(old)
    add_person(grown, OWNER, "newcomer", "author")  # takes the next ids
    back_up(grown, OWNER, tmp_path / "2.zip")
    assert PASSWORD.encode() not in b"".join(members(tmp_path / "2.zip").values())

    restore(tmp_path / "2.zip", tmp_path / "back")
    back = open_workspace(tmp_path / "back")
    assert back.settings == old.settings
    assert all_rows(back) == all_rows(grown) != all_rows(old)
    assert resolve(back, OWNER, "Isaude Quennerby") == resolve(old, OWNER, "Isaude Quennerby") != []
    assert Corpus(back.root).search("born") == Corpus(old.root).search("born") != []
    for file in old.files.folder.glob("??/*"):
        assert back.files.get(file.name) == file.read_bytes()


def test_the_tables_can_be_filled_one_after_another():
    done = set()
    for table in SQLModel.metadata.sorted_tables:
        assert {key.column.table for key in table.foreign_keys} <= done, table
        done.add(table)


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(tmp_path, database, monkeypatch):
    workspace, dump = small(database(tmp_path / "old")), rows.dump

    def dump_and_write(connection, table):
        yield from dump(connection, table)
        if table.name == "person":  # their roles are still to come
            add_person(workspace, OWNER, "late", "author")

    monkeypatch.setattr(rows, "dump", dump_and_write)
    back_up(workspace, OWNER, tmp_path / "backup.zip")
    restore(tmp_path / "backup.zip", tmp_path / "new")
    assert "late" in roster(workspace)
    assert roster(open_workspace(tmp_path / "new")) == PEOPLE


def test_peoples_files_go_in_and_keys_and_scratch_stay_out(tmp_path, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "hush-hush")
    workspace = small(root := tmp_path / "old")
    kept = {"properties.toml", "notes/会议.txt", "files/derived/ab/transcript.json"}
    scratch = {"cache/graph/a", "locks/a", "runs/a.json", "files/.incoming-a/b", "graph/load.lock"}
    keys = {".env", "backtrail.toml.bak", "start.sh"}
    for name in kept | scratch | keys | {"practice/backtrail.toml"}:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("hush-hush" if name in keys else name)
    (root / "backtrail.toml").write_text(
        '# url = "postgresql://me:hush@127.0.0.1/old"\n[search]\n'
        'url = "http://me:hush@127.0.0.1:1/?api_key=hush&safe=0"'
    )
    with workspace.database.engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE workflow_status (job)")
    back_up(workspace, OWNER, root / "monday.zip")
    manifest = back_up(workspace, OWNER, file := root / "tuesday.zip")

    found = members(file)
    assert b"hush" not in b"".join(found.values())
    assert b'"http://127.0.0.1:1/?safe=0"' in found["workspace/backtrail.toml"]
    assert "database/workflow_status.jsonl" not in found
    files = {name.removeprefix("workspace/") for name in found if name.startswith("workspace/")}
    assert {name for name in files if len(name) < 64} == kept | {"backtrail.toml"}
    told = {"practice", "monday.zip", "passwords in backtrail.toml"}
    assert manifest.left_out.keys() == keys | told
    assert file.stat().st_mode & 0o077 == 0


def test_a_failed_backup_leaves_the_last_one_as_it_was(tmp_path):
    workspace, file = small(tmp_path / "old"), tmp_path / "out" / "backup.zip"
    back_up(workspace, OWNER, file)
    before = file.read_bytes()

    def on_a_full_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))
        with pytest.raises(StorageError, match=r"Cannot write .*backup\.zip"):
            back_up(workspace, OWNER, file)

    sha256 = workspace.files.put(random.Random(1).randbytes(1_000_000))
    assert apart(on_a_full_disk) == [0]
    workspace.files.path(sha256).write_bytes(b"Rotten.")
    with pytest.raises(StorageError, match=f"{sha256} is damaged"):
        back_up(workspace, OWNER, file)
    with pytest.raises(InputError, match="is not a backup"):
        back_up(workspace, OWNER, workspace.root / "backtrail.db")
    assert [one.read_bytes() for one in file.parent.iterdir()] == [before]


def test_a_disk_that_is_not_there_stops_a_backup(tmp_path):
    workspace = small(tmp_path / "old")
    (workspace.root / "corpus").symlink_to(tmp_path / "unplugged")
    with pytest.raises(StorageError, match="corpus is a link to"):
        back_up(workspace, OWNER, tmp_path / "backup.zip")
    assert not (tmp_path / "backup.zip").exists()
    with pytest.raises(InputError, match="Choose another place"):
        back_up(workspace, OWNER, tmp_path / ("long" * 99))


def test_a_backup_is_read_back_before_it_appears(tmp_path):
    def write():
        with archive.writing(tmp_path / "backup.zip") as writer:
            writer.add("workspace/file", [b"What the disk kept."])
            writer.finish(
                archive.BackupManifest(
                    backtrail="1",
                    migration="0001",
                    made_at=0,
                    sha256={"workspace/file": hashlib.sha256(b"What was sent.").hexdigest()},
                    left_out={},
                )
            )

    with pytest.raises(InputError, match="does not match its hash"):
        write()
    assert not list(tmp_path.iterdir())


def test_a_restore_overwrites_nothing(backup, postgres, tmp_path, monkeypatch):
    (tmp_path / "notes.txt").touch()
    for root in (backup.parent / "old", tmp_path):
        with pytest.raises(InputError, match="already holds"):
            restore(backup, root)
    monkeypatch.setenv("BACKTRAIL_DATABASE_URL", postgres.new_url())
    restore(backup, tmp_path / "first")
    with pytest.raises(InputError, match="already holds tables"):
        restore(backup, tmp_path / "second")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["first", "notes.txt"]
    assert roster(open_workspace(tmp_path / "first")) == PEOPLE
    settings = (tmp_path / "first" / "backtrail.toml").read_text()
    assert "postgresql://backtrail@127.0.0.1" in settings


def test_a_database_that_the_backup_names_is_not_used(backup, tmp_path):
    settings = f'[database]\nurl = "sqlite:///{tmp_path}/old.db"'.encode()
    file = rewritten(backup, tmp_path / "edited.zip", {"workspace/backtrail.toml": settings})
    restore(file, tmp_path / "new")
    assert roster(open_workspace(tmp_path / "new")) == PEOPLE
    assert not (tmp_path / "old.db").exists()


@pytest.mark.parametrize(
    "name", ["../../../out", "{}/out", "a/./b", "..\\out", "backtrail.db", ".restoring/ready"]
)
def test_an_unsafe_name_is_refused(backup, tmp_path, name):
    file = rewritten(backup, tmp_path / "odd.zip", {f"workspace/{name.format(tmp_path)}": b""})
    with pytest.raises(InputError, match="unsafe name"):
        restore(file, tmp_path / "new")
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("newer", [{"version": 2}, {"migration": "0999"}])
def test_a_newer_backup_is_refused_by_name(backup, tmp_path, newer):
    file = rewritten(backup, tmp_path / "newer.zip", backtrail="9.1.0", more=1, **newer)
    with pytest.raises(InputError, match=r"Backtrail 9\.1\.0 .* Upgrade"):
        restore(file, tmp_path / "new")


def test_a_wrong_byte_anywhere_is_noticed_or_changes_nothing(backup, tmp_path):
    def read(file):
        with file.open("rb") as stream:
            reader = archive.Reader(file, stream)
            return reader.manifest, [b"".join(reader.read(name)) for name in reader.names("")]

    whole, good, choose, refused = backup.read_bytes(), read(backup), random.Random(1), 0
    for _ in range(150):
        broken, at = bytearray(whole), choose.randrange(len(whole))
        broken[at] ^= choose.randrange(1, 256)
        (file := tmp_path / "broken.zip").write_bytes(choose.choice([broken] * 9 + [whole[:at]]))
        try:
            assert read(file) == good
        except InputError:
            refused += 1
    assert refused > 75


def test_half_a_character_in_the_manifest_does_not_stop_a_restore(backup, tmp_path):
    restore(rewritten(backup, tmp_path / "odd.zip", backtrail="\ud800"), tmp_path / "new")
    assert (tmp_path / "new" / "backtrail.db").exists()


def test_a_damaged_backup_leaves_no_folder_and_no_tables(backup, tmp_path, database):
    root = database(tmp_path / "new")
    before, hashes = (
        set(tmp_path.rglob("*")),
        json.loads(members(backup)["manifest.json"])["sha256"],
    )
    for changes, fields, reason in [
        ({"workspace/backtrail.toml": b"# Edited"}, {"sha256": hashes}, "does not match its hash"),
        ({"database/person_role.jsonl": b""}, {"sha256": hashes}, "does not match its hash"),
        ({"database/person.jsonl": b""}, {}, "contradict the others"),
    ]:
        file = rewritten(backup, backup.with_name("damaged.zip"), changes, **fields)
        with pytest.raises(InputError, match=reason):
            restore(file, root)
        assert set(tmp_path.rglob("*")) == before
    restore(backup, root)


@pytest.mark.parametrize("step", [(rows, "load"), (Path, "replace")], ids=["filling", "moving"])
def test_a_killed_restore_is_no_workspace_until_it_is_run_again(backup, tmp_path, database, step):
    root = database(tmp_path / "new")

    def killed():
        real = getattr(*step)
        setattr(*step, lambda *arguments: (real(*arguments), die()))
        restore(backup, root)

    assert apart(killed) == [-signal.SIGKILL]
    with pytest.raises(InputError, match="has not finished"):
        make_workspace(root)
    restore(backup, root)
    assert roster(workspace := open_workspace(root)) == PEOPLE
    assert workspace.files.get(hashlib.sha256(b"A saved page.").hexdigest())


def test_a_second_restore_into_one_folder_is_refused(backup, tmp_path):
    with backups._staging(tmp_path) as stage:
        with pytest.raises(InputError, match="Another restore"):
            restore(backup, tmp_path)
        assert stage.exists()


def test_a_migration_is_backed_up_once_and_that_backup_migrates(tmp_path, database, upgrade):
    small(root := database(tmp_path / "old")).database.engine.dispose()
    assert not (root / "backups").exists()
    before, together, written = databases.migrations()[-1], FORK.Barrier(3), FORK.SimpleQueue()
    upgrade()

    def start():
        write = snapshot.write_backup
        snapshot.write_backup = lambda *arguments: written.put(write(*arguments).migration)
        together.wait(timeout=20)
        assert shouts(open_workspace(root)) == {"OWNER", "ANN"}

    assert apart(start, start, start) == [0] * 3
    assert (written.get(), written.empty()) == (before, True)
    restore(root / "backups" / "before-migration-9000.zip", new := database(tmp_path / "new"))
    assert shouts(open_workspace(new)) == {"OWNER", "ANN"}
    assert not (new / "backups").exists()


def test_without_its_backup_there_is_no_migration(tmp_path, database, upgrade):
    workspace = small(root := database(tmp_path / "old"))
    upgrade()
    (root / "backups").write_text("A file is in the way.")
    with pytest.raises(StorageError, match=r"backup failed, so nothing was changed.* Cannot write"):
        open_workspace(root)
    with (root / "backtrail.toml").open("a") as settings:
        settings.write("a_wrong_setting = 1")
    with pytest.raises(InputError, match="a_wrong_setting"):
        open_workspace(root)
    columns = inspect(workspace.database.engine).get_columns("person")
    assert {column["name"] for column in columns} == set(PersonRow.model_fields)
