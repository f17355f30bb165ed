"""Looks into a workspace's saved copies and its corpus, on behalf of the checks.

The gate is asked on every click, so what is found in a saved copy is cached under the copy's hash.
A copy can be very large, so `scan_ahead` fills that cache before the write lock is taken.
"""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError

from authoring.outside.corpus import Corpus, IndexedDocument
from authoring.reading.read import read
from authoring.rules.gate import search
from authoring.rules.gate.case import Case
from authoring.rules.gate.holdings import Holdings
from authoring.rules.gate.quotes import find_cited_quote, standing_of
from authoring.rules.gate.sightings import answers_shown
from authoring.store.files import Files
from schemas.draft import Draft
from schemas.graph import Statement
from schemas.sources import Citation, Reading, Source

_DOCUMENTS_FOR_AN_ANSWER = 25
"""An answer is looked for in this many of the documents that best match its words."""


@dataclass(frozen=True)
class HeldTexts(Holdings):
    """The texts in one workspace's folder.

    A source is held if its text is among the stored files, or the corpus has the very same bytes.
    """

    root: Path
    files: Files

    def reading(self, source: Source) -> Reading | None:
        """Return the text of a source, or None if it is not held."""
        copy = self._copy(source)
        return _read(copy) if copy else None

    def has_quote(self, source: Source, citation: Citation) -> bool | None:
        copy = self._copy(source)
        return _has_quote(copy, citation.quote, citation.locator) if copy else None

    def statement(self, source: Source) -> Statement | None:
        is_held = self.files.path(source.sha256).exists()
        return _statement(self.files, source.sha256) if is_held else None

    def answers_in(self, source: Source, answers: tuple[str, ...]) -> list[str]:
        copy = self._copy(source)
        return _answers_in(copy, answers) if copy else []

    def answers_at(self, address: str, answers: tuple[str, ...]) -> list[str]:
        document = Corpus(self.root).get(address)
        return _answers_in(document, answers) if document else []

    def in_corpus(self, draft: Draft) -> tuple[str, ...]:
        corpus = Corpus(self.root)
        if not len(corpus):
            return ()
        if addresses := tuple(filter(corpus.get, draft.source_addresses)):
            return addresses
        for answer in draft.answers:
            for hit in corpus.search(answer, _DOCUMENTS_FOR_AN_ANSWER):
                if self.answers_at(hit.url, (answer,)):
                    return (answer,)
        return ()

    def _copy(self, source: Source) -> "_Copy | None":
        if self.files.path(source.reading).exists():
            return self.files, source.reading
        document = Corpus(self.root).get(source.url) if source.via == "corpus" else None
        if document and hashlib.sha256(document.text.encode()).hexdigest() == source.sha256:
            return document
        return None


_Copy = tuple[Files, str] | IndexedDocument
"""A text that never changes: a stored reading by its hash, or a document of the corpus."""


def scan_ahead(case: Case) -> None:
    """Ask now all that the checks will ask about a question's held texts, to cache the results."""
    for citation in case.draft.citations:
        standing_of(case, citation)
    if case.draft.sources or case.draft.addresses:
        search.answer_hits(case)
    search.searches_in_vain(case)


def read_document(document: IndexedDocument) -> Reading:
    """Split a document of the corpus into passages."""
    reading = read(document.text.encode(), media_type="text/plain; charset=utf-8")
    return reading.but(title=document.title)


@lru_cache(maxsize=4)
def _read(copy: _Copy) -> Reading:
    if isinstance(copy, IndexedDocument):
        return read_document(copy)
    files, sha256 = copy
    try:
        return Reading.model_validate_json(files.get(sha256))
    except ValidationError:  # An imported row can name any stored file as a source's text.
        return Reading(format="")


@lru_cache(maxsize=4096)
def _has_quote(copy: _Copy, quote: str, locator: str) -> bool:
    return find_cited_quote(_read(copy).passages, quote, locator) is not None


@lru_cache(maxsize=1024)
def _answers_in(copy: _Copy, answers: tuple[str, ...]) -> list[str]:
    if isinstance(copy, IndexedDocument):
        return answers_shown(f"{copy.title}\n{copy.text}", answers)
    reading = _read(copy)
    texts = (reading.title, *(passage.text for passage in reading.passages))
    return answers_shown("\n".join(texts), answers)


@lru_cache(maxsize=1024)
def _statement(files: Files, sha256: str) -> Statement | None:
    try:
        return Statement.model_validate_json(files.get(sha256))
    except ValidationError:
        return None
