"""The searches that a person would try first."""

import itertools
import re
from collections.abc import Iterable, Iterator

from authoring.rules.gate.queries import honest
from authoring.rules.text.words import fold, is_unspaced, keywords, squeeze
from schemas.draft import Draft

_MOST_WORDS = 32  # engines ignore or refuse the rest of a longer query


def propose_searches(draft: Draft, most: int = 8) -> list[str]:
    """Different searches made of the question's own words, likeliest first."""
    clauses = re.split(
        r"(?<!\b[A-Z])[.,;:?!]\s|[。，、；？！]|\b(?:and|who|whose)\b", draft.question
    )
    parts = [part for clause in clauses if (part := keywords(clause))]
    terms = keywords(draft.question)
    if len(terms) < 5 and is_unspaced(draft.question):
        terms = re.findall(r"\w{1,4}", draft.question)
    telling = sorted(parts, key=lambda part: -sum(_weight(word) for word in part))[:4]
    size = max(2, min(8, (len(terms) + 1) // 2))
    runs = [terms[n : n + size] for n in (0, max(0, len(terms) - size), (len(terms) - size) // 2)]
    names = [word for word in terms if _weight(word) > 1]
    proposals = itertools.chain(
        [draft.question.split(), terms],
        # What it names with what it asks for; each clue alone, as a first hop; then clues in pairs.
        [list(dict.fromkeys(names + terms[-2:]))] if len(names) > 1 else [],
        (part for part in telling if len(part) > 2),
        (first + second for first, second in itertools.combinations(telling, 2)),
        runs,
        (
            list(some)
            for fewer in (2, 1, 3, 4)
            for some in itertools.combinations(terms[:10], max(2, len(terms[:10]) - fewer))
        ),
        ([*terms, word] for word in ("answer", "history", "facts", "wikipedia")),
    )
    queries = (squeeze(" ".join(proposal[:_MOST_WORDS]))[:400] for proposal in proposals)
    return honest(draft, _unlike_first(queries), most)


def _unlike_first(queries: Iterable[str]) -> Iterator[str]:
    """One that is within a word of an earlier one is a last resort, for a short question."""
    seen: list[set[str]] = []
    later = []
    for query in queries:
        mine = set(fold(query).split())
        if any(max(len(mine - other), len(other - mine)) < 2 for other in seen):
            later.append(query)
        else:
            seen.append(mine)
            yield query
    yield from later


def _weight(word: str) -> int:
    """Names and numbers tell a search engine the most."""
    return 3 if word[0].isupper() or word[0].isdigit() else 1
