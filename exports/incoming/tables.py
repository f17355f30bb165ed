"""This module reads any file of rows as a table, whatever its name and however it was saved."""

import itertools
import json
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from authoring.errors import InputError
from authoring.reading import jsonl
from authoring.reading.encoding import encoding_of
from authoring.reading.tables import (
    HEADER_SEARCH_LINES,
    SAMPLE_LENGTH,
    cell_text,
    delimiter_of,
    parse_nested_cell,
    split_rows,
)
from authoring.rules.text.locators import column_letters
from exports.incoming.columns import is_header, normalise_name

Row = dict[str, Any]
Rows = Iterator[tuple[int, Row | str]]
Cells = Iterator[tuple[int, list[Any] | str]]
WHOLE_LINE = "whole line"
"""Backtrail's own `jsonl` is read as this one column, which holds each line unparsed."""
TOO_MANY_CELLS = "it has more cells than the header; put quotes round each long cell"
_OWN_LINE = re.compile(r'"format":\s*"backtrail/\d')
# Text that opens like "[2020] Art" is not JSON.
_JSON_OPENING = re.compile(r'\s*(\{|\[(?!\d+\][ \t]*\S)\s*[{\[\]"\d])')
_KINDS = "CSV, TSV, XLSX, JSON, JSON Lines or Parquet"


@dataclass(frozen=True)
class Table:
    """A table is the named columns and numbered rows of one file or one sheet."""

    name: str
    columns: list[str]
    rows: Callable[[], Rows]
    """Calling this yields each row's number, with its cells or what is wrong with it."""
    kind: str
    """This is "text" for CSV, "sheet", "records" for JSON or Parquet, or "own" for our `jsonl`."""
    encoding: str = ""
    """The encoding is given only for text that is not Unicode."""
    delimiter: str = ""
    """The delimiter is given only for CSV and its relatives."""
    row_label: str = "Row"
    """A message calls one of the table's rows by this word."""


def flatten(row: Row) -> Row:
    """Give each field of an object inside a row a column of its own, such as `metadata.topic`."""
    flat: Row = {}
    for key, cell in row.items():
        value = parse_nested_cell(cell) if normalise_name(key) == "metadata" else cell
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}": inner_value for inner, inner_value in value.items()}
        else:
            flat[key] = value
    return flat


@dataclass(frozen=True)
class TableShape:
    """A shape says what a caller expects of a table. The defaults describe a table of questions."""

    is_header: Callable[[list[str]], bool] = is_header
    """This tells whether some names include the columns that the caller needs."""
    prepare_row: Callable[[Row], Row] = flatten
    """This is applied to each row before the table's columns are listed."""
    bare_column: str = ""
    """If a column is named here, an item of a JSON array that is no object is that cell."""


QUESTIONS = TableShape()


def is_workbook(path: Path) -> bool:
    """Tell whether a ZIP file is a spreadsheet, and not an archive of other files."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except NotImplementedError as error:  # A damaged header can claim any version of the format.
        raise zipfile.BadZipFile(str(error)) from error
    return "mimetype" in names or any(name.startswith("xl/workbook.") for name in names)


def tables_in(path: Path, encoding: str = "", shape: TableShape = QUESTIONS) -> list[Table]:
    """Return a file's table, or one for each sheet. The contents decide the kind, not the name."""
    with path.open("rb") as file:
        start = file.read(64)
    if start.startswith((b"age-encryption.org/", b"-----BEGIN AGE ENCRYPTED")):
        raise InputError(
            f"{path.name} is encrypted with age. Open it first with "
            "'age --decrypt -o questions.zip FILE' (and '-i KEYFILE' if it was made for your key), "
            "then import questions.zip."
        )
    if start.startswith(b"PAR1"):
        return [_read_parquet(path, shape)]
    if start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return _read_sheets(path, shape)
    if start.startswith(b"\x1f\x8b"):
        return [_read_json_lines(path, encoding or "utf-8", shape)]
    encoding = encoding or encoding_of(path)
    with path.open(encoding=encoding, errors="replace", newline="") as text:
        sample = text.read(SAMPLE_LENGTH).lstrip("\ufeff")
    if not sample.strip():
        return []
    if "\0" in sample[:16] or sample.startswith("%PDF"):
        raise InputError(f"{path.name} is not a table. Save it as {_KINDS}.")
    if not _JSON_OPENING.match(sample):
        is_lines = path.suffix.lower() in (".jsonl", ".ndjson") and re.search(r"(?m)^\{", sample)
        if is_lines:
            return [_read_json_lines(path, encoding, shape)]
        return [_read_delimited(path, encoding, sample, shape)]
    if _is_json_lines(path, sample):
        return [_read_json_lines(path, encoding, shape)]
    return [_read_json_document(path, encoding, shape)]


