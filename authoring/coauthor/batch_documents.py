"""Takes the team's own files, from a folder or an upload, as the subjects of a batch."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from authoring.coauthor.batch_records import PlannedDocument
from authoring.errors import InputError
from authoring.reading.limits import SIZE
from authoring.workspace import Workspace

MAX_DOCUMENTS = 1_000
_LEFT_BY_PROGRAMS = ("thumbs.db", "desktop.ini", "__macosx")


def store_uploads(
    workspace: Workspace, files: Iterable[tuple[str, bytes]]
) -> list[PlannedDocument]:
    """Store uploaded files, each given as its name and its bytes. Hidden ones are left out."""
    return [_stored(workspace, name, content) for name, content in files if not _is_hidden(name)]


def store_folder(workspace: Workspace, folder: Path) -> list[PlannedDocument]:
    """Store the files beneath a folder. One that cannot or may not be read has a problem instead.

    Hidden files are left out, and so is the workspace, which holds keys and answers.
    """
    root = Path(os.path.realpath(folder.expanduser()))
    if not root.is_dir():
        raise InputError(f"{folder} is not a folder. Name the folder that holds the documents.")
    if root == workspace.root:
        raise InputError(f"{folder} is the workspace. Put the documents in a folder of their own.")
    found = list(islice(_entries(root, root, workspace.root), MAX_DOCUMENTS + 1))
    require_few_enough(len(found))
    if found and found[0][0] == root:
        raise InputError(f"{folder}: {found[0][1]} Check its permissions.")
    if not found:
        raise InputError(f"{folder} holds no file that is not hidden. Put the documents there.")
    return [_read(workspace, path, root, problem) for path, problem in found]


def require_few_enough(number: int) -> None:
    """Refuse more documents than one batch takes."""
    if number > MAX_DOCUMENTS:
        raise InputError(
            f"A batch takes at most {MAX_DOCUMENTS:,} documents. Give fewer at a time."
        )


def _entries(folder: Path, root: Path, workspace_root: Path) -> Iterator[tuple[Path, str]]:
    """Yield the files beneath a folder in order, each with any reason not to read it."""
    try:
        paths = sorted(path for path in folder.iterdir() if not _is_hidden(path.name))
    except OSError as error:
        yield folder, f"This folder cannot be read: {error.strerror}."
        return
    for path in paths:
        target = Path(os.path.realpath(path))
        if target.is_relative_to(workspace_root) and not root.is_relative_to(workspace_root):
            continue
        if not target.is_relative_to(root):
            yield path, "It is a link that leaves the folder, so it was not read. Copy it there."
        elif not os.path.isdir(path):  # noqa: PTH112  Path's own test raises without permission.
            is_file = os.path.isfile(path)  # noqa: PTH113
            if _is_hidden(target.relative_to(root).as_posix()):
                yield path, "It is a link to a hidden file, so it was not read."
            else:
                yield path, "" if is_file else "It is a broken link, or no file that can be read."
        elif not path.is_symlink():  # A linked folder is read where it really is.
            yield from _entries(path, root, workspace_root)


def _read(workspace: Workspace, path: Path, root: Path, problem: str) -> PlannedDocument:
    name = path.relative_to(root).as_posix()
    if not problem:
        try:
            with path.open("rb") as file:
                content = file.read(SIZE.most + 1)
        except OSError as error:
            problem = f"It cannot be read: {error.strerror}."
        else:
            return _stored(workspace, name, content)
    return PlannedDocument(name=_printable(name), problem=problem)


def _stored(workspace: Workspace, name: str, content: bytes) -> PlannedDocument:
    if len(content) > SIZE.most:
        problem = f"It has more than {SIZE.most:,} bytes. Split it."
        return PlannedDocument(name=_printable(name), problem=problem)
    return PlannedDocument(name=_printable(name), sha256=workspace.files.put(content))


def _is_hidden(name: str) -> bool:
    """Return whether a file is hidden, or is one that a program leaves beside people's files."""
    parts = name.lower().split("/")
    return any(part.startswith((".", "~$")) or part in _LEFT_BY_PROGRAMS for part in parts)


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()
