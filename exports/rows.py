"""Entries as the rows of a flat table, and the writers of CSV and JSON Lines that formats share."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from exports.formats import ExportInfo
from schemas.sets import Entry

_COLUMNS = ("id", "question", "answer", "aliases", "topic", "tier", "split", "canary")
# JSON allows these raw, but many readers take them for the end of a line.
_BREAKS = [(char.encode(), b"\\u%04x" % ord(char)) for char in "\x85\u2028\u2029"]


def columns(info: ExportInfo, names: Iterable[str] = _COLUMNS) -> list[str]:
    """Return the column names, without those of answers if the export has no answers."""
    return [name for name in names if info.answers or name not in ("answer", "aliases")]


def flat_row(info: ExportInfo, entry: Entry) -> dict[str, Any]:
    """Return an entry's cells by column. `aliases` is a list of strings; the rest are strings."""
    draft = entry.draft
    row = {
        "id": entry.id,
        "question": draft.question,
        "answer": draft.answer,
        "aliases": list(draft.aliases),
        "topic": draft.topic,
        "tier": entry.tier or "",
        "split": entry.split or "",
        "canary": info.canary,
    }
    return row if info.answers else {name: row[name] for name in columns(info)}


def as_text(value: str | list[str]) -> str:
    """Return a cell as one string. A list becomes JSON, or nothing if it is empty."""
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False) if value else ""


@contextmanager
def open_csv(
    path: Path, names: list[str], encoding: str = "utf-8"
) -> Iterator[Callable[[dict[str, str]], None]]:
    """Start a CSV file, and yield a function that writes a row. Only the named columns are kept."""
    with path.open("w", encoding=encoding, newline="") as stream:
        table = csv.DictWriter(stream, names, extrasaction="ignore")
        table.writeheader()
        yield table.writerow


@contextmanager
def open_json_lines(path: Path) -> Iterator[Callable[[str | bytes], None]]:
    """Start a JSON Lines file, and yield a function that writes one JSON document as a line."""
    with path.open("wb", buffering=1 << 18) as stream:

        def write_line(document: str | bytes) -> None:
            line = document.encode() if isinstance(document, str) else document
            for raw, escaped in _BREAKS:
                line = line.replace(raw, escaped) if raw[-1] in line else line
            stream.write(line + b"\n")

        yield write_line
