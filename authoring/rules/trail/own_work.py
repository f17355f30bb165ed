"""This module carries an author's own work over into a draft that replaces theirs."""

from authoring.rules.trail.links import page_citations, without_links
from authoring.rules.trail.nodes import node_named
from authoring.rules.trail.question_text import say_clue
from authoring.rules.trail.stretches import is_on_graph, own_span
from schemas.draft import Draft
from schemas.graph import Item
from schemas.sources import GRAPH_STATEMENT, THE_ANSWER
from schemas.trail import Link, Node


def with_own_work(new: Draft, old: Draft) -> Draft:
    """Return the new draft with the old one's own clues, their citations, and its saved pages.

    Facts of the graph are replaced, unless the author worded them. The citations of a fact that
    both drafts have stay, and so do the aliases and citations of an answer that is the same.
    """
    same_links = {_statement(new, link): link.id for link in new.links}
    citations = [
        citation.but(supports=same_links[_statement(old, link)])
        for link in old.links
        if _statement(old, link) in same_links
        for citation in page_citations(old, link.id)
    ]
    answer = node_named(new, old.answer)
    if answer and answer.id == new.answer_node:
        aliases = dict.fromkeys((*new.aliases, old.answer, *old.aliases))
        new = new.but(aliases=[alias for alias in aliases if alias != new.answer])
        citations += old.citations_of(THE_ANSWER)
    if old.links:
        worded = {clue.id for clue in old.clues if clue.stretch or not is_on_graph(old, clue)}
        old = without_links(old, old.links, worded)
    own = [clue for clue in old.clues if all(clue.id != other.id for other in new.clues)]
    ends = {end for clue in own for end in (clue.node, clue.to)}
    nodes = {node.id: _twin(new, node) or node for node in old.nodes if node.id in ends}
    ids = {old_id: node.id for old_id, node in nodes.items()}
    pages = [source for source in old.sources if source.format != GRAPH_STATEMENT]
    citations += page_citations(old, *(clue.id for clue in own))
    draft = new.but(
        nodes=list(dict.fromkeys((*new.nodes, *nodes.values()))),
        clues=(
            *new.clues,
            *(clue.but(node=ids.get(clue.node or ""), to=ids.get(clue.to or "")) for clue in own),
        ),
        sources=list({source.id: source for source in (*pages, *new.sources)}.values()),
        citations=list(dict.fromkeys((*new.citations, *citations))),
        apart=old.apart,
    )
    for clue in own:
        if own_span(old, clue):
            draft = say_clue(draft, clue.id)
    return draft


def _twin(draft: Draft, node: Node) -> Node | None:
    """Return the draft's node for the same thing as a node of another draft."""
    same = next((other for other in draft.nodes if other.id == node.id), None)
    return same or node_named(draft, Item(id=node.item, label="") if node.item else node.label)


def _statement(draft: Draft, link: Link) -> tuple[object, ...]:
    """Return what two drafts' links share if they are the same statement of the graph."""
    subject, end = draft.node(link.subject), draft.node(link.object)
    return subject.item, link.property or link.id, end.item, end.value
