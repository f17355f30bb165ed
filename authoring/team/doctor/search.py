"""The doctor's test of searching, and of saving a page that the search found."""

from authoring.errors import InputError, OutsideError
from authoring.evidence.obtain import obtain
from authoring.evidence.sources import from_corpus, store_source, stored_reading
from authoring.outside.corpus import Corpus
from authoring.outside.search.engines import search
from authoring.rules.text.words import pluralise
from authoring.team.doctor.steps import StepLog, StepOutcome
from authoring.workspace import Workspace

SLOW_SECONDS = 10.0
_PAGES_TRIED = 3  # one site may refuse every program, which says nothing about this machine


def example_query(workspace: Workspace) -> str:
    """Return a search that must find something: a public name, or words of a corpus document."""
    if workspace.settings.search.engine != "corpus":
        return "Robert F. Boyle art director"
    if not (document := Corpus(workspace.root).any_document()):
        raise OutsideError("The corpus is empty. Add documents with `backtrail corpus load`.")
    return " ".join((document.title.strip() or document.text).split()[:8])[:100]


class SearchTest:
    """Tests a search, and then the saving of one of its results into the scratch folder."""

    def __init__(self, workspace: Workspace, scratch: Workspace) -> None:
        self._workspace, self._scratch = workspace, scratch
        self._uses_corpus = workspace.settings.search.engine == "corpus"
        self._addresses: list[str] | None = None
        """The addresses that the search found, or None while it has not been run."""

    def run_search(self, log: StepLog) -> None:
        self._addresses = []
        log.run("search", self._search, SLOW_SECONDS)

    def run_page(self, log: StepLog) -> None:
        if self._addresses is None:
            self.run_search(log)
        if self._addresses:
            log.run("save a page", self._save_any_page, SLOW_SECONDS)
        else:
            log.skip("save a page", "search")

    def _search(self) -> StepOutcome:
        workspace, query = self._workspace, example_query(self._workspace)
        page = search(workspace.settings.search, workspace.root, query)
        self._addresses = [hit.url for hit in page.hits if hit.url]
        if not self._addresses:
            raise OutsideError(
                f"{page.engine_label} found nothing for “{query}”. Try another search engine."
            )
        message = (
            f"Got {pluralise(len(page.hits), 'result')} for “{query}” from {page.engine_label}."
        )
        if self._uses_corpus:
            message += f" The corpus holds {pluralise(len(Corpus(workspace.root)), 'document')}."
        down = ", ".join(page.degraded)
        return StepOutcome(message, f"{down} did not answer." if down else "")

    def _save_any_page(self) -> StepOutcome:
        problems = []
        for address in (self._addresses or [])[:_PAGES_TRIED]:
            try:
                return self._save(address)
            except (InputError, OutsideError) as error:
                problems.append(str(error))
        tried = pluralise(len(problems), "result")
        raise OutsideError(f"No page could be saved, of {tried} tried. {problems[0]}")

    def _save(self, address: str) -> StepOutcome:
        if not self._uses_corpus:
            obtained = obtain(self._workspace.settings, address, fallback=False, listen=False)
        elif (document := from_corpus(self._workspace, address)) is None:
            raise OutsideError(f"{address} has left the corpus. Run this test again.")
        else:
            obtained = document
        source = store_source(self._scratch, obtained.content, obtained.reading, obtained.final_url)
        if not (passages := stored_reading(self._scratch, source).passages):
            raise OutsideError(f"No text could be read from {address}. {obtained.reading.problem}")
        return StepOutcome(
            f"Saved {address} and read {pluralise(len(passages), 'passage')}. The copy is not kept."
        )
