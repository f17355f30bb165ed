"""Applies a proposal to a working copy that the author may have changed since asking for it.

Three drafts take part: `base`, which the co-author was given, `proposed`, which it made of that,
and `now`, the working copy. Whatever the author did between `base` and `now` is kept, or else the
proposal is refused.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from pydantic import ValidationError

from authoring.errors import ConflictError
from authoring.rules.text.words import fold
from authoring.rules.trail.implied import has_implied_anchor, is_implied
from authoring.rules.trail.nodes import node_named
from authoring.rules.trail.patterns import clue_path
from authoring.rules.trail.stretches import own_span, words_of
from schemas.draft import Draft
from schemas.sources import Source
from schemas.trail import Clue, Link, Node, SeedAnchor

T = TypeVar("T")
Part = TypeVar("Part", Node, Link, Clue, Source)


def with_proposal(now: Draft, base: Draft, proposed: Draft) -> Draft:
    """Make in `now` the changes from `base` to `proposed`, or raise ConflictError."""
    if now == base:
        return proposed
    proposed = _with_ids_of(now, base, proposed)

    def merged(name: str, value_in: Callable[[Draft], T]) -> T:
        return _merged(name, value_in(now), value_in(base), value_in(proposed))

    if now.answer not in (base.answer, proposed.answer):
        # Other names of the former answer must not come to count as right.
        proposed = proposed.but(aliases=base.aliases)
    elif proposed.answer != now.answer and now.aliases != base.aliases:
        raise _conflict("the other answers")
    added = [one for one in proposed.citations if one not in (*base.citations, *now.citations)]
    removed = [one for one in base.citations if one not in proposed.citations]
    try:
        draft = now.but(
            question=merged("the question's wording", lambda draft: draft.question),
            answer=merged("the answer", lambda draft: draft.answer),
            aliases=merged("the other answers", lambda draft: draft.aliases),
            answer_node=merged("the answer", lambda draft: draft.answer_node),
            topic=merged("the topic", lambda draft: draft.topic),
            why_one=merged("why there is only one answer", lambda draft: draft.why_one),
            anchor=merged("the anchor", lambda draft: draft.anchor),
            nodes=_merged_parts("a node", now.nodes, base.nodes, proposed.nodes),
            links=_merged_parts("a link", now.links, base.links, proposed.links),
            clues=_merged_parts("a clue", now.clues, base.clues, proposed.clues),
            sources=_merged_sources(now, base, proposed),
            citations=[one for one in (*now.citations, *added) if one not in removed],
            co_authors=_co_authors(now, proposed),
            machine_drafted=now.machine_drafted or proposed.machine_drafted,
        )
    except ValidationError as error:
        raise _conflict("a part of the trail") from error
    _require_words_kept(now, base, draft)
    return draft


def with_choice(now: Draft, base: Draft, proposed: Draft, clue_id: str) -> Draft:
    """Add one new clue of `proposed` to `now`, with the nodes, links and sources that it needs.

    The question's text stays as it is. Raises ConflictError if the author has since removed a node
    or a link that the clue needs.
    """
    proposed = _with_ids_of(now, base, proposed)
    clue = proposed.clue(clue_id)
    if has_clue(now, proposed, clue):
        return now
    path = clue_path(proposed, clue)
    if clue.links:  # Without a node, a fact starts at the answer, which may differ in `now`.
        clue = clue.but(node=None if path[0] == now.answer_node else path[0])
    needed = [*map(proposed.node, path), *proposed.nodes_of(clue)]
    nodes = _missing(needed, now.nodes, base.nodes)
    links = _missing(list(map(proposed.link, clue.links)), now.links, base.links)
    citations = proposed.citations_of(clue.id, *(link.id for link in links))
    cited = [proposed.source(citation.source) for citation in citations]
    draft = now.but(
        nodes=(*_with_ranges(now, base, needed), *nodes),
        links=(*now.links, *links),
        clues=(*now.clues, clue),
        sources=(*now.sources, *_missing(cited, now.sources, ())),
        citations=(*now.citations, *citations),
        co_authors=_co_authors(now, proposed),
    )
    return _with_roles(draft, proposed, nodes)


def has_clue(now: Draft, proposed: Draft, clue: Clue) -> bool:
    """Tell whether a working copy has a proposed clue already, or one in the same words."""
    words = fold(words_of(proposed, clue))

    def names(draft: Draft, one: Clue) -> list[str]:
        return [fold(draft.node(node_id).label) for node_id in clue_path(draft, one)]

    return any(
        own.id == clue.id
        or (fold(words_of(now, own)) == words and names(now, own) == names(proposed, clue))
        for own in now.clues
    )


def _conflict(name: str) -> ConflictError:
    return ConflictError(
        f"Since you asked, you have changed {name}, which this proposal changes or needs too. Your "
        "work is kept, and so is the proposal. Undo your change to take it, or ask again."
    )


def _merged(name: str, now: T, base: T, proposed: T) -> T:
    if proposed in (base, now):
        return now
    if now == base:
        return proposed
    raise _conflict(name)


def _merged_parts(
    name: str, now: Sequence[Part], base: Sequence[Part], proposed: Sequence[Part]
) -> list[Part]:
    """Merge parts by their ids. They take the proposal's order, unless the author changed it."""
    own, former, theirs = ({part.id: part for part in parts} for parts in (now, base, proposed))
    is_reordered = [id_ for id_ in own if id_ in former] != [id_ for id_ in former if id_ in own]
    order = own | theirs if is_reordered else theirs | own
    parts = (_merged(name, own.get(id_), former.get(id_), theirs.get(id_)) for id_ in order)
    return [part for part in parts if part]


