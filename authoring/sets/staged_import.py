"""Storing an import in short transactions, hidden until the last, and clearing one that failed.

One import stores at a time, under a file lock that ends with its process. So whoever holds the lock
knows that any other unfinished import is dead.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TypeVar

from filelock import FileLock, Timeout
from sqlmodel import Session, col, delete, select, update

from authoring.errors import BacktrailError, ConflictError, StorageError
from authoring.questions import word_index
from authoring.questions.access import batches
from authoring.questions.inserting import delete_questions
from authoring.store import bulk
from authoring.store.database import Database
from authoring.store.hidden_questions import including_hidden
from authoring.store.tables import QuestionRow, UnfinishedImportRow
from authoring.workspace import Workspace
from schemas.base import new_id

T = TypeVar("T")


@dataclass(frozen=True)
class StagedImport:
    """An import that is being stored. Questions that carry its `id` are hidden until `finish`."""

    database: Database
    id: str = field(default_factory=new_id)

    def store_each(self, items: Iterable[T], store: Callable[[Session, T], None]) -> None:
        """Call `store` with each item and a transaction. Other writers get turns in between."""
        for turn in self.database.in_turns(items):
            with turn as (db, next_items), bulk.large_page_cache(db):
                self._own_row(db)
                for item in next_items:
                    store(db, item)

    def finish(self, db: Session) -> None:
        """Show all the import's questions, from the moment that this transaction commits."""
        db.delete(self._own_row(db))

    def _own_row(self, db: Session) -> UnfinishedImportRow:
        row = db.get(UnfinishedImportRow, self.id)
        if not row or row.abandoned:
            raise ConflictError(
                "Another process took this import for a dead one, and nothing was imported. Check "
                "that every machine uses the same workspace folder, then import again."
            )
        return row


@contextmanager
def staged_import(workspace: Workspace) -> Iterator[StagedImport]:
    """Wait for any other import, and begin one. What the block does not finish is removed."""
    database = workspace.database
    with _import_lock(workspace, wait=True):
        _clear_unfinished(database)
        staged = StagedImport(database)
        with database.transaction() as db:
            db.add(UnfinishedImportRow(id=staged.id))
        try:
            yield staged
        finally:
            # If the database has failed, the rows stay hidden and are cleared later.
            with suppress(BacktrailError):
                _clear_unfinished(database)


def clear_dead_imports(workspace: Workspace) -> None:
    """Delete the hidden rows that killed imports left, unless an import is running now."""
    # If it cannot be done now, they stay hidden until the next try.
    with suppress(Timeout, BacktrailError), _import_lock(workspace, wait=False):
        _clear_unfinished(workspace.database)


@contextmanager
def _import_lock(workspace: Workspace, *, wait: bool) -> Iterator[None]:
    """Hold the lock on storing imports. Without `wait`, raise `Timeout` if it is taken."""
    path = workspace.root / "locks" / "import"
    try:
        held = FileLock(path).acquire(timeout=-1 if wait else 0)
    except Timeout:
        raise
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}. Check the disk.") from error
    with held:
        yield


def _clear_unfinished(database: Database) -> None:
    """Delete every unfinished import with all that it stored. The caller holds the lock."""
    with database.transaction(writes=False) as db:
        import_ids = db.exec(select(UnfinishedImportRow.id)).all()
    for import_id in import_ids:
        with database.transaction() as db:
            mark = update(UnfinishedImportRow).filter_by(id=import_id).values(abandoned=True)
            if not db.exec(mark).rowcount:
                continue
        with database.transaction(writes=False) as db:
            own = select(QuestionRow.id).where(col(QuestionRow.import_id) == import_id)
            question_ids = db.exec(including_hidden(own)).all()
            words = word_index.words_by_batch(db, import_id)
        word_batches = ((batch, some) for batch in words for some in batches(words[batch]))
        for word_turn in database.in_turns(word_batches):
            with word_turn as (db, next_words):
                for batch, some in next_words:
                    word_index.remove(db, batch, some)
        for turn in database.in_turns(batches(question_ids)):
            with turn as (db, next_batches), bulk.large_page_cache(db):
                for ids in next_batches:
                    delete_questions(db, ids)
        with database.transaction() as db:
            db.exec(delete(UnfinishedImportRow).filter_by(id=import_id))
