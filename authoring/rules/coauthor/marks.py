"""Marks the parts of a draft that a model wrote."""

from authoring.rules.trail.stretches import words_of
from schemas.draft import Draft


def with_marks(old: Draft, new: Draft, writer: str) -> Draft:
    """Return `new`, which a model made from `old`, with its name on each clue that it worded."""
    if new == old:
        return new
    before = {clue.id: words_of(old, clue) for clue in old.clues}
    clues = [
        clue if before.get(clue.id) == words_of(new, clue) else clue.but(written_by=writer)
        for clue in new.clues
    ]
    return new.but(clues=clues, co_authors=tuple(dict.fromkeys((*new.co_authors, writer))))
