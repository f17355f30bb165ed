"""The problems of an outline, and those among them that its finished draft shows by itself."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from authoring.rules.gate.answer_evidence import (
    citations_showing_alias,
    citations_showing_answer,
    cues_showing_answer,
    is_worked_out,
)
from authoring.rules.gate.wording import lint
from authoring.rules.text.quotes import find_phrase
from authoring.rules.trail.item_names import misnamings
from authoring.rules.trail.patterns import clue_path, counted_node, paths_from
from schemas.draft import Draft
from schemas.outline import Outline

GRAPH_NOT_ASKED = "graph_not_asked"
"""The code of the one problem that is no fault of the outline or of its sources."""
_EXPLAIN_NO_CITATION = ("quote_not_found", "source_not_saved", "answer_uncited")


@dataclass(frozen=True)
class Problem:
    """One thing in an outline that could not be verified, or that its author must mend."""

    code: str
    clue: int | None
    """The number of the clue, from 1, or None if the problem is not about one clue."""
    message: str


def problems_in(draft: Draft, outline: Outline, known: Collection[Problem]) -> Iterator[Problem]:
    """Yield what an outline's draft misnames, leaves uncited, omits or words badly.

    A clue is not also reported as uncited if one of the `known` problems says why it is.
    """
    yield from (Problem("item_differs", None, message) for message in misnamings(draft))
    explained = {problem.clue for problem in known if problem.code in _EXPLAIN_NO_CITATION}
    for number, (clue, entry) in enumerate(zip(draft.clues, outline.clues, strict=True), 1):
        # A step that was written on screen is its own working, and need not be in the question.
        is_only_working = clue.kind == "step" and entry.working == entry.words
        if not (is_only_working or find_phrase(draft.question, entry.words)):
            message = f"The question does not say “{entry.words}”. Copy the clue's words from it."
            yield Problem("words_not_in_question", number, message)
        if number not in explained and not all(map(draft.citations_of, clue.needs_citing)):
            message = f"“{entry.words}” is not cited. Give a quote from a source that supports it."
            yield Problem("uncited", number, message)
    yield from _unlinked_facts(draft)
    if not (_supports_answer(draft) or any(problem.code == "answer_uncited" for problem in known)):
        message = "Nothing shows the answer. Quote it in answer_evidence, or add a worked step."
        yield Problem("answer_uncited", None, message)
    for finding in lint(draft):
        if finding.blocking:
            yield Problem(finding.code, _clue_at(outline, finding.span), finding.message)


def _unlinked_facts(draft: Draft) -> Iterator[Problem]:
    """Yield a problem for each fact that nothing joins to the node whose candidates are counted.

    That is what is left of a fact of several links, if its outline is added as a new question.
    """
    if not (counted := counted_node(draft)):
        return
    joined = paths_from(counted.id, draft.connections)
    for number, clue in enumerate(draft.clues, 1):
        if clue.links and (start := clue_path(draft, clue)[0]) not in joined:
            message = (
                f"Nothing links “{draft.node(start).label}” to “{counted.label}”, so this fact is "
                "not counted. Add a clue with 'to' for each link between them."
            )
            yield Problem("not_linked", number, message)


def _supports_answer(draft: Draft) -> bool:
    ways = (is_worked_out, citations_showing_answer, citations_showing_alias, cues_showing_answer)
    return any(way(draft) for way in ways)


def _clue_at(outline: Outline, span: tuple[int, int] | None) -> int | None:
    """Return the number of the first clue whose words hold a span of the question, if any does."""
    for number, entry in enumerate(outline.clues, 1):
        words = find_phrase(outline.question, entry.words)
        if span and words and words[0] <= span[0] and span[1] <= words[1]:
            return number
    return None
