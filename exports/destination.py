"""Moving a finished export to its destination: as files, as a folder, zipped or encrypted."""

import contextlib
import errno
import json
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import BinaryIO

from authoring.atomic_files import atomic_write, scratch_folder
from authoring.errors import InputError, StorageError
from authoring.workspace import Workspace
from exports.encryption import Encryption
from exports.formats import ExportFormat

MANIFEST = "manifest.json"


def is_archive(path: Path, lock: Encryption | None) -> bool:
    """Tell whether the export goes into one ZIP file, as an encrypted one always does."""
    return bool(lock) or path.suffix.lower() == ".zip"


def check_destination(
    workspace: Workspace, file_format: ExportFormat, path: Path, lock: Encryption | None
) -> None:
    """Refuse a destination that cannot be written, or where something else would be overwritten."""
    try:
        if path.suffix.lower() == ".age" and not lock:
            raise InputError(f"{path.name} would not be encrypted. Give a passphrase or a key.")
        if path.parent == workspace.root and path.name.startswith("backtrail."):
            raise InputError(f"{path} belongs to the workspace. Choose another name.")
        if file_format.suffix or is_archive(path, lock):
            if path.exists() and not path.is_file():
                raise InputError(f"{path} is a folder or a device. Give the name of a file.")
        elif path.exists() and not _holds_only_an_export(path):
            raise InputError(
                f"This format is a folder, and {path} already holds something else. "
                "Name a new folder, or a file that ends in .zip."
            )
        tempfile.TemporaryFile(dir=next(filter(Path.exists, path.parents))).close()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


def move_into_place(
    folder: Path, file_format: ExportFormat, path: Path, lock: Encryption | None
) -> list[Path]:
    """Move the finished files in `folder` to `path`, and return the paths that were written.

    Both `folder` and its parent must be temporary, since this may move the one and write in the
    other.
    """
    if lock:
        with (plain := folder.with_suffix(".zip")).open("wb") as scratch:
            _zip(folder, scratch)
        with atomic_write(path) as stream:
            lock.encrypt(plain, stream)
    elif is_archive(path, lock):
        with atomic_write(path) as stream:
            _zip(folder, stream)
    elif file_format.suffix:
        return _place_files(folder, path)
    else:
        _place_folder(folder, path)
    return [path]


def _zip(folder: Path, stream: BinaryIO) -> None:
    """Zip a folder without any dates, so that the same files always make the same archive."""
    with zipfile.ZipFile(stream, "w") as archive:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            member = zipfile.ZipInfo(file.relative_to(folder).as_posix())
            member.file_size, member.external_attr = file.stat().st_size, 0o644 << 16
            member.compress_type = zipfile.ZIP_DEFLATED
            with file.open("rb") as source, archive.open(member, "w") as target:
                shutil.copyfileobj(source, target)


def _place_files(folder: Path, path: Path) -> list[Path]:
    """Copy a folder's files next to `path`.

    All are written before any appears, and the main file appears last.
    """
    written = sorted(path.with_name(file.name) for file in folder.iterdir())
    with contextlib.ExitStack() as stack:
        for target in written:
            with (folder / target.name).open("rb") as source:
                shutil.copyfileobj(source, stream := stack.enter_context(atomic_write(target)))
            stream.flush()
    if (errata := path.with_name(f"{path.name}.errata.csv")) not in written:
        errata.unlink(missing_ok=True)  # an earlier export's, with answers in plain text
    return written


def _place_folder(folder: Path, path: Path) -> None:
    """Put a folder at `path` by renaming, in place of any earlier export there."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(path.parent) as scratch:
            try:
                folder.rename(new := scratch / "new")
            except OSError as error:
                if error.errno != errno.EXDEV:
                    raise
                shutil.copytree(folder, new)
            if path.exists():
                path.rename(scratch / "old")
            new.rename(path)
    except OSError as error:
        reason = error.strerror or "a file could not be copied"
        raise StorageError(f"Cannot write {path}: {reason}. Check the disk.") from error


def _holds_only_an_export(path: Path) -> bool:
    """Tell whether `path` is a folder with no file but those of an earlier export."""
    if not path.is_dir():
        return False
    listed: set[str] = set()
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        manifest = json.loads((path / MANIFEST).read_bytes())
        if str(manifest["format"]).startswith("backtrail-manifest/"):
            listed = {MANIFEST, *manifest["files"]}
    return all(f.is_dir() or f.relative_to(path).as_posix() in listed for f in path.rglob("*"))
