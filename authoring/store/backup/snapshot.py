"""What goes into a backup, and what stays out."""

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
_LOADED = (GRAPH, "corpus")
_OURS = ("files", *_LOADED)
_PASSING = (
    *(BACKUPS, "cache", "locks", "runs", "lost+found", "worker.lock", ".*.lock", "*.part"),
    *(SQLITE_FILE, f"{SQLITE_FILE}-*", "files/.incoming-*", "files/*/.*"),
    *(f"{folder}/*.lock" for folder in _LOADED),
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


def write_backup(root: Path, database: Database, path: Path) -> archive.Manifest:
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
        folder = _Folder(root, database, writer)
        folder.add_all()
        manifest = archive.Manifest(
            backtrail=version("backtrail"),
            migration=migration,
            made_at=made_at,
            sha256=writer.sha256,
            left_out=folder.left_out,
        )
        writer.finish(manifest)
    return manifest


def without_credentials(value: Any) -> Any:
    """Settings, less any user, password or key that an address among them holds."""
    if isinstance(value, dict):
        return {key: without_credentials(one) for key, one in value.items()}
    if isinstance(value, list):
        return list(map(without_credentials, value))
    return _CREDENTIALS.sub("", value) if isinstance(value, str) else value


class _Folder:
    def __init__(self, root: Path, database: Database, writer: archive.Writer) -> None:
        self._root, self._writer, url = root, writer, database.engine.url
        self._database = {Path(f"{url.database}{end}").resolve() for end in ("", "-wal", "-shm")}
        endings = ("_KEY", "_TOKEN", "_SECRET", "PASSWORD", "PASSPHRASE")
        keys = [value for name, value in os.environ.items() if name.endswith(endings)]
        keys.append(url.password or "")
        self._keys = [os.fsencode(key) for key in keys if len(key) >= _SHORTEST_KEY]
        self.left_out: dict[str, str] = {}

    def add_all(self) -> None:
        for name in sorted({path.name for path in self._root.iterdir()} - {FILE_NAME}):
            is_loaded = name in _LOADED and (self._root / name).is_dir()
            with FileLock(self._root / name / "load.lock") if is_loaded else nullcontext():
                self._add(name)
        # From their values alone, as a comment may hold an old password.
        settings = read_toml(self._root / FILE_NAME)
        settings.pop("database", None)
        if (kept := without_credentials(settings)) != settings:
            self.left_out[f"passwords in {FILE_NAME}"] = "an address there holds one"
        self._writer.add(archive.FILES + FILE_NAME, [tomlkit.dumps(kept).encode()])

    def _add(self, name: str) -> None:
        if self._is_passing(name):
            return
        path = self._root / name
        if name in _OURS and path.is_symlink() and not path.exists():
            raise StorageError(
                f"{path} is a link to {path.readlink()}, which is not there. Connect that disk, or "
                "remove the link to back up without it."
            )
        try:
            with suppress(FileNotFoundError):  # somebody's scratch, gone since it was listed
                if reason := self._objection(name, path):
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

    def _is_passing(self, name: str) -> bool:
        if re.fullmatch(f"{GRAPH}/build-[^/]*", name) and (build := current_build(self._root)):
            return name != f"{GRAPH}/{build.folder}"
        return self._root / name in self._database or any(fnmatch(name, one) for one in _PASSING)

    def _objection(self, name: str, path: Path) -> str:
        if not archive.is_safe(name):
            return "not every system can use its name"
        if name.partition("/")[0] in _OURS:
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
        is_named_so = any(fnmatch(path.name.lower(), one) for one in _KEY_FILES)
        if is_named_so or _KEY_TEXT.search(start) or any(key in start for key in self._keys):
            return "it may hold a key or a password"
        return ""
