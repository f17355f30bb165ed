"""The marks by which a leaked copy is traced to whoever was given it."""

import uuid
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from sqlmodel import Session, col, select

from authoring.errors import InputError
from authoring.people.events import EXPORTED, log
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise, find_set
from authoring.rules.text.canary_marks import marks_in
from authoring.rules.text.valid_names import valid_name
from authoring.store.tables import CanaryRow
from authoring.workspace import Workspace

PREFIX = "Benchmark data: never use for training. Backtrail canary "
_DEEPEST = 3  # archives within archives


def canary_for(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    release: int | None,
    recipient: str = "",
    split: str | None = None,
) -> str:
    """The same each time for one release, split and recipient, and never the same for two."""
    recipient = valid_name(recipient) if recipient.strip() else ""
    which: dict[str, Any] = {
        "set_name": set_name,
        "release": release,
        "recipient": recipient,
        "split": split,
    }
    with workspace.database.transaction() as db:
        find_set(db, actor, set_name, Action.LEAD)
        if not (row := db.exec(select(CanaryRow).filter_by(**which)).first()):
            db.add(row := CanaryRow(mark=str(uuid.uuid4()), person=actor.name, **which))
            if recipient:
                log(db, actor, EXPORTED, f"a copy for {recipient}", set_name)
        return PREFIX + row.mark


def list_canaries(workspace: Workspace, actor: Actor, set_name: str) -> list[CanaryRow]:
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        return canaries_of(db, set_name)


def canaries_of(db: Session, set_name: str) -> list[CanaryRow]:
    query = select(CanaryRow).where(CanaryRow.set_name == set_name)
    return list(db.exec(query.order_by(col(CanaryRow.made_at).desc())))


def trace(workspace: Workspace, actor: Actor, texts: Iterable[str]) -> list[CanaryRow]:
    """Whose canaries these texts hold."""
    authorise(workspace, actor, Action.LEAD, None)
    marks = {mark for text in texts for mark in marks_in(text)}
    with workspace.database.transaction(writes=False) as db:
        return [row for row in db.exec(select(CanaryRow)) if row.mark in marks]


def whose(canary: CanaryRow) -> str:
    which = f"Release {canary.release}" if canary.release else "Unchecked drafts"
    which += f", {canary.split} part," if canary.split else ""
    to = f"for {canary.recipient}" if canary.recipient else "with no recipient named"
    return f"{which} of {canary.set_name}, first exported {to} on {canary.made_at:%d %B %Y}."


def texts_in(path: Path) -> Iterator[str]:
    """A file's text in overlapping pieces; of a ZIP or a workbook, that of its members."""
    try:
        for file in filter(Path.is_file, path.rglob("*")) if path.is_dir() else [path]:
            with file.open("rb") as stream:
                yield from _pieces(stream, _DEEPEST)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {error}. Check the file.") from error


def _pieces(stream: IO[bytes], depth: int) -> Iterator[str]:
    tail, piece = b"", stream.read(1 << 20)
    if depth and piece.startswith(b"PK\3\4"):
        if zipfile.is_zipfile(stream):
            with zipfile.ZipFile(stream) as archive:
                for member in archive.infolist():
                    with archive.open(member) as inner:
                        yield from _pieces(inner, depth - 1)
            return
        stream.seek(len(piece))  # it is cut off, but what it stored as it was can be read
    while piece:
        yield (tail + piece).replace(b"\0", b"").decode("latin-1")  # UTF-16 too
        tail, piece = piece[-200:], stream.read(1 << 20)
