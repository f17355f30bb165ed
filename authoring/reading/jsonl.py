"""This module reads JSON Lines, and tolerates the quirks of editors, scripts and shells."""

import contextlib
import gzip
import io
import itertools
import json
import re
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

from authoring.errors import InputError
from authoring.reading.encoding import unicode_encoding

_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def rows(path: Path, encoding: str = "utf-8") -> Iterator[tuple[int, dict[str, Any] | str]]:
    """Yield the number of each line that is not blank, with its object or the reason why it is bad.

    Top-level keys are trimmed and in lower case, numbers are their exact text, and NaN is None. The
    file may be gzipped. A file that is unreadable or of another kind raises InputError.
    """
    return ((number, parse(line)) for number, line in nonblank_lines(path, encoding))


def nonblank_lines(path: Path, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Yield the number and text of each line that is not blank, without parsing it.

    A file that is unreadable, or is not JSON Lines, raises InputError.
    """
    try:
        with contextlib.closing(_lines(path, encoding)) as lines:
            head = list(itertools.islice(lines, 20))
            if head and (kind := _other_kind([line for _, line in head])):
                raise InputError(
                    f"{path} is {kind}, not JSON Lines. Save it with one JSON object on each line."
                )
            yield from itertools.chain(head, lines)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is a damaged or cut-off gzip file. Copy it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not readable as text. Save it again as UTF-8.") from error


def _lines(path: Path, encoding: str) -> Generator[tuple[int, str], None, None]:
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        encoding = unicode_encoding(stream.peek(64)) or encoding
        with io.TextIOWrapper(stream, encoding, errors="surrogateescape") as text:
            for number, line in enumerate(text, 1):
                # Joined files have a byte order mark in the middle, and DOS ends one with ^Z.
                if line := line.strip().strip("\ufeff\x1a").strip():
                    yield number, line


def _other_kind(head: list[str]) -> str | None:
    """Say what a file seems to be from its first lines, or return None if it is JSON Lines."""
    first = head[0]
    if first.startswith("[") and (len(head) == 1 or not first.endswith("]")):
        return "a JSON array"
    if first == "{":
        return "JSON spread over several lines"
    if any(line.startswith("{") for line in head):
        return None
    if any("\0" in line for line in head):
        return "a binary file"
    return "a table (CSV or TSV)" if re.search(r"[,;\t]", first) else "some other kind of text"


def parse(line: str) -> dict[str, Any] | str:
    """Return the object on one line, or else the reason why the line is bad."""
    if _SURROGATE.search(line):
        return "it is not UTF-8 text; save the file again as UTF-8"
    try:
        value = DECODER.decode(line)
        if not isinstance(value, dict):
            return "it is not a JSON object"
        if _ESCAPED_SURROGATE.search(line) and _SURROGATE.search(
            json.dumps(value, ensure_ascii=False)
        ):
            return "it holds half of a character (a lone \\ud800 to \\udfff)"
        return _without_repeats([(key.strip().lower(), item) for key, item in value.items()])
    except json.JSONDecodeError as error:
        return f"it is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    except RecursionError:
        return "it is nested too deeply"
    except ValueError as error:
        return str(error)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a dict from pairs. A key that is given two different values raises ValueError."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise ValueError(f"it gives the key {key!r} twice, with different values")
    return found


DECODER = json.JSONDecoder(
    parse_int=str,
    parse_float=str,
    parse_constant=lambda _: None,
    object_pairs_hook=_without_repeats,
    strict=False,
)
