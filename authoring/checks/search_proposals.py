"""Proposing the searches that a person who reads a question would try first."""

import itertools
import re
from collections.abc import Iterable, Iterator

from authoring.rules.gate.queries import valid_searches
from authoring.rules.text.words import collapse_spaces, fold, is_unspaced, keywords
from schemas.draft import Draft

_MAX_WORDS = 32  # engines ignore or refuse the rest of a longer query


def propose_searches(draft: Draft, limit: int = 8) -> list[str]:
    """Return up to `limit` different searches from the question's own words, likeliest first."""
    clauses = re.split(
        r"(?<!\b[A-Z])[.,;:?!]\s|[。，、；？！]|\b(?:and|who|whose)\b", draft.question
    )
    parts = [part for clause in clauses if (part := keywords(clause))]
    terms = keywords(draft.question)
    if len(terms) < 5 and is_unspaced(draft.question):
        terms = re.findall(r"\w{1,4}", draft.question)
    best_clauses = sorted(parts, key=lambda part: -sum(_weight(word) for word in part))[:4]
    size = max(2, min(8, (len(terms) + 1) // 2))
    windows = [
        terms[n : n + size] for n in (0, max(0, len(terms) - size), (len(terms) - size) // 2)
    ]
    names = [word for word in terms if _weight(word) > 1]
    proposals = itertools.chain(
        [draft.question.split(), terms],
        # Next come the question's names with its last two keywords, then each clause alone, as a
        # first hop, and then the clauses in pairs.
        [list(dict.fromkeys(names + terms[-2:]))] if len(names) > 1 else [],
        (part for part in best_clauses if len(part) > 2),
        (first + second for first, second in itertools.combinations(best_clauses, 2)),
        windows,
        (
            list(subset)
            for fewer in (2, 1, 3, 4)
            for subset in itertools.combinations(terms[:10], max(2, len(terms[:10]) - fewer))
        ),
        ([*terms, word] for word in ("answer", "history", "facts", "wikipedia")),
    )
    queries = (collapse_spaces(" ".join(proposal[:_MAX_WORDS]))[:400] for proposal in proposals)
    return valid_searches(draft, _near_duplicates_last(queries), limit)


def _near_duplicates_last(queries: Iterable[str]) -> Iterator[str]:
    """Yield the queries, with those that differ from an earlier one by only a word put last.

    Such near-duplicates are a last resort, for a short question.
    """
    seen: list[set[str]] = []
    near_duplicates = []
    for query in queries:
        words = set(fold(query).split())
        if any(max(len(words - other), len(other - words)) < 2 for other in seen):
            near_duplicates.append(query)
        else:
            seen.append(words)
            yield query
    yield from near_duplicates


def _weight(word: str) -> int:
    """Score a word's use in a search. Names and numbers tell a search engine the most."""
    return 3 if word[0].isupper() or word[0].isdigit() else 1
