"""A workspace's stored files, each kept under the SHA-256 hash of its content."""

import hashlib
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from authoring.atomic_files import atomic_write
from authoring.errors import StorageError

_DAY = 24 * 60 * 60


def hash_of(file: Path) -> str:
    """Return the SHA-256 hash of a file's content, in hexadecimal."""
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@dataclass(frozen=True)
class Files:
    """A folder of files, each named by the hash of its content."""

    folder: Path

    def put(self, content: bytes) -> str:
        """Store this content, unless it is already stored, and return its hash."""
        sha256 = hashlib.sha256(content).hexdigest()
        if not self.path(sha256).exists():
            with atomic_write(self.path(sha256)) as stream:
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
