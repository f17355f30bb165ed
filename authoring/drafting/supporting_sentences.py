"""Finds and cites sentences that support a statement, in saved sources or in the corpus."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from authoring.evidence.sources import from_corpus, store_source, stored_reading
from authoring.rules.text.passages import PassageIndex, search_terms
from authoring.rules.text.properties import Rules
from authoring.rules.text.quotes import sentences
from authoring.rules.text.words import collapse_spaces, fold
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.graph import Item, Statement
from schemas.sources import GRAPH_STATEMENT, Citation, Passage, Reading, Source
from schemas.values import Date

_LONGEST_QUOTE = 600
_SHORTEST_ALIAS = 4
_LIFESPAN = re.compile(r"\([^()]*\d{4}\s*[-–—][^()]*\d{4}\)")


@dataclass
class _Page:
    """A page that may support statements. One from the corpus has no `source` until it is cited."""

    reading: Reading
    url: str
    content: bytes = b""
    source: Source | None = None

    @cached_property
    def sentences(self) -> list[tuple[str, Passage]]:
        """Each sentence short enough to quote, as space-padded folded text and as a passage."""
        return [
            (f" {fold(text)} ", Passage(text=collapse_spaces(text), locator=passage.locator))
            for passage in self.reading.passages
            for text in sentences(passage.text)
            if len(text) <= _LONGEST_QUOTE
        ]

    @cached_property
    def index(self) -> PassageIndex:
        return PassageIndex(passage.text for _, passage in self.sentences)


class SupportFinder:
    """Finds a sentence that supports a statement, and remembers the result.

    The sentence must give the statement's value, and either name its subject or be on a page about
    the subject. If the table of properties has cue words for the property, the sentence needs one.
    """

    def __init__(self, workspace: Workspace, table: Rules, sources: Sequence[Source]) -> None:
        self._workspace, self._table = workspace, table
        self._saved = [
            _Page(stored_reading(workspace, source), source.url, source=source)
            for source in sources
            if source.format != GRAPH_STATEMENT
        ]
        self._corpus: dict[str, _Page | None] = {}
        self._found: dict[Statement, tuple[_Page, Passage] | None] = {}

    def supports(self, statement: Statement) -> bool:
        """Return whether a saved source or the corpus has a sentence supporting the statement."""
        if statement not in self._found:
            self._found[statement] = self._best_sentence(statement)
        return self._found[statement] is not None

    def cite(self, draft: Draft, link_id: str, statement: Statement) -> Draft:
        """Return the draft with a supporting sentence cited for the link, if one is found."""
        if not (self.supports(statement) and (found := self._found[statement])):
            return draft
        page, passage = found
        source = page.source or store_source(
            self._workspace, page.content, page.reading, page.url
        ).but(via="corpus")
        page.source = source
        citation = Citation(
            source=source.id, supports=link_id, quote=passage.text, locator=passage.locator
        )
        sources = dict.fromkeys((*draft.sources, source))
        return draft.but(sources=tuple(sources), citations=(*draft.citations, citation))

    def _best_sentence(self, statement: Statement) -> tuple[_Page, Passage] | None:
        """Return the first page that supports the statement, and its best supporting sentence."""
        subject, value = statement.subject, statement.value
        subject_names = _folded_names(subject)
        value_names = [f" {value.year} "] if isinstance(value, Date) else _folded_names(value)
        cues = [f" {cue} " for cue in self._table[statement.property.id].cues.split()]
        urls = [url for url in (*statement.references, subject.article) if url]

        def is_support(folded: str, passage: Passage, page_is_about_subject: bool) -> bool:
            if not (
                _contains_any(folded, value_names)
                and (page_is_about_subject or _contains_any(folded, subject_names))
            ):
                return False
            is_lifespan = isinstance(value, Date) and bool(_LIFESPAN.search(passage.text))
            return (
                not cues
                or _contains_any(folded, cues)
                or (is_lifespan and _contains_any(folded, subject_names))
            )

        for page in (*self._saved, *filter(None, map(self._from_corpus, urls))):
            is_about = page.url in urls or _contains_any(
                f" {fold(page.reading.title)} ", subject_names
            )
            supporting = {
                position: passage
                for position, (folded, passage) in enumerate(page.sentences)
                if is_support(folded, passage, is_about)
            }
            if supporting:
                terms = search_terms(subject.label, statement.property.label, value.label)
                best = next(n for n in page.index.ranked(terms) if n in supporting)
                return page, supporting[best]
        return None

    def _from_corpus(self, url: str) -> _Page | None:
        if url not in self._corpus:
            self._corpus[url] = None
            if found := from_corpus(self._workspace, url):
                self._corpus[url] = _Page(found.reading, url, found.content)
        return self._corpus[url]


def _folded_names(thing: object) -> list[str]:
    """Return an item's label and longer aliases, folded and between spaces to match whole words."""
    if not isinstance(thing, Item):
        return []
    aliases = (alias for alias in thing.aliases if len(alias) >= _SHORTEST_ALIAS)
    return [f" {folded} " for name in (thing.label, *aliases) if (folded := fold(name))]


def _contains_any(folded: str, phrases: Sequence[str]) -> bool:
    return any(phrase in folded for phrase in phrases)
