"""This module holds the edits that add, rename, identify or remove a node of the trail."""

import unicodedata

from authoring.errors import InputError
from authoring.rules.text.words import collapse_spaces, fold
from authoring.rules.trail.clues import change_node, choose_answer, with_node
from authoring.rules.trail.fact_words import renew_fact_words
from authoring.rules.trail.implied import has_implied_anchor, implied_answer
from authoring.rules.trail.item_names import is_items_name, with_names
from authoring.rules.trail.links import node_for, page_citations, without_links
from authoring.rules.trail.patterns import clue_path
from authoring.rules.trail.stretches import is_on_graph
from schemas.draft import Draft
from schemas.graph import Item
from schemas.trail import Clue, Node, SeedAnchor


def node_named(draft: Draft, thing: Item | str) -> Node | None:
    """Return the trail's node for an item or a name, or None if it has none.

    An item also finds a node of one of its names that has yet to be identified.
    """
    if isinstance(thing, str):
        nodes, names = draft.nodes, {_name_key(thing)}
    elif same := next((node for node in draft.nodes if node.item == thing.id), None):
        return same
    else:
        nodes = tuple(node for node in draft.nodes if not (node.item or node.value))
        names = set(map(_name_key, thing.known_as))
    names.discard("")
    by_label = (node for node in nodes if _name_key(node.label) in names)
    by_alias = (node for node in nodes if not names.isdisjoint(map(_name_key, node.aliases)))
    return next(by_label, None) or next(by_alias, None)


def add_node(draft: Draft, thing: Item | str) -> Draft:
    """Put an item or a name on the trail as a hidden node, or hide the node that it already has.

    The first node becomes the anchor, in place of an answer that is only implied. The node of the
    typed answer becomes the answer's.
    """
    implied = implied_answer(draft)
    is_first = has_implied_anchor(draft) or (not draft.anchor and set(draft.nodes) <= {implied})
    draft, node = with_hidden_node(draft, thing)
    if is_first and node != implied:
        draft = adopt_loose_sentences(draft, node.id)
        draft = draft.but(anchor=SeedAnchor(seed=node.label, node=node.id))
    return answer_if_typed(draft, node.id)


def with_hidden_node(draft: Draft, thing: Item | str) -> tuple[Draft, Node]:
    """Return a draft that has a hidden node for an item or a name, and that node."""
    if not (node := node_named(draft, thing)):
        new = node_for(thing) if isinstance(thing, Item) else Node(label=_checked_name(thing))
        new = new.but(hidden=True)
        return draft.but(nodes=(*draft.nodes, new)), new
    if isinstance(thing, Item) and not node.item:
        draft = identify_node(draft, node.id, thing)
    if not (node.hidden or node.blur):
        draft = change_node(draft, node.id, hidden=True, kind=None)
    return draft, draft.node(node.id)


def adopt_loose_sentences(draft: Draft, node_id: str) -> Draft:
    """Have the sentences that are about no node be about this one."""
    return draft.but(
        clues=[
            clue.but(node=node_id) if clue.kind == "sentence" and not clue.node else clue
            for clue in draft.clues
        ]
    )


def answer_if_typed(draft: Draft, node_id: str) -> Draft:
    """Make a node the answer's if the typed answer names it. The typed spelling stays."""
    named = node_named(draft, draft.answer)
    if not named or named.id != node_id or draft.answer_node not in (None, node_id):
        return draft
    return with_spelling(choose_answer(draft, node_id), draft.answer)


def with_spelling(draft: Draft, answer: str) -> Draft:
    """Return the draft with another spelling as its answer, and the present one as an alias."""
    names = dict.fromkeys((draft.answer, *draft.aliases))
    return draft.but(answer=answer, aliases=[name for name in names if fold(name) != fold(answer)])


def rename_node(draft: Draft, node_id: str, name: str) -> Draft:
    """Give a node another name, and the answer too if it was this node's name.

    An item can only take another of its names in the graph, or a short form of one. It keeps its
    former name as an alias, so that the question still cannot give it away.
    """
    node, name = draft.node(node_id), _checked_name(name)
    if node.value:
        raise InputError(f"{node.label} is the graph's own value. Blur it, or remove it.")
    other = node_named(draft, name)
    if other and other != node and _name_key(name) not in map(_name_key, node.names):
        raise InputError(f"{other.label} is already on the trail. Move the clues to it instead.")
    if node.item and name != node.label and not is_items_name(node, name):
        raise InputError(
            f"The graph does not know {node.trusted_names[0]} as “{name}”. For another spelling of "
            "the answer, add it to the other answers that count as right. For another thing, "
            "remove this node and choose that item."
        )
    aliases = [alias for alias in (node.names if node.item else node.aliases) if alias != name]
    named = with_names(node, name, aliases, node.trusted_names if node.item else ())
    renamed = renew_fact_words(draft, with_node(draft, named))
    if node_id == draft.answer_node and _name_key(draft.answer) == _name_key(node.label):
        return with_spelling(renamed, name) if node.item else renamed.but(answer=name)
    return answer_if_typed(renamed, node_id)


