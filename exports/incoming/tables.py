"""Any file of rows as named columns, whatever it is called and however it was saved."""

import itertools
import json
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from authoring.errors import InputError
from authoring.reading import jsonl
from authoring.reading.encoding import encoding_of
from authoring.reading.tables import HEAD, SAMPLE, delimiter_of, literal, shown, split_rows
from authoring.rules.text.locators import column_letters
from exports.incoming.columns import is_header, plain

Row = dict[str, Any]
Rows = Iterator[tuple[int, Row | str]]
Cells = Iterator[tuple[int, list[Any] | str]]
WHOLE = "whole line"
"""The one column of Backtrail's own `jsonl`."""
_OWN_LINE = re.compile(r'"format":\s*"backtrail/\d')
_KINDS = "CSV, TSV, XLSX, JSON, JSON Lines or Parquet"


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    rows: Callable[[], Rows]
    """Each row's number, with its cells or what is wrong with it."""
    kind: str
    encoding: str = ""
    """Empty unless it is text that is not Unicode."""


def is_workbook(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    return "mimetype" in names or any(name.startswith("xl/workbook.") for name in names)


def tables_in(path: Path, encoding: str = "") -> list[Table]:
    """One, or one for each sheet. The contents decide the kind, and not the name."""
    with path.open("rb") as file:
        start = file.read(64)
    if start.startswith((b"age-encryption.org/", b"-----BEGIN AGE ENCRYPTED")):
        raise InputError(
            f"{path.name} is encrypted with age. Open it first with "
            "'age --decrypt -o questions.zip FILE' (and '-i KEYFILE' if it was made for your key), "
            "then import questions.zip."
        )
    if start.startswith(b"PAR1"):
        return [_parquet(path)]
    if start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return _sheets(path)
    if start.startswith(b"\x1f\x8b"):
        return [_lines(path, encoding or "utf-8")]
    encoding = encoding or encoding_of(path)
    with path.open(encoding=encoding, errors="replace", newline="") as text:
        sample = text.read(SAMPLE).lstrip("\ufeff")
    if not sample.strip():
        return []
    if "\0" in sample[:16] or sample.startswith("%PDF"):
        raise InputError(f"{path.name} is not a table. Save it as {_KINDS}.")
    if not re.match(r"\s*(\{|\[\s*[{\[\]\"\d])", sample):
        is_lines = path.suffix.lower() in (".jsonl", ".ndjson") and re.search(r"(?m)^\{", sample)
        return [_lines(path, encoding) if is_lines else _delimited(path, encoding, sample)]
    first, _, rest = sample.strip().partition("\n")
    if first.startswith("{") and first.strip() != "{" and (rest or path.suffix.lower() != ".json"):
        return [_lines(path, encoding)]
    return [_document(path, encoding)]


def _delimited(path: Path, encoding: str, sample: str) -> Table:
    delimiter = delimiter_of(sample, is_header)
    # A space after the delimiter is padding, but in Backtrail's own files it is text.
    padded = not re.match(r"id,question,answer\b|problem,answer,", sample)

    def cells() -> Cells:
        with path.open(encoding=encoding, errors="surrogateescape", newline="") as text:
            lines = itertools.chain([text.readline().lstrip("\ufeff")], text)
            yield from split_rows((one for one in lines if one != "\x1a"), delimiter, padded=padded)

    return _headed(path.name, cells, "text", encoding)


def _sheets(path: Path) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    from authoring.reading.spreadsheets import check_area

    def table(book: CalamineWorkbook, name: str) -> Table:
        sheet = book.get_sheet_by_name(name)
        rows = sheet.iter_rows if sheet.end else list
        return _headed(name, lambda: enumerate(rows(), 1), "sheet")

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_area(archive)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        seen = (one for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible)
        return [table(book, one.name) for one in seen]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path.name} cannot be read as a workbook ({error}). "
            "Save it again as XLSX, with no password."
        ) from error


