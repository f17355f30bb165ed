"""Writing a file so that it appears complete or not at all, even if the process is killed."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from authoring.errors import StorageError

_PREFIX, _SUFFIX = ".backtrail-", ".part"
_LOCK = "lock"


@contextmanager
def atomic_write(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Yield a stream whose content replaces the file at `path` if the block ends without an error.

    The new file has the permissions `mode`, less the umask. Missing folders are made.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(path.parent) as folder:
            (new := folder / "new").touch(mode)
            with new.open("w+b") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            new.replace(path)
    except OSError as error:
        raise StorageError(
            f"Cannot write {path}: {error.strerror}. Check the name, the permissions and the disk."
        ) from error


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yield a hidden temporary folder in `parent`, which only this user can read.

    The folder is locked while it is in use. Unlocked ones were left by killed processes and may
    hold answers, so they are removed first.
    """
    from filelock import FileLock

    for folder in parent.glob(f"{_PREFIX}*{_SUFFIX}"):
        with suppress(OSError):  # it is in use, or somebody else's
            # An empty folder may be so new that its process has yet to lock it.
            if any(entry.name != _LOCK for entry in folder.iterdir()):
                with FileLock(folder / _LOCK, timeout=0):
                    pass
                shutil.rmtree(folder)
    with (
        # Once the lock is released, another process may be removing the folder too.
        tempfile.TemporaryDirectory(_SUFFIX, _PREFIX, parent, ignore_cleanup_errors=True) as name,
        FileLock(Path(name, _LOCK)),
    ):
        yield Path(name)
