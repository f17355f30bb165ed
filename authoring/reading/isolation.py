"""This module parses a file in a child process, and reports a failed child as a problem."""

import sys
from typing import TYPE_CHECKING

from authoring.reading.child_process import ChildCrashError, ChildTimeoutError, call_in_child
from authoring.reading.extract import Boundary, Extract
from authoring.reading.formats import FileFormat

if TYPE_CHECKING:  # A child process starts sooner without pydantic.
    from schemas.sources import Modality

DEADLINE_SECONDS = 120


def extract_in_child(
    content: bytes,
    found: FileFormat,
    media_type: str,
    *,
    keeps_structure: bool = False,
    seconds: float = DEADLINE_SECONDS,
) -> Extract:
    """Extract a file's text in a child process. Only a file past a limit raises InputError."""
    extract = Extract()
    try:
        extract.title, extract.passages, extract.problems, extract.boundaries = call_in_child(
            _extract_from_stdin,
            [found.name, found.modality, media_type[:1000], keeps_structure],
            stdin=content,
            deadline=seconds,
            processor_seconds=3 * DEADLINE_SECONDS,
        )
    except ChildTimeoutError:
        extract.note(f"Reading this {found.name} file was stopped after {seconds:g} seconds.")
    except ChildCrashError:
        extract.note(f"The reader of this {found.name} file crashed or ran out of memory.")
    return extract


def _extract_from_stdin(
    name: str, modality: "Modality", media_type: str, keeps_structure: bool
) -> tuple[str, list[tuple[str, str]], list[str], list[Boundary]]:
    """Return what is found in the file on the child's standard input."""
    extract = Extract(media_type, keeps_structure=keeps_structure)
    extract.take(sys.stdin.buffer.read(), FileFormat(name, modality))
    return extract.title, extract.passages, extract.problems, extract.boundaries
