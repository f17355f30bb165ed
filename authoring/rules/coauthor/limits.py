"""Cuts a co-author's draft down to what its task may change."""

from authoring.rules.trail.answers import set_answer
from authoring.rules.trail.stretches import with_words, words_of
from schemas.draft import Draft
from schemas.sources import THE_ANSWER
from schemas.trail import Clue


def only_words(base: Draft, written: Draft) -> Draft:
    """Return `base` with the question's text and the clues' words of `written`, and no more."""
    theirs = {clue.id: clue for clue in written.clues}

    def reworded(clue: Clue) -> Clue:
        if not (new := theirs.get(clue.id)) or words_of(written, new) == words_of(base, clue):
            return clue
        return with_words(clue, words_of(written, new)).but(written_by=new.written_by)

    clues = list(map(reworded, base.clues))
    return base.but(question=written.question, clues=clues, co_authors=written.co_authors)


def without_rewording(base: Draft, written: Draft) -> Draft:
    """Return `written` with the question's text and the answers of `base`."""
    if written.answer != base.answer:
        others = [one for one in written.citations if one.supports != THE_ANSWER]
        sources = {source.id for source in written.sources}
        own = [one for one in base.citations_of(THE_ANSWER) if one.source in sources]
        written = set_answer(written, base.answer).but(citations=[*others, *own])
    return written.but(question=base.question, answer=base.answer, aliases=base.aliases)
