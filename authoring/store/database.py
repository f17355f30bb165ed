"""Database connections, transactions and migrations.

On SQLite and PostgreSQL alike, only one transaction writes at a time, and a reader sees a
consistent snapshot. So a use case may read, decide and write in one transaction, with no thought
for locks, races or deadlocks.
"""

import sqlite3
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, IntegrityError
from sqlmodel import Session, create_engine, delete, select

from authoring.errors import ConflictError, InputError, StorageError
from authoring.store.hidden_questions import hide_questions
from authoring.store.tables import VersionRow

T = TypeVar("T")

MIGRATIONS = Path(__file__).with_name("migrations")
SQLITE_FILE = "backtrail.db"
_LOCK_TIMEOUT_SECONDS = 30  # how long to wait for a lock
_TURN_SECONDS = 0.3  # how long a long change writes before it commits and lets others in
_UNCONTESTED_SECONDS = 0.005  # a lock that takes longer to get was held by somebody else
_WRITERS_LOCK = int.from_bytes(b"backtrai")
_POSTGRESQL_OPTIONS = {
    "client_encoding": "utf8",
    "connect_timeout": "10",
    "tcp_user_timeout": "30000",  # a server that has vanished must not hang a page
}


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn database errors into Backtrail's own. The driver's messages never hold the password."""
    try:
        yield
    except IntegrityError as error:
        raise ConflictError("Somebody changed this at the same moment. Try again.") from error
    except DBAPIError as error:
        reason = str(error.orig).partition("\n")[0].rstrip(".")
        if isinstance(error, DataError):
            raise InputError(f"The database cannot hold that value: {reason}.") from error
        raise StorageError(
            f"The workspace's database could not be used, and nothing was changed: {reason}. "
            "Check its disk and permissions, or its server and [database] url, then try again."
        ) from error


def migrations() -> list[str]:
    """Return the numbers of the migrations that this version has, oldest first."""
    return sorted(file.name.split("_")[0] for file in MIGRATIONS.glob("versions/*_*.py"))


def migration_of(connection: Connection) -> str | None:
    """Return the number of the last migration run on a database, or None if it is new."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    number: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return number


def migrate(db: Session, to: str = "head") -> None:
    """Run the migrations up to `to`, and record which version of Backtrail ran them."""
    from alembic import command, config

    options = config.Config(attributes={"connection": db.connection()})
    options.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(options, to)
    db.exec(delete(VersionRow))
    db.add(VersionRow(version=version("backtrail")))
    db.flush()


def sqlite_url(root: Path) -> str:
    return URL.create("sqlite", database=str(root / SQLITE_FILE)).render_as_string()


class Database:
    """A workspace's database, on SQLite or PostgreSQL. One from a newer Backtrail is refused."""

    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        hide_questions(self.engine)
        self._engines = {
            writes: self.engine.execution_options(writes=writes) for writes in (False, True)
        }
        self._write_lock, self._queue_lock = threading.Lock(), threading.Lock()
        self.migration()

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[Session]:
        """Yield a session that commits on a clean exit and rolls back on any error.

        With `writes`, the transaction holds the one write lock, so call no outside service inside
        it.
        """
        with (
            self._turn_to_write() if writes else nullcontext(),
            plain_errors(),
            Session(self._engines[writes], expire_on_commit=False, info={"writes": writes}) as db,
            db.begin(),
        ):
            yield db

    def in_turns(
        self, items: Iterable[T]
    ) -> Iterator[AbstractContextManager[tuple[Session, Iterator[T]]]]:
        """Split a long change into short transactions, so that other writers are not kept out.

        Enter each turn that is yielded. It gives a transaction, and an iterator over the next items
        that ends when the turn's time is up.
        """
        remaining = iter(items)

        @contextmanager
        def turn(first: T) -> Iterator[tuple[Session, Iterator[T]]]:
            with self.transaction() as db:
                db.connection()  # takes the lock, so that waiting is not counted as the turn
                yield db, _until(time.monotonic() + _TURN_SECONDS, first, remaining)

        for position, first in enumerate(remaining):
            if position:
                self._give_way()
            yield turn(first)

    def _give_way(self) -> None:
        """Let waiting writers go first and, if there were any, leave them the lock for a turn.

        One click may take several transactions, and a process's threads queue one at a time. Each
        of those would otherwise wait for a whole turn of the long change.
        """
        began = time.monotonic()
        with self.transaction() as db:
            db.connection()
            had_to_wait = time.monotonic() - began > _UNCONTESTED_SECONDS
        if had_to_wait:
            time.sleep(_TURN_SECONDS)

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        """Wait until no other thread of this process is writing.

        Writers queue here before they take a connection, which leaves the connections to readers.
        """
        deadline = time.monotonic() + _LOCK_TIMEOUT_SECONDS
        with (
            self._queue_lock
        ):  # so that a thread that has just had its turn cannot take the next too
            has_turn = self._write_lock.acquire(timeout=max(0, deadline - time.monotonic()))
        if not has_turn:
            raise StorageError(
                "The workspace's database is busy with a long change, and nothing was changed. "
                "Try again in a minute."
            )
        try:
            yield
        finally:
            self._write_lock.release()

    def migration(self) -> str | None:
        """Return the number of the last migration run here, if any. Raise if it is unknown."""
        with self.transaction(writes=False) as db:
            current = migration_of(db.connection())
            if current not in (None, *migrations()):
                raise StorageError(
                    f"This workspace was last used with Backtrail "
                    f"{db.exec(select(VersionRow.version)).first()} (format {current}), which is "
                    f"newer than this Backtrail {version('backtrail')}. Upgrade to open it."
                )
        return current


