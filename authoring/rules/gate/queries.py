"""This module decides which searches are an honest try at a question, and count for the check."""

import re
from collections.abc import Iterable
from functools import lru_cache

from authoring.rules.text.words import COMMON_WORDS, fold
from schemas.draft import Draft

# If a question has fewer terms than this, five searches cannot all differ in two of them.
_FEW_TERMS = 7
_OPERATOR = re.compile(r"(?<!\S)(?:-[\"“]?[^\W\d]|(?:site|filetype|inurl|intitle|before|after):\S)")
_GIBBERISH = re.compile(r"[b-df-hj-np-tv-xz]{7}|([a-z])\1{3}|asdf|qwert|zxcv|hjkl")


def search_problem(draft: Draft, query: str, earlier: Iterable[str] = ()) -> str:
    """Say why a search does not count after the `earlier` ones, or return "" if it counts."""
    question_terms, query_terms = search_terms(draft.question), search_terms(query)
    known = question_terms.union(
        *(search_terms(name) for node in draft.nodes for name in node.names)
    )
    if not query_terms or any(
        _GIBBERISH.search(word) for word in fold(query).split() if not search_terms(word) <= known
    ):
        return f"“{query}” is gibberish. Type what a solver would."
    if any(found[0] not in draft.question for found in _OPERATOR.finditer(query)):
        return f"“{query}” filters results out. Use plain words."
    if len(query_terms & known) < max(min(2, len(question_terms)), len(query_terms) / 2):
        return f"“{query}” has too little to do with the question. Use more of its words."
    for other in earlier:
        other_terms = search_terms(other)
        if fold(draft.question) in (fold(query), fold(other)):
            # The whole question is a different search from a list of its keywords.
            same = fold(query) == fold(other)
        elif len(question_terms) < _FEW_TERMS:
            same = query_terms == other_terms
        else:
            # Only words from the question or the trail can make a search a new one.
            same = (
                max(
                    len((query_terms - other_terms) & known),
                    len((other_terms - query_terms) & known),
                )
                < 2
            )
        if same:
            return f"“{query}” repeats “{other}”. Try other parts of the question."
    return ""


def valid_searches(draft: Draft, queries: Iterable[str], limit: int | None = None) -> list[str]:
    """Return the searches that count, in their order, and at most `limit` of them."""
    kept: list[str] = []
    for query in queries:
        if len(kept) == limit:
            break
        if not search_problem(draft, query, kept):
            kept.append(query)
    return kept


def author_search_problems(draft: Draft) -> list[str]:
    """Give the reason for each of the author's own searches that does not count."""
    kept = valid_searches(draft, draft.searches)
    return [search_problem(draft, query, kept) for query in draft.searches if query not in kept]


@lru_cache(maxsize=4096)
def search_terms(text: str) -> frozenset[str]:
    """Return the text's content words, cut to five letters so that "painted" matches "painter"."""
    return frozenset(
        word if word.isdigit() else word.removesuffix("s")[:5]
        for word in fold(text).split()
        if word not in COMMON_WORDS and word != "s"
    )
