"""This module reads archives and compressed files. Members stay in memory, and never go to disk."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

from authoring.errors import InputError
from authoring.reading.extract import Extract
from authoring.reading.formats import FileFormat, detect, zip_directory
from authoring.reading.limits import INFLATED, MEMBERS, NESTING

_STREAMS: dict[str, Callable[..., Any]] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}


class ZipPackage:
    """An open ZIP file that has been checked against the limits.

    Office files and e-books are ZIPs.
    """

    def __init__(self, content: bytes, extract: Extract) -> None:
        extract.budget.spend(MEMBERS, zip_directory(content).count(b"PK\1\2"))
        self.zip = zipfile.ZipFile(io.BytesIO(content))
        extract.budget.spend(INFLATED, sum(member.file_size for member in self.zip.infolist()))

    def read(self, name: str) -> bytes:
        # Asking for the declared size stops a member that lies about it.
        with self.zip.open(name) as member:
            return member.read(self.zip.getinfo(name).file_size + 1)


def read_archive(content: bytes, extract: Extract) -> None:
    """Read every file in an archive, including those in nested archives."""
    # Unpack everything first, so that a refusal does not wait for any parsing.
    for name, member, found in list(_unpack_recursively("", content, extract, 1)):
        extract.take_member(name, member, found)


def _unpack_recursively(
    path: str, content: bytes, extract: Extract, depth: int
) -> Iterator[tuple[str, bytes, FileFormat]]:
    """Yield the path, bytes and format of each file that is not itself an archive."""
    found = detect(content, name=path)
    if found.name not in ("ZIP", "tar", *_STREAMS):
        yield path, content, found
        return
    NESTING.check(depth)
    try:
        for name, member in _members(content, found.name, extract):
            if member and not name.startswith("__MACOSX/"):
                inner = "/".join(filter(None, (path, name)))
                yield from _unpack_recursively(inner, member, extract, depth + 1)
    except InputError:
        raise
    except Exception:  # noqa: BLE001  Each compression has errors of its own.
        extract.note(f"{path or f'This {found.name} file'} is damaged or cut off.")


def _members(content: bytes, kind: str, extract: Extract) -> Iterator[tuple[str, bytes]]:
    """Yield the name and bytes of an archive's direct members.

    A compressed file has one, unnamed.
    """
    if kind == "ZIP":
        package = ZipPackage(content, extract)
        for name in package.zip.namelist():
            try:
                member = package.read(name)
            except Exception:  # noqa: BLE001  One bad member must not cost the others.
                extract.note(f"{name} is damaged or encrypted.")
            else:
                yield name, member
    elif kind == "tar":
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as tar:
            for entry in tar:
                extract.budget.spend(MEMBERS)
                if entry.isfile() and (file := tar.extractfile(entry)):
                    extract.budget.spend(INFLATED, entry.size)
                    yield entry.name.removeprefix("./"), file.read()
    else:
        inflated = io.BytesIO()
        with _STREAMS[kind](io.BytesIO(content)) as stream:
            while chunk := stream.read(1 << 20):
                extract.budget.spend(INFLATED, len(chunk))
                inflated.write(chunk)
        yield "", inflated.getvalue()
