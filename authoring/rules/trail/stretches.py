"""This module finds which stretch of the question's text says each clue."""

from urllib.parse import unquote

from authoring.rules.text.names import find_names
from authoring.rules.text.quotes import find_phrase
from authoring.rules.text.words import fold, keywords
from schemas.draft import Draft
from schemas.records import Call
from schemas.trail import Clue


def stretch_of(draft: Draft, clue: Clue) -> tuple[int, int] | None:
    """Return the span of the question that says a clue, or None if none is found.

    The words that the author tied to the clue are tried first, then the clue's own text, and then
    the name or range at the end of a fact clue.
    """
    for phrase in filter(None, (clue.stretch, clue.text)):
        if span := find_phrase(draft.question, phrase):
            return span
    names: list[str] = []
    for link in map(draft.link, clue.links[-1:]):
        for node in map(draft.node, (link.subject, link.object)):
            if node.blur:
                names += [node.blur.label, node.blur.label.split(" ", 1)[-1]]
            elif not node.hidden:
                names += node.names
    return found[0][1:] if names and (found := find_names(draft.question, names)) else None


def words_of(draft: Draft, clue: Clue) -> str:
    """Return the words by which a clue is shown to people: the author's own, wherever it has any.

    A fact that passes through a link off the graph is never given in generated words. If the author
    has tied none to it, it is given as the list of its links.
    """
    if clue.stretch and (span := find_phrase(draft.question, clue.stretch)):
        return draft.question[slice(*span)]
    links = list(map(draft.link, clue.links))
    if all(link.property for link in links) or find_phrase(draft.question, clue.text):
        return clue.text
    return clue.stretch or "; ".join(map(draft.says, links))


def clues_used(draft: Draft, call: Call) -> list[int]:
    """List the clues that an agent's tool call used, by their numbers from 1.

    A clue counts as used if at least half of its keywords are in the call's arguments.
    """
    typed = set(fold(unquote(" ".join(call.arguments.values()))).split())
    used = []
    for number, clue in enumerate(draft.clues, 1):
        span = stretch_of(draft, clue)
        clue_words = set(
            fold(" ".join(keywords(draft.question[slice(*span)] if span else clue.text))).split()
        )
        if clue_words and 2 * len(clue_words & typed) >= len(clue_words):
            used.append(number)
    return used
