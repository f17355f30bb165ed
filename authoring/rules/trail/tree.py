"""This module lays a trail out as a list, in which each node has its clues beneath it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from authoring.rules.trail.patterns import clue_path
from schemas.draft import Draft
from schemas.trail import Clue, Link, Node


class TreeRow(NamedTuple):
    """One row of the list, which has either a node or a clue.

    A clue is one deeper than its node, and a node is one deeper than the row that leads to it.
    """

    depth: int
    node: Node | None
    clue: Clue | None
    number: int
    """The clue's number, from 1, or 0 in a node's row."""


def trail_tree(draft: Draft) -> list[TreeRow]:
    """List the trail's rows. Each clue has exactly one, and those about no node come last."""
    paths = {clue.id: clue_path(draft, clue) for clue in draft.clues}
    clues_about: dict[str, list[tuple[int, Clue]]] = defaultdict(list)
    for number, clue in enumerate(draft.clues, 1):
        clues_about[next(iter(paths[clue.id]), "")].append((number, clue))
    led_to = {node for path in paths.values() for node in path[1:]}
    with_rows = _worth_a_row(draft) | clues_about.keys()
    seen: set[str] = set()

    def rows_from(node_id: str, depth: int) -> Iterator[TreeRow]:
        if node_id in seen:
            return
        seen.add(node_id)
        if node_id in with_rows:
            yield TreeRow(depth, draft.node(node_id), None, 0)
            depth += 1
        for number, clue in clues_about.get(node_id, ()):
            yield TreeRow(depth, None, clue, number)
            for onward in paths[clue.id][1:]:
                yield from rows_from(onward, depth + 1)
        for link in draft.links:
            for near, far in ((link.subject, link.object), (link.object, link.subject)):
                if near == node_id and far not in led_to:
                    yield from rows_from(far, depth)

    def precedence(node: Node) -> tuple[bool, bool, int]:
        numbers = (number for number, _ in clues_about.get(node.id, ()))
        return node.id in led_to, node != draft.anchor_node, next(numbers, len(paths) + 1)

    rows = [row for node in sorted(draft.nodes, key=precedence) for row in rows_from(node.id, 0)]
    return rows + [TreeRow(0, None, clue, number) for number, clue in clues_about.get("", ())]


def links_in_no_clue(draft: Draft) -> list[Link]:
    """List the links that no clue uses, but not the unlabelled one that leads to the answer."""
    used = {link for clue in draft.clues for link in clue.links}
    return [link for link in draft.links if link.label and link.id not in used]


def _worth_a_row(draft: Draft) -> set[str]:
    """Return the ids of the nodes that get a row even if no clue is about them.

    That leaves out values, and the named ends of the graph's facts.
    """
    on_graph, off_graph = set[str](), set[str]()
    for link in draft.connections:
        (on_graph if link.property else off_graph).update((link.subject, link.object))
    plain = on_graph - off_graph
    return {
        node.id
        for node in draft.trail_nodes
        if node.id == draft.answer_node
        or node == draft.anchor_node
        or (not node.value and (node.hidden or node.id not in plain))
    }
