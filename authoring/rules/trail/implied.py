"""This module marks and finds the nodes that an outline implies, and that no author added."""

from schemas.base import new_id
from schemas.draft import Draft
from schemas.trail import Node

_IMPLIED = "auto"


def implied_node_id() -> str:
    """Return an id for a node that an outline implies and does not list, such as its answer.

    The id marks the node, so that the draft's outline can leave it out again.
    """
    return _IMPLIED + new_id()


def is_implied(node: Node) -> bool:
    return node.id.startswith(_IMPLIED)


def implied_answer(draft: Draft) -> Node | None:
    """Return the answer's node if it was made for the typed answer, and is still only a name."""
    node = draft.node(draft.answer_node) if draft.answer_node else None
    return (
        node
        if node and is_implied(node) and not (node.item or node.value or node.aliases)
        else None
    )


def unused_implied_answer(draft: Draft) -> Node | None:
    """Return the implied answer's node if no clue, link or video refers to it."""
    used = {end for clue in draft.clues for end in (clue.node, clue.to)}
    used |= {end for link in draft.links for end in (link.subject, link.object)}
    used.add(draft.video.node if draft.video else None)
    node = implied_answer(draft)
    return node if node and node.id not in used else None


def has_implied_anchor(draft: Draft) -> bool:
    """Tell whether a draft is anchored on its implied answer, for want of any other node."""
    node = implied_answer(draft)
    return node is not None and node == draft.anchor_node and not draft.video
