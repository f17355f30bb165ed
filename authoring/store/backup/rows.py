"""Tables as lines of JSON, which are the same from either database.

The tables are read from the database and not from `tables.py`, as they may be an older version's.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime
from typing import Any

from sqlalchemy import Connection, MetaData, NullPool, Table, create_engine, func, inspect, select
from sqlmodel import Session

from authoring.store.database import migrate

_NOT_KEPT = {"alembic_version", "login", "worker"}
_BATCH_ROWS, _BATCH_BYTES = 200, 1 << 20
_READERS: dict[type, Callable[[str], object]] = {
    datetime: datetime.fromisoformat,
    date: date.fromisoformat,
    bytes: bytes.fromhex,
}


def tables_at(connection: Connection, migration: str) -> list[Table]:
    """Each after those that it refers to."""
    # On SQLite the job queue's tables stand among ours, so see which the migrations make.
    with create_engine("sqlite://", poolclass=NullPool).begin() as blank, Session(blank) as db:
        migrate(db, migration)
        ours = set(inspect(blank).get_table_names()) - _NOT_KEPT
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in ours)
    return found.sorted_tables


def holds_tables(connection: Connection) -> bool:
    database = inspect(connection)
    schemas = set(database.get_schema_names()) - {"information_schema"}
    return any(database.get_table_names(schema) for schema in schemas)


def dump(connection: Connection, table: Table) -> Iterator[bytes]:
    with connection.execute(table.select().execution_options(yield_per=_BATCH_ROWS)) as rows:
        names = list(rows.keys())
        for row in rows:
            yield json.dumps(dict(zip(names, row, strict=True)), default=_as_text).encode() + b"\n"


def load(connection: Connection, table: Table, lines: Iterable[bytes]) -> None:
    readers = {column.name: _READERS.get(column.type.python_type) for column in table.columns}
    batch: list[dict[str, Any]] = []
    size = 0
    for line in lines:
        row = json.loads(line)
        for name, value in row.items():
            if (read := readers[name]) and value is not None:
                row[name] = read(value)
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
    match value:
        case datetime():  # SQLite keeps UTC without saying so
            return value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC).isoformat()
        case date():
            return value.isoformat()
        case bytes():
            return value.hex()
    raise TypeError(f"a backup has no form for a {type(value).__name__}")
