"""A backup as a file: a ZIP archive, with a manifest of every member's hash."""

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

from authoring.atomic_files import whole_file
from authoring.errors import InputError
from authoring.store.database import migrations
from schemas.base import Model

TABLES, FILES = "database/", "workspace/"
CHUNK = 1 << 20
_FORMAT, _VERSION = "backtrail-backup", 1
_MANIFEST = "manifest.json"
_UNSAFE = re.compile(r"(^|/)\.{0,2}(/|\Z)|[\\\x00-\x1f\ud800-\udfff]" + "|:" * (os.name == "nt"))
# What zipfile raises for one wrong byte depends on where it is.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError),
    *(ValueError, KeyError, TypeError, OverflowError),
)


class Manifest(Model):
    format: str = _FORMAT
    version: int = _VERSION
    backtrail: str
    migration: str
    made_at: datetime
    sha256: dict[str, str]
    left_out: dict[str, str]


def is_safe(name: str) -> bool:
    """It can name nothing outside the folder that it is unpacked in."""
    return not _UNSAFE.search(name)


def is_backup(path: Path) -> bool:
    with suppress(*_DAMAGE), zipfile.ZipFile(path) as archive:
        return bool(json.loads(archive.read(_MANIFEST))["format"] == _FORMAT)
    return False


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.sha256: dict[str, str] = {}

    def add(self, name: str, chunks: Iterable[bytes], *, compress: bool = True) -> str:
        self._archive.compression = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        digest = hashlib.sha256()
        with self._archive.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        self.sha256[name] = digest.hexdigest()
        return self.sha256[name]

    def finish(self, manifest: Manifest) -> None:
        self._archive.writestr(_MANIFEST, manifest.model_dump_json(indent=1))


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The file appears only when it has been read back, and only its owner can read it."""
    with whole_file(path, 0o600) as stream:
        with zipfile.ZipFile(stream, "w", compresslevel=1) as archive:
            yield Writer(archive)
        stream.flush()
        Reader(path, stream).verify()


class Reader:
    def __init__(self, path: Path, stream: BinaryIO) -> None:
        self._path = path
        with self.blaming("its list of contents"):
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
            self.manifest = Manifest.model_validate(fields)
            if sorted(self._archive.namelist()) != sorted([_MANIFEST, *self.manifest.sha256]):
                raise ValueError("the members are not the manifest's")
        for name in self.manifest.sha256:
            if not (is_safe(name) and name.startswith((TABLES, FILES))):
                raise self.refusal(f"it holds the unsafe name {name!r}")

    def names(self, prefix: str) -> list[str]:
        return [one.removeprefix(prefix) for one in self.manifest.sha256 if one.startswith(prefix)]

    def read(self, name: str, *, lines: bool = False) -> Iterator[bytes]:
        """Raises at the end if the hash is wrong, so keep nothing until then."""
        digest = hashlib.sha256()
        with self.blaming(repr(name)), self._archive.open(name) as member:
            for piece in member if lines else chunks_of(member):
                digest.update(piece)
                yield piece
        if digest.hexdigest() != self.manifest.sha256[name]:
            raise self.refusal(f"{name!r} does not match its hash")

    def verify(self, prefix: str = "") -> None:
        for name in self.names(prefix):
            for _ in self.read(prefix + name):
                pass

    @contextmanager
    def blaming(self, part: str) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise self.refusal(f"{part} cannot be read") from error

    def refusal(self, reason: str) -> InputError:
        return InputError(
            f"{self._path} is damaged, or is not a backup: {reason}. Nothing was changed. "
            "Use another copy or another disk."
        )


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(CHUNK), b"")
