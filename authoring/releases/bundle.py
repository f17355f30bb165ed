"""The questions of a release, or a set's unchecked drafts, ready to be exported or graded.

The entries are kept in a temporary file, so that a set of any size fits in memory.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic_core import to_json

from authoring.store.spool import Spool
from authoring.workspace import Workspace
from schemas.sets import Edition, Entry, Split

BATCH_SIZE = 100
"""Entries go through each step this many at a time, which is a third faster than one by one."""


class Entries:
    """A list of entries, kept on disk as JSON. One thread can read it any number of times."""

    def __init__(self, folder: Path, documents: Iterable[str] = ()) -> None:
        self._stored = Spool(folder, map(str.encode, documents))
        self._count = len(self._stored)
        self._unread: Iterator[Entry] = iter(())

    @classmethod
    def lazy(cls, folder: Path, count: int, source: Iterator[Entry]) -> Self:
        """Return a list that takes its `count` entries from `source` when it is first read.

        A caller that reads the list only once thus never has to parse an entry back from disk.
        """
        entries = cls(folder)
        entries._count, entries._unread = count, source
        return entries

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Entry]:
        return (entry for batch in self.batches() for entry, _ in batch)

    def count(self, split: Split | None) -> int:
        """Count the entries in one split, or all of them if `split` is None."""
        return sum(entry.split == split for entry in self) if split else len(self)

    def batches(self) -> Iterator[list[tuple[Entry, bytes]]]:
        """Yield the entries in order, up to `BATCH_SIZE` at a time, each paired with its JSON."""
        for start in range(0, self._count, BATCH_SIZE):
            positions = range(start, min(start + BATCH_SIZE, self._count))
            if start < len(self._stored):
                documents = [self._stored[position] for position in positions]
                yield [(Entry.model_validate_json(document), document) for document in documents]
            else:
                entries = [next(self._unread) for _ in positions]
                batch = [(entry, to_json(entry)) for entry in entries]
                for _, document in batch:
                    self._stored.append(document)
                yield batch
        # Running the source to its end closes the transaction that it reads in.
        next(self._unread, None)


@dataclass(frozen=True)
class Bundle:
    """A release, or a set's unchecked drafts, with its entries and the workspace it came from."""

    workspace: Workspace
    edition: Edition
    entries: Entries