def _is_json_lines(path: Path, sample: str) -> bool:
    """Tell whether a file that opens as JSON has an object on each line, and not one document."""
    first, _, rest = sample.strip().partition("\n")
    if not first.startswith("{") or first.strip() == "{":
        return False
    if path.suffix.lower() != ".json":
        return True
    outside_strings = re.sub(r'"(?:[^"\\]|\\.)*+"', "", first)
    return bool(rest) and outside_strings.count("{") <= outside_strings.count("}")


def _read_delimited(path: Path, encoding: str, sample: str, shape: TableShape) -> Table:
    delimiter = delimiter_of(sample, shape.is_header)
    # A space after the delimiter is padding, but in Backtrail's own files it is text.
    padded = not re.match(r"id,question,answer\b|problem,answer,", sample)

    def cells() -> Cells:
        with path.open(encoding=encoding, errors="surrogateescape", newline="") as text:
            try:
                lines = itertools.chain([text.readline().lstrip("\ufeff")], text)
                kept = (line for line in lines if line != "\x1a")
                yield from split_rows(kept, delimiter, padded=padded)
            except UnicodeError as error:
                raise InputError(
                    f"{path.name} is not readable as text. Save it again as UTF-8."
                ) from error

    table = _table_from_cells(path.name, cells, "text", shape)
    return replace(table, encoding=_unless_unicode(encoding), delimiter=delimiter)


def _read_sheets(path: Path, shape: TableShape) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    from authoring.reading.spreadsheets import check_area

    def table(book: CalamineWorkbook, name: str) -> Table:
        sheet = book.get_sheet_by_name(name)
        rows = sheet.iter_rows if sheet.end else list
        return _table_from_cells(name, lambda: enumerate(rows(), 1), "sheet", shape)

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_area(archive)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        visible = (
            metadata
            for metadata in book.sheets_metadata
            if metadata.visible == SheetVisibleEnum.Visible
        )
        return [table(book, metadata.name) for metadata in visible]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path.name} cannot be read as a workbook ({error}). "
            "Save it again as XLSX, with no password."
        ) from error


def _table_from_cells(name: str, cells: Callable[[], Cells], kind: str, shape: TableShape) -> Table:
    """Find the header among rows of cells, and name the cells of the rows below it."""
    filled = ((n, row) for n, row in cells() if isinstance(row, list) and not _is_empty(row))
    top = [
        (n, [cell_text(cell).strip() for cell in row])
        for n, row in itertools.islice(filled, HEADER_SEARCH_LINES)
    ]
    start, names = _find_header(top, shape)
    columns: list[str] = []
    for n, given in enumerate(names, 1):
        label = given.encode(errors="replace").decode() or f"column {column_letters(n)}"
        columns.append(f"{label} ({column_letters(n)})" if label in columns else label)

    def rows() -> Rows:
        for number, row in cells():
            if number <= start or _is_empty(row) or row == names:
                continue
            if isinstance(row, str):
                yield number, row
            elif not _is_empty(row[len(columns) :]):
                yield number, TOO_MANY_CELLS
            else:
                yield number, shape.prepare_row(dict(zip(columns, row, strict=False)))

    inner = column_names(itertools.islice(rows(), HEADER_SEARCH_LINES))
    return Table(name, list(dict.fromkeys(columns + inner)), rows, kind)


