"""Saves the pages and files that an outline names, unless its question has them already."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath

from authoring.errors import InputError, NotFoundError
from authoring.evidence.sources import (
    copy_in,
    from_address,
    from_corpus,
    from_file,
    store_obtained,
    store_side_by_side,
    with_source,
)
from authoring.outlines.describing import DraftAsOutline
from authoring.questions.held_texts import HeldTexts
from authoring.reading.limits import SIZE
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.outline import Outline, OutlineEvidence
from schemas.sources import Source

StoreSource = Callable[[str], Source]
"""A function that stores the page or file of a name, or raises an error that says why not."""


@dataclass(frozen=True)
class OutlineSources:
    """What became of each source that an outline names."""

    draft: Draft
    """The draft that the outline is merged into, with the new sources added."""
    saved: dict[str, Source]
    failed: dict[str, str]
    """For each name that could not be saved, the message that says why."""


def save_named_sources(
    workspace: Workspace, outline: Outline, before: DraftAsOutline, store: StoreSource
) -> OutlineSources:
    """Find each source of an outline among the draft's own, and store the others side by side."""
    draft, held = before.draft, HeldTexts(workspace.root, workspace.files)
    known = _sources_by_name(before)
    old_evidence = set(evidence_in(before.outline))
    newly_quoted = {one.source for one in evidence_in(outline) if one not in old_evidence}
    names = dict.fromkeys((*(one.source for one in evidence_in(outline)), *outline.sources))
    # An imported question may name a source of which this workspace has no copy.
    saved = {
        name: source
        for name in names
        if (source := known.get(name) or known.get(name.strip()))
        and (name not in newly_quoted or held.reading(source))
    }
    wanted, failed = [name for name in names if name not in saved], {}
    outcomes = store_side_by_side([(name, partial(store, name.strip())) for name in wanted])
    for name, outcome in zip(wanted, outcomes, strict=True):
        if isinstance(outcome, str):
            failed[name] = outcome
        else:
            draft = with_source(workspace, draft, outcome)
            saved[name] = copy_in(draft, outcome)
    return OutlineSources(draft, saved, failed)


def store_page_or_file(workspace: Workspace, folder: Path | None, name: str) -> Source:
    """Store a document of the corpus, a page of the web, or a file beneath `folder`."""
    if not name:
        raise InputError("A source has an empty name. Give an address or a file.")
    if obtained := from_corpus(workspace, name):
        return store_obtained(workspace, name, obtained)
    if "://" in name:
        return from_address(workspace, name)
    if folder is None:
        raise NotFoundError(
            "No file of that name was uploaded to this question. Upload it, or give an address "
            "that starts with https://."
        )
    return from_file(workspace, name, _read_beneath(folder, name), "")


def store_from_corpus(workspace: Workspace, name: str) -> Source:
    """Store a document of the corpus. Nothing is fetched."""
    if obtained := from_corpus(workspace, name):
        return store_obtained(workspace, name, obtained)
    raise NotFoundError("It is not in the corpus, and nothing was fetched.")


def _read_beneath(folder: Path, name: str) -> bytes:
    """Return the bytes of a file, if it really lies beneath the folder and is not a hidden one."""
    given, root = PureWindowsPath(name), folder.resolve()  # which takes either kind of slash
    try:
        path = root.joinpath(*given.parts).resolve()
        if given.anchor or ".." in given.parts or not path.is_relative_to(root):
            raise InputError("A file must lie beneath the outline's folder. Copy it there.")
        if any(part.startswith(".") for part in path.relative_to(root).parts):
            raise InputError("A hidden file, which may hold keys, is never a source. Rename it.")
        if not path.is_file():
            raise NotFoundError(
                "The outline's folder has no such file. Put it there, or give an address that "
                "starts with https://."
            )
        with path.open("rb") as file:
            return file.read(SIZE.most + 1)
    except (OSError, ValueError, RuntimeError) as error:  # RuntimeError is a loop of links.
        reason = getattr(error, "strerror", None) or "it is no usable path"
        raise InputError(f"It cannot be read: {reason}. Check the name.") from error


def _sources_by_name(before: DraftAsOutline) -> dict[str, Source]:
    """Map each saved source's name in the outline, and also its addresses, to that source."""
    sources = {name: before.draft.source(id_) for id_, name in before.source_names.items()}
    addresses = {
        address: source
        for source in sources.values()
        for address in (source.url, source.final_url)
        if address
    }
    return addresses | sources


def evidence_in(outline: Outline) -> list[OutlineEvidence]:
    """List the evidence of an outline's clues, and that of its answer."""
    return [*(one for clue in outline.clues for one in clue.evidence), *outline.answer_evidence]
