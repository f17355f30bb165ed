"""This module turns a trail's fact clues into the pattern whose matches the graph counts."""

import itertools
from collections.abc import Iterable, Sequence

from schemas.draft import Draft
from schemas.pattern import Constant, Pattern, Reach, Term, Triple, Variable
from schemas.trail import Clue, Kind, Link, Node
from schemas.values import Date, Number, NumberRange

HUMAN = "Q5"
INSTANCE_OF = "P31"


def paths_from(start: str, links: Sequence[Link]) -> dict[str, tuple[Link, ...]]:
    """Map each node that can be reached from `start` to its shortest path, nearest first."""
    paths: dict[str, tuple[Link, ...]] = {start: ()}
    queue = [start]
    for here in queue:
        for link in links:
            for near, far in ((link.subject, link.object), (link.object, link.subject)):
                if near == here and far not in paths:
                    paths[far] = (*paths[here], link)
                    queue.append(far)
    return paths


def clue_path(draft: Draft, clue: Clue) -> list[str]:
    """Return the ids of the node that a clue is about, and of those that it leads to, in order."""
    if not clue.links:
        return [node for node in (clue.node, clue.to) if node] if clue.node else []
    links = list(map(draft.link, clue.links))
    ends = (links[0].subject, links[0].object)
    onward = {end for link in links[1:2] for end in (link.subject, link.object)}
    starts = (clue.node, draft.answer_node, *(end for end in ends if end not in onward), ends[0])
    path = [next(start for start in starts if start and start in ends)]
    for link in links:
        path.append(link.subject if link.object == path[-1] else link.object)
    return path


def counted_node(draft: Draft) -> Node | None:
    """Return the node whose candidates are counted: the answer, or else the nearest item."""
    if not draft.answer_node:
        return None
    if (answer := draft.node(draft.answer_node)).item:
        return answer
    nearest = paths_from(draft.answer_node, draft.connections)
    return next((node for node in map(draft.node, nearest) if node.item), None)


def counted_links(draft: Draft, clues: Iterable[Clue]) -> list[Link]:
    """Return the clues' links that the graph can follow from the counted node.

    The search stops at a link that is off the graph, and at a named node, which needs no
    description.
    """
    if not (target := counted_node(draft)):
        return []
    wanted = {link for clue in clues for link in clue.links}
    waiting = {
        link.id: link for link in draft.links if link.id in wanted and _on_graph(draft, link)
    }
    found = []
    queue = [target.id]
    for here in queue:
        for link in [link for link in waiting.values() if here in (link.subject, link.object)]:
            del waiting[link.id]
            found.append(link)
            far = link.object if link.subject == here else link.subject
            if far not in queue and isinstance(_term(draft, far, target), Variable):
                queue.append(far)
    return found


def is_counted(draft: Draft, clue: Clue) -> bool:
    """Tell whether at least one of a clue's links is part of the count."""
    return any(link.id in clue.links for link in counted_links(draft, draft.clues))


def uncounted_clues(draft: Draft) -> tuple[str, ...]:
    """Return the ids of the clues that the count leaves out, wholly or in part.

    The links that lead from the answer to the counted node do not make a clue partly counted.
    """
    counted, path_links = set[str](), set[str]()
    if draft.answer_node and (node := counted_node(draft)):
        counted = {link.id for link in counted_links(draft, draft.clues)}
        path = paths_from(draft.answer_node, draft.connections)[node.id]
        path_links = {link.id for link in path}
    return tuple(
        clue.id
        for clue in draft.clues
        if counted.isdisjoint(clue.links) or set(clue.links) - counted - path_links
    )


