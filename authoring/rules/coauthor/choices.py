"""Finds the clues that a co-author offers as alternatives, and ranks those that are hops."""

from authoring.rules.coauthor.changes import quotes_of
from authoring.rules.gate.independence import count_publishers, is_from_wikipedia
from authoring.rules.trail.patterns import clue_path
from authoring.rules.trail.stretches import words_of
from schemas.base import new_id
from schemas.draft import Draft
from schemas.sources import GRAPH_STATEMENT, UNKNOWN_ORIGIN, Source
from schemas.trail import Clue

_BEYOND = "beyond Wikipedia"


def with_replacements_as_new(base: Draft, written: Draft) -> Draft:
    """Give a new id to each sentence that has nothing but its id in common with the old clue.

    An outline's clues are matched to the draft's by their place, if by nothing else. So when a
    reply lists only its new clues, they would seem to be rewordings of the author's.
    """
    formers, ids = {clue.id: clue for clue in base.clues}, {}
    for clue in written.clues:
        former = formers.get(clue.id)
        if (
            former
            and not clue.links
            and words_of(base, former) != words_of(written, clue)
            and set(quotes_of(base, former)).isdisjoint(quotes_of(written, clue))
        ):
            ids[clue.id] = new_id()
    return written.but(
        clues=[clue.but(id=ids.get(clue.id, clue.id)) for clue in written.clues],
        citations=[
            one.but(supports=ids.get(one.supports, one.supports)) for one in written.citations
        ],
    )


def is_proven(draft: Draft, clue: Clue) -> bool:
    """Tell whether a clue claims something, and every part of that is cited."""
    return bool(clue.needs_citing) and all(map(draft.citations_of, clue.needs_citing))


def is_hop(draft: Draft, clue: Clue) -> bool:
    """Tell whether a clue leads to another thing, and not merely to a date or an amount."""
    return any(not draft.node(node_id).value for node_id in clue_path(draft, clue)[1:])


def hop_rank(base: Draft, written: Draft, clue: Clue) -> tuple[bool, int]:
    """Return a key that sorts the hop with the most useful source first."""
    merits = _merits(base, written, clue)
    return _BEYOND not in merits, -len(merits)


def hop_reason(base: Draft, written: Draft, clue: Clue) -> str:
    """Say what a hop's sources add to those that the question cites, and so why it has its rank."""
    merits = _merits(base, written, clue)
    additions = [merit for merit in merits if merit != _BEYOND]
    origin = "Beyond Wikipedia" if _BEYOND in merits else "From Wikipedia or the graph"
    if not additions:
        return f"{origin}. It adds no variety to your sources."
    return f"{origin}. It adds {', '.join(additions)}."


def _merits(base: Draft, written: Draft, clue: Clue) -> list[str]:
    cited = [base.source(citation.source) for citation in base.used_citations]
    merits = (_merits_of(quote.source, cited, written) for quote in quotes_of(written, clue))
    return list(dict.fromkeys(merit for of_source in merits for merit in of_source))


def _merits_of(source: Source, cited: list[Source], draft: Draft) -> list[str]:
    merits = [] if is_from_wikipedia(source) else [_BEYOND]
    is_independent = count_publishers(draft, [*cited, source]) > count_publishers(draft, cited)
    if is_independent and source.publisher != UNKNOWN_ORIGIN:
        merits.append(f"a publisher ({source.publisher})")
    if not cited or source.format == GRAPH_STATEMENT:
        return merits
    if source.modality not in {one.modality for one in cited}:
        merits.append(f"a modality ({source.modality})")
    if source.format not in {one.format for one in cited}:
        merits.append(f"a format ({source.format})")
    if source.access not in {one.access for one in cited}:
        merits.append(f"a kind of access ({source.access})")
    return merits
