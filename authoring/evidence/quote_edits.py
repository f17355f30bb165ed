"""Makes a clue, a hidden node or the answer of what an author selected in a source.

In this module, `chosen` is the id of the node that the author has selected on the trail, if any.
"""

from authoring.errors import InputError
from authoring.evidence.citations import cite
from authoring.rules.text.names import find_names
from authoring.rules.text.short_names import surname, without_note
from authoring.rules.text.words import fold
from authoring.rules.trail.answers import answer_from
from authoring.rules.trail.clues import add_sentence
from authoring.rules.trail.nodes import add_node, node_named
from authoring.rules.trail.question_text import say_clue
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.sources import THE_ANSWER, Passage, Source
from schemas.trail import Node


def add_own_clue(draft: Draft, words: str, node_id: str | None, to: str | None = None) -> Draft:
    """Add a sentence clue in the author's words, and put them in the question if it lacks them."""
    draft = add_sentence(draft, words, node_id, to)
    return say_clue(draft, draft.clues[-1].id)


def clue_from_quote(
    draft: Draft,
    workspace: Workspace,
    source: Source,
    quote: Passage,
    words: str,
    chosen: str | None,
) -> Draft:
    """Add a clue in the author's `words`, about the node that the quote speaks of, and cite it."""
    if not fold(words):
        raise InputError("Say the clue in your own words. A search would find the source's.")
    draft = add_own_clue(draft, words, node_spoken_of(draft, source, quote.text, chosen))
    return cite(draft, workspace, source.id, draft.clues[-1].id, quote.text, quote.locator)


def hop_to_name(
    draft: Draft,
    workspace: Workspace,
    source: Source,
    name: str,
    sentence: Passage,
    words: str,
    chosen: str | None,
) -> Draft:
    """Hide a name. If `words` say how the question leads to it, add that clue and cite it."""
    start = node_spoken_of(draft, source, sentence.text, chosen, but_not=node_named(draft, name))
    draft = add_node(draft, name)
    if not (fold(words) and (node := node_named(draft, name))):
        return draft
    draft = add_own_clue(draft, words, start or node.id, node.id if start else None)
    return cite(draft, workspace, source.id, draft.clues[-1].id, sentence.text, sentence.locator)


def answer_from_quote(
    draft: Draft,
    workspace: Workspace,
    source: Source,
    name: str,
    sentence: Passage,
    chosen: str | None,
) -> Draft:
    """Make some words of a source the answer, and cite the sentence that has them."""
    start = node_spoken_of(draft, source, sentence.text, chosen, but_not=node_named(draft, name))
    draft = answer_from(draft, name, start)
    return cite(draft, workspace, source.id, THE_ANSWER, sentence.text, sentence.locator)


def node_spoken_of(
    draft: Draft, source: Source, quote: str, chosen: str | None, but_not: Node | None = None
) -> str | None:
    """Return the id of the node that a quote is most likely about, or None if there is no node.

    That is the chosen node if the quote or the source's title names it. Otherwise it is the node
    that the title names, or one that the quote names, and only failing these the chosen one.
    """
    nodes = [node for node in draft.trail_nodes if node != but_not and not node.value]
    nodes.sort(key=lambda node: node.id != chosen)
    in_title = [node for node in nodes if _is_named_in(source.title, node)]
    in_quote = [node for node in nodes if _is_named_in(quote, node)]
    likeliest = [node for node in in_quote if node.id == chosen] + in_title + in_quote + nodes
    return likeliest[0].id if likeliest else None


def _is_named_in(text: str, node: Node) -> bool:
    names = [without_note(name) for name in node.names]
    return bool(find_names(text, [*names, *filter(None, [surname(names[0], person=False)])]))
