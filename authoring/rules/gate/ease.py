"""This module warns that a question is probably easy. It needs no model, and blocks nothing."""

from collections.abc import Mapping

from authoring.rules.gate.evidence import relied_on
from authoring.rules.gate.independence import is_from_wikipedia
from authoring.rules.text.words import folded_words
from authoring.rules.trail.fame import Fame, sought_items
from schemas.draft import Draft
from schemas.gate import Finding
from schemas.sources import GRAPH_STATEMENT, Source

_WORDS_OF_A_WHOLE_QUESTION = 12


def is_barely_begun(draft: Draft) -> bool:
    """Tell whether it is too early to warn: there is no text, or few words and under two clues."""
    words = len(folded_words(draft.question))
    return not words or (len(draft.clues) < 2 and words < _WORDS_OF_A_WHOLE_QUESTION)


def source_warnings(draft: Draft) -> list[Finding]:
    """Warn if everything is cited from Wikipedia or the graph, or every clue from one document."""
    if is_barely_begun(draft):
        return []
    warnings = []
    if _rests_on_wikipedia(draft):
        message = (
            "Every citation is from Wikipedia or the graph, which models know by heart. "
            "Rest a clue on something else, such as a local paper, a PDF or a table."
        )
        warnings.append(Finding(code="only_wikipedia", message=message, blocking=False))
    if source := _document_for_every_clue(draft):
        title = source.name or source.title or source.url
        message = (
            f"One document, “{title}”, supports every clue, so one search may find them all. "
            "Add a clue that it does not mention."
        )
        warnings.append(Finding(code="one_document", message=message, blocking=False))
    return warnings


def fame_warnings(draft: Draft, fame: Mapping[str, Fame]) -> list[Finding]:
    """Warn if the answer or a hidden node is famous. `fame` is keyed by the items' ids."""
    famous = [
        f"{node.label} ({fame[item].label})"
        for item, node in sought_items(draft).items()
        if item in fame and fame[item].is_famous
    ]
    if not famous or is_barely_begun(draft):
        return []
    *others, last = famous
    subject = f"{', '.join(others)} and {last} are" if others else f"{last} is"
    message = (
        f"{subject} famous, and models recall the famous even from broad clues. "
        "Choose something less known."
    )
    return [Finding(code="famous_subject", message=message, blocking=False)]


def _rests_on_wikipedia(draft: Draft) -> bool:
    """Tell whether every citation is from Wikipedia, once two clues, or all of them, are cited."""
    clues = [clue for clue in draft.clues if clue.needs_citing]
    cited = [clue for clue in clues if draft.citations_of(*clue.needs_citing)]
    sources = [draft.source(citation.source) for citation in relied_on(draft)]
    if not sources or len(cited) < min(2, len(clues)):
        return False
    return all(map(is_from_wikipedia, sources))


def _document_for_every_clue(draft: Draft) -> Source | None:
    """Return a page or file that is cited for the whole of each clue, if there are two or more."""
    clues = [clue for clue in draft.clues if clue.needs_citing]
    if len(clues) < 2:
        return None
    cited_for_each_part = [
        [draft.source(citation.source) for citation in draft.citations_of(part)]
        for clue in clues
        for part in clue.needs_citing
    ]
    for source in cited_for_each_part[0]:
        if source.format != GRAPH_STATEMENT and all(
            any(_is_same_document(source, other) for other in cited)
            for cited in cited_for_each_part
        ):
            return source
    return None


def _is_same_document(one: Source, other: Source) -> bool:
    """Tell whether two sources have the same bytes, or are copies of one address."""
    address, other_address = (source.final_url.partition("#")[0] for source in (one, other))
    return one.sha256 == other.sha256 or (address != "" and address == other_address)
