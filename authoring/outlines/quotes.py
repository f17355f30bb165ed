"""Checks an outline's quotes against its saved sources, and makes citations of the true ones."""

import heapq
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz import fuzz

from authoring.outlines.describing import DraftAsOutline
from authoring.outlines.problems import Problem
from authoring.outlines.sources import OutlineSources
from authoring.questions.held_texts import HeldTexts
from authoring.rules.gate.sightings import answers_shown
from authoring.rules.text.quotes import find_quote, sentences
from authoring.rules.text.words import collapse_spaces, fold, folded_words
from schemas.outline import Outline, OutlineEvidence
from schemas.sources import Citation, Passage

_PASSAGES_COMPARED = 20
_CONTEXT_CHARACTERS = 150
_UNPLACED = "unplaced"
"""What a new citation supports, until its part of the clue is chosen."""


class MergedCitations:
    """The citations that a draft has once an outline's evidence is merged into it.

    A clue's quotes are cited all together or not at all. If the true ones were cited beside a false
    one, the clue would pass the `evidence` check with a part of it unproven. Quotes that
    were cited before stay, if all of them are still listed for the same words.
    """

    def __init__(
        self, held: HeldTexts, outline: Outline, before: DraftAsOutline, sources: OutlineSources
    ) -> None:
        self._held, self._before, self._sources = held, before, sources
        self._answers = (outline.answer, *outline.aliases)
        self.citations = list(before.draft.citations)
        """Every citation, including those of parts that turn out to be gone."""
        self.problems: list[Problem] = []
        self.withheld: dict[int | None, list[Citation]] = {}
        """The true quotes that are not cited because another failed, by their clue's number."""

    def cite(
        self,
        number: int | None,
        evidence: Sequence[OutlineEvidence],
        parts: Sequence[str],
        former_parts: Sequence[str],
        *,
        is_reworded: bool,
    ) -> None:
        """Make `evidence` the quotes of one clue or, with no `number`, of the answer.

        `parts` are the ids that the clue's citations support, and `former_parts` are those that
        they supported before.
        """
        former = self._before.quotes_of(former_parts)
        failures = len(self.problems)
        quotes: list[Citation] = []
        for entry in evidence:
            quotes += self._citations_for(entry, number, former)
        # On a fact of several links, a new quote takes the place of one that has gone.
        gone = (old.supports for old in former if old not in quotes and old.supports in parts)
        part = next(gone, parts[-1] if parts else _UNPLACED)
        quotes = [one if one.supports in parts else one.but(supports=part) for one in quotes]
        if len(self.problems) > failures:
            kept = former if set(former) <= set(quotes) and not is_reworded else []
            self.withheld[number], quotes = [one for one in quotes if one not in kept], kept
        if set(quotes) != set(former):
            others = [one for one in self.citations if one not in former and one not in quotes]
            self.citations = [*others, *dict.fromkeys(quotes)]

    def _citations_for(
        self, entry: OutlineEvidence, number: int | None, former: Sequence[Citation]
    ) -> list[Citation]:
        """Return the citations that an entry stands for, or else note why there is none."""
        if same := [old for old in former if self._before.evidence_entry(old) == entry]:
            return same
        if entry.source in self._sources.failed:
            self._fail("source_not_saved", number, self._sources.failed[entry.source])
            return []
        if not entry.quote.strip():
            return []
        source = self._sources.saved[entry.source]
        if not (reading := self._held.reading(source)):
            message = f"This workspace has no copy of {entry.source}. Upload it under another name."
            self._fail("source_not_saved", number, message)
            return []
        if not (found := find_quote(reading.passages, entry.quote)):
            nearest = nearest_passage(reading.passages, entry.quote)
            advice = f"The nearest passage is: “{nearest}”" if nearest else reading.problem
            message = f"The saved copy of {entry.source} does not have “{entry.quote}”."
            self._fail("quote_not_found", number, f"{message} {advice or 'Nothing is like it.'}")
            return []
        if same := [old for old in former if (old.source, old.quote) == (source.id, found.text)]:
            return same
        if number is None and not answers_shown(found.text, self._answers):
            message = (
                f"“{entry.quote}” does not show the answer. Quote words that do, add their "
                "spelling to aliases, or move the quote to a clue and add a worked step."
            )
            self._fail("answer_uncited", None, message)
            return []
        return [
            Citation(source=source.id, supports=_UNPLACED, quote=found.text, locator=found.locator)
        ]

    def _fail(self, code: str, number: int | None, message: str) -> None:
        self.problems.append(Problem(code, number, message))


def nearest_passage(passages: Sequence[Passage], quote: str) -> str:
    """Return the source's own words that are most like a quote, or "" if they share no word."""
    wanted, folded = set(folded_words(quote)), fold(quote)
    shared = ((len(wanted.intersection(folded_words(one.text))), one.text) for one in passages)
    choices: list[str] = []
    for count, text in heapq.nlargest(_PASSAGES_COMPARED, shared, key=lambda pair: pair[0]):
        parts = sentences(text) if count else []
        choices += [*parts, *map(" ".join, pairwise(parts))]

    def likeness(text: str) -> tuple[float, int]:
        # A short sentence must not win merely by being a part of the quote.
        compare = fuzz.partial_ratio if len(fold(text)) >= len(folded) else fuzz.ratio
        return round(compare(folded, fold(text))), -len(text)

    best = collapse_spaces(max(choices, key=likeness, default=""))
    if len(best) <= len(quote) + 2 * _CONTEXT_CHARACTERS:
        return best
    place = fuzz.partial_ratio_alignment(quote, best)
    start, end = (place.dest_start, place.dest_end) if place else (0, len(quote))
    return best[max(start - _CONTEXT_CHARACTERS, 0) : end + _CONTEXT_CHARACTERS].strip()
