"""A bundle as a flat table, for the formats that have no room for a trail."""

import csv
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from authoring.releases.bundle import Bundle

_COLUMNS = ("id", "question", "answer", "aliases", "topic", "tier", "split", "canary")
# JSON allows these raw, but many readers take them for the end of a line.
_BREAKS = [(one.encode(), b"\\u%04x" % ord(one)) for one in "\x85\u2028\u2029"]


def columns(bundle: Bundle, names: Iterable[str] = _COLUMNS) -> list[str]:
    return [name for name in names if bundle.answers or name not in ("answer", "aliases")]


def rows(bundle: Bundle) -> Iterator[dict[str, Any]]:
    """`aliases` is a list of texts, and all else is text."""
    names = columns(bundle)
    for entry in bundle.entries:
        draft = entry.draft
        row = {
            "id": entry.id,
            "question": draft.question,
            "answer": draft.answer,
            "aliases": list(draft.aliases),
            "topic": draft.topic,
            "tier": entry.tier or "",
            "split": entry.split or "",
            "canary": bundle.canary,
        }
        yield {name: row[name] for name in names}


def as_text(value: str | list[str]) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False) if value else ""


def write_csv(
    path: Path, names: list[str], table: Iterable[dict[str, str]], encoding: str = "utf-8"
) -> None:
    """Only the named columns are written."""
    with path.open("w", encoding=encoding, newline="") as stream:
        writer = csv.DictWriter(stream, names, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(table)


def write_lines(path: Path, documents: Iterable[str | bytes]) -> None:
    """One JSON document a line."""
    with path.open("wb", buffering=1 << 18) as stream:
        for document in documents:
            line = document.encode() if isinstance(document, str) else document
            for raw, escaped in _BREAKS:
                line = line.replace(raw, escaped) if raw[-1] in line else line
            stream.write(line + b"\n")
