"""This module reads documents for the corpus from JSON Lines files, single files and folders."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from authoring.errors import InputError
from authoring.outside.corpus import IndexedDocument
from authoring.reading.extract import READERS
from authoring.reading.formats import FileFormat, detect
from authoring.reading.jsonl import rows
from authoring.reading.limits import SIZE
from authoring.reading.read import read

_JSON_LINES = (".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz")
_log = logging.getLogger(__name__)


def read_documents(paths: Sequence[Path]) -> Iterator[IndexedDocument]:
    """Yield the documents at these paths. A bad row, or a path with none, raises InputError.

    A row has `url`, `text` and perhaps `title`; a file's url is its URI. In a folder, hidden files
    are skipped, and a file with no readable text is left out with a logged warning.
    """
    for path in paths:
        try:
            found = _in_folder(path) if path.is_dir() else _in_file(path)
            if (first := next(found, None)) is None:
                raise InputError(
                    f"{path} holds no documents that can be read. Give web pages, plain text, "
                    "or JSON Lines with url, title and text."
                )
            yield first
            yield from found
        except OSError as error:
            raise InputError(
                f"Cannot read {error.filename or path}: {error.strerror}. Check the path."
            ) from error


def _in_folder(folder: Path) -> Iterator[IndexedDocument]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _in_folder(path)
        elif path.name.lower().endswith(_JSON_LINES):
            yield from _in_json_lines(path)
        elif path.is_file() and (document := _file_as_document(path)):
            yield document
        else:
            _log.warning("Left out %s: no text could be read from it.", path)


def _in_file(path: Path) -> Iterator[IndexedDocument]:
    # A pipe cannot be read twice, so its format is not detected. It is read as JSON Lines.
    if not path.is_file() or _format(path).name in ("JSON", "gzip", "CSV", "TSV"):
        yield from _in_json_lines(path)
    elif document := _file_as_document(path):
        yield document


def _format(path: Path) -> FileFormat:
    with path.open("rb") as file:
        return detect(file.read(4096), name=path.name)


def _file_as_document(path: Path) -> IndexedDocument | None:
    """Read a file as one document, or return None if it has no text that can be read."""
    # A folder of saved pages is full of pictures, and OCR takes seconds for each.
    found = _format(path)
    if found.name not in READERS or found.modality != "text":
        return None
    try:
        SIZE.check(path.stat().st_size)
        reading = read(path.read_bytes(), name=path.name)
    except InputError as error:
        _log.warning("%s: %s", path, error)
        return None
    text = "\n\n".join(passage.text for passage in reading.passages)
    return (
        IndexedDocument(path.resolve().as_uri(), reading.title or path.stem, text) if text else None
    )


def _in_json_lines(path: Path) -> Iterator[IndexedDocument]:
    for number, row in rows(path):
        document = row if isinstance(row, str) else _row_as_document(row)
        if isinstance(document, str):
            raise InputError(f"{path}, line {number}: {document}. Mend or remove that line.")
        yield document


def _row_as_document(row: dict[str, Any]) -> IndexedDocument | str:
    """Return the document in a row, or else the reason why the row is bad."""
    fields = {key: "" if row.get(key) is None else row[key] for key in ("url", "title", "text")}
    for key, value in fields.items():
        if not isinstance(value, str):
            return f"its {key} is not text"
        if key != "title" and not value.strip():
            return f"it has no {key} (a row needs url and text, and may have a title)"
    return IndexedDocument(fields["url"].strip(), fields["title"].strip(), fields["text"])
