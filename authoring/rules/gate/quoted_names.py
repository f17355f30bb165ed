"""This module finds the names that a question has taken from the quotes that its clues cite.

Such a name is a ready-made search for the source. Names are known by their capitals, and in Chinese
by the marks around a title.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from authoring.rules.text.dates import MONTHS
from authoring.rules.text.short_names import GENERIC, TITLES
from authoring.rules.text.words import COMMON_WORDS, Word, fold, folded_words, words
from authoring.rules.trail.links import page_citations
from authoring.rules.trail.stretches import Span
from schemas.draft import Draft
from schemas.gate import Finding

_NOT_NAMES = frozenset(
    """monday tuesday wednesday thursday friday saturday sunday christmas easter
    north south east west northern southern eastern western central new old great grand royal first
    second third world war civil cold middle ages depression renaissance baroque gothic romantic
    olympic olympics games internet earth god state prime minister bachelor master phd best
    baron baroness count countess duke duchess earl emperor empress bishop mayor
    afghan african american arab arabic argentine asian basque bengali buddhist catholic celtic
    chilean cuban cypriot czech dutch european filipino french gaelic german greek hebrew hindi
    hindu icelandic iraqi islamic israeli kenyan korean latin maori methodist mexican moroccan
    muslim nazi nordic norman orthodox ottoman pakistani protestant republican democratic roman
    saudi saxon slavic slovak soviet swiss tamil thai tibetan tudor ugandan urdu venezuelan
    welsh""".split()  # noqa: SIM905
).union(COMMON_WORDS, GENERIC, TITLES, MONTHS)
_ADJECTIVE_OR_NUMERAL = re.compile(r"\w{2,}(?:ians?|ese|ish)|\w+(?:men|woman)|[ivx]+")
_GERMAN = frozenset(("und", "wurde", "ist", "eine", "einer", "dem", "im"))
"""German gives every noun a capital, so there a capital shows no name."""
_CHINESE_TITLE = re.compile("《[^《》]+》")


def quoted_name_warnings(draft: Draft) -> Iterator[Finding]:
    """Warn about each name in the question that is also in a clue's quote.

    The trail's own nodes are left out: the author chose to name them, or else they are leaks.
    """
    warned: set[Span] = set()
    question, on_trail = draft.question, set(folded_words(" ".join(_trail_wording(draft))))
    names = {
        word.folded
        for word in words(question)
        if question[word.start].isupper() and word.folded not in on_trail
    } - _NOT_NAMES
    if not (names or _CHINESE_TITLE.search(question)):
        return
    for number, clue in enumerate(draft.clues, 1):
        for citation in page_citations(draft, *clue.needs_citing):
            for span in (
                () if citation.described else _shared_names(question, citation.quote, on_trail)
            ):
                if not any(start < span[1] and span[0] < end for start, end in warned):
                    warned.add(span)
                    name = question[slice(*span)]
                    yield Finding(
                        code="quoted_name",
                        message=f"“{name}” is a name from the quote for clue {number}, so a search "
                        "for it may find the source. Describe it instead.",
                        blocking=False,
                        about=fold(name),
                        span=span,
                    )


def _shared_names(question: str, quote: str, on_trail: set[str]) -> Iterator[Span]:
    """Yield the spans of the question that hold a name which the quote has too."""
    for title in _CHINESE_TITLE.finditer(question):
        if title[0] in quote and not on_trail.issuperset(folded_words(title[0])):
            yield title.span()
    if len(_GERMAN.intersection(folded_words(quote))) > 1 or question.isupper():
        return
    capitalised = [word for word in words(quote) if quote[word.start].isupper()]
    shared = {word.folded for word in capitalised}
    inside = {word.folded for word in capitalised if not _opens_sentence(quote, word.start)}
    for run in _runs(question, shared):
        while run and run[0].folded in COMMON_WORDS:
            run = run[1:]
        if any(
            _may_be_name(question[word.start : word.end])
            and word.folded not in on_trail
            and (word.folded in inside or not _opens_sentence(question, word.start))
            for word in run
        ):
            yield run[0].start, run[-1].end


def _runs(text: str, wanted: set[str]) -> Iterator[Sequence[Word]]:
    """Yield each run of wanted, capitalised words that only spaces or hyphens part."""
    for is_wanted, group in groupby(
        words(text), lambda word: word.folded in wanted and text[word.start].isupper()
    ):
        run: list[Word] = []
        for word in group if is_wanted else ():
            if run and text[run[-1].end : word.start] not in (" ", "-"):
                yield run
                run = []
            run.append(word)
        yield run


def _may_be_name(word: str) -> bool:
    """Tell whether a capitalised word is more than a month, a nationality, a title or "TV"."""
    folded = fold(word)
    is_abbreviation = len(word) < 3 or (len(word) == 3 and word.isupper())
    is_listed = folded in _NOT_NAMES or folded.removesuffix("s") in _NOT_NAMES
    return not (is_abbreviation or is_listed or _ADJECTIVE_OR_NUMERAL.fullmatch(folded))


def _opens_sentence(text: str, offset: int) -> bool:
    return text[:offset].rstrip(" \"“‘'(")[-1:] in ("", ".", "?", "!", ":", "\n", "\t")


def _trail_wording(draft: Draft) -> Iterator[str]:
    """Yield the answers, and every name or description that the trail has for its nodes."""
    yield from draft.answers
    for node in draft.nodes:
        yield from (*node.names, node.called, node.kind.label if node.kind else "")
