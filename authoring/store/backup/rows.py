"""Dumping tables to lines of JSON and loading them again, in one form for both databases.

The tables' definitions come from the database and not from `tables.py`, since they may be an older
version's.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime
from typing import Any

from sqlalchemy import Connection, MetaData, NullPool, Table, create_engine, func, inspect, select
from sqlmodel import Session

from authoring.store.database import migrate
from authoring.store.hidden_questions import including_hidden

_NOT_BACKED_UP = {"alembic_version", "login", "worker"}
_BATCH_ROWS, _BATCH_BYTES = 200, 1 << 20
_PARSERS: dict[type, Callable[[str], object]] = {
    datetime: datetime.fromisoformat,
    date: date.fromisoformat,
    bytes: bytes.fromhex,
}


def tables_at(connection: Connection, migration: str) -> list[Table]:
    """Return the tables to back up at a migration, each after the tables that it refers to."""
    # On SQLite the job queue's tables stand among ours, so see which the migrations make.
    with create_engine("sqlite://", poolclass=NullPool).begin() as blank, Session(blank) as db:
        migrate(db, migration)
        ours = set(inspect(blank).get_table_names()) - _NOT_BACKED_UP
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in ours)
    return found.sorted_tables


def holds_tables(connection: Connection) -> bool:
    """Return whether the database has any table at all, Backtrail's or not."""
    database = inspect(connection)
    schemas = set(database.get_schema_names()) - {"information_schema"}
    return any(database.get_table_names(schema) for schema in schemas)


def dump(connection: Connection, table: Table) -> Iterator[bytes]:
    """Yield each row of a table as a line of JSON.

    An unfinished import is dumped as it stands, so it is still hidden after a restore.
    """
    query = including_hidden(table.select()).execution_options(yield_per=_BATCH_ROWS)
    with connection.execute(query) as rows:
        names = list(rows.keys())
        for row in rows:
            yield json.dumps(dict(zip(names, row, strict=True)), default=_as_text).encode() + b"\n"


def load(connection: Connection, table: Table, lines: Iterable[bytes]) -> None:
    """Insert the lines that `dump` wrote into a table, and move its id sequence past them."""
    parsers = {column.name: _PARSERS.get(column.type.python_type) for column in table.columns}
    batch: list[dict[str, Any]] = []
    size = 0
    for line in lines:
        row = json.loads(line)
        for name, value in row.items():
            if (parse := parsers[name]) and value is not None:
                row[name] = parse(value)
        batch.append(row)
        if (size := size + len(line)) > _BATCH_BYTES:
            connection.execute(table.insert(), batch)
            batch, size = [], 0
    if batch:
        connection.execute(table.insert(), batch)
    if connection.dialect.name == "postgresql" and (key := table.autoincrement_column) is not None:
        quoted = connection.dialect.identifier_preparer.format_table(table)
        sequence = func.pg_get_serial_sequence(quoted, key.name)
        connection.execute(select(func.setval(sequence, func.max(key))))


def _as_text(value: object) -> str:
    """Encode a time, a date or bytes, for which JSON has no form of its own."""
    match value:
        case datetime():  # SQLite keeps UTC without saying so
            return value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC).isoformat()
        case date():
            return value.isoformat()
        case bytes():
            return value.hex()
    raise TypeError(f"a backup has no form for a {type(value).__name__}")
