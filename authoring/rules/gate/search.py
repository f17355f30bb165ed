"""The `search` check requires that no search shows the answer on its first page of results."""

from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from authoring.rules.gate import keys, queries
from authoring.rules.gate.case import Case
from authoring.rules.gate.declaration import Check
from authoring.rules.service_limits import Content
from authoring.rules.text.addresses import host_of, split_address, without_tracking
from authoring.rules.text.names import find_names
from authoring.rules.text.words import fold, pluralise
from schemas.draft import Draft
from schemas.gate import Finding, Result
from schemas.records import ResultsPage, Sighting
from schemas.sources import FirstPage

_PagesWithSightings = list[tuple[ResultsPage, list[Sighting]]]


def check(case: Case) -> Result:
    needed, draft = case.protocol.searches, case.draft
    pages = case.on_wording(ResultsPage)
    if not pages:
        return case.nothing_yet(ResultsPage, f"Run {pluralise(needed, 'search', 'searches')}.")
    seen = _pages_with_sightings(case)
    found = case.with_dismissals(_hits(draft, seen))
    findings = (*found, *_warnings(draft, seen))
    if standing := [finding for finding in found if finding.blocks_release]:
        reason = f"{standing[0].message} Make the clues vaguer."
        return Result(status="failed", reason=reason, findings=findings)
    done = counted_searches(case)
    if len(done) >= needed:
        searches = pluralise(len(done), "search", "searches")
        reason = f"The answer is on no first page, in {searches}."
        if found:
            reason += f" {pluralise(len(found), 'hit')} dismissed as coincidence."
        if unread := sum(len(page.unread) for page in pages if is_current(draft, page)):
            reason += f" {pluralise(unread, 'result')} could not be read in full."
        return Result(status="passed", reason=reason, findings=findings)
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


def counted_searches(case: Case) -> list[str]:
    """List the recorded searches that count: they are honest, distinct, current and had results."""
    full = (
        result.query
        for result in case.on_wording(ResultsPage)
        if result.page and (result.page.hits or result.withheld) and is_current(case.draft, result)
    )
    return queries.valid_searches(case.draft, full)


def answer_hits(case: Case) -> list[Finding]:
    """Return a finding for each place where a results page for this wording shows the answer."""
    return _hits(case.draft, _pages_with_sightings(case))


def _hits(draft: Draft, pages: _PagesWithSightings) -> list[Finding]:
    found: dict[str, Finding] = {}
    for result, sighted in pages:
        for seen in sighted:
            if seen.what == "answer" and find_names(seen.name, draft.answers):
                message = f"{_search_label(result)} shows “{seen.name}”, in {seen.place}."
                finding = Finding(code="search_hit", message=message, about=seen.about)
                found.setdefault(seen.about, finding)
    return list(found.values())


def sightings(draft: Draft, page: FirstPage, *, addresses: bool = True) -> Iterator[Sighting]:
    """Yield each place where a results page shows the answer, a hidden node or a saved source.

    A result is identified by its address, or by its rank if `addresses` is false.
    """
    hidden = tuple(name for node in draft.nodes if node.hidden for name in node.names)
    urls = tuple((url, s.id) for s in draft.sources for url in (s.url, s.final_url) if url)
    return iter(_sightings(draft.answers, hidden, urls, page, addresses))


# This is most of the gate's time, and every redraw of a screen asks for the same pages again.
@lru_cache(maxsize=256)
def _sightings(
    answers: tuple[str, ...],
    hidden: tuple[str, ...],
    urls: tuple[tuple[str, str], ...],
    page: FirstPage,
    addresses: bool,
) -> list[Sighting]:
    sources, seen = {_address_key(url): source for url, source in urls}, []
    places = [("the answer box", page.answer_box, "")]
    for rank, hit in enumerate(page.hits, 1):
        where = (hit.url if addresses else f"result {rank}") if hit.url else "the pasted page"
        places.append((where, f"{hit.title}\n{hit.snippet}\n{unquote(hit.url)}", hit.url))
    for where, text, url in places:
        for name in names_in(text, answers):
            about = keys.digest(text)[:16]
            seen.append(Sighting(what="answer", name=name, place=where, about=about))
        for name in dict.fromkeys(mention.name for mention in find_names(text, hidden)):
            if not find_names(name, answers):
                seen.append(Sighting(what="node", name=name, place=where))
        if url and (source := sources.get(_address_key(url))):
            seen.append(Sighting(what="source", name=source, place=where))
    return seen


def names_in(text: str, names: tuple[str, ...]) -> list[str]:
    """List the names that the text holds.

    Each is sought alone, so a long one hides no shorter one.
    """
    return [name for name in names if find_names(text, [name])] if find_names(text, names) else []


def _pages_with_sightings(case: Case) -> _PagesWithSightings:
    """Pair each results page for this wording with what was sighted on it."""
    return [
        (result, [*(sightings(case.draft, result.page) if result.page else ()), *result.seen])
        for result in case.on_wording(ResultsPage)
    ]


def _warnings(draft: Draft, pages: _PagesWithSightings) -> list[Finding]:
    """Warn about searches that do not count, find a hidden node or a source, or were unreadable."""
    hidden = {name: node.id for node in draft.nodes if node.hidden for name in node.names}
    titles = {source.id: source.title or source.url for source in draft.sources}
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


@lru_cache(maxsize=1024)
def _address_key(url: str) -> tuple[str, str, str]:
    """Reduce an address to its host, path and query, so that its variants compare equal."""
    parts = split_address(without_tracking(url))
    return host_of(url), unquote(parts.path).rstrip("/"), parts.query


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
    rule=check,
    is_demanded=lambda protocol: protocol.searches > 0,
    waiver_key=keys.wording_and_answers_key,
    calls_module="searches",
    refusal=refusal,
    grades_answers=False,
    mended_under="Check",
)
