"""This module counts the topics of real queries, from a table or from one topic on each line."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from authoring.errors import InputError
from authoring.reading import jsonl
from authoring.reading.encoding import decode
from authoring.reading.tables import parse_nested_cell
from authoring.rules.text.words import collapse_spaces, fold
from exports.incoming.tables import TOO_MANY_CELLS, WHOLE_LINE, Row, Table, TableShape, tables_in

_TOPIC = ("topic", "topics", "category", "domain", "subject")
_COUNT = ("count", "queries", "frequency")
_UNPRINTED = re.compile(r"\x1b\[[\d;]*m|[\0\u200b-\u200f\u2060]")
_NO_COLUMN = (
    "No column is named topic, category, domain or subject. "
    "Name one so, or give a text file with one topic on each line."
)
PlacedRows = Iterator[tuple[str, Row]]


def read_topics(path: Path) -> Counter[str]:
    """Count each topic's queries, under its first spelling. Rows with no topic are left out.

    A row is one query, unless it has a `count`.
    """
    found: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for place, row in _rows(path):
        row = _fields(row.get("metadata")) | row
        topic = next((row[name] for name in _TOPIC if name in row), None)
        if isinstance(topic, list | dict):
            raise InputError(f"{place} has several topics. Give each query one.")
        topic = (
            collapse_spaces(_UNPRINTED.sub("", str(topic or ""))).encode(errors="replace").decode()
        )
        if key := fold(topic):
            count = next((str(row[name]).strip() for name in _COUNT if name in row), "1")
            if not re.fullmatch(r"\d{1,12}(\.0)?", count):
                raise InputError(f"{place} has the count {count!r}. Write it in digits alone.")
            found[spellings.setdefault(key, topic)] += int(float(count))
    if not +found:
        raise InputError(f"The file holds no topics. {_NO_COLUMN}")
    return +found


def _rows(path: Path) -> PlacedRows:
    """Yield each row with its place in the file. Text with no header has a topic on each line."""
    text = re.sub(r"\r\n?", "\n", decode(path.read_bytes())).replace("\ufeff", "").rstrip("\x1a")
    suffix = path.suffix.lower()
    is_json_lines = suffix in (".jsonl", ".ndjson", ".gz") or text.lstrip().startswith("{")
    if "\0" in text and not is_json_lines:
        raise InputError("This is not a text file. Save it as CSV, JSON Lines or plain text.")
    shape = TableShape(is_header=_is_header, prepare_row=dict, bare_column="topic")
    for table in tables_in(path, shape=shape):
        if table.kind == "text" and not _is_header(table.columns):
            yield from _listed_topics(text, is_table=suffix in (".csv", ".tsv"))
        else:
            yield from _table_rows(table)


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and bool({*_TOPIC, "metadata"} & set(map(fold, cells)))


def _table_rows(table: Table) -> PlacedRows:
    """Yield a table's rows, except totals and repeated headers. A bad row refuses the file."""
    for number, row in table.rows():
        place = f"{table.row_label} {number}"
        if table.kind == "own" and isinstance(row, dict):
            row = jsonl.parse(row[WHOLE_LINE])
        if row == TOO_MANY_CELLS:
            raise InputError(
                f"{place} has more cells than the header. "
                f"Put quotes round any cell that holds {table.delimiter!r}."
            )
        if isinstance(row, str):
            raise InputError(f"{place} cannot be read: {row}.")
        if table.kind != "text" or not _is_total_or_header(row):
            yield place, _fields(row)


def _is_total_or_header(row: Row) -> bool:
    cells = [fold(cell) for cell in row.values()]
    return cells[0] in ("total", "grand total") or cells == [fold(name) for name in row]


def _listed_topics(text: str, *, is_table: bool) -> PlacedRows:
    """Yield a row for each line of text, below any heading such as "Topic"."""
    lines = text.split("\n")
    filled = [(n, line.strip()) for n, line in enumerate(lines, 1) if line.strip()]
    headed = [n for n, line in filled[:5] if fold(line) in _TOPIC]
    for number, line in filled:
        if headed and number <= headed[0]:
            continue
        if quoted := re.fullmatch(r'"((?:[^"]|"")*)"', line):
            line = quoted[1].replace('""', '"')
        elif (
            "\t" in line
            or (line.isdigit() and not headed)
            or (is_table and not headed and re.search("[,;|]", line))
        ):
            raise InputError(_NO_COLUMN)
        yield f"Line {number}", {"topic": line}


def _fields(value: object) -> Row:
    """Return an object's fields under their folded names. Any other value has no fields."""
    value = parse_nested_cell(value)
    return {fold(str(k)): v for k, v in value.items()} if isinstance(value, dict) else {}
