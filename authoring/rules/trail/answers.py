"""This module holds the edits that set the answer by its name, and keep its node in step."""

import re

from rapidfuzz import fuzz

from authoring.rules.text.words import collapse_spaces, fold
from authoring.rules.trail.clues import choose_answer, is_name_of, with_node
from authoring.rules.trail.fact_words import renew_fact_words
from authoring.rules.trail.implied import has_implied_anchor, implied_answer, unused_implied_answer
from authoring.rules.trail.nodes import (
    add_node,
    clues_through,
    node_named,
    remove_node,
    with_spelling,
)
from authoring.rules.trail.patterns import clue_path
from schemas.draft import Draft
from schemas.graph import Item
from schemas.trail import Link, Node, SeedAnchor


def set_answer(draft: Draft, text: str) -> Draft:
    """Set the answer to what the author typed. This never adds a node.

    The node of that name becomes the answer's. Failing that, a node that only stands for the answer
    is renamed, and so is one off the graph whose name is being respelt. Any other node keeps its
    name and its clues, and is the answer no longer.
    """
    current = draft.node(draft.answer_node) if draft.answer_node else None
    named, stand_in = node_named(draft, text), _stand_in(draft)
    if named and named != current:
        typed_aliases = _detached(draft).aliases
        chosen = choose_answer(draft.but(answer=text, aliases=typed_aliases), named.id)
        return with_spelling(chosen, text)
    if implied := implied_answer(draft):
        return _with_implied_name(draft, implied, text).but(answer=text)
    if named:
        return draft.but(answer=text)
    if current and current != stand_in and _is_other_form(current, text):
        return draft.but(answer=text)
    if current and current != stand_in and _is_respelling(current, text):
        renamed = with_node(draft, current.but(label=collapse_spaces(text)))
        return renew_fact_words(draft, renamed).but(answer=text)
    if current != stand_in:
        draft = _detached(draft)
    if stand_in and fold(text):
        renamed = with_node(draft, stand_in.but(label=collapse_spaces(text), hidden=True))
        return renamed.but(answer=text, answer_node=stand_in.id)
    return draft.but(answer=text, answer_node=None)


def answer_from(draft: Draft, name: Item | str, node_id: str | None) -> Draft:
    """Make a name from a source the answer, as a node that is linked to the node `node_id`.

    The link has no label and no clue: it is what the closing question asks for.
    """
    if (unused := unused_implied_answer(draft)) and not node_named(draft, name):
        draft = _with_implied_name(draft, unused, name if isinstance(name, str) else name.label)
    elif unused and unused.id == node_id:
        node_id = None
    stand_in = _stand_in(draft)
    if stand_in and stand_in.id != node_id and stand_in != node_named(draft, name):
        draft = remove_node(draft, stand_in.id)
    draft = add_node(draft, name)
    answer = node_named(draft, name)
    assert answer
    ends = {node_id, answer.id}
    is_linked = any({link.subject, link.object} == ends for link in draft.connections)
    if node_id and node_id != answer.id and not is_linked:
        draft = draft.but(links=(*draft.links, Link(subject=node_id, label="", object=answer.id)))
    return choose_answer(draft, answer.id)


def _with_implied_name(draft: Draft, node: Node, name: str) -> Draft:
    """Rename the implied answer's node. While the answer is blank, the node keeps its name."""
    if not fold(name):
        return draft
    node = node.but(label=collapse_spaces(name))
    if has_implied_anchor(draft):
        draft = draft.but(anchor=SeedAnchor(seed=node.label, node=node.id))
    return renew_fact_words(draft, with_node(draft, node))


def _stand_in(draft: Draft) -> Node | None:
    """Return the node that is on the trail only to be the answer, if there is one."""
    ends = [end for link in draft.links for end in (link.subject, link.object)]
    for link in draft.links:
        node = draft.node(link.object)
        is_bare = not (link.label or node.item or node.value or draft.citations_of(link.id))
        is_leaf = ends.count(node.id) == 1 and not clues_through(draft, node.id)
        if is_bare and is_leaf and node != draft.anchor_node:
            return node
    return None


def _detached(draft: Draft) -> Draft:
    """Return the draft with no node as its answer, and without the aliases that it had brought."""
    if not draft.answer_node:
        return draft
    names = draft.node(draft.answer_node).names
    return draft.but(
        answer_node=None,
        aliases=[alias for alias in draft.aliases if alias not in names],
        clues=[c.but(node=clue_path(draft, c)[0]) if c.links else c for c in draft.clues],
    )


def _is_other_form(node: Node, text: str) -> bool:
    """Tell whether a text is part of a node's name, or has the main number of its value."""
    numbers = re.findall(r"\d+", node.label.replace(",", "")) if node.value else []
    typed = re.findall(r"\d+", text.replace(",", ""))
    return is_name_of(node, text) or (bool(numbers) and max(numbers, key=len) in typed)


def _is_respelling(node: Node, text: str) -> bool:
    """Tell whether a text mends a slip in the name of a node that the graph lacks."""
    old, new = fold(node.label), fold(text)
    is_half_typed = old.startswith(new) or new.startswith(old)
    return not (node.item or node.value or is_half_typed) and fuzz.ratio(old, new) >= 80
