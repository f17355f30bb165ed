"""Writing a workspace's tables and files to a backup, leaving out secrets and temporary files."""

import os
import re
from contextlib import nullcontext, suppress
from fnmatch import fnmatch
from importlib.metadata import version
from pathlib import Path
from typing import Any

import tomlkit
from filelock import FileLock

from authoring.errors import InputError, StorageError
from authoring.outside.graph.builds import FOLDER as GRAPH
from authoring.outside.graph.builds import current_build
from authoring.settings import FILE_NAME, read_toml
from authoring.store.backup import archive, rows
from authoring.store.database import SQLITE_FILE, Database, migration_of
from authoring.store.tables import now

BACKUPS = "backups"
_LOADED_FOLDERS = (GRAPH, "corpus")
_OWN_FOLDERS = ("files", *_LOADED_FOLDERS)
_DISPOSABLE = (
    *(BACKUPS, "cache", "locks", "runs", "lost+found", "worker.lock", ".*.lock", "*.part"),
    *(SQLITE_FILE, f"{SQLITE_FILE}-*", "files/.incoming-*", "files/*/.*"),
    *(f"{folder}/*.lock" for folder in _LOADED_FOLDERS),
)
_KEY_FILES = (
    *(".env*", "*.env", "*.key", "*.pem", ".netrc", ".pgpass", "secrets.*", "keys.*"),
    f"*{FILE_NAME}*",
)
_CREDENTIALS = re.compile(
    r"(?<=://)[^/\s]*@|(?<=[?&])[\w-]*(key|password|secret|token)=[^&\s]*&?", re.IGNORECASE
)
_KEY_TEXT = re.compile(rb"AGE-SECRET-KEY-|PRIVATE KEY-----|_API_KEY ?=|://[^\s:/]+:[^\s/@]+@")
_SHORTEST_KEY = 8


def write_backup(root: Path, database: Database, path: Path) -> archive.BackupManifest:
    """Back up a workspace to `path`, and return the manifest. Only a backup is ever replaced."""
    try:
        if path.exists() and not (path.is_file() and archive.is_backup(path)):
            raise InputError(f"{path} exists and is not a backup. Move it, or choose another name.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    with archive.writing(path) as writer:
        # Rows first. A file is stored before the row that names it, and never removed.
        with database.transaction(writes=False) as db:
            migration, made_at = str(migration_of(connection := db.connection())), now()
            for table in rows.tables_at(connection, migration):
                writer.add(f"{archive.TABLES}{table.name}.jsonl", rows.dump(connection, table))
        folder = _FolderCopier(root, database, writer)
        folder.add_all()
        manifest = archive.BackupManifest(
            backtrail=version("backtrail"),
            migration=migration,
            made_at=made_at,
            sha256=writer.sha256,
            left_out=folder.left_out,
        )
        writer.finish(manifest)
    return manifest


def without_credentials(value: Any) -> Any:
    """Return a copy of the settings with any user, password or key removed from their URLs."""
    if isinstance(value, dict):
        return {key: without_credentials(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(without_credentials, value))
    return _CREDENTIALS.sub("", value) if isinstance(value, str) else value


class _FolderCopier:
    """Copies a workspace's files into a backup, noting in `left_out` why it omits any."""

    def __init__(self, root: Path, database: Database, writer: archive.Writer) -> None:
        self._root, self._writer, url = root, writer, database.engine.url
        self._database = {Path(f"{url.database}{end}").resolve() for end in ("", "-wal", "-shm")}
        endings = ("_KEY", "_TOKEN", "_SECRET", "PASSWORD", "PASSPHRASE")
        keys = [value for name, value in os.environ.items() if name.endswith(endings)]
        keys.append(url.password or "")
        self._keys = [os.fsencode(key) for key in keys if len(key) >= _SHORTEST_KEY]
        self.left_out: dict[str, str] = {}

    def add_all(self) -> None:
        """Add the workspace's files, and its settings without the database URL or passwords."""
        for name in sorted({path.name for path in self._root.iterdir()} - {FILE_NAME}):
            is_loaded = name in _LOADED_FOLDERS and (self._root / name).is_dir()
            with FileLock(self._root / name / "load.lock") if is_loaded else nullcontext():
                self._add(name)
        # The settings are written anew from their values, as a comment may hold an old password.
        settings = read_toml(self._root / FILE_NAME)
        settings.pop("database", None)
        if (kept := without_credentials(settings)) != settings:
            self.left_out[f"passwords in {FILE_NAME}"] = "an address there holds one"
        self._writer.add(archive.FILES + FILE_NAME, [tomlkit.dumps(kept).encode()])

    def _add(self, name: str) -> None:
        """Add a file or a whole folder, by its path in the workspace, unless it is to stay out."""
        if self._is_disposable(name):
            return
        path = self._root / name
        if name in _OWN_FOLDERS and path.is_symlink() and not path.exists():
            raise StorageError(
                f"{path} is a link to {path.readlink()}, which is not there. Connect that disk, or "
                "remove the link to back up without it."
            )
        try:
            with suppress(FileNotFoundError):  # a temporary file, removed since it was listed
                if reason := self._reason_to_leave_out(name, path):
                    self.left_out[name.encode(errors="replace").decode()] = reason
                elif path.is_dir():
                    for child in sorted(path.iterdir()):
                        self._add(f"{name}/{child.name}")
                else:
                    self._add_file(name, path)
        except OSError as error:
            if error.filename is None:  # the backup's own disk
                raise
            raise StorageError(
                f"Cannot read {path}: {error.strerror}. Check its permissions, or move it out of "
                "the workspace."
            ) from error

    def _add_file(self, name: str, path: Path) -> None:
        with path.open("rb") as stream:
            # What is large is mostly video or an index, which would not shrink.
            small = path.stat().st_size < archive.CHUNK
            chunks = archive.chunks_of(stream)
            sha256 = self._writer.add(archive.FILES + name, chunks, compress=small)
        if re.fullmatch(r"files/\w\w/[0-9a-f]{64}", name) and sha256 != path.name:
            raise StorageError(
                f"{path} is damaged: it no longer matches its hash. Put back a good copy, or move "
                "it out of the workspace to back up without it."
            )

    def _is_disposable(self, name: str) -> bool:
        """Return whether a path is left out without a report, as nothing is lost with it.

        Such are caches, locks, scratch files, earlier backups, old builds of the graph, and the
        database's own files.
        """
        if re.fullmatch(f"{GRAPH}/build-[^/]*", name) and (build := current_build(self._root)):
            return name != f"{GRAPH}/{build.folder}"
        return self._root / name in self._database or any(
            fnmatch(name, pattern) for pattern in _DISPOSABLE
        )

    def _reason_to_leave_out(self, name: str, path: Path) -> str:
        """Return why a path must be left out of the backup, or "" if it may go in."""
        if not archive.is_safe(name):
            return "not every system can use its name"
        if name.partition("/")[0] in _OWN_FOLDERS:
            return ""
        if path.is_dir():
            if path.is_symlink():
                return "it is a link to a folder"
            return "it is another workspace" if (path / FILE_NAME).exists() else ""
        if not path.is_file():
            return "it is not a plain file"
        if archive.is_backup(path):
            return "it is another backup"
        with path.open("rb") as stream:
            start = stream.read(archive.CHUNK)
        has_key_name = any(fnmatch(path.name.lower(), pattern) for pattern in _KEY_FILES)
        if has_key_name or _KEY_TEXT.search(start) or any(key in start for key in self._keys):
            return "it may hold a key or a password"
        return ""
