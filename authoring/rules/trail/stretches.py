"""Which words of the question say each clue."""

from urllib.parse import unquote

from authoring.rules.text.names import find_names
from authoring.rules.text.quotes import find_phrase
from authoring.rules.text.words import fold, keywords
from schemas.draft import Draft
from schemas.records import Call
from schemas.trail import Clue


def stretch_of(draft: Draft, clue: Clue) -> tuple[int, int] | None:
    """The words that the author tied to it; else its own text; else what a fact ends in."""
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


def clues_used(draft: Draft, call: Call) -> list[int]:
    """The numbers of the clues, at least half of whose telling words are in a tool's input."""
    typed = set(fold(unquote(" ".join(call.arguments.values()))).split())
    used = []
    for number, clue in enumerate(draft.clues, 1):
        span = stretch_of(draft, clue)
        telling = set(
            fold(" ".join(keywords(draft.question[slice(*span)] if span else clue.text))).split()
        )
        if telling and 2 * len(telling & typed) >= len(telling):
            used.append(number)
    return used
