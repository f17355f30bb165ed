"""What each record is about. A record counts while the revision still gives its key.

Keys are stored, so what goes into one can never change. Defaults are left out of them, so that
models can gain fields.
"""

import hashlib
import json

from authoring.rules.text.words import squeeze
from schemas.draft import Draft
from schemas.gate import CheckName

_JSON = json.JSONEncoder(
    sort_keys=True,
    check_circular=False,
    default=lambda model: model.model_dump(mode="json", exclude_defaults=True),
)


def digest(*parts: object) -> str:
    return hashlib.sha256(_JSON.encode(parts).encode()).hexdigest()


def wording_key(draft: Draft) -> str:
    """What a solver is given: the text and the clip."""
    anchor = draft.video
    clip = (anchor.video.sha256, anchor.start, anchor.end) if anchor else ""
    return digest(squeeze(draft.question), clip)


def text_key(draft: Draft) -> str:
    """For what was found from the words alone, which no change to a clip can undo."""
    return digest("text", squeeze(draft.question)) if draft.video else wording_key(draft)


def verdict_key(draft: Draft, candidate: str) -> str:
    return digest(candidate, sorted(draft.answers))


def review_key(wording: str, draft: Draft) -> str:
    """What a verifier reads: text, answer, aliases, trail and citations."""
    cited = {citation.source for citation in draft.citations}
    sources = tuple(source for source in draft.sources if source.id in cited)
    apart = tuple(one.but(by="") for one in draft.apart)  # an export changes people's names
    read = {"question": "", "topic": "", "searches": (), "sources": sources, "apart": apart}
    return digest(wording, draft.model_copy(update=read))


def check_key(check: CheckName, wording: str, draft: Draft) -> str:
    """What a waiver of this check is about."""
    if check in ("search", "models", "reviewers"):
        return digest(wording, sorted(draft.answers))
    if check == "wording":
        hidden = sorted(name for node in draft.nodes if node.hidden for name in node.names)
        return digest(wording, sorted(draft.answers), hidden)
    return review_key(wording, draft)
