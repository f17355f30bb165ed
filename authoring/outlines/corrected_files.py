"""Reads a saved file again when an outline quotes words that the saved copy lacks."""

from functools import partial

from authoring.evidence.sources import copy_in, store_side_by_side, stored_reading, with_source
from authoring.outlines.describing import DraftAsOutline
from authoring.outlines.sources import StoreSource, evidence_in
from authoring.questions.held_texts import HeldTexts
from authoring.rules.text.quotes import find_quote
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.outline import Outline
from schemas.sources import Citation, Source


def with_corrected_files(
    workspace: Workspace, outline: Outline, draft: Draft, store: StoreSource
) -> tuple[Draft, set[str]]:
    """Return the draft with a new copy of each misquoted file that has changed since it was saved.

    The ids of the outdated copies are returned too. They stay in the draft, for the citations that
    the new copies do not bear out. A file that cannot be read again keeps its saved copy.
    """
    misquoted, outdated = _misquoted_files(workspace, outline, draft), set()
    outcomes = store_side_by_side([(old.name, partial(store, old.name)) for old in misquoted])
    for old, read in zip(misquoted, outcomes, strict=True):
        if isinstance(read, str) or read.sha256 == old.sha256:
            continue
        read = read.but(
            url=old.url,
            final_url=old.final_url,
            publisher=old.publisher,
            steps=old.steps,
            correction=old.correction,
        )
        draft = with_source(workspace, draft, read)
        draft = _superseded(workspace, draft, draft.source(old.id), copy_in(draft, read))
        outdated.add(old.id)
    return draft, outdated


def _misquoted_files(workspace: Workspace, outline: Outline, draft: Draft) -> list[Source]:
    """List the draft's files whose saved copies lack a quote that is new in the outline."""
    before, held = DraftAsOutline(draft), HeldTexts(workspace.root, workspace.files)
    cited = set(evidence_in(before.outline))
    new = [entry for entry in evidence_in(outline) if entry not in cited and entry.quote.strip()]
    misquoted = []
    for source_id, name in before.source_names.items():
        source = draft.source(source_id)
        quotes = [entry.quote for entry in new if entry.source.strip() == name == source.name]
        reading = held.reading(source) if quotes else None
        if reading and not all(find_quote(reading.passages, quote) for quote in quotes):
            misquoted.append(source)
    return misquoted


def _superseded(workspace: Workspace, draft: Draft, old: Source, new: Source) -> Draft:
    """Give a file's new copy the old one's place, and so its name, and the quotes that it has."""
    passages = stored_reading(workspace, new).passages

    def moved(citation: Citation) -> Citation:
        is_quote = citation.source == old.id and not citation.described
        if is_quote and (found := find_quote(passages, citation.quote)):
            return citation.but(source=new.id, quote=found.text, locator=found.locator)
        return citation

    others = [new if source == old else source for source in draft.sources if source != new]
    return draft.but(sources=(*others, old), citations=list(map(moved, draft.citations)))
