"""The backup file: a ZIP archive, with a manifest that lists the hash of every member."""

import hashlib
import json
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO, BinaryIO

from authoring.atomic_files import atomic_write
from authoring.errors import InputError
from authoring.store.database import migrations
from schemas.base import Model

TABLES, FILES = "database/", "workspace/"
CHUNK = 1 << 20
_FORMAT, _VERSION = "backtrail-backup", 1
_MANIFEST = "manifest.json"
_UNSAFE_NAME = re.compile(
    r"(^|/)\.{0,2}(/|\Z)|[\\\x00-\x1f\ud800-\udfff]" + ("|:" if os.name == "nt" else "")
)
# What zipfile raises for one wrong byte depends on where it is.
_DAMAGE_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError),
    *(ValueError, KeyError, TypeError, OverflowError),
)


class BackupManifest(Model):
    """A backup's description of itself: its versions, its members and what it leaves out."""

    format: str = _FORMAT
    version: int = _VERSION
    backtrail: str
    migration: str
    made_at: datetime
    sha256: dict[str, str]
    """The hash of each member, by name."""
    left_out: dict[str, str]
    """Why each file that is not in the backup was left out, by name."""


def is_safe(name: str) -> bool:
    """Return whether a member's name is portable and stays inside the folder it is unpacked in."""
    return not _UNSAFE_NAME.search(name)


def is_backup(path: Path) -> bool:
    """Return whether a file is a ZIP archive with a Backtrail backup's manifest."""
    with suppress(*_DAMAGE_ERRORS), zipfile.ZipFile(path) as archive:
        return bool(json.loads(archive.read(_MANIFEST))["format"] == _FORMAT)
    return False


class Writer:
    """Adds members to a backup's archive, and keeps their hashes for the manifest."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.sha256: dict[str, str] = {}

    def add(self, name: str, chunks: Iterable[bytes], *, compress: bool = True) -> str:
        """Write one member, and return its hash."""
        self._archive.compression = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        digest = hashlib.sha256()
        with self._archive.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        self.sha256[name] = digest.hexdigest()
        return self.sha256[name]

    def finish(self, manifest: BackupManifest) -> None:
        self._archive.writestr(_MANIFEST, manifest.model_dump_json(indent=1))


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """Yield a writer for a new backup at `path`.

    The file appears only after it has been read back and verified, and only its owner can read it.
    """
    with atomic_write(path, 0o600) as stream:
        with zipfile.ZipFile(stream, "w", compresslevel=1) as archive:
            yield Writer(archive)
        stream.flush()
        Reader(path, stream).verify()


class Reader:
    """Reads a backup's members and checks their hashes. A damaged or newer backup is refused."""

    def __init__(self, path: Path, stream: BinaryIO) -> None:
        self._path = path
        with self.reporting_damage("its list of contents"):
            self._archive = zipfile.ZipFile(stream)
            fields = json.loads(self._archive.read(_MANIFEST))
            if fields["format"] != _FORMAT:
                raise InputError(f"{path} is not a backup. Name a file from 'backtrail backup'.")
            # These three keys mean the same in every version.
            if fields["version"] > _VERSION or fields["migration"] not in migrations():
                raise InputError(
                    f"{path} was made by Backtrail {fields['backtrail']} (format "
                    f"{fields['version']}, migration {fields['migration']}), which is newer than "
                    f"this Backtrail {version('backtrail')}. Upgrade to restore it."
                )
            self.manifest = BackupManifest.model_validate(fields)
            if sorted(self._archive.namelist()) != sorted([_MANIFEST, *self.manifest.sha256]):
                raise ValueError("the members are not the manifest's")
        for name in self.manifest.sha256:
            if not (is_safe(name) and name.startswith((TABLES, FILES))):
                raise self.damage_error(f"it holds the unsafe name {name!r}")

    def names(self, prefix: str) -> list[str]:
        """Return the names of the members that start with `prefix`, with the prefix removed."""
        return [
            name.removeprefix(prefix) for name in self.manifest.sha256 if name.startswith(prefix)
        ]

    def read(self, name: str, *, lines: bool = False) -> Iterator[bytes]:
        """Yield a member's content in chunks, or line by line.

        A wrong hash raises an error only at the end, so the caller must commit nothing until then.
        """
        digest = hashlib.sha256()
        with self.reporting_damage(repr(name)), self._archive.open(name) as member:
            for piece in member if lines else chunks_of(member):
                digest.update(piece)
                yield piece
        if digest.hexdigest() != self.manifest.sha256[name]:
            raise self.damage_error(f"{name!r} does not match its hash")

    def verify(self, prefix: str = "") -> None:
        """Check the hash of every member whose name starts with `prefix`."""
        for name in self.names(prefix):
            for _ in self.read(prefix + name):
                pass

    @contextmanager
    def reporting_damage(self, part: str) -> Iterator[None]:
        """Report any reading or parsing error in the block as damage to this part of the backup."""
        try:
            yield
        except _DAMAGE_ERRORS as error:
            raise self.damage_error(f"{part} cannot be read") from error

    def damage_error(self, reason: str) -> InputError:
        """Return the error that tells the user that the backup is damaged, and how."""
        return InputError(
            f"{self._path} is damaged, or is not a backup: {reason}. Nothing was changed. "
            "Use another copy or another disk."
        )


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(CHUNK), b"")
