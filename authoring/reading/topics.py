"""The topics of real queries, counted: from plain text, a table, JSON Lines or a JSON array."""

import io
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from authoring.errors import InputError
from authoring.reading import jsonl
from authoring.reading.encoding import decode
from authoring.reading.tables import HEAD, SAMPLE, delimiter_of, literal, split_rows
from authoring.rules.text.words import fold, squeeze

_TOPIC = ("topic", "topics", "category", "domain", "subject")
_COUNT = ("count", "queries", "frequency")
_UNPRINTED = re.compile(r"\x1b\[[\d;]*m|[\0\u200b-\u200f\u2060]")
_NO_COLUMN = (
    "No column is named topic, category, domain or subject. "
    "Name one so, or give a text file with one topic on each line."
)
Rows = Iterator[tuple[str, dict[str, Any]]]


def read_topics(path: Path) -> Counter[str]:
    """How many queries each topic has, under its first spelling. Rows with none are left out.

    A row is one query, unless it has a `count`.
    """
    found: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for place, row in _rows(path):
        row = _fields(row.get("metadata")) | row
        topic = next((row[name] for name in _TOPIC if name in row), None)
        if isinstance(topic, list | dict):
            raise InputError(f"{place} has several topics. Give each query one.")
        if key := fold(topic := squeeze(_UNPRINTED.sub("", str(topic or "")))):
            count = next((str(row[name]).strip() for name in _COUNT if name in row), "1")
            if not re.fullmatch(r"\d{1,12}(\.0)?", count):
                raise InputError(f"{place} has the count {count!r}. Write it in digits alone.")
            found[spellings.setdefault(key, topic)] += int(float(count))
    if not +found:
        raise InputError(f"The file holds no topics. {_NO_COLUMN}")
    return +found


def _rows(path: Path) -> Rows:
    text = re.sub(r"\r\n?", "\n", decode(path.read_bytes())).replace("\ufeff", "").rstrip("\x1a")
    is_lines = path.suffix.lower() in (".jsonl", ".ndjson", ".gz") or text.lstrip().startswith("{")
    if is_lines and not text.lstrip().startswith("["):
        for number, row in jsonl.rows(path):
            if isinstance(row, str):
                raise InputError(f"Line {number} cannot be read: {row}.")
            yield f"Line {number}", row
    elif "\0" in text:
        raise InputError("This is not a text file. Save it as CSV, JSON Lines or plain text.")
    elif re.match(r"\s*\[\s*[{\"\]]", text):
        try:
            items = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"The file is not valid JSON: {error}. Save it again.") from error
        for number, item in enumerate(items, 1):
            yield f"Item {number}", _fields(item if isinstance(item, dict) else {"topic": item})
    else:
        yield from _table(text, is_table=path.suffix.lower() in (".csv", ".tsv"))


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and bool({*_TOPIC, "metadata"} & set(map(fold, cells)))


def _table(text: str, *, is_table: bool) -> Rows:
    """The header may lie under a title. With no header, each line is a topic."""
    delimiter = delimiter_of(text[:SAMPLE], _is_header)
    rows = split_rows(io.StringIO(text), delimiter)
    top = (row for _, row in itertools.islice(rows, HEAD) if isinstance(row, list))
    if header := [fold(cell) for cell in next(filter(_is_header, top), [])]:
        for number, row in rows:
            if isinstance(row, str):
                raise InputError(f"Row {number} cannot be read: {row}.")
            if any(cell.strip() for cell in row[len(header) :]):
                raise InputError(
                    f"Row {number} has more cells than the header. "
                    f"Put quotes round any cell that holds {delimiter!r}."
                )
            totals = any(fold(cell) in ("total", "grand total") for cell in row[:1])
            if not totals and [fold(cell) for cell in row] != header:
                yield f"Row {number}", dict(zip(header, row, strict=False))
        return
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


def _fields(value: object) -> dict[str, Any]:
    value = literal(value)
    return {fold(str(k)): v for k, v in value.items()} if isinstance(value, dict) else {}
