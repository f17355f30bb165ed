"""Lists a node for each value of the graph that a clue's `to` gives by its label or its id."""

import re
from contextlib import suppress

from authoring.errors import InputError, OutsideError
from authoring.outlines.facts import is_said
from authoring.outlines.nodes import OpenGraph
from authoring.rules.text.words import fold
from authoring.rules.trail.links import node_for
from schemas.graph import Item
from schemas.outline import Outline, OutlineClue, OutlineNode
from schemas.trail import Node


def with_graph_values(
    outline: Outline, own: Outline, open_graph: OpenGraph, language: str
) -> Outline:
    """Return the outline with a node for each fact's `to` that is no node, but is in the graph.

    `own` is the draft's own outline, about whose clues the graph is not asked again. A `to` that
    is not found stays as it is, and is reported when its clue is merged.
    """
    nodes, clues = {node.name: node for node in outline.nodes}, []
    for entry in outline.clues:
        value = None
        is_unlisted = entry.property and entry.to.strip() and not _node_called(entry.to, nodes)
        if is_unlisted and entry in own.clues:
            nodes |= {node.name: node for node in own.nodes if node.name == entry.to}
        elif is_unlisted:
            about = _node_called(entry.about.strip() or outline.answer, nodes)
            with suppress(OutsideError, InputError):
                value = _value_meant(entry, about, open_graph, language)
        is_answer = fold(entry.to) in map(fold, (outline.answer, *outline.aliases))
        if value and (value.item or not is_answer):
            node = _node_for_value(value, entry, nodes)
            nodes[node.name] = node
            entry = entry.but(to=node.name)
        clues.append(entry)
    return outline.but(nodes=tuple(nodes.values()), clues=clues)


def _node_called(name: str, nodes: dict[str, OutlineNode]) -> OutlineNode | None:
    alike = (one for one in nodes.values() if fold(name) in map(fold, (one.name, *one.aliases)))
    return nodes.get(name) or next(alike, None)


def _value_meant(
    entry: OutlineClue, about: OutlineNode | None, open_graph: OpenGraph, language: str
) -> Node | None:
    """Return the item whose id is `to`, or the one value of the clue's property with that name."""
    if re.fullmatch(r"Q[1-9]\d*", item_id := entry.to.strip().upper()):
        item = open_graph().items([item_id], language=language).get(item_id)
        return node_for(item) if item else None
    if not (about and about.item):
        return None
    statements = open_graph().statements(about.item, language=language)
    values = [
        value
        for value in {one.value for one in statements if one.property.id == entry.property}
        if fold(entry.to) in map(fold, value.known_as if isinstance(value, Item) else [value.label])
    ]
    return node_for(values[0]).but(label=entry.to) if len(values) == 1 else None


def _node_for_value(value: Node, entry: OutlineClue, nodes: dict[str, OutlineNode]) -> OutlineNode:
    """Return the listed node for a value, or else a new one, which is named if the clue says it."""
    for node in nodes.values():
        if value.item and node.item == value.item:
            return node
    namesake = _node_called(value.label, nodes)
    if namesake and not namesake.item:
        return namesake.but(item=value.item)
    name = f"{value.label} ({value.item})" if namesake else value.label
    return OutlineNode(name=name, item=value.item, named=is_said(value, entry.words))
