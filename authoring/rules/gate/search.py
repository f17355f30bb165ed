"""The `search` check requires that no first page shows the answer, or an own source with it."""

from authoring.rules.gate import keys, queries
from authoring.rules.gate.case import Case
from authoring.rules.gate.declaration import Check
from authoring.rules.gate.sightings import answers_in_own_sources, sightings
from authoring.rules.grading.showing import find_answer
from authoring.rules.service_limits import Content
from authoring.rules.text.words import fold, pluralise
from schemas.draft import Draft
from schemas.gate import Finding, Result
from schemas.records import RULES_VERSION, ResultsPage, Sighting

_NOT_IN_CORPUS = (
    "The corpus held neither the answer nor any of the question's sources, so searching it proves "
    "nothing. Load documents on the subject and run the checks again, or search the web."
)
_PagesWithSightings = list[tuple[ResultsPage, list[Sighting]]]


def check(case: Case) -> Result:
    needed, draft = case.protocol.searches, case.draft
    pages = case.on_wording(ResultsPage)
    if not pages:
        return case.nothing_yet(ResultsPage, f"Run {pluralise(needed, 'search', 'searches')}.")
    seen = pages_with_sightings(case)
    found = case.with_dismissals(_hits(draft, seen))
    findings = (*found, *_warnings(draft, seen))
    if standing := [finding for finding in found if finding.blocks_release]:
        reason = f"{standing[0].message} Make the clues broader."
        return Result(status="failed", reason=reason, findings=findings)
    done = counted_searches(case)
    if len(done) >= needed:
        searches = pluralise(len(done), "search", "searches")
        reason = f"The answer is on no first page, in {searches}."
        if found:
            reason += f" {pluralise(len(found), 'hit')} dismissed as coincidence."
        if unread := sum(len(page.unread) for page in pages if is_current(draft, page)):
            reason += f" {pluralise(unread, 'result')} could not be read in full."
        if old := _scanned_by_old_rules(draft, pages):
            count = pluralise(len(old), "search", "searches")
            reason += f" Text that was not kept, from {count}, was checked under the old rules."
        return Result(status="passed", reason=reason, findings=findings)
    if searches_in_vain(case):
        return Result(status="inconclusive", reason=_NOT_IN_CORPUS, findings=findings)
    progress = f"{len(done)} of {needed} searches gave results."
    for page in reversed(pages):
        if queries.search_problem(draft, page.query, done):
            continue
        if not is_current(draft, page):
            reason = "The answer changed, and what was searched for it was not kept. Search again."
            return Result(status="stale", reason=reason, findings=findings)
        problem = page.problem or f"“{page.query}” found nothing, which proves nothing."
        return Result(status="inconclusive", reason=f"{progress} {problem}", findings=findings)
    return Result(status="not_run", reason=f"{progress} Run or paste more.", findings=findings)


def is_current(draft: Draft, result: ResultsPage) -> bool:
    """Tell whether a recorded search still says anything about the draft's answers.

    If the page's text was not kept, the record covers only the answers that it was scanned for.
    """
    return result.scanned_for is None or set(draft.answers) <= set(result.scanned_for)


def _scanned_by_old_rules(draft: Draft, pages: list[ResultsPage]) -> set[str]:
    """Return the searches that earlier rules scanned, and whose text cannot be read again."""
    return {
        result.query
        for result in pages
        if result.scanned_for is not None
        and is_current(draft, result)
        and result.rules_version < RULES_VERSION
    }


def counted_searches(case: Case) -> list[str]:
    """List the recorded searches that count.

    They are honest, distinct and current, had results, and were not made in a corpus that lacks the
    subject.
    """
    in_vain = searches_in_vain(case)
    full = (
        result.query
        for result in case.on_wording(ResultsPage)
        if result.page
        and (result.page.hits or result.withheld)
        and is_current(case.draft, result)
        and result not in in_vain
    )
    return queries.valid_searches(case.draft, full)


