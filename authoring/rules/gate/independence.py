"""This module decides which sources are not independent, and so count as one publisher."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

from schemas.draft import Draft
from schemas.sources import GRAPH_STATEMENT, UNKNOWN_ORIGIN, WIKIMEDIA, Source

PRACTICE_ENCYCLOPEDIA = "lanternpedia.example"
"""The publisher that plays Wikipedia's part in the practice world."""


class Merge(NamedTuple):
    """Two sources that count as one publisher, with the reason why."""

    one: Source
    other: Source
    why: str


def merged_sources(draft: Draft, sources: Iterable[Source]) -> list[Merge]:
    """List the pairs of sources that count as one publisher, unless a person ruled them apart."""
    apart = [set(ruling.sources) for ruling in draft.apart]
    return [
        Merge(one, other, why)
        for one, other in itertools.combinations({s.id: s for s in sources}.values(), 2)
        if (why := _reason_to_merge(one, other)) and {one.id, other.id} not in apart
    ]


def count_publishers(draft: Draft, sources: Iterable[Source]) -> int:
    """Count the independent publishers among these sources."""
    return len(independent_publishers(draft, sources))


def independent_publishers(draft: Draft, sources: Iterable[Source]) -> list[str]:
    """Name the independent publishers among these sources. Merged ones take the first's name."""
    sources = list(sources)
    known = [source for source in sources if source.publisher != UNKNOWN_ORIGIN] or sources
    if len({source.publisher for source in known}) < 2 and not draft.apart:
        return [source.publisher for source in known[:1]]
    groups = {source.id: {source.id} for source in known}
    for one, other, _ in merged_sources(draft, known):
        joined = groups[one.id] | groups[other.id]
        groups |= dict.fromkeys(joined, joined)
    return sorted({frozenset(groups[s.id]): s.publisher for s in reversed(known)}.values())


def _reason_to_merge(one: Source, other: Source) -> str:
    """Say why two sources count as one publisher, or return "" if they are independent."""
    if one.sha256 == other.sha256:
        return "They are the same file."
    if UNKNOWN_ORIGIN in (one.publisher, other.publisher):
        return "Nothing shows who published one of them."
    if one.publisher == other.publisher:
        return f"Both come from {one.publisher}."
    if one.publisher.startswith(f"{other.publisher}/") or other.publisher.startswith(
        f"{one.publisher}/"
    ):
        return "They share a host, and one of them names no author."
    if shared := {one.publisher, *one.repeats} & {other.publisher, *other.repeats}:
        return f"They share long passages, or a credit, with {min(shared)}."
    return ""


def sources_beyond_wikipedia(draft: Draft) -> list[Source]:
    """List the cited sources that are not from Wikipedia or the graph, nor copies of Wikipedia."""
    cited = dict.fromkeys(draft.source(citation.source) for citation in draft.used_citations)
    return [source for source in cited if not is_from_wikipedia(source)]


def is_from_wikipedia(source: Source) -> bool:
    """Tell whether a source is a page of Wikipedia, a copy of one, or a statement of the graph."""
    publishers = {source.publisher, *source.repeats}
    return source.format == GRAPH_STATEMENT or bool(publishers & {WIKIMEDIA, PRACTICE_ENCYCLOPEDIA})
