"""Reading real users' queries from a text file or a table, to set the quotas of report tasks."""

import re
from collections.abc import Iterator
from pathlib import Path

from authoring.errors import InputError
from authoring.reading.encoding import decode
from authoring.reading.tables import cell_text
from authoring.rules.text.words import collapse_spaces, fold
from exports.incoming.tables import Table, tables_in

MAX_QUERIES = 200_000
_QUERY_COLUMNS = (
    "query",
    "prompt",
    "question",
    "queries",
    "user query",
    "search query",
    "text",
    "message",
)
_COUNT_COLUMNS = ("count", "frequency")


def read_queries(path: Path) -> list[str]:
    """Return a file's queries, each repeated as often as it was asked.

    A row is one query, unless it has a `count`.
    """
    found: list[str] = []
    try:
        for query, count in _queries_with_counts(path):
            if len(found) + count > MAX_QUERIES:
                raise InputError(f"That is over {MAX_QUERIES:,} queries. Give a random sample.")
            if query := collapse_spaces(query.encode(errors="replace").decode()):
                found += [query] * count
    except UnicodeError as error:
        raise InputError("The file is not readable as text. Save it again as UTF-8.") from error
    if not found:
        raise InputError("The file holds no queries. Choose another.")
    return found


def _queries_with_counts(path: Path) -> Iterator[tuple[str, int]]:
    if path.suffix.lower() == ".txt":
        if "\0" in (text := decode(path.read_bytes())):
            raise InputError("This is not a text file. Save it as plain text, CSV or JSON Lines.")
        if "\t" not in text.strip().partition("\n")[0] and not text.lstrip().startswith('{"'):
            lines = [line for line in re.split(r"[\r\n\ufeff\x1a]", text) if line.strip()]
            if lines and fold(lines[0]) in _QUERY_COLUMNS:
                del lines[0]  # it is a heading
            yield from ((line, 1) for line in lines)
            return
    tables = [
        (table, name) for table in tables_in(path) if (name := _column(table, _QUERY_COLUMNS))
    ]
    if not tables:
        raise InputError(
            "No column is named query, prompt or question. "
            "Name one so, or give a .txt file with one query on each line."
        )
    for table, column in tables:
        counts = _column(table, _COUNT_COLUMNS)
        for number, row in table.rows():
            if isinstance(row, str):
                raise InputError(f"Row {number} cannot be read: {row}.")
            if isinstance(query := row.get(column), list | dict):
                raise InputError(f"The {column} in row {number} is not text. Give each row one.")
            if not (query := cell_text(query)).strip():
                continue
            count = cell_text(row.get(counts)).strip() if counts else "1"
            if not re.fullmatch(r"\d{1,12}(\.0)?", count):
                raise InputError(f"Row {number} has the count {count!r}. Write it in digits alone.")
            yield query, int(float(count))


def _column(table: Table, names: tuple[str, ...]) -> str:
    """Return the table's column that has the earliest of these names, or "" if none does."""
    columns = {fold(column.replace("_", " ")): column for column in reversed(table.columns)}
    return next((columns[name] for name in names if name in columns), "")
