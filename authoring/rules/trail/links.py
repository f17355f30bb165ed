"""This module holds the edits that add or remove a trail's links. Each returns a new draft."""

from authoring.errors import InputError
from authoring.rules.text.words import collapse_spaces
from authoring.rules.trail.patterns import paths_from
from schemas.draft import Draft
from schemas.graph import Item, Statement
from schemas.sources import GRAPH_STATEMENT, THE_ANSWER
from schemas.trail import Link, Node
from schemas.values import Date, Number, Text


def node_for(thing: Item | Date | Number | Text) -> Node:
    """Make a new node for an item or a value from the graph."""
    if isinstance(thing, Item):
        return Node(
            label=thing.label,
            description=thing.description,
            aliases=thing.aliases,
            item=thing.id,
            article=thing.article,
        )
    return Node(label=thing.label, value=thing)


def link_for(draft: Draft, statement: Statement) -> Link | None:
    """Return the trail's link for a statement of the graph, or None if the trail lacks it."""
    return next((link for link in draft.links if is_link_for(draft, link, statement)), None)


def is_link_for(draft: Draft, link: Link, statement: Statement) -> bool:
    """Tell whether a link has a statement's subject, property and value."""
    subject, end, value = draft.node(link.subject), draft.node(link.object), statement.value
    if (subject.item, link.property) != (statement.subject.id, statement.property.id):
        return False
    return end.item == value.id if isinstance(value, Item) else end.value == value


def add_link(draft: Draft, start: str, label: str, thing: Item | str) -> Draft:
    """Add a link that is not on the graph, from the node `start` to an item or a typed name."""
    if not label.strip() or (isinstance(thing, str) and not thing.strip()):
        raise InputError("Say how the two are linked, and what the link leads to.")
    node = node_for(thing) if isinstance(thing, Item) else Node(label=collapse_spaces(thing))
    known = next((old for old in draft.nodes if node.item and old.item == node.item), None)
    link = Link(subject=start, label=collapse_spaces(label), object=(known or node).id)
    return draft.but(
        nodes=draft.nodes if known else (*draft.nodes, node), links=(*draft.links, link)
    )


def remove_link(draft: Draft, link_id: str) -> Draft:
    """Remove a link, and the nodes, clues and citations that depend on it. Saved pages stay."""
    links = [link for link in draft.links if link.id != link_id]
    kept = set(paths_from((draft.anchor_node or draft.nodes[0]).id, links))
    links = [link for link in links if link.subject in kept]
    kept |= {qualifier.node for link in links for qualifier in link.qualifiers}
    kept |= {link.id for link in links}
    clues = [c for c in draft.clues if kept >= {*c.links, *filter(None, [c.node])}]
    kept |= {clue.id for clue in clues}
    citations = draft.citations_of(*kept, THE_ANSWER)
    kept |= {citation.source for citation in citations}
    return draft.but(
        nodes=[node for node in draft.nodes if node.id in kept],
        links=links,
        answer_node=draft.answer_node if draft.answer_node in kept else None,
        clues=clues,
        sources=[s for s in draft.sources if s.id in kept or s.format != GRAPH_STATEMENT],
        citations=citations,
    )
