"""This module writes files atomically, and stores a workspace's files under their hashes."""

import hashlib
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from authoring.errors import StorageError

_DESCRIPTORS = Path("/proc/self/fd")
_DAY = 24 * 60 * 60


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Write a file that appears complete or not at all.

    On Linux the file has no name until it is complete, so a killed backup or export leaves no
    hidden copy of the answers. `tempfile` cannot do that, because its unnamed files cannot be given
    a name afterwards. Other systems write to a hidden `.part` file.
    """
    scratch = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            nameless = _nameless(path.parent)
            with nameless or scratch.open("w+b") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
                if nameless:
                    with suppress(FileExistsError):
                        _name(nameless, path)
                        return
                    _name(nameless, scratch)  # a link cannot replace a file
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(
            f"Cannot write {path}: {error.strerror}. Check the name, the permissions and the disk."
        ) from error


def _nameless(folder: Path) -> BinaryIO | None:
    """Open a file with no name in this folder, or return None if the system or the disk cannot."""
    if hasattr(os, "O_TMPFILE") and _DESCRIPTORS.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "w+b")
    return None


def _name(stream: BinaryIO, path: Path) -> None:
    # Only when given src_dir_fd, which an absolute path ignores, does Python follow /proc's link.
    os.link(_DESCRIPTORS / str(stream.fileno()), path, src_dir_fd=stream.fileno())


def hash_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@dataclass(frozen=True)
class Files:
    folder: Path

    def put(self, content: bytes) -> str:
        sha256 = hashlib.sha256(content).hexdigest()
        if not self.path(sha256).exists():
            with whole_file(self.path(sha256)) as stream:
                stream.write(content)
        return sha256

    def take(self, file: Path, sha256: str) -> None:
        """Move a file from an `incoming` folder into the store, under its hash."""
        self.path(sha256).parent.mkdir(exist_ok=True)
        file.replace(self.path(sha256))

    @contextmanager
    def incoming(self) -> Iterator[Path]:
        """Yield a temporary folder, on the store's disk, for files that are still arriving."""
        try:
            self.folder.mkdir(exist_ok=True)
            self._sweep()
            with tempfile.TemporaryDirectory(dir=self.folder, prefix=".incoming-") as folder:
                yield Path(folder)
        except OSError as error:
            raise StorageError(
                f"Cannot write in {self.folder}: {error.strerror}. Check the disk."
            ) from error

    def _sweep(self) -> None:
        """Remove the `incoming` folders that killed processes left, after a day with no change."""
        for folder in self.folder.glob(".incoming-*"):
            with suppress(OSError):  # its process, or another sweep, may be removing it
                changed = max(path.lstat().st_mtime for path in (folder, *folder.rglob("*")))
                if time.time() - changed > _DAY:
                    shutil.rmtree(folder)

    def derived(self, sha256: str, name: str) -> Path:
        """Return the path for a file that is made from a stored file, such as its transcript."""
        (folder := self.folder / "derived" / sha256).mkdir(parents=True, exist_ok=True)
        return folder / name

    def get(self, sha256: str) -> bytes:
        try:
            return self.path(sha256).read_bytes()
        except OSError as error:
            raise StorageError(
                f"The saved copy {sha256[:12]} cannot be read from {self.folder}: "
                f"{error.strerror}. Restore that folder, or save the source again."
            ) from error

    def path(self, sha256: str) -> Path:
        return self.folder.joinpath(sha256[:2], sha256)
