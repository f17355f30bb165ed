"""This module keeps the graph's names for an item apart from those that an author gave its node."""

from collections.abc import Sequence

from authoring.rules.text.codes import codes_among
from authoring.rules.text.language import scripts_of
from authoring.rules.text.short_names import is_form_of
from schemas.draft import Draft
from schemas.trail import Node


def with_names(node: Node, label: str, aliases: Sequence[str], graph_names: Sequence[str]) -> Node:
    """Return a node with the names that an author gave it, and with its item's names in the graph.

    The graph's names are stored only if they differ from the others.
    """
    if not graph_names or {label, *aliases} == set(graph_names):
        return node.but(label=label, aliases=aliases, graph_names=())
    # A node that was stored by an earlier version may have codes among its names.
    codes = codes_among(graph_names[1:], graph_names[:1])
    kept = [name for name in graph_names if name not in codes]
    return node.but(label=label, aliases=aliases, graph_names=kept)


def is_items_name(node: Node, name: str) -> bool:
    """Tell whether a name is one of the graph's for a node's item, or a plain short form of one."""
    return name == node.item or any(is_form_of(name, known) for known in node.trusted_names)


def misnamings(draft: Draft) -> list[str]:
    """Describe each node that an author has labelled as something other than its item."""
    return [
        f"{node.item} is “{node.graph_names[0]}” in the graph, and not “{node.label}”. Correct the "
        f"item or, if they are the same, name the node “{node.graph_names[0]}”."
        for node in draft.nodes
        if node.item and node.graph_names and not is_items_name(node, node.label)
        if node.id == draft.answer_node or not _is_translated(node)
    ]


def _is_translated(node: Node) -> bool:
    """Tell whether a node's label is in a script that the graph's names lack, and an alias is one.

    That will not do for the answer, which is graded against its name.
    """
    is_foreign = bool(scripts_of(node.label) - scripts_of(" ".join(node.graph_names)))
    return is_foreign and any(is_items_name(node, alias) for alias in node.aliases)
