"""This module reads CSV and Parquet files, with one passage for each row."""

import ast
import contextlib
import csv
import io
import itertools
import json
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from authoring.reading.extract import Extract
from authoring.reading.limits import CELLS, INFLATED, PASSAGES, TEXT
from authoring.reading.plain import decode_text

SAMPLE_LENGTH = 20_000
HEADER_SEARCH_LINES = 50
"""A header is looked for in this many of the first lines."""
_DELIMITERS = "\t;,|"
_SEP_LINE = re.compile(r'\A"?sep=(.)"?(?:\r\n?|\n)')
_NESTED_OPENINGS = ("[", "{", "array([", "('", '("')
_MISSING = r"(?:\b(?:np\.)?(?:nan|NaN|None|null)\b|<NA>)"
_NUMPY_SYNTAX = re.compile(
    rf"""(?:(?P<string>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")|(?P<missing>{_MISSING}))"""
    rf"""(?P<gap>\s+(?=['".]|{_MISSING}))?"""
    r"|(?P<end>[]})]|\.\.\.)\s+(?=['\"\[{]|array\()"
    r"|\b(?:array|list|np\.\w{1,20})(?=\()|,\s*dtype=[^()]{1,20}(?=\))"
)


def read_csv(content: bytes, extract: Extract) -> None:
    """Read a CSV or TSV file. Rows are numbered as in a spreadsheet, and cells stay as written."""
    text = decode_text(content, extract)
    delimiter = delimiter_of(text[:SAMPLE_LENGTH])
    text = _SEP_LINE.sub("", text, count=1)
    CELLS.check(text.count(delimiter))
    for number, row in enumerate(_reader(io.StringIO(text), delimiter), 1):
        extract.budget.spend(CELLS, len(row) or 1)
        extract.add_row(row, f"row {number}")


def delimiter_of(sample: str, is_header: Callable[[list[str]], object] = lambda _: False) -> str:
    """Choose the delimiter of a table from its opening text.

    A `sep=` line decides. Otherwise the choice is the delimiter that gives a row which `is_header`
    accepts, or else the one that splits the most rows into the same number of cells.
    """
    if declared := _SEP_LINE.match(sample):
        return declared[1]
    for line in re.split("[\r\n]+", sample)[:HEADER_SEARCH_LINES]:
        for delimiter in _DELIMITERS:
            if is_header(next(_reader([line], delimiter), [])):
                return delimiter
    return max(_DELIMITERS, key=lambda candidate: _consistent_rows(sample, candidate))


def split_rows(
    lines: Iterable[str], delimiter: str, *, padded: bool = True
) -> Iterator[tuple[int, list[str] | str]]:
    """Yield each row's number, with its cells or the reason why it is bad.

    A stray quote spoils only its own row. With `padded`, spaces after a delimiter are dropped.
    """
    source, row_lines, lines_to_reread = iter(lines), list[str](), deque[str]()

    def feed() -> Iterator[str]:
        while (
            line := lines_to_reread.popleft() if lines_to_reread else next(source, None)
        ) is not None:
            row_lines.append(line)
            yield line

    rows = _reader(feed(), delimiter, padded=padded, strict=True)
    for number in itertools.count(1):
        row_lines.clear()
        try:
            yield number, next(rows)
        except StopIteration:
            return
        except csv.Error:
            lines_to_reread.extendleft(reversed(row_lines[1:]))
            rows = _reader(feed(), delimiter, padded=padded, strict=True)
            if delimiter == "\t":  # Many programs write TSV with no quoting at all.
                yield number, row_lines[0].rstrip("\r\n").split("\t")
            elif re.fullmatch(
                rf'(?:(?: *"(?:[^"]|"")*" *|[^"{re.escape(delimiter)}]*)'
                rf"(?:{re.escape(delimiter)}|$))*+\s*",
                row_lines[0],
            ):
                # The row's only fault is spaces after a closing quote.
                yield number, next(_reader(row_lines[:1], delimiter))
            else:
                yield number, 'it has a stray quote; inside a quoted cell, write each " twice'


def _reader(
    lines: Iterable[str], delimiter: str, *, padded: bool = True, strict: bool = False
) -> Iterator[list[str]]:
    csv.field_size_limit(TEXT.most)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=padded, strict=strict)


def _consistent_rows(sample: str, delimiter: str) -> int:
    """Count the rows that the delimiter splits into the most common number of cells."""
    rows = _reader(io.StringIO(sample, newline=""), delimiter)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def read_parquet(content: bytes, extract: Extract) -> None:
    from pyarrow import parquet  # type: ignore[import-untyped]

    file = parquet.ParquetFile(io.BytesIO(content))
    metadata = file.metadata
    extract.budget.spend(CELLS, metadata.num_rows * metadata.num_columns)
    PASSAGES.check(metadata.num_rows)
    for group in range(metadata.num_row_groups):
        extract.budget.spend(INFLATED, metadata.row_group(group).total_byte_size)
    extract.add_row(file.schema_arrow.names, "header")
    number = 0
    for batch in file.iter_batches(batch_size=64, use_threads=False):
        for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            number += 1
            extract.add_row(map(cell_text, row), f"row {number}")


def cell_text(value: object) -> str:
    """Write a typed cell as text: 5 and not 5.0, 0.3 and not 0.30000000000000004."""
    if value is None or isinstance(value, bytes):
        return ""
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)


def parse_nested_cell(value: object) -> object:
    """Parse a cell that holds a list or an object, as JSON, Python or numpy writes it.

    A tuple that opens with a text is given as a list. Any other cell is returned unchanged.
    """
    if isinstance(value, str) and (text := value.strip()).startswith(_NESTED_OPENINGS):
        for parse in (json.loads, _parse_python):
            with contextlib.suppress(
                ValueError, SyntaxError, TypeError, RecursionError, MemoryError
            ):
                return parse(text)
    return value


def _parse_python(text: str) -> object:
    """Parse a Python literal, after dropping numpy's wrappers and adding the commas that it omits.

    Python itself would join the two strings of `['a' 'b']` into one. A missing value, such as
    `nan`, becomes None.
    """

    def as_python(found: re.Match[str]) -> str:
        if found["string"] or found["missing"]:
            return (found["string"] or "None") + ("," if found["gap"] else "")
        return f"{found['end']}," if found["end"] else ""

    value = ast.literal_eval(_NUMPY_SYNTAX.sub(as_python, text))
    if not text.startswith("("):
        return value
    if not isinstance(value, tuple):
        raise ValueError("It is a quotation in brackets, and not a tuple.")
    return list(value)
