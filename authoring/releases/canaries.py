"""Canaries, the unique strings in exports by which a leaked copy is traced to its recipient."""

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
_MAX_ARCHIVE_DEPTH = 3


def canary_for(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    release: int | None,
    recipient: str = "",
    split: str | None = None,
) -> str:
    """Return the canary for one release, split and recipient, making it on first use.

    The same copy always gets the same canary, and no two copies share one.
    """
    recipient = valid_name(recipient) if recipient.strip() else ""
    copy: dict[str, Any] = {
        "set_name": set_name,
        "release": release,
        "recipient": recipient,
        "split": split,
    }
    with workspace.database.transaction() as db:
        find_set(db, actor, set_name, Action.LEAD)
        if not (row := db.exec(select(CanaryRow).filter_by(**copy)).first()):
            db.add(row := CanaryRow(mark=str(uuid.uuid4()), person=actor.name, **copy))
            if recipient:
                log(db, actor, EXPORTED, f"a copy for {recipient}", set_name)
        return PREFIX + row.mark


def list_canaries(workspace: Workspace, actor: Actor, set_name: str) -> list[CanaryRow]:
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        return canaries_of(db, set_name)


def canaries_of(db: Session, set_name: str) -> list[CanaryRow]:
    """Return a set's canaries, newest first. The caller has checked permission."""
    query = select(CanaryRow).where(CanaryRow.set_name == set_name)
    return list(db.exec(query.order_by(col(CanaryRow.made_at).desc())))


def trace(workspace: Workspace, actor: Actor, texts: Iterable[str]) -> list[CanaryRow]:
    """Return this workspace's canaries that appear in any of the texts."""
    authorise(workspace, actor, Action.LEAD, None)
    marks = {mark for text in texts for mark in marks_in(text)}
    with workspace.database.transaction(writes=False) as db:
        return [row for row in db.exec(select(CanaryRow)) if row.mark in marks]


def whose(canary: CanaryRow) -> str:
    """Say in a sentence which copy a canary marks, who it was for, and when it was made."""
    copy = f"Release {canary.release}" if canary.release else "Unchecked drafts"
    copy += f", {canary.split} part," if canary.split else ""
    recipient = f"for {canary.recipient}" if canary.recipient else "with no recipient named"
    return f"{copy} of {canary.set_name}, first exported {recipient} on {canary.made_at:%d %B %Y}."


def texts_in(path: Path) -> Iterator[str]:
    """Yield the text of a file, or of every file in a folder, in overlapping chunks.

    For a ZIP file or a workbook, the text is that of the files inside it.
    """
    try:
        for file in filter(Path.is_file, path.rglob("*")) if path.is_dir() else [path]:
            with file.open("rb") as stream:
                yield from _text_chunks(stream, _MAX_ARCHIVE_DEPTH)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {error}. Check the file.") from error


def _text_chunks(stream: IO[bytes], depth: int) -> Iterator[str]:
    """Yield a stream's text in chunks, opening archives that are nested up to `depth` deep.

    The chunks overlap, so that no canary is cut in two.
    """
    tail, piece = b"", stream.read(1 << 20)
    if depth and piece.startswith(b"PK\3\4"):
        if zipfile.is_zipfile(stream):
            with zipfile.ZipFile(stream) as archive:
                for member in archive.infolist():
                    with archive.open(member) as inner:
                        yield from _text_chunks(inner, depth - 1)
            return
        stream.seek(len(piece))  # the ZIP is cut off, but uncompressed members can be read
    while piece:
        yield (tail + piece).replace(b"\0", b"").decode("latin-1")  # this reads UTF-16 too
        tail, piece = piece[-200:], stream.read(1 << 20)