def _find_header(top: list[tuple[int, list[str]]], shape: TableShape) -> tuple[int, list[str]]:
    """Return the first row that names the expected columns, or else that spans the table.

    One column may lack a name, as a column of row numbers often does.
    """
    counts = Counter(n for _, row in top for n, cell in enumerate(row) if cell)
    usual = {n for n, count in counts.items() if count * 2 >= len(top)}
    enough = max(len(usual) - 1, 2)

    def span(numbered_row: tuple[int, list[str]]) -> int:
        return min(sum(n in usual for n, cell in enumerate(numbered_row[1]) if cell), enough)

    widest = max(top, key=span, default=(0, []))
    return next((numbered_row for numbered_row in top if shape.is_header(numbered_row[1])), widest)


def _is_empty(cells: Iterable[object]) -> bool:
    return not any(str(cell).strip() for cell in cells)


def _read_json_lines(path: Path, encoding: str, shape: TableShape) -> Table:
    def whole() -> Rows:
        return (
            (number, {WHOLE_LINE: line}) for number, line in jsonl.nonblank_lines(path, encoding)
        )

    def rows() -> Rows:
        for number, row in jsonl.rows(path, encoding):
            yield number, row if isinstance(row, str) else shape.prepare_row(row)

    if any(_OWN_LINE.search(line) for _, line in itertools.islice(jsonl.nonblank_lines(path), 1)):
        return Table(path.name, [WHOLE_LINE], whole, "own", row_label="Line")
    return Table(
        path.name,
        column_names(rows()),
        rows,
        "records",
        _unless_unicode(encoding),
        row_label="Line",
    )


def _read_json_document(path: Path, encoding: str, shape: TableShape) -> Table:
    """Read a JSON list of objects, which may be inside an object, or an object of them by id."""
    try:
        found = jsonl.DECODER.decode(path.read_text(encoding).strip("\ufeff\x1a"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is not valid JSON: {error}. Save it again.") from error
    if isinstance(found, dict) and _OWN_LINE.search(json.dumps({"format": found.get("format")})):
        return _read_json_lines(path, encoding, shape)
    if isinstance(found, dict):
        lists = [v for v in found.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if all(isinstance(value, dict) for value in found.values()):
            found = list(found.values())
        elif len(lists) > 1 and not shape.is_header(list(found)):
            raise InputError(f"{path.name} holds several lists. Save each in a file of its own.")
        else:
            found = lists[0] if lists and not shape.is_header(list(found)) else [found]

    def rows() -> Rows:
        for number, item in enumerate(found, 1):
            if isinstance(item, dict):
                row = {key.strip().lower(): value for key, value in item.items()}
                yield number, shape.prepare_row(row)
            elif shape.bare_column:
                yield number, {shape.bare_column: item}
            else:
                yield number, "it is not a JSON object"

    return Table(
        path.name,
        column_names(rows()),
        rows,
        "records",
        _unless_unicode(encoding),
        row_label="Item",
    )


def _read_parquet(path: Path, shape: TableShape) -> Table:
    from pyarrow import ArrowException, parquet  # type: ignore[import-untyped]

    def rows() -> Rows:
        try:
            with parquet.ParquetFile(path) as file:
                batches = file.iter_batches(batch_size=256, use_threads=False)
                records = (record for batch in batches for record in batch.to_pylist())
                yield from enumerate(map(shape.prepare_row, records), 1)
        except (ArrowException, OSError, ValueError) as error:
            raise InputError(f"{path.name} is a damaged Parquet file. Copy it again.") from error

    return Table(
        path.name, column_names(itertools.islice(rows(), HEADER_SEARCH_LINES)), rows, "records"
    )


def column_names(rows: Iterable[tuple[int, Row | str]]) -> list[str]:
    """List the keys of these rows, in the order in which they first appear."""
    return list(dict.fromkeys(key for _, row in rows if isinstance(row, dict) for key in row))


def _unless_unicode(encoding: str) -> str:
    return "" if encoding.startswith("utf") else encoding
