"""The documents that a question adds to an exported corpus, and how relevant each is to it."""

from dataclasses import dataclass
from typing import NamedTuple

from authoring.errors import StorageError
from authoring.evidence.sources import stored_reading
from authoring.rules.gate import keys
from authoring.rules.gate.sightings import sightings
from authoring.rules.grading.showing import find_answer
from authoring.rules.text.addresses import host_of, split_address, without_tracking
from authoring.workspace import Workspace
from schemas.records import ResultsPage
from schemas.sets import Entry


class CorpusDocument(NamedTuple):
    """One document of an exported corpus: a saved source, or a search result's snippet."""

    url: str
    text: str

    @property
    def docid(self) -> str:
        """An id that is the same in every release, and reveals nothing about the document.

        BrowseComp-Plus finds only decimal ids in citations. Eighteen digits fit a 64-bit integer.
        """
        return str(10**17 + int(keys.digest(self.url, self.text), 16) % (9 * 10**17))

    @property
    def first_docid(self) -> str:
        """The id that Backtrail 0.1.0 exported, which predictions may still cite."""
        return "d" + keys.digest(self.url, self.text)[:20]


@dataclass(frozen=True)
class Relevance:
    """One question's documents, grouped by their relevance to it."""

    saved: list[CorpusDocument]
    """Every saved source from which text could be read."""
    evidence: list[CorpusDocument]
    """The sources that the clues cite or, if they cite nothing, every saved source."""
    gold: list[CorpusDocument]
    """The evidence that names the answer."""
    negatives: list[CorpusDocument]
    """Search results that came up for the question, and do not give its answer."""


def sort_by_relevance(workspace: Workspace, entry: Entry) -> Relevance:
    """Sort a question's sources and search results by relevance. No model is called."""
    draft = entry.draft
    cited = {citation.source for citation in draft.used_citations}
    saved: dict[CorpusDocument, bool] = {}
    for source in draft.sources:
        try:
            reading = stored_reading(workspace, source)
        except StorageError as error:
            raise StorageError(f"Question {entry.id} lacks a source. {error}") from error
        if text := _join_lines(reading.title, *(passage.text for passage in reading.passages)):
            document = CorpusDocument(source.final_url, text)
            saved[document] = saved.get(document) or not cited or source.id in cited
    evidence = [document for document, is_evidence in saved.items() if is_evidence]
    gold = [document for document in evidence if find_answer(document.text, draft.answers)]
    return Relevance(list(saved), evidence, gold, _negatives(entry))


def _negatives(entry: Entry) -> list[CorpusDocument]:
    """Return a question's search results, as documents that look relevant and are not.

    A page is left out if it is a source, or if any search ever showed the answer on it.
    """
    draft = entry.draft
    own = (*draft.addresses, *(url for s in draft.sources for url in (s.url, s.final_url)))
    barred = set(map(_page_key, own))
    found: dict[tuple[str, ...], CorpusDocument] = {}
    for record in entry.records:
        if not (isinstance(result := record.body, ResultsPage) and result.page):
            continue
        barred |= {
            _page_key(seen.place.removeprefix("the text of "))
            for seen in (*sightings(draft, result.page), *result.seen)
            if seen.what != "node"
        }
        for hit in result.page.hits:
            if hit.url and (text := _join_lines(hit.title, hit.snippet)):
                found.setdefault(_page_key(hit.url), CorpusDocument(hit.url, text))
    return [document for page, document in found.items() if page not in barred]


def _page_key(url: str) -> tuple[str, ...]:
    """Return the host, path and query of an address, which different spellings of it share."""
    parts = split_address(without_tracking(url))
    return host_of(url), parts.path.rstrip("/"), parts.query


def _join_lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))
