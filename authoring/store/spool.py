"""A list that is kept on disk, so that work on a set of any size fits in memory."""

import io
import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Generic, TypeVar

from authoring.errors import StorageError

T = TypeVar("T")


class Spool(Generic[T]):
    """An append-only list whose items are pickled to a temporary file. It is not thread-safe.

    The file has no name, so no other process can read it, and it vanishes when this process ends.
    """

    def __init__(self, folder: Path, items: Iterable[T] = ()) -> None:
        self._folder, self._offsets = folder, [0]
        try:
            raw = tempfile.TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
        except OSError as error:
            raise self._storage_error(error) from error
        self._file = io.BufferedRandom(raw, 1 << 16)
        weakref.finalize(self, raw.close)  # with no flush, which a full disk would refuse
        for item in items:
            self.append(item)

    def append(self, item: T) -> None:
        try:
            self._offsets.append(self._offsets[-1] + self._file.write(pickle.dumps(item)))
        except OSError as error:
            raise self._storage_error(error) from error

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, position: int) -> T:
        start, end = self._offsets[position : position + 2]
        try:
            self._file.seek(start)
            item: T = pickle.loads(self._file.read(end - start))
            self._file.seek(0, io.SEEK_END)
        except OSError as error:
            raise self._storage_error(error) from error
        return item

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))

    def _storage_error(self, error: OSError) -> StorageError:
        return StorageError(f"Cannot write in {self._folder}: {error.strerror}. Check the disk.")
