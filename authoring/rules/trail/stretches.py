"""This module finds which stretch of the question's text says each clue."""

import unicodedata

from authoring.rules.text.language import has_unbroken_words
from authoring.rules.text.names import find_names
from authoring.rules.text.quotes import find_phrase
from authoring.rules.text.words import collapse_spaces, fold, keywords, words
from schemas.draft import Draft
from schemas.trail import Clue

Span = tuple[int, int]

SENTENCE_ENDS = ".!?…。！？؟।"
PAUSES = ",;:—，；：、،؛"


def find_words(text: str, phrase: str) -> Span | None:
    """Return the first span in which a text has a phrase, ignoring case, accents and punctuation.

    A quotation mark, bracket or sign at either end of the phrase is included if the text has it.
    """
    if has_unbroken_words(phrase) and (at := text.find(phrase)) >= 0:
        return at, at + len(phrase)
    if not (span := find_phrase(text, phrase)):
        return None
    start, end = span
    own_words = words(phrase)
    opening = phrase[: own_words[0].start].lstrip(f" {SENTENCE_ENDS}{PAUSES}")
    closing = phrase[own_words[-1].end :].rstrip(f" {SENTENCE_ENDS}{PAUSES}")
    if text.endswith(opening, 0, start):
        start -= len(opening)
    if text.startswith(closing, end):
        end += len(closing)
    while end < len(text) and unicodedata.category(text[end]).startswith("M"):
        end += 1  # In Indian scripts, a word may end in a vowel sign.
    return start, end


def own_span(draft: Draft, clue: Clue) -> Span | None:
    """Return the span of the question that has the words tied to a clue, or else its text."""
    for phrase in filter(None, (clue.stretch, clue.text)):
        if span := find_words(draft.question, phrase):
            return span
    return None


def stretch_of(draft: Draft, clue: Clue) -> Span | None:
    """Return the span of the question that says a clue, or None if none is found.

    The clue's own words are tried first, and then the name or range at the end of a fact clue.
    """
    if span := own_span(draft, clue):
        return span
    names: list[str] = []
    for link in map(draft.link, clue.links[-1:]):
        for node in map(draft.node, (link.subject, link.object)):
            if node.blur:
                names += [node.blur.label, node.blur.label.split(" ", 1)[-1]]
            elif not node.hidden:
                names += node.names
    return found[0][1:] if names and (found := find_names(draft.question, names)) else None


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def is_on_graph(draft: Draft, clue: Clue) -> bool:
    """Tell whether a clue is a fact whose links are all on the graph, so that we may word it."""
    return bool(clue.links) and all(draft.link(link).property for link in clue.links)


def sayable_words(draft: Draft, clue: Clue) -> str:
    """Return the words by which a question says, or could say, a clue.

    They are empty for a fact that leaves the graph, until the author gives it some.
    """
    if clue.stretch and (span := find_words(draft.question, clue.stretch)):
        return draft.question[slice(*span)]
    if not clue.links or find_words(draft.question, clue.text):
        return clue.text
    return clue.stretch or (clue.text if is_on_graph(draft, clue) else "")


def words_of(draft: Draft, clue: Clue) -> str:
    """Return the words by which a clue is shown to people: the author's own, wherever it has any.

    A fact that passes through a link off the graph is never given in generated words. If the author
    has tied none to it, it is given as the list of its links.
    """
    return sayable_words(draft, clue) or "; ".join(map(draft.says, map(draft.link, clue.links)))


def with_words(clue: Clue, said: str) -> Clue:
    """Return a clue that the question says in these words. A fact keeps its generated text."""
    said = collapse_spaces(said)
    if clue.kind == "fact":
        return clue.but(stretch="" if said == clue.text else said)
    return clue.but(text=said, stretch="")


def clues_used(draft: Draft, search: str) -> dict[int, float]:
    """Map each clue that a search used, by its number from 1, to the share of its keywords used.

    A clue counts as used if at least half of its keywords are in the search.
    """
    typed = set(fold(search).split())
    used = {}
    for number, clue in enumerate(draft.clues, 1):
        span = stretch_of(draft, clue)
        clue_words = set(
            fold(" ".join(keywords(draft.question[slice(*span)] if span else clue.text))).split()
        )
        if clue_words and (share := len(clue_words & typed) / len(clue_words)) >= 1 / 2:
            used[number] = share
    return used
