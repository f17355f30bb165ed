"""Opens a saved source as one text, in which quotes can be located and words can be selected."""

import bisect
import gzip
import itertools
from functools import lru_cache

from pydantic_core import to_json

from authoring.errors import InputError
from authoring.evidence.layout import contents_of, lay_out
from authoring.outside.corpus import Corpus
from authoring.people.permissions import Actor
from authoring.questions.access import shown_question
from authoring.questions.held_texts import HeldTexts
from authoring.reading.extract import Boundary
from authoring.reading.read import STRUCTURED_FORMATS, read_structure
from authoring.rules.gate.quotes import find_cited_quote, locate_cited_quote
from authoring.rules.text.locators import positions_at
from authoring.rules.text.quotes import quotable_span, quotable_text, quote_at
from authoring.workspace import Workspace
from schemas.sources import Passage, Reading, Source

LONGEST_SELECTION = 10_000


class SourceText:
    """A source's passages, joined by line ends. Offsets count the code points of `text`."""

    def __init__(self, held: HeldTexts, source: Source, reading: Reading) -> None:
        self.reading, self._held, self._source = reading, held, source
        self._texts = [quotable_text(passage.text) for passage in reading.passages]
        self._starts = [0, *itertools.accumulate(len(text) + 1 for text in self._texts)]
        self._spans: dict[tuple[str, str], tuple[int, int] | None] = {}
        self._document = b""
        self.text = "\n".join(self._texts)

    def document(self) -> bytes:
        """Return the text, its blocks and its table of contents, as gzipped JSON for the reader."""
        if not self._document:
            blocks = lay_out(self.reading.passages, self.text, self._starts, self._structure())
            contents = contents_of(blocks, self.text)
            parts = to_json({"text": self.text, "blocks": blocks, "contents": contents})
            # Left to itself, the server would compress it more slowly, and at every request.
            self._document = gzip.compress(parts, compresslevel=1)
        return self._document

    def span_of(self, quote: str, locator: str) -> tuple[int, int] | None:
        """Return where a cited quote starts and ends, or None if the source does not have it."""
        if (quote, locator) not in self._spans:
            span = None
            if found := locate_cited_quote(self.reading.passages, quote, locator):
                start = self._starts[found.first] + found.offset
                span = (start, start + found.length)
            self._spans[quote, locator] = span
        return self._spans[quote, locator]

    def offset_of(self, locator: str) -> int | None:
        """Return where the place that a locator names starts, or None if there is no such place."""
        indexes = positions_at(self.reading.passages, locator)
        return self._starts[indexes[0]] if indexes else None

    def quote_between(self, start: int, end: int) -> Passage:
        """Return the whole words between two offsets, with the locator by which they are cited."""
        if end - start > LONGEST_SELECTION:
            raise InputError(
                f"That selection has over {LONGEST_SELECTION:,} characters. Select fewer words."
            )
        start, end = quotable_span(self.text, max(start, 0), min(end, len(self.text)))
        if start < end:
            first, last = (bisect.bisect_right(self._starts, at) - 1 for at in (start, end - 1))
            spanned, shift = slice(first, last + 1), self._starts[first]
            passages = self.reading.passages
            found = quote_at(passages[spanned], self._texts[spanned], start - shift, end - shift)
            if find_cited_quote(passages, found.passage.text, found.passage.locator):
                return found.passage
        raise InputError("That selection cannot be quoted. Select some whole words.")

    def _structure(self) -> list[Boundary]:
        """Return the structure of the original file, if it has any and this workspace holds it."""
        files, source = self._held.files, self._source
        if self.reading.format not in STRUCTURED_FORMATS:
            return []
        if files.path(source.sha256).exists():
            return read_structure(files.get(source.sha256), self.reading)
        document = Corpus(self._held.root).get(source.url) if source.via == "corpus" else None
        return read_structure(document.text.encode(), self.reading) if document else []


class _NotHeldError(Exception):
    """Keeps a missing source out of the cache, since its copy may yet arrive."""


def open_source_text(
    workspace: Workspace, actor: Actor, question_id: str, source: Source
) -> SourceText | None:
    """Return a source's text, or None if it is not held, and record the actor's exposure."""
    with shown_question(workspace, actor, question_id):
        pass
    try:
        return _opened(HeldTexts(workspace.root, workspace.files), source)
    except _NotHeldError:
        return None


@lru_cache(maxsize=8)
def _opened(held: HeldTexts, source: Source) -> SourceText:
    if not (reading := held.reading(source)):
        raise _NotHeldError
    return SourceText(held, source, reading)
