"""Inserting many rows at once, faster than SQLAlchemy does."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Dialect
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, SQLModel

_CACHE_KB = 100_000


@contextmanager
def large_page_cache(db: Session) -> Iterator[None]:
    """Enlarge SQLite's page cache for a block, so that a big insert keeps its indexes in memory."""
    connection = db.connection()
    if connection.dialect.name != "sqlite":
        yield
        return
    usual_size = connection.exec_driver_sql("PRAGMA cache_size").scalar()
    connection.exec_driver_sql(f"PRAGMA cache_size = -{_CACHE_KB}")
    try:
        yield
    finally:
        connection.exec_driver_sql(f"PRAGMA cache_size = {usual_size}")


def insert_many(
    db: Session, table: type[SQLModel], columns: str, rows: Iterable[Sequence[object]]
) -> None:
    """Insert rows through the driver's own cursor: `executemany` on SQLite, COPY on PostgreSQL.

    `columns` has the names of each row's values, separated by spaces. The model's defaults are not
    filled in, and no text may hold a NUL.

    SQLAlchemy's `insert` takes several times as long for each row. An import stores about twenty
    rows for each question.
    """
    connection, names = db.connection(), columns.split()
    target = f"{table.__tablename__} ({', '.join(names)})"
    rows = _for_driver(connection.dialect, table, names, rows)
    cursor: Any = connection.connection.cursor()
    driver_error = connection.dialect.loaded_dbapi.Error
    try:
        if connection.dialect.name == "sqlite":
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join('?' * len(names))})", rows)
        else:
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
    except driver_error as error:
        raise DBAPIError.instance(target, None, error, driver_error) from error
    finally:
        cursor.close()


def _for_driver(
    dialect: Dialect, table: type[SQLModel], names: list[str], rows: Iterable[Sequence[object]]
) -> Iterator[Sequence[object]]:
    """Convert the values that the driver cannot take as they are, such as times."""
    columns = SQLModel.metadata.tables[str(table.__tablename__)].columns
    converters = [
        (position, convert)
        for position, name in enumerate(names)
        if (convert := columns[name].type.dialect_impl(dialect).bind_processor(dialect))
    ]
    if not converters:
        yield from rows
        return
    for values in map(list, rows):
        for position, convert in converters:
            values[position] = convert(values[position])
        yield values
