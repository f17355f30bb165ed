"""Turns what an author selected in a source into words that can be cited.

`locator` is where the selection starts. `before` is the text just before it, which tells apart two
places in one passage that have the same words.
"""

import re

from authoring.errors import InputError
from authoring.evidence.source_sentences import sentences_of
from authoring.rules.text.locators import first_cell, positions_at
from authoring.rules.text.quotes import cuts_word
from authoring.rules.text.rewriting import Span
from authoring.rules.text.support import SentenceIndex
from authoring.rules.text.words import collapse_spaces
from authoring.workspace import Workspace
from schemas.sources import Source

_CONTEXT = 60


def sentence_around(
    workspace: Workspace, source: Source, locator: str, words: str, before: str = ""
) -> str:
    """Return the sentence or table row that holds a selection, or all those that it touches."""
    index = sentences_of(workspace, source)
    start, end = _selected_span(index, source, locator, words, before)
    if around := index.touching(start, end):
        start, end = min(start, index.spans[around[0]][0]), max(end, index.spans[around[-1]][1])
    return collapse_spaces(index.text[start:end])


def _selected_span(
    index: SentenceIndex, source: Source, locator: str, words: str, before: str
) -> Span:
    """Find a selection in a source's text, and widen it to whole words."""
    if not words.strip():
        raise InputError("Select some words first.")
    text, pattern = index.text, re.compile(r"\s*".join(map(re.escape, words.split())))
    first, last = _span_at(index, locator)
    here = pattern.finditer(text, first, last + 2 * len(words))
    spans = [found.span() for found in here if found.start() < last]
    if not spans and (found := pattern.search(text, first) or pattern.search(text)):
        spans = [found.span()]
    if not spans:
        raise InputError(
            f"Those words are not in the saved copy of {source.title}. Select them again."
        )
    lead = "".join(before[-_CONTEXT:].split())

    def fit(span: Span) -> tuple[bool, bool]:
        preceding = "".join(text[max(span[0] - 2 * _CONTEXT, 0) : span[0]].split())
        return preceding.endswith(lead), not any(cuts_word(text, at) for at in span)

    start, end = max(spans, key=fit)
    while cuts_word(text, start):
        start -= 1
    while cuts_word(text, end):
        end += 1
    return start, end


def _span_at(index: SentenceIndex, locator: str) -> Span:
    """Return the span of the passages at a locator. For a cell, it is the rest of the row."""
    if not (positions := positions_at(index.reading.passages, locator)):
        return 0, len(index.text)
    start, end = index.starts[positions[0]], index.starts[positions[-1] + 1] - 1
    if cell := first_cell(locator):
        start = end - len(index.text[start:end].split("\t", cell.column - 1)[-1])
    return start, end
