"""The calls of the `search` check, which run the searches that are due."""

import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from authoring.checks.observed import KeyedBodies
from authoring.checks.search_proposals import propose_searches
from authoring.errors import InputError, OutsideError, QueryRefusedError
from authoring.evidence.obtain import obtain
from authoring.outside.corpus import Corpus
from authoring.outside.search import engines
from authoring.questions.cached_statistics import Sums
from authoring.questions.held_texts import HeldTexts
from authoring.rules.gate import keys, queries, search
from authoring.rules.gate.case import Case
from authoring.rules.gate.sightings import (
    answers_in_own_sources,
    answers_shown,
    page_digest,
    sightings,
)
from authoring.rules.text.words import collapse_spaces
from authoring.work.model_calls import ModelCalls
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import RULES_VERSION, ResultsPage, Sighting
from schemas.sources import FirstPage

_SPARE_SEARCHES = 3
"""The check gives up once this many searches more than it needs have found nothing."""


def calls_due(case: Case) -> Sums:
    """Count the searches that the check still needs, or the author's untried ones if more."""
    if search.refusal(case):
        return Sums()
    draft, answered = case.draft, search.counted_searches(case)
    authors_due = sum(
        not queries.search_problem(draft, query, answered)
        for query in queries.valid_searches(draft, draft.searches)
    )
    return Sums({("searches",): max(authors_due, case.protocol.searches - len(answered))})


def make_calls(calls: ModelCalls, case: Case) -> KeyedBodies:
    """Run the author's own searches, and then as many proposed ones as are still needed."""
    if search.refusal(case):
        return
    workspace, draft, needed = calls.workspace, case.draft, case.protocol.searches
    is_corpus = workspace.settings.search.engine == "corpus"
    in_corpus = case.holdings.in_corpus(draft) if is_corpus else None
    if in_corpus == () and search.searches_in_vain(case):
        return  # The corpus still lacks the subject, so searching it again would prove nothing.
    answered = search.counted_searches(case)
    authors_queries = queries.valid_searches(draft, draft.searches)
    # A search that found nothing is worth repeating only while the check still lacks pages.
    stored = case.bodies(ResultsPage, case.wordings) if len(answered) >= needed else []
    empty = [
        result.query
        for result in stored
        if result.page and not (result.page.hits or result.withheld)
    ]
    for query in (*authors_queries, *propose_searches(draft, 3 * needed + _SPARE_SEARCHES)):
        if query not in authors_queries and (
            len(answered) >= needed or len(empty) >= needed + _SPARE_SEARCHES
        ):
            return
        if queries.search_problem(draft, query, answered + empty):
            continue
        calls.runner.checkpoint()
        allowed = calls.showing(search.content_of(draft, query))
        allowed.require_allowed(workspace.settings.search.engine)
        try:
            sent, page = _search(workspace, query, may_reword=query not in authors_queries)
        except OutsideError as error:
            yield ResultsPage(query=query, problem=str(error)), keys.text_key(draft)
            return
        result = results_page_record(workspace, draft, sent, page)
        yield result.but(in_corpus=in_corpus), keys.text_key(draft)
        (answered if page.hits else empty).append(sent)


def _search(workspace: Workspace, query: str, *, may_reword: bool) -> tuple[str, FirstPage]:
    """Return the search that was made, and its first page.

    If the engine refuses quotation marks, a search that Backtrail proposed is made without them.
    That is a different search, so it is recorded in its own words and never replaces an author's.
    """
    ask = partial(engines.search, workspace.settings.search, workspace.root)
    try:
        return query, ask(query)
    except QueryRefusedError:
        plain = collapse_spaces(re.sub('["“”„«»]', " ", query))
        if plain == query or not may_reword:
            raise
        return plain, ask(plain)


def results_page_record(
    workspace: Workspace, draft: Draft, query: str, page: FirstPage, *, pasted: bool = False
) -> ResultsPage:
    """Build the record of a first page of results.

    Any text that the record will not hold is scanned for the answer now, as it cannot be later.
    So are the question's own sources on the page, so that removing one does not remove the hit.
    """
    settings = workspace.settings.search
    result = ResultsPage(query=query, page=page, pasted=pasted, rules_version=RULES_VERSION)
    seen, unread = [], []
    if settings.read_pages and not pasted:
        with ThreadPoolExecutor(4) as pool:
            texts = list(pool.map(partial(_read_page, workspace), (hit.url for hit in page.hits)))
        for rank, (hit, (text, problem)) in enumerate(zip(page.hits, texts, strict=True), 1):
            where = hit.url if settings.keep_results else f"result {rank}"
            about = page_digest(hit.url)
            seen += [
                Sighting(what="answer", name=name, place=f"the text of {where}", about=about)
                for name in answers_shown(text, draft.answers)
            ]
            # The problem may quote the address, so it is stored only if the results are.
            if problem:
                unread.append(f"{where}: {problem}" if settings.keep_results else where)
        result = result.but(scanned_for=draft.answers)
    on_page = list(sightings(draft, page, addresses=settings.keep_results))
    holdings = HeldTexts(workspace.root, workspace.files)
    seen += list(answers_in_own_sources(draft, holdings, [*on_page, *seen]))
    if not settings.keep_results:
        seen += on_page
        bare = page.but(hits=(), answer_box="")
        result = result.but(page=bare, withheld=len(page.hits), scanned_for=draft.answers)
    return result.but(seen=seen, unread=unread)


def _read_page(workspace: Workspace, url: str) -> tuple[str, str]:
    """Return the text of a result's page, and the reason why any of it is missing."""
    if workspace.settings.search.engine == "corpus":
        document = Corpus(workspace.root).get(url)
        return (document.text, "") if document else ("", "It has left the corpus.")
    try:
        reading = obtain(workspace.settings, url, fallback=False, listen=False).reading
    except (InputError, OutsideError) as error:
        return "", str(error)
    text = "\n".join(passage.text for passage in reading.passages)
    return text, reading.problem or ("" if text.strip() else "It has no text.")