def searches_in_vain(case: Case) -> list[ResultsPage]:
    """List the searches of a corpus that held neither the answer nor any of the sources.

    The first release did not record what the corpus held, so for its searches the corpus is asked.
    """
    pages = [
        result
        for result in case.on_wording(ResultsPage)
        if result.page and result.page.engine == "corpus" and not result.pasted
    ]
    if not pages:
        return []
    draft = case.draft
    subject = {*draft.answers, *draft.source_addresses}
    is_held_now = any(result.in_corpus is None for result in pages) and bool(
        any(source.via == "corpus" for source in draft.sources) or case.holdings.in_corpus(draft)
    )
    return [
        result
        for result in pages
        if (not is_held_now if result.in_corpus is None else subject.isdisjoint(result.in_corpus))
    ]


def answer_hits(case: Case) -> list[Finding]:
    """Return a finding for each place where a results page for this wording shows the answer."""
    return _hits(case.draft, pages_with_sightings(case))


def _hits(draft: Draft, pages: _PagesWithSightings) -> list[Finding]:
    found: dict[str, Finding] = {}
    for result, sighted in pages:
        for seen in sighted:
            if seen.what == "answer" and (
                seen.name in draft.answers or find_answer(seen.name, draft.answers)
            ):
                message = f"{_search_label(result)} shows “{seen.name}”, in {seen.place}."
                finding = Finding(code="search_hit", message=message, about=seen.about)
                found.setdefault(seen.about, finding)
    return list(found.values())


def pages_with_sightings(case: Case) -> _PagesWithSightings:
    """Pair each results page for this wording with what was sighted on it."""
    pages = []
    for result in case.on_wording(ResultsPage):
        seen = [*(sightings(case.draft, result.page) if result.page else ()), *result.seen]
        pages.append((result, [*seen, *answers_in_own_sources(case.draft, case.holdings, seen)]))
    return pages


def _warnings(draft: Draft, pages: _PagesWithSightings) -> list[Finding]:
    """Warn about searches that do not count, find a hidden node or a source, or were unreadable."""
    hidden = {name: node.id for node in draft.nodes if node.hidden for name in node.names}
    titles = {source.id: source.title or source.url for source in draft.sources}
    titles |= {address: address for address in draft.addresses}
    notes = {("search_refused", why): why for why in queries.author_search_problems(draft)}
    for result, sighted in pages:
        for seen in sighted:
            if seen.what == "node" and seen.name in hidden:
                message = (
                    f"{_search_label(result)} shows the hidden “{seen.name}”, in {seen.place}."
                )
                notes.setdefault(("search_hidden_node", hidden[seen.name]), message)
            elif seen.what == "source" and seen.name in titles:
                message = f"{_search_label(result)} finds your own source “{titles[seen.name]}”."
                notes.setdefault(("search_own_source", seen.name), message)
        if result.unread and is_current(draft, result):
            unread = pluralise(len(result.unread), "result")
            message = f"{_search_label(result)} gave {unread} that could not be read in full."
            notes["search_unread", result.query] = message
    return [
        Finding(code=code, message=message, blocking=False, about=keys.digest(about)[:16])
        for (code, about), message in notes.items()
    ]


def _search_label(result: ResultsPage) -> str:
    """Return the opening of a message about this search, with a long query cut short."""
    query = f"{result.query[:60]}…" if len(result.query) > 60 else result.query
    return f"Searching for “{query}”"


def content_of(draft: Draft, query: str) -> Content:
    """Say what a search shows the engine. An author's own may use names from the trail."""
    is_own = query in draft.searches
    adds_words = not set(fold(query).split()) <= set(fold(draft.question).split())
    return "answers" if is_own and adds_words else "questions"


def refusal(case: Case) -> str:
    """Say why the set does not let the engine see the searches that are due, if it does not."""
    if reason := case.services.search_refusal("questions"):
        return f"{reason} Or paste first pages."
    for query in queries.valid_searches(case.draft, case.draft.searches):
        reason = case.services.search_refusal(content_of(case.draft, query))
        if reason and not queries.search_problem(case.draft, query, counted_searches(case)):
            return f"{reason} Or remove the search “{query}”, whose words go beyond the question."
    return ""


CHECK = Check(
    title="First search page",
    rule=check,
    is_demanded=lambda protocol: protocol.searches > 0,
    waiver_key=keys.wording_and_answers_key,
    calls_module="searches",
    refusal=refusal,
    grades_answers=False,
    mended_under="Check",
)
