"""This module makes the keys of records. A key is a digest of what its record depends on.

A record counts for as long as the current revision still gives the same key. Keys are stored, so
what goes into one can never change. Fields at their default are left out, so that models can gain
fields.
"""

import hashlib
import json

from authoring.rules.text.words import collapse_spaces
from schemas.draft import Draft

_JSON = json.JSONEncoder(
    sort_keys=True,
    check_circular=False,
    default=lambda model: model.model_dump(mode="json", exclude_defaults=True),
)


def digest(*parts: object) -> str:
    """Return the SHA-256, in hexadecimal, of these values written as JSON."""
    return hashlib.sha256(_JSON.encode(parts).encode()).hexdigest()


def wording_key(draft: Draft) -> str:
    """Digest what a solver is given: the text and the clip."""
    anchor = draft.video
    clip = (anchor.video.sha256, anchor.start, anchor.end) if anchor else ""
    return digest(collapse_spaces(draft.question), clip)


def text_key(draft: Draft) -> str:
    """Digest the question's words alone, for records that no change to a clip can undo."""
    return digest("text", collapse_spaces(draft.question)) if draft.video else wording_key(draft)


def verdict_key(draft: Draft, candidate: str) -> str:
    """Digest a solver's answer together with the accepted answers that it is graded against."""
    return digest(candidate, sorted(draft.answers))


def review_key(wording: str, draft: Draft) -> str:
    """Digest what a verifier reads: text, answer, aliases, trail and citations.

    Who wrote them is left out, so that it never voids a vote.
    """
    cited = {citation.source for citation in draft.citations}
    sources = tuple(source for source in draft.sources if source.id in cited)
    apart = tuple(ruling.but(by="") for ruling in draft.apart)  # an export changes people's names
    overrides = {"question": "", "topic": "", "searches": (), "sources": sources, "apart": apart}
    clues = tuple(clue.but(written_by="") if clue.written_by else clue for clue in draft.clues)
    unsigned = {"clues": clues, "co_authors": ()}
    return digest(wording, draft.model_copy(update=overrides | unsigned))


def wording_and_answers_key(wording: str, draft: Draft) -> str:
    """Digest the wording together with the accepted answers."""
    return digest(wording, sorted(draft.answers))


def wording_and_names_key(wording: str, draft: Draft) -> str:
    """Digest the wording together with the names that it must not give away."""
    hidden = sorted(name for node in draft.nodes if node.hidden for name in node.names)
    return digest(wording, sorted(draft.answers), hidden)