def pattern(draft: Draft, clues: Iterable[Clue]) -> Pattern | None:
    """Build the pattern that these clues give the counted node, or None if none can be counted."""
    target, links = counted_node(draft), counted_links(draft, clues)
    if not (target and links):
        return None
    triples = [
        Triple.model_validate(
            {
                "subject": _term(draft, link.subject, target),
                "property": link.property,
                "object": _term(draft, link.object, target),
                "qualifiers": [
                    (qualifier.property, _term(draft, qualifier.node, target))
                    for qualifier in link.qualifiers
                    if qualifier.told
                ],
            }
        )
        for link in links
    ]
    ends = (
        end
        for triple in triples
        for end in (triple.subject, triple.object, *(term for _, term in triple.qualifiers))
    )
    variables = dict.fromkeys(end for end in ends if isinstance(end, Variable))
    items = [variable for variable in variables if draft.node(variable.name).item]
    kinds = [of_kind(v, kind) for v in items if (kind := draft.node(v.name).kind)]
    # The counted node is fixed if the question names it or the video shows it, as in "When was
    # Orvane College founded?" and "When was the college in the video founded?"
    if target.item and (not target.hidden or (draft.video and draft.video.node == target.id)):
        itself = Constant(item=target.item)
        kinds.append(Triple(subject=Variable(name=target.id), property=None, object=itself))
    return Pattern(
        target=Variable(name=target.id),
        triples=(*triples, *kinds),
        distinct=tuple(
            pair for pair in itertools.combinations(items, 2) if _are_siblings(pair, links)
        ),
    )


def with_leading_links(draft: Draft, clues: Sequence[Clue]) -> list[Clue]:
    """Return these clues, each extended back to the counted node over the links of other clues.

    "Founded in the 1760s", said of a hidden college, can be counted only with "studied at".
    """
    if not (any(clue.links and clue.node for clue in clues) and (target := counted_node(draft))):
        return list(clues)
    paths = paths_from(target.id, counted_links(draft, draft.clues))
    return [
        clue.but(links=[*(link.id for link in paths.get(clue.node, ())), *clue.links])
        if clue.links and clue.node
        else clue
        for clue in clues
    ]


def pattern_without_video(draft: Draft) -> Pattern | None:
    """Build the clues' pattern for a solver who has not watched the video.

    None if there is no video.
    """
    return pattern(draft.but(anchor=None), draft.clues) if draft.video else None


def of_kind(node: Variable, kind: Kind) -> Triple:
    """Build the triple that restricts a variable to a kind of thing, or to a place."""
    broader = Constant(item=kind.item)
    if kind.how != "instance":
        return Triple(subject=node, property=None, object=broader, reach=kind.how)
    reach: Reach = "direct" if kind.item == HUMAN else "kind_of"
    return Triple(subject=node, property=INSTANCE_OF, object=broader, reach=reach)


def _on_graph(draft: Draft, link: Link) -> bool:
    subject, value = draft.node(link.subject), draft.node(link.object)
    return bool(link.property and subject.item and (value.item or value.value))


def _are_siblings(pair: tuple[Variable, Variable], links: Sequence[Link]) -> bool:
    """Tell whether two nodes are linked to one node by one property, like a paper's two authors."""

    def attachments(name: str) -> set[tuple[str | None, ...]]:
        return {(link.subject, link.property) for link in links if link.object == name} | {
            (None, link.property, link.object) for link in links if link.subject == name
        }

    return bool(attachments(pair[0].name) & attachments(pair[1].name))


def _term(draft: Draft, node_id: str, target: Node) -> Term:
    """Return what stands for a node in a pattern: a variable, a constant, a range or a value."""
    node = draft.node(node_id)
    shown_in_video = draft.video and draft.video.node == node_id
    widened = node.kind and node.kind.item == node.item  # "Paris, or anywhere in it"
    if node.id == target.id or widened or (node.hidden and not node.blur and not shown_in_video):
        return Variable(name=node.id)
    if node.item:
        return Constant(item=node.item)
    if node.blur:
        return node.blur
    if isinstance(value := node.value, Date):
        return value.within(value.precision)
    if isinstance(value, Number):
        return NumberRange(low=value.amount, high=value.amount, unit=value.unit, label=value.label)
    return value or Variable(name=node.id)
