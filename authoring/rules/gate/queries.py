"""Which searches are an honest try at a question. No other counts toward the check."""

import re
from collections.abc import Iterable
from functools import lru_cache

from authoring.rules.text.words import COMMON, fold
from schemas.draft import Draft

_SHORT = 7  # with fewer terms than this, five searches cannot all differ in two of them
_OPERATOR = re.compile(r"(?<!\S)(?:-[\"“]?[^\W\d]|(?:site|filetype|inurl|intitle|before|after):\S)")
_MASHED = re.compile(r"[b-df-hj-np-tv-xz]{7}|([a-z])\1{3}|asdf|qwert|zxcv|hjkl")


def refusal(draft: Draft, query: str, earlier: Iterable[str] = ()) -> str:
    """Why this search does not count beside the earlier ones. Empty if it does."""
    asked, mine = terms(draft.question), terms(query)
    known = asked.union(*(terms(name) for node in draft.nodes for name in node.names))
    if not mine or any(_MASHED.search(w) for w in fold(query).split() if not terms(w) <= known):
        return f"“{query}” is gibberish. Type what a solver would."
    if any(found[0] not in draft.question for found in _OPERATOR.finditer(query)):
        return f"“{query}” filters results out. Use plain words."
    if len(mine & known) < max(min(2, len(asked)), len(mine) / 2):
        return f"“{query}” has too little to do with the question. Use more of its words."
    for other in earlier:
        theirs = terms(other)
        if fold(draft.question) in (fold(query), fold(other)):  # a sentence is not its keywords
            same = fold(query) == fold(other)
        elif len(asked) < _SHORT:
            same = mine == theirs
        else:  # words from nowhere make no search new
            same = max(len((mine - theirs) & known), len((theirs - mine) & known)) < 2
        if same:
            return f"“{query}” repeats “{other}”. Try other parts of the question."
    return ""


def honest(draft: Draft, queries: Iterable[str], most: int | None = None) -> list[str]:
    """Those that count, in order."""
    kept: list[str] = []
    for query in queries:
        if len(kept) == most:
            break
        if not refusal(draft, query, kept):
            kept.append(query)
    return kept


def refusals(draft: Draft) -> list[str]:
    """What is wrong with the author's own searches."""
    kept = honest(draft, draft.searches)
    return [refusal(draft, query, kept) for query in draft.searches if query not in kept]


@lru_cache(maxsize=4096)
def terms(text: str) -> frozenset[str]:
    """The telling words, cut short so that "painted" is "painter"."""
    return frozenset(
        word if word.isdigit() else word.removesuffix("s")[:5]
        for word in fold(text).split()
        if word not in COMMON and word != "s"
    )
