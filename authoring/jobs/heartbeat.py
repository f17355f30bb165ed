"""Detecting dead workers by their heartbeats, since DBOS would never resume their jobs."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import NoReturn

from sqlmodel import select

from authoring.errors import StorageError
from authoring.store.database import Database, plain_errors
from authoring.store.tables import WorkerRow, now

SECONDS = 2.0
"""The time between a worker's heartbeats."""
MISSES = 15
"""The number of heartbeats in a row that a worker must miss to count as dead."""
_LEFT = datetime(2000, 1, 1, tzinfo=UTC)
"""The `seen_at` time that marks a worker which ended in good order."""


class Heartbeat:
    """Records a worker's heartbeats, and takes over the jobs of workers that have died.

    Another worker counts as dead when this one has beaten `MISSES` times and the other has not.

    Beats are counted and clocks never compared. So machines need not agree on the time, and a
    database that was away or busy for everybody makes nobody look dead.
    """

    def __init__(self, database: Database, name: str, take_over: Callable[[str], object]) -> None:
        self._database, self._name, self._take_over = database, name, take_over
        self._missed: dict[tuple[str, datetime], int] = {}

    def beat(self) -> None:
        """Record one heartbeat, and take over from each worker that has died or left."""
        with self._database.transaction() as db:
            db.merge(WorkerRow(name=self._name, seen_at=now()))
            others = db.exec(select(WorkerRow).where(WorkerRow.name != self._name))
            beats = [(other.name, other.seen_at) for other in others]
        self._missed = {beat: self._missed.get(beat, -1) + 1 for beat in beats}
        for (name, seen_at), missed in self._missed.items():
            if missed >= MISSES or seen_at == _LEFT:
                with plain_errors():
                    self._take_over(name)
                # The row is deleted last, so that a third worker takes over if this one dies in
                # between.
                with self._database.transaction() as db:
                    if (row := db.get(WorkerRow, name)) and row.seen_at == seen_at:
                        db.delete(row)

    def run(self) -> NoReturn:
        while True:
            time.sleep(SECONDS)
            with suppress(StorageError):  # the database may be restarting
                self.beat()


def record_worker_exit(database: Database, name: str) -> None:
    """Record that a worker has ended, so that the others take over its jobs without waiting."""
    with database.transaction() as db:
        db.merge(WorkerRow(name=name, seen_at=_LEFT))
