"""Marks the parts of a draft that a model wrote."""

from authoring.rules.text.quotes import find_phrase
from authoring.rules.trail.stretches import words_of
from schemas.draft import Draft
from schemas.trail import Clue


def with_marks(old: Draft, new: Draft, writer: str) -> Draft:
    """Return `new`, which a model made from `old`, with its name on each clue that it worded.

    A clue that it only marked out, in words that the question already had, stays the author's.
    """
    if new == old:
        return new
    before = {clue.id: words_of(old, clue) for clue in old.clues}

    def is_authors(clue: Clue) -> bool:
        words = words_of(new, clue)
        return before.get(clue.id) == words or bool(find_phrase(old.question, words))

    clues = [clue if is_authors(clue) else clue.but(written_by=writer) for clue in new.clues]
    return new.but(clues=clues, co_authors=tuple(dict.fromkeys((*new.co_authors, writer))))
