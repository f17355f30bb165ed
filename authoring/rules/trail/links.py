"""This module holds what finds a trail's links, and the edits that remove them."""

from collections.abc import Collection

from authoring.rules.trail.fact_words import renew_fact_words
from authoring.rules.trail.patterns import clue_path, paths_from
from authoring.rules.trail.stretches import words_of
from schemas.draft import Draft
from schemas.graph import Item, Statement
from schemas.sources import GRAPH_STATEMENT, Citation
from schemas.trail import Clue, Link, Node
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


def remove_link(draft: Draft, link_id: str) -> Draft:
    """Remove a link with its citations, and what was on the trail only because of it.

    Sentences and saved pages stay, and so do the nodes that they are about. A fact through the link
    stays as a sentence if the author worded it, or cited a page for another of its links.
    """
    link = draft.link(link_id)
    worked_on = {
        clue.id
        for clue in draft.clues
        if clue.stretch or page_citations(draft, *(set(clue.links) - {link_id}))
    }
    return renew_fact_words(draft, without_links(draft, [link], worked_on))


def page_citations(draft: Draft, *parts: str) -> list[Citation]:
    """Return the citations of these links or clues, leaving out the graph's own statements."""
    return [
        citation
        for citation in draft.citations_of(*parts)
        if draft.source(citation.source).format != GRAPH_STATEMENT
    ]


def without_links(draft: Draft, links: Collection[Link], as_sentences: Collection[str]) -> Draft:
    """Return the draft without these links, and without whatever is left loose and unused.

    A fact through one of them becomes a sentence, with its pages' citations, if its id is in
    `as_sentences`. Any other is cut short before the link.
    """
    gone = {link.id for link in links}
    clues: list[Clue] = []
    citations = list(draft.citations)
    for clue in draft.clues:
        if gone.isdisjoint(clue.links):
            clues.append(clue)
        elif clue.id in as_sentences:
            about, said = clue_path(draft, clue)[0], words_of(draft, clue)
            clues.append(clue.but(kind="sentence", text=said, stretch="", links=(), node=about))
            citations += (one.but(supports=clue.id) for one in page_citations(draft, *clue.links))
        elif length := min(n for n, part in enumerate(clue.links) if part in gone):
            clues.append(clue.but(links=clue.links[:length]))
    gone |= {clue.id for clue in draft.clues} - {clue.id for clue in clues}
    cut = draft.but(
        links=[link for link in draft.links if link.id not in gone],
        clues=clues,
        citations=[one for one in dict.fromkeys(citations) if one.supports not in gone],
    )
    return _without_loose_parts(cut, links)


def _without_loose_parts(draft: Draft, removed: Collection[Link]) -> Draft:
    """Drop the nodes and links that hung on removed links, unless something still uses them."""
    used = {draft.answer_node, draft.anchor and draft.anchor.node, draft.nodes[0].id}
    used.update(node for clue in draft.clues for node in clue_path(draft, clue))
    used.update(link.subject for link in draft.links if page_citations(draft, link.id))
    loose: set[str] = set()
    for end in {end for link in removed if link.label for end in (link.subject, link.object)}:
        if used.isdisjoint(part := paths_from(end, draft.connections)):
            loose.update(part)
    links = [link for link in draft.links if link.subject not in loose]
    loose.update(detail.node for link in (*removed, *draft.links) for detail in link.qualifiers)
    for link in links:
        used.update((link.subject, link.object), (detail.node for detail in link.qualifiers))
    dropped = {link.id for link in draft.links} - {link.id for link in links}
    citations = [citation for citation in draft.citations if citation.supports not in dropped]
    cited = {citation.source for citation in citations}
    return draft.but(
        nodes=[node for node in draft.nodes if node.id not in loose or node.id in used],
        links=links,
        sources=[s for s in draft.sources if s.id in cited or s.format != GRAPH_STATEMENT],
        citations=citations,
    )
