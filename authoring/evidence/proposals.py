"""Proposes the passages of a draft's sources that may support a clue, a link or the answer.

In this module, `part` is the id of a link or a sentence clue, or else `THE_ANSWER`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from authoring.evidence.claims import sought_for
from authoring.evidence.source_sentences import sentences_of
from authoring.people.permissions import Actor
from authoring.questions.access import shown_question
from authoring.rules.gate.quotes import find_cited_quote
from authoring.rules.grading.showing import every_mention, find_answer
from authoring.rules.text.blurred import blurred_ranges
from authoring.rules.text.locators import positions_at
from authoring.rules.text.names import Mention, find_names, without_overlaps
from authoring.rules.text.passages import term_of
from authoring.rules.text.rewriting import Span
from authoring.rules.text.support import SentenceIndex, Sought, best_sentences
from authoring.rules.text.words import fold, words
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.sources import GRAPH_STATEMENT, THE_ANSWER, Citation, Passage, Source

_MAX_PASSED_OVER = 200
_MAX_MENTIONS = 200
"""The answer's passages are chosen among this many of its mentions in each source."""


@dataclass(frozen=True)
class ProposedPassage:
    """A sentence or table row that `cite` accepts as it stands, given its `locator`."""

    source: Source
    quote: str
    locator: str
    marks: tuple[Span, ...]
    """The spans of the quote to highlight, in order: the words, names and numbers sought."""


def proposals_for(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    draft: Draft,
    part: str,
    limit: int = 3,
    source_id: str = "",
) -> list[ProposedPassage]:
    """Propose passages for a part, from all the sources or only one, and record the exposure."""
    with shown_question(workspace, actor, question_id):
        pass
    if source_id:
        draft = draft.but(
            sources=[source for source in draft.sources if source.id == source_id],
            citations=[one for one in draft.citations if one.source == source_id],
        )
    return propose(workspace, draft, part, limit)


def propose(workspace: Workspace, draft: Draft, part: str, limit: int = 3) -> list[ProposedPassage]:
    """Return the passages of a draft's saved sources that best support a part, the best first.

    What is already cited for the part is left out, and so is whatever shares nothing with it. For
    the answer, only passages that show it are returned.
    """
    sought = sought_for(draft, part)
    sources = [
        source
        for source in draft.sources
        if source.format != GRAPH_STATEMENT and workspace.files.path(source.reading).exists()
    ]
    indexes = [sentences_of(workspace, source) for source in sources]
    if part == THE_ANSWER:
        places = _showing_answer(indexes, sought, draft.answers)
    else:
        places = (
            (match.source, indexes[match.source].spans[match.position])
            for match in best_sentences(indexes, sought)
        )
    proposals: list[ProposedPassage] = []
    seen: set[tuple[str, str]] = set()
    for number, (start, end) in islice(places, max(limit, 0) + _MAX_PASSED_OVER):
        if len(proposals) >= limit:
            break
        source, index = sources[number], indexes[number]
        text, locator = index.text[start:end], index.locator_at(start)
        if (source.id, fold(text)) in seen or any(
            _is_cited(citation, source, text, locator) for citation in draft.citations_of(part)
        ):
            continue
        seen.add((source.id, fold(text)))
        if found := find_cited_quote(index.reading.passages, text, locator):
            if part != THE_ANSWER:
                proposals.append(
                    ProposedPassage(source, found.text, locator, _marks(found.text, sought))
                )
            elif shown := find_answer(found.text, draft.answers):
                marks = tuple((mention.start, mention.end) for mention in shown)
                proposals.append(ProposedPassage(source, found.text, locator, marks))
    return proposals


def _showing_answer(
    indexes: Sequence[SentenceIndex], sought: Sought, answers: tuple[str, ...]
) -> Iterator[tuple[int, Span]]:
    """Yield each source's number with a span that shows the answer, most like the question first.

    A span is one sentence, or two if the answer itself seemed to end one, as "Yahoo! Japan" does.
    """
    spans = {
        (number, around[0]): (index.spans[around[0]][0], index.spans[around[-1]][1])
        for number, index in enumerate(indexes)
        for mention in islice(every_mention(index.text, answers), _MAX_MENTIONS)
        if (around := index.touching(mention.start, mention.end))
    }
    for _, number, position in best_sentences(indexes, sought) if spans else ():
        if span := spans.pop((number, position), None):
            yield number, span
    yield from ((number, span) for (number, _), span in sorted(spans.items()))


def _is_cited(citation: Citation, source: Source, text: str, locator: str) -> bool:
    """Tell whether a citation quotes the whole of a sentence, or a part of it at that place."""
    if citation.source != source.id:
        return False
    quote, sentence = f" {fold(citation.quote)} ", f" {fold(text)} "
    is_there = bool(positions_at([Passage(text=text, locator=locator)], citation.locator))
    return sentence in quote or (quote in sentence and is_there)


def _marks(quote: str, sought: Sought) -> tuple[Span, ...]:
    """Return the spans where a quote has the words, the names or the numbers that were sought."""
    ranges = blurred_ranges(sought.words)

    def is_sought(term: str) -> bool:
        is_number = term.isdecimal() and len(term) < 20
        is_in_range = is_number and any(one.low <= int(term) <= one.high for one in ranges)
        return is_in_range or term in sought.shares

    found = [Mention(*word) for word in words(quote) if is_sought(term_of(word.folded))]
    found += find_names(quote, (name for names in sought.names for name in names))
    return tuple((mention.start, mention.end) for mention in without_overlaps(found))