def _headed(name: str, cells: Callable[[], Cells], kind: str, encoding: str = "") -> Table:
    filled = ((n, row) for n, row in cells() if isinstance(row, list) and not _is_empty(row))
    top = [(n, [shown(cell).strip() for cell in row]) for n, row in itertools.islice(filled, HEAD)]
    start, names = _header(top)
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
                yield number, "it has more cells than the header; put quotes round each long cell"
            else:
                yield number, _flat(dict(zip(columns, row, strict=False)))

    inner = _keys(itertools.islice(rows(), HEAD))
    return Table(name, list(dict.fromkeys(columns + inner)), rows, kind, _legacy(encoding))


def _header(top: list[tuple[int, list[str]]]) -> tuple[int, list[str]]:
    """The first row that names a question and an answer, or else that spans the table.

    One column may lack a name, as a column of row numbers often does.
    """
    counts = Counter(n for _, row in top for n, cell in enumerate(row) if cell)
    usual = {n for n, count in counts.items() if count * 2 >= len(top)}
    enough = max(len(usual) - 1, 2)

    def span(one: tuple[int, list[str]]) -> int:
        return min(sum(n in usual for n, cell in enumerate(one[1]) if cell), enough)

    return next((one for one in top if is_header(one[1])), max(top, key=span, default=(0, [])))


def _is_empty(cells: Iterable[object]) -> bool:
    return not any(str(cell).strip() for cell in cells)


def _lines(path: Path, encoding: str) -> Table:
    def whole() -> Rows:
        return ((number, {WHOLE: line}) for number, line in jsonl.filled_lines(path, encoding))

    def rows() -> Rows:
        for number, row in jsonl.rows(path, encoding):
            yield number, row if isinstance(row, str) else _flat(row)

    if any(_OWN_LINE.search(line) for _, line in itertools.islice(jsonl.filled_lines(path), 1)):
        return Table(path.name, [WHOLE], whole, "own")
    return Table(path.name, _keys(rows()), rows, "records", _legacy(encoding))


def _document(path: Path, encoding: str) -> Table:
    """A list of objects, perhaps inside an object, or an object of them by id."""
    try:
        found = jsonl.DECODER.decode(path.read_text(encoding).strip("\ufeff\x1a"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is not valid JSON: {error}. Save it again.") from error
    if isinstance(found, dict) and _OWN_LINE.search(json.dumps({"format": found.get("format")})):
        return _lines(path, encoding)
    if isinstance(found, dict):
        lists = [v for v in found.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if all(isinstance(value, dict) for value in found.values()):
            found = list(found.values())
        elif len(lists) > 1 and not is_header(list(found)):
            raise InputError(f"{path.name} holds several lists. Save each in a file of its own.")
        else:
            found = lists[0] if lists and not is_header(list(found)) else [found]

    def rows() -> Rows:
        for number, item in enumerate(found, 1):
            if isinstance(item, dict):
                yield number, _flat({key.strip().lower(): value for key, value in item.items()})
            else:
                yield number, "it is not a JSON object"

    return Table(path.name, _keys(rows()), rows, "records", _legacy(encoding))


def _parquet(path: Path) -> Table:
    from pyarrow import ArrowException, parquet  # type: ignore[import-untyped]

    def rows() -> Rows:
        try:
            with parquet.ParquetFile(path) as file:
                batches = file.iter_batches(batch_size=256, use_threads=False)
                yield from enumerate((_flat(r) for one in batches for r in one.to_pylist()), 1)
        except (ArrowException, OSError, ValueError) as error:
            raise InputError(f"{path.name} is a damaged Parquet file. Copy it again.") from error

    return Table(path.name, _keys(itertools.islice(rows(), HEAD)), rows, "records")


def _flat(row: Row) -> Row:
    """An object inside a row gives columns of its own, such as `metadata.topic`."""
    flat: Row = {}
    for key, cell in row.items():
        value = literal(cell) if plain(key) == "metadata" else cell
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}": one for inner, one in value.items()}
        else:
            flat[key] = value
    return flat


def _keys(rows: Iterable[tuple[int, Row | str]]) -> list[str]:
    return list(dict.fromkeys(key for _, row in rows if isinstance(row, dict) for key in row))


def _legacy(encoding: str) -> str:
    return "" if encoding.startswith("utf") else encoding
