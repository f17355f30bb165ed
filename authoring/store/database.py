"""Connections, transactions and migrations.

On SQLite and PostgreSQL alike, writers take turns and a reader sees one moment. So a use case may
read, decide and write in one transaction, with no thought for locks, races or deadlocks.
"""

import sqlite3
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, IntegrityError
from sqlmodel import Session, create_engine, delete, select

from authoring.errors import ConflictError, InputError, StorageError
from authoring.store.tables import VersionRow

MIGRATIONS = Path(__file__).with_name("migrations")
SQLITE_FILE = "backtrail.db"
_PATIENCE = 30  # seconds to wait for a lock
_WRITERS_LOCK = int.from_bytes(b"backtrai")
_POSTGRESQL = {
    "client_encoding": "utf8",
    "connect_timeout": "10",
    "tcp_user_timeout": "30000",  # a server that has vanished must not hang a page
}


@contextmanager
def plain_errors() -> Iterator[None]:
    """Put a database's errors in words. The driver's own never hold the password."""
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
    """Oldest first."""
    return sorted(file.name.split("_")[0] for file in MIGRATIONS.glob("versions/*_*.py"))


def migration_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    number: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return number


def migrate(db: Session, to: str = "head") -> None:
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
    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        self._engines = {one: self.engine.execution_options(writes=one) for one in (False, True)}
        self._turn, self._next = threading.Lock(), threading.Lock()
        self.migration()

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[Session]:
        """Commit on a clean exit and roll back on any error. Call no outside service inside."""
        with (
            self._writing() if writes else nullcontext(),
            plain_errors(),
            Session(self._engines[writes], expire_on_commit=False, info={"writes": writes}) as db,
            db.begin(),
        ):
            yield db

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A process's writers queue here, so that they leave its connections to the readers."""
        deadline = time.monotonic() + _PATIENCE
        with self._next:  # so that a thread that has just had its turn cannot take the next too
            has_turn = self._turn.acquire(timeout=max(0, deadline - time.monotonic()))
        if not has_turn:
            raise StorageError(
                "The workspace's database is busy with a long change, and nothing was changed. "
                "Try again in a minute."
            )
        try:
            yield
        finally:
            self._turn.release()

    def migration(self) -> str | None:
        """The last that was run here, if any. One from a newer Backtrail is refused."""
        with self.transaction(writes=False) as db:
            current = migration_of(db.connection())
            if current not in (None, *migrations()):
                raise StorageError(
                    f"This workspace was last used with Backtrail "
                    f"{db.exec(select(VersionRow.version)).first()} (format {current}), which is "
                    f"newer than this Backtrail {version('backtrail')}. Upgrade to open it."
                )
        return current


def _engine(address: str) -> Engine:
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
    url = url.set(drivername="postgresql+psycopg", query={**_POSTGRESQL, **url.query})
    engine = create_engine(url, pool_pre_ping=True, pool_timeout=None)
    event.listen(engine, "begin", _begin_postgresql)
    event.listen(engine, "before_cursor_execute", _without_nul, retval=True)
    return engine


def _begin_postgresql(connection: Connection) -> None:
    if not connection.get_execution_options().get("writes", True):
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        return
    connection.exec_driver_sql(
        # At a stricter level, a writer would see the moment before it began to wait.
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
        f"SET LOCAL lock_timeout = '{_PATIENCE}s';"
        # A machine that loses power in its turn must not keep the turn.
        "SET LOCAL idle_in_transaction_session_timeout = '1min';"
        f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})"
    )


def _without_nul(
    _connection: object, _cursor: object, statement: str, parameters: Any, *_: object
) -> tuple[str, Any]:
    """PostgreSQL's text cannot hold a NUL. Documents escape theirs; any other is replaced."""

    def clean(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: clean(one) for key, one in value.items()}
        if isinstance(value, list):
            return list(map(clean, value))
        return value.replace("\0", "\N{REPLACEMENT CHARACTER}") if isinstance(value, str) else value

    return statement, clean(parameters)


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # we begin transactions ourselves
    connection.execute(f"PRAGMA busy_timeout = {_PATIENCE * 1000}")
    connection.execute("PRAGMA foreign_keys = ON")
    deadline = time.monotonic() + _PATIENCE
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
    """SQLite's waiting writers only poll, so a busy process could keep the others out for good."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # SQLite says better what is wrong with the folder
                fcntl.flock(stack.enter_context(file.open("ab")), fcntl.LOCK_EX)
        yield