def identify_node(draft: Draft, node_id: str, item: Item) -> Draft:
    """Say which item of the graph a node is. It keeps its clues, and its name as an alias.

    If another node is that item already, the two become one.
    """
    before, node = draft, draft.node(node_id)
    if node.item == item.id:
        return draft
    if node.value or any(
        (link.property and node_id in (link.subject, link.object))
        or node_id in (detail.node for detail in link.qualifiers)
        for link in draft.links
    ):
        raise InputError(f"The trail has the graph's facts about {node.label}. Remove them first.")
    if twin := next((other for other in draft.nodes if other.item == item.id), None):
        draft = _merged(draft, twin.id, into=node_id)
    # The names of an item that was chosen by mistake are not this one's, but its label may be.
    names = dict.fromkeys((*(node.names[:1] if node.item else node.names), *item.aliases))
    aliases = [name for name in names if name != item.label]
    identified = with_names(node_for(item), item.label, aliases, (item.label, *item.aliases)).but(
        id=node_id,
        hidden=node.hidden or node_id == draft.answer_node,
        kind=node.kind,
        called=node.called,
    )
    return answer_if_typed(renew_fact_words(before, with_node(draft, identified)), node_id)


def remove_node(draft: Draft, node_id: str) -> Draft:
    """Remove a node and its links. Its sentences and steps move to a neighbour, or to no node.

    A fact through it stays as a sentence if the author worded it or cited a page for it. A typed
    answer stays.
    """
    before, node = draft, draft.node(node_id)
    touching = [link for link in draft.connections if node.id in (link.subject, link.object)]
    ends = [end for link in touching for end in (link.subject, link.object) if end != node_id]
    if links := [link for link in draft.links if link in touching]:
        worked_on = {clue.id for clue in draft.clues if is_authors_work(draft, clue)}
        draft = without_links(draft, links, worked_on)
    others = [other for other in draft.nodes if other.id != node_id]
    neighbours = (end for end in ends for other in others if other.id == end and not other.value)
    heir = next(neighbours, None)
    anchor = draft.anchor
    if anchor and anchor.node == node_id:
        if draft.video:
            anchor = anchor.but(node=None)
        else:
            anchor = SeedAnchor(seed=draft.node(heir).label, node=heir) if heir else None
    draft = draft.but(
        nodes=others,
        anchor=anchor,
        answer_node=None if draft.answer_node == node_id else draft.answer_node,
        links=[
            link.but(qualifiers=[detail for detail in link.qualifiers if detail.node != node_id])
            for link in draft.links
        ],
        clues=[_handed_over(clue, node_id, heir) for clue in draft.clues],
    )
    return renew_fact_words(before, draft)


def is_authors_work(draft: Draft, clue: Clue) -> bool:
    """Tell whether a clue is more than a fact that was picked from the graph as it stands."""
    return bool(clue.stretch or not is_on_graph(draft, clue) or page_citations(draft, *clue.links))


def clues_through(draft: Draft, node_id: str) -> list[Clue]:
    """Return the clues that are about a node, or that lead to it or through it."""
    return [clue for clue in draft.clues if node_id in clue_path(draft, clue)]


def _handed_over(clue: Clue, gone: str, heir: str | None) -> Clue:
    """Return a clue that refers to another node in place of one that is gone."""
    about, to = (heir if end == gone else end for end in (clue.node, clue.to))
    return clue.but(node=about, to=to if about and to != about else None)


def _merged(draft: Draft, gone: str, *, into: str) -> Draft:
    """Return the draft with one node taking the place of another everywhere."""

    def moved(node_id: str | None) -> str | None:
        return into if node_id == gone else node_id

    return draft.but(
        nodes=[node for node in draft.nodes if node.id != gone],
        anchor=draft.anchor and draft.anchor.but(node=moved(draft.anchor.node)),
        answer_node=moved(draft.answer_node),
        links=[
            link.but(
                subject=moved(link.subject),
                object=moved(link.object),
                qualifiers=[detail.but(node=moved(detail.node)) for detail in link.qualifiers],
            )
            for link in draft.links
        ],
        clues=[_handed_over(clue, gone, into) for clue in draft.clues],
    )


def _checked_name(name: str) -> str:
    if not _name_key(name):
        raise InputError("Give a name, with at least one letter or digit.")
    return collapse_spaces(name)


def _name_key(name: str) -> str:
    """Return what two spellings of a name share. Signs count, so that "C" is not "C++"."""
    signs = (c for c in name if c == "#" or unicodedata.category(c) in ("Sm", "Sc", "So"))
    return fold(name) + "".join(signs)
