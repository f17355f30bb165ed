"""The `csv` export format: a table for people, which a spreadsheet opens without running a cell."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from exports.formats import AddEntry, ExportInfo
from exports.formula_escaping import escape_formula
from exports.rows import as_text, columns, flat_row, open_csv
from schemas.sets import Entry


@contextmanager
def writer(info: ExportInfo, path: Path) -> Iterator[AddEntry]:
    """Write a CSV row for each entry, with any cell that looks like a formula escaped."""
    # Without the byte-order mark, Excel guesses another encoding.
    with open_csv(path, columns(info), "utf-8-sig") as write_row:

        def add(entry: Entry, _json: bytes) -> None:
            row = flat_row(info, entry)
            write_row({name: escape_formula(as_text(value)) for name, value in row.items()})

        yield add