def _merged_sources(now: Draft, base: Draft, proposed: Draft) -> list[Source]:
    """Return the author's sources and the new ones. An outline neither edits nor removes any."""
    cited = {one.source for one in proposed.citations if one not in base.citations}
    wanted = [one for one in proposed.sources if one.id in cited or not _has(base.sources, one)]
    return [*now.sources, *_missing(wanted, now.sources, ())]


def _require_words_kept(now: Draft, base: Draft, merged: Draft) -> None:
    """Refuse a new wording that drops the words which the author has since made a clue of."""
    for clue in now.clues:
        if clue not in base.clues and own_span(now, clue) and not own_span(merged, clue):
            raise _conflict("the words of a clue")


def _has(parts: Sequence[Part], part: Part) -> bool:
    return any(own.id == part.id for own in parts)


def _missing(needed: Sequence[Part], now: Sequence[Part], base: Sequence[Part]) -> list[Part]:
    """Return the needed parts that `now` lacks, or raise if the author removed one of them."""
    missing = [part for part in dict.fromkeys(needed) if not _has(now, part)]
    if any(_has(base, part) for part in missing):
        raise _conflict("a part of the trail")
    return missing


def _with_ranges(now: Draft, base: Draft, needed: Sequence[Node]) -> list[Node]:
    """Return the nodes of `now`, with the range that a new fact gives to a value in no clue."""
    in_clues = {node.id for clue in now.clues for node in now.nodes_of(clue)} | {now.answer_node}
    values = {node.id: node for node in needed if node.value and node.id not in in_clues}
    return [values.get(node.id, node) if node in base.nodes else node for node in now.nodes]


def _with_roles(draft: Draft, proposed: Draft, new_nodes: Sequence[Node]) -> Draft:
    """Make a new node the anchor, or the node of the typed answer, if the draft has none."""
    is_same_answer = fold(draft.answer) and fold(draft.answer) == fold(proposed.answer)
    for node in new_nodes:
        if is_same_answer and not draft.answer_node and node.id == proposed.answer_node:
            draft = draft.but(answer_node=node.id)
        if not (node.value or is_implied(node)) and (not draft.anchor or has_implied_anchor(draft)):
            draft = draft.but(anchor=SeedAnchor(seed=node.label, node=node.id))
    return draft


def _co_authors(now: Draft, proposed: Draft) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*now.co_authors, *proposed.co_authors)))


def _with_ids_of(now: Draft, base: Draft, proposed: Draft) -> Draft:
    """Return `proposed` with the author's own copy of each new node or source that they have too.

    So taking it does not put one thing on the trail twice.
    """
    twins: dict[str, Node] = {}
    for node in proposed.nodes:
        if not (node.value or _has(base.nodes, node) or _has(now.nodes, node)):
            same_item = (own for own in now.nodes if node.item and own.item == node.item)
            twin = next(same_item, None) or node_named(now, node.label)
            is_free = twin and not _has([*proposed.nodes, *twins.values()], twin)
            if twin and is_free and (not (twin.item and node.item) or twin.item == node.item):
                twins[node.id] = twin
    copies = {
        source.id: own
        for source in proposed.sources
        for own in now.sources
        if (own.sha256, own.final_url) == (source.sha256, source.final_url)
        and not _has(proposed.sources, own)
    }

    def moved(node_id: str | None) -> str | None:
        return twins[node_id].id if node_id in twins else node_id

    anchor = proposed.anchor and proposed.anchor.but(node=moved(proposed.anchor.node))
    if not base.anchor and anchor and now.anchor and anchor.node == now.anchor.node:
        anchor = now.anchor
    return proposed.but(
        anchor=anchor,
        answer_node=moved(proposed.answer_node),
        nodes=[twins.get(node.id, node) for node in proposed.nodes],
        links=[
            link.but(subject=moved(link.subject), object=moved(link.object))
            for link in proposed.links
        ],
        clues=[clue.but(node=moved(clue.node), to=moved(clue.to)) for clue in proposed.clues],
        sources=[copies.get(source.id, source) for source in proposed.sources],
        citations=[
            one.but(source=copies[one.source].id) if one.source in copies else one
            for one in proposed.citations
        ],
    )
