"""Which words of the question say each clue."""

from authoring.text.names import find_names
from authoring.text.quotes import find_phrase
from schemas.draft import Draft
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
