"""Adds and removes a draft's citations, checking each quote against the saved source."""

from authoring.errors import InputError
from authoring.evidence.sources import stored_reading
from authoring.questions.held_texts import HeldTexts
from authoring.rules.gate.quotes import find_cited_quote
from authoring.rules.gate.sightings import answers_shown
from authoring.rules.text.quotes import find_phrase
from authoring.rules.text.words import collapse_spaces
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.sources import GRAPH_STATEMENT, THE_ANSWER, Citation, Source

_CONTEXT_CHARACTERS, _LONGEST_WORD = 160, 40


def cite(
    draft: Draft, workspace: Workspace, source_id: str, supports: str, quote: str, near: str = ""
) -> Draft:
    """Return the draft with a quote cited for `supports`: a link, a sentence or the answer.

    The quote must occur in the saved copy of the source. If it occurs in several places, `near` is
    the locator of the one that is meant.
    """
    source = _citable(draft, source_id)
    passages = stored_reading(workspace, source).passages
    if not (found := find_cited_quote(passages, quote, near)):
        raise InputError(
            f"Those words are not in the saved copy of {source.title}. Copy them exactly."
        )
    citation = Citation(
        source=source.id, supports=supports, quote=found.text, locator=found.locator
    )
    return _with_citation(draft, citation)


def cite_by_description(
    draft: Draft, source_id: str, supports: str, shows: str, where: str
) -> Draft:
    """Return the draft with a citation that describes what cannot be quoted, such as a picture.

    `shows` says what the source shows, and `where` says where in it. The citation counts only once
    a verifier has ticked it.
    """
    if not shows.strip():
        raise InputError("Say what the source shows.")
    citation = Citation(
        source=_citable(draft, source_id).id,
        supports=supports,
        quote=collapse_spaces(shows),
        locator=collapse_spaces(where),
        described=True,
    )
    return _with_citation(draft, citation)


def _with_citation(draft: Draft, citation: Citation) -> Draft:
    """Add a citation, unless the draft has it. One for the answer must show the answer."""
    if citation.supports == THE_ANSWER and not answers_shown(citation.quote, draft.answers):
        raise InputError(
            "Those words do not show the answer. Quote words that do, add their spelling as "
            "another answer, or add a worked step."
        )
    return draft.but(citations=tuple(dict.fromkeys((*draft.citations, citation))))


def mark_sole_source(draft: Draft, citation: Citation, reason: str) -> Draft:
    """Return the draft with a citation marked as a primary source that needs no second source.

    The mark counts only once a verifier has ticked it.
    """
    if not reason.strip():
        raise InputError("Say why no second source can exist.")
    _citable(draft, citation.source)
    sole = citation.but(sole=collapse_spaces(reason))
    return draft.but(citations=[sole if other == citation else other for other in draft.citations])


def _citable(draft: Draft, source_id: str) -> Source:
    """Return a source of the draft. Raises InputError if it is a saved statement of the graph."""
    if (source := draft.source(source_id)).format == GRAPH_STATEMENT:
        raise InputError("A statement of the graph cites only its own link. Save a page instead.")
    return source


def uncite(draft: Draft, citation: Citation) -> Draft:
    return draft.but(citations=[other for other in draft.citations if other != citation])


def quote_in_context(
    workspace: Workspace, source: Source, citation: Citation
) -> tuple[str, tuple[int, int]]:
    """Return a quote with the text around it in the saved copy, and its span in that text."""
    reading = HeldTexts(workspace.root, workspace.files).reading(source)
    passages = reading.passages if reading and not citation.described else ()
    for passage in [passage for passage in passages if passage.locator == citation.locator][:50]:
        if span := find_phrase(passage.text, citation.quote):
            start, end = _context_of(passage.text, span)
            before = "… " if start else ""
            after = " …" if end < len(passage.text) else ""
            shift = len(before) - start
            return before + passage.text[start:end] + after, (span[0] + shift, span[1] + shift)
    return citation.quote, (0, len(citation.quote))


def _context_of(text: str, span: tuple[int, int]) -> tuple[int, int]:
    """Widen a span by some context, and then to whole words if the text has spaces nearby."""
    start, end = max(span[0] - _CONTEXT_CHARACTERS, 0), span[1] + _CONTEXT_CHARACTERS
    starts = range(start, max(start - _LONGEST_WORD, -1), -1)
    ends = range(end, end + _LONGEST_WORD)
    return (
        next((at for at in starts if not at or text[at - 1].isspace()), start),
        next((at for at in ends if at >= len(text) or text[at].isspace()), end),
    )
