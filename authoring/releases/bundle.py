"""What an export writes. Its entries lie on disk, so that a set of any size fits in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from authoring.store.spool import Spool
from authoring.workspace import Workspace
from schemas.sets import Edition, Entry, Split

AT_ONCE = 100
"""Each step takes so many before the next begins, which is a third faster than one by one."""
Written = tuple[Entry, bytes]
"""An entry, and its JSON."""


class Entries:
    """They can be read any number of times, by one thread."""

    def __init__(self, folder: Path, documents: Iterable[str] = ()) -> None:
        self._kept = Spool(folder, map(str.encode, documents))
        self._count = len(self._kept)
        self._rest: Iterator[Written] = iter(())

    @classmethod
    def on_demand(cls, folder: Path, count: int, source: Iterator[Written]) -> Self:
        """Each is made once, when it is first read, so that a single reading parses none."""
        entries = cls(folder)
        entries._count, entries._rest = count, source
        return entries

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Entry]:
        return (entry for entry, _ in self.written())

    def count(self, split: Split | None) -> int:
        """Of one split, or of all."""
        return sum(entry.split == split for entry in self) if split else len(self)

    def written(self) -> Iterator[Written]:
        for start in range(0, self._count, AT_ONCE):
            places = range(start, min(start + AT_ONCE, self._count))
            if start < len(self._kept):
                documents = [self._kept[place] for place in places]
                yield from [(Entry.model_validate_json(one), one) for one in documents]
            else:
                batch = [next(self._rest) for _ in places]
                for _, document in batch:
                    self._kept.append(document)
                yield from batch
        next(self._rest, None)  # so that the source ends, and its transaction with it


@dataclass(frozen=True)
class Bundle:
    workspace: Workspace
    edition: Edition
    entries: Entries
    canary: str = ""
    answers: bool = True
    """If not, each entry has only what a solver is given, its topic, tier and split."""
