"""The documents that a question brings to a frozen corpus, and what each is to it."""

from dataclasses import dataclass
from typing import NamedTuple

from authoring.errors import StorageError
from authoring.evidence.sources import stored_reading
from authoring.rules.gate import keys
from authoring.rules.gate.search import sightings
from authoring.rules.text.addresses import clean, host_of, split
from authoring.rules.text.names import find_names
from authoring.workspace import Workspace
from schemas.records import ResultsPage
from schemas.sets import Entry


class Document(NamedTuple):
    url: str
    text: str

    @property
    def docid(self) -> str:
        """The same in every release, and it says nothing of the document."""
        return "d" + keys.digest(self.url, self.text)[:20]


@dataclass(frozen=True)
class Judged:
    saved: list[Document]
    evidence: list[Document]
    gold: list[Document]
    negatives: list[Document]


def judge(workspace: Workspace, entry: Entry) -> Judged:
    """Evidence is what the clues cite or, where they cite nothing, every saved source."""
    draft = entry.draft
    cited = {citation.source for citation in draft.kept_citations}
    saved: dict[Document, bool] = {}
    for source in draft.sources:
        try:
            reading = stored_reading(workspace, source)
        except StorageError as error:
            raise StorageError(f"Question {entry.id} lacks a source. {error}") from error
        if text := _joined(reading.title, *(passage.text for passage in reading.passages)):
            document = Document(source.final_url, text)
            saved[document] = saved.get(document) or not cited or source.id in cited
    evidence = [document for document, is_evidence in saved.items() if is_evidence]
    gold = [document for document in evidence if find_names(document.text, draft.answers)]
    return Judged(list(saved), evidence, gold, _negatives(entry))


def _negatives(entry: Entry) -> list[Document]:
    """A page is left out if it is a source, or any search ever showed the answer on it."""
    draft = entry.draft
    own = (*draft.addresses, *(url for s in draft.sources for url in (s.url, s.final_url)))
    barred = set(map(_page, own))
    found: dict[tuple[str, ...], Document] = {}
    for record in entry.records:
        if not (isinstance(result := record.body, ResultsPage) and result.page):
            continue
        barred |= {
            _page(seen.place.removeprefix("the text of "))
            for seen in (*sightings(draft, result.page), *result.seen)
            if seen.what != "node"
        }
        for hit in result.page.hits:
            if hit.url and (text := _joined(hit.title, hit.snippet)):
                found.setdefault(_page(hit.url), Document(hit.url, text))
    return [document for page, document in found.items() if page not in barred]


def _page(url: str) -> tuple[str, ...]:
    parts = split(clean(url))
    return host_of(url), parts.path.rstrip("/"), parts.query


def _joined(*texts: str) -> str:
    return "\n".join(filter(None, texts))
