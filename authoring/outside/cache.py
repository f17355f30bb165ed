"""This module keeps JSON values on disk for a day, for every process of a workspace."""

import contextlib
import hashlib
import json
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import diskcache  # type: ignore[import-untyped]

LIFETIME = 24 * 60 * 60
"""A value is kept for this many seconds."""
_LOCK_SECONDS = 5
_LARGEST_ROW = 2**30


class _JsonOnlyDisk(diskcache.JSONDisk):  # type: ignore[misc]
    """This serialiser reads only JSON. `JSONDisk` would still unpickle a row that asked for it."""

    def fetch(self, mode: int, filename: str | None, value: object, read: bool) -> Any:
        if mode != diskcache.core.MODE_RAW or not isinstance(value, bytes):
            raise ValueError("The cached row does not hold JSON.")
        return super().fetch(mode, filename, value, read)


class JsonCache:
    """This cache holds the values of one service. Several services may share its folder.

    A cache that is damaged or cannot be written behaves as an empty one.
    """

    def __init__(self, folder: Path, service: str) -> None:
        self._file: Path = folder / diskcache.core.DBNAME
        self._service = service
        self._lock = threading.Lock()
        self._cache: diskcache.Cache | None = None
        self._inode = 0

    def get(self, key: str) -> Any:
        """Return the value that was put under this key, or None."""
        with self._ignoring_faults():
            if self._file.exists():
                return self._open().get(self._digest(key))
        return None

    def put(self, key: str, value: object) -> None:
        with self._ignoring_faults():
            self._open().set(self._digest(key), value, expire=LIFETIME)

    def _digest(self, key: str) -> str:
        return hashlib.sha256(json.dumps([self._service, key]).encode()).hexdigest()

    def _open(self) -> diskcache.Cache:
        """Return the open database. It is opened again if its file was removed or replaced."""
        with self._lock:
            is_same_file = self._file.exists() and self._file.stat().st_ino == self._inode
            if self._cache is None or not is_same_file:
                self._cache = diskcache.Cache(
                    self._file.parent,
                    timeout=_LOCK_SECONDS,
                    disk=_JsonOnlyDisk,
                    disk_min_file_size=_LARGEST_ROW,  # Every value stays in the database's file.
                    sqlite_mmap_size=0,  # A mapped file that is cut short would crash the process.
                )
                self._inode = self._file.stat().st_ino
            return self._cache

    @contextlib.contextmanager
    def _ignoring_faults(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, zlib.error, diskcache.Timeout):
            pass  # The disk refuses, the database is busy, or one value is damaged.
        except sqlite3.OperationalError:
            self._cache = None  # The next use opens the database again.
        except sqlite3.DatabaseError:
            self._discard()

    def _discard(self) -> None:
        """Remove a damaged database, so that the next `put` starts a new one."""
        self._cache = None
        for ending in ("-wal", "-shm", ""):
            with contextlib.suppress(OSError):
                Path(f"{self._file}{ending}").unlink()
