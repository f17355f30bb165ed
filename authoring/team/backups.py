"""Backing a workspace up, and making a new one from a backup."""

import os
import shutil
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import tomlkit
from filelock import FileLock, Timeout
from sqlalchemy import URL, make_url
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session

from authoring.atomic_files import atomic_write
from authoring.errors import InputError, StorageError
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.rules.gate.keys import digest
from authoring.settings import FILE_NAME, load_settings, read_toml
from authoring.store.backup import rows
from authoring.store.backup.archive import FILES, TABLES, BackupManifest, Reader
from authoring.store.backup.snapshot import write_backup
from authoring.store.database import SQLITE_FILE, Database, migrate, sqlite_url
from authoring.workspace import RESTORING, Workspace


def back_up(workspace: Workspace, actor: Actor, path: Path) -> BackupManifest:
    """Write the whole workspace to one backup file. Other people can go on working meanwhile."""
    authorise(workspace, actor, Action.LEAD, None)
    return write_backup(workspace.root, workspace.database, path.expanduser().resolve())


def restore(path: Path, root: Path) -> BackupManifest:
    """Make a workspace in an empty folder from a backup, and return the backup's manifest.

    There is no workspace yet, so no permission is checked. The new database is SQLite, unless the
    environment or a settings file in the folder names another.
    """
    path, root = path.expanduser(), root.expanduser().resolve()
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    with stream:
        backup = Reader(path, stream)
        if root.is_file():
            raise InputError(f"{root} is a file. A workspace is a folder: choose another name.")
        if not (root / RESTORING).exists():
            _require_empty(root)
        try:
            with _staging(root) as stage:
                _restore(backup, root, stage)
        except OSError as error:
            raise StorageError(
                f"Cannot restore into {root}: {error.strerror}. Check the permissions and the disk."
            ) from error
    return backup.manifest


def _restore(backup: Reader, root: Path, stage: Path) -> None:
    """Unpack a backup into the staging folder, fill the database, and move the files into place.

    A database and a folder cannot change in one atomic step. So a `ready` file marks that only the
    move is left, and lets a second run finish a restore that was killed.
    """
    url, staged, ready = load_settings(root).database.url, stage / "workspace", stage / "ready"
    restore_id = digest(repr(backup.manifest), _without_password(url) if url else "")
    if not (ready.exists() and ready.read_text() == restore_id and (not url or _holds_tables(url))):
        _require_empty(root)
        ready.unlink(missing_ok=True)
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir()
        with _opened(url or sqlite_url(staged)) as database:
            with database.transaction(writes=False) as db:
                _require_no_tables(db)
            _unpack(backup, staged)
            _write_settings(backup, staged, root, url)
            backup.verify(TABLES)  # so that damage is not taken for the database's fault
            with database.transaction() as db:
                _require_no_tables(db)
                _load(backup, db)
                if url:
                    _mark_ready(ready, restore_id)
        if not url:
            _mark_ready(ready, restore_id)
    for part in sorted(staged.glob("*"), key=lambda part: part.name == FILE_NAME):
        part.replace(root / part.name)
    ready.unlink()


def _mark_ready(ready: Path, restore_id: str) -> None:
    """Write the mark whole or not at all: an empty one, on a full disk, would keep the staging."""
    with atomic_write(ready, 0o600) as stream:
        stream.write(restore_id.encode())


@contextmanager
def _staging(root: Path) -> Iterator[Path]:
    """Yield a locked staging folder, and remove it afterwards unless a restore can be resumed.

    It lies inside the workspace's folder, since that may be a disk of its own.
    """
    is_new, stage = not root.exists(), root / RESTORING
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    stage.mkdir(mode=0o700, exist_ok=True)
    try:
        lock = FileLock(stage / "lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another restore into {root} is running. Wait for it.") from None
    with lock:
        try:
            yield stage
        finally:
            if not (stage / "ready").exists():
                shutil.rmtree(stage, ignore_errors=True)
                if is_new:
                    with suppress(OSError):
                        root.rmdir()


def _require_empty(root: Path) -> None:
    """Raise unless the folder is empty, or has only a settings file that names a database."""
    held = {path.name for path in root.glob("*")} - {RESTORING, "lost+found"}
    if held == {FILE_NAME} and read_toml(root / FILE_NAME).keys() == {"database"}:
        return
    if held:
        raise InputError(
            f"{root} already holds {min(held)!r}, and a restore overwrites nothing. "
            "Name a new folder with --workspace."
        )


def _require_no_tables(db: Session) -> None:
    if rows.holds_tables(db.connection()):
        raise InputError(
            f"The database {db.connection().engine.url.database!r} already holds tables, and a "
            "restore overwrites nothing. Make an empty one, and name it in BACKTRAIL_DATABASE_URL."
        )


def _holds_tables(url: str) -> bool:
    with _opened(url) as database, database.transaction(writes=False) as db:
        return rows.holds_tables(db.connection())


@contextmanager
def _opened(url: str) -> Iterator[Database]:
    """Yield a database, and close its connections afterwards."""
    database = Database(url)
    try:
        yield database
    finally:
        database.engine.dispose()


def _unpack(backup: Reader, staged: Path) -> None:
    for name in backup.names(FILES):
        top = name.partition("/")[0].lower()
        if top in (RESTORING, SQLITE_FILE) or top.startswith(f"{SQLITE_FILE}-"):
            raise backup.damage_error(f"it holds the unsafe name {name!r}")
        (file := staged / name).parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as stream:
            stream.writelines(backup.read(FILES + name))
            stream.flush()
            os.fsync(stream.fileno())


def _write_settings(backup: Reader, staged: Path, root: Path, url: str | None) -> None:
    """Rewrite the restored settings to name the new database, and never the backup's own."""
    with backup.reporting_damage(FILE_NAME):
        settings = tomllib.loads((file := staged / FILE_NAME).read_text(encoding="utf-8"))
    settings.pop("database", None)
    if url:
        # Without the url, a command run without the variable would start an empty SQLite database.
        given = read_toml(root / FILE_NAME)["database"] if (root / FILE_NAME).exists() else {}
        settings["database"] = {"url": url if given.get("url") == url else _without_password(url)}
    file.chmod(0o600)
    file.write_text(tomlkit.dumps(settings), encoding="utf-8")


def _without_password(address: str) -> str:
    with _opened(address):  # for its plain errors
        url = make_url(address).difference_update_query(["password", "sslpassword"])
    parts = (url.drivername, url.username, None, url.host, url.port, url.database, url.query)
    return URL.create(*parts).render_as_string()


def _load(backup: Reader, db: Session) -> None:
    """Create the tables as they were at the backup's migration, fill them, and migrate them."""
    migrate(db, backup.manifest.migration)
    tables = rows.tables_at(connection := db.connection(), backup.manifest.migration)
    by_name = {f"{table.name}.jsonl": table for table in tables}
    if mismatched := by_name.keys() ^ set(backup.names(TABLES)):
        raise backup.damage_error(f"its tables differ from its migration's, at {min(mismatched)!r}")
    for table in reversed(tables):
        connection.execute(table.delete())  # what the migrations put there
    for name, table in by_name.items():
        try:
            with backup.reporting_damage(repr(name)):
                rows.load(connection, table, backup.read(TABLES + name, lines=True))
        except IntegrityError as error:
            raise backup.damage_error(f"the rows of {name!r} contradict the others") from error
    migrate(db)