def _until(deadline: float, first: T, others: Iterator[T]) -> Iterator[T]:
    """Yield `first`, and then take items from `others` until the deadline has passed."""
    yield first
    while time.monotonic() < deadline:
        try:
            yield next(others)
        except StopIteration:
            return


def _engine(address: str) -> Engine:
    """Make the engine for a database URL. No error from here quotes the URL's password."""
    advice = (
        "The database url cannot be used. It should look like postgresql://user:password@host/name,"
        " with %40 for an @ in the password. Leave it out for SQLite."
    )
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise InputError(advice) from None  # the cause may quote the password
    if url.drivername == "sqlite":
        engine = create_engine(url, max_overflow=-1)
        event.listen(engine, "connect", _prepare_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
        return engine
    if url.get_backend_name() not in ("postgresql", "postgres") or not url.database:
        raise InputError(advice)
    if "@" in f"{url.host}{url.database}":  # the rest of a password, which an error would show
        raise InputError(advice)
    url = url.set(drivername="postgresql+psycopg", query={**_POSTGRESQL_OPTIONS, **url.query})
    engine = create_engine(url, pool_pre_ping=True, pool_timeout=None)
    event.listen(engine, "begin", _begin_postgresql)
    event.listen(engine, "before_cursor_execute", _without_nul, retval=True)
    return engine


def _begin_postgresql(connection: Connection) -> None:
    """Begin a reader's transaction on a snapshot, or a writer's by taking the write lock."""
    if not connection.get_execution_options().get("writes", True):
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        return
    connection.exec_driver_sql(
        # At a stricter level, a writer would see the data as it was before it waited for the lock.
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
        f"SET LOCAL lock_timeout = '{_LOCK_TIMEOUT_SECONDS}s';"
        # A machine that loses power while it holds the lock must not keep it.
        "SET LOCAL idle_in_transaction_session_timeout = '1min';"
        f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})"
    )


def _without_nul(
    _connection: object, _cursor: object, statement: str, parameters: Any, *_: object
) -> tuple[str, Any]:
    """Replace each NUL in a statement's parameters, since PostgreSQL's text cannot hold one.

    JSON documents are not affected, because they escape theirs.
    """

    def clean(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: clean(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(clean, value))
        return value.replace("\0", "\N{REPLACEMENT CHARACTER}") if isinstance(value, str) else value

    return statement, clean(parameters)


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    """Set up a new SQLite connection: its lock timeout, foreign keys and write-ahead log."""
    connection.isolation_level = None  # we begin transactions ourselves
    connection.execute(f"PRAGMA busy_timeout = {_LOCK_TIMEOUT_SECONDS * 1000}")
    connection.execute("PRAGMA foreign_keys = ON")
    deadline = time.monotonic() + _LOCK_TIMEOUT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            # The first switch to WAL does not wait for another process's lock.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _begin_sqlite(connection: Connection) -> None:
    # SQLite ignores row locks, so a writer takes the whole database before it reads.
    if not connection.get_execution_options().get("writes", True):
        connection.exec_driver_sql("BEGIN")
        return
    with _next_in_line(Path(f"{connection.engine.url.database}-queue")):
        connection.exec_driver_sql("BEGIN IMMEDIATE")


@contextmanager
def _next_in_line(file: Path) -> Iterator[None]:
    """Hold a lock on `file`, which makes this process the next to get SQLite's write lock.

    SQLite's waiting writers only poll, so without this a busy process could keep the others out
    indefinitely. On Windows no lock is taken.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # SQLite says better what is wrong with the folder
                fcntl.flock(stack.enter_context(file.open("ab")), fcntl.LOCK_EX)
        yield
