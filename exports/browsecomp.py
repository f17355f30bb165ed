"""The `browsecomp` export format: the CSV that BrowseComp's harness reads.

The key that unscrambles a row is in that row, so the scrambling only deters crawlers.
"""

import base64
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from exports.formats import AddEntry, ExportInfo
from exports.formula_escaping import escape_formula
from exports.rows import columns, open_csv
from schemas.sets import Entry


@contextmanager
def writer(info: ExportInfo, path: Path) -> Iterator[AddEntry]:
    """Write a CSV row for each entry, with its question and answer scrambled."""
    names = columns(info, ("problem", "answer", "problem_topic", "canary"))
    with open_csv(path, names) as write_row:

        def add(entry: Entry, _json: bytes) -> None:
            row = {
                "problem": scramble(entry.draft.question, info.canary),
                "answer": scramble(entry.draft.answer, info.canary),
                "problem_topic": escape_formula(entry.draft.topic),
                "canary": info.canary,
            }
            write_row(row)

        yield add


def scramble(text: str, canary: str) -> str:
    """Scramble a text as BrowseComp does: XOR it with the canary's hash, then use base64."""
    return base64.b64encode(xor_with_key(text.encode(), _key(canary))).decode()


def unscramble(text: str, canary: str) -> str:
    """Undo `scramble`. Raises ValueError if the text was not scrambled with this canary."""
    return xor_with_key(base64.b64decode(text, validate=True), _key(canary)).decode()


def _key(canary: str) -> bytes:
    return hashlib.sha256(canary.encode()).digest()


def xor_with_key(content: bytes, key: bytes) -> bytes:
    """XOR some bytes with a key, which is repeated to their length."""
    size = len(content)
    key = (key * (size // len(key) + 1))[:size]
    return (int.from_bytes(content) ^ int.from_bytes(key)).to_bytes(size)
