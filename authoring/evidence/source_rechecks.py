"""Fetching a set's sources again, to see whether they still say what was quoted.

A re-check only adds records. The saved copy of a source is never replaced.
"""

import hashlib
import threading
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

from authoring.errors import InputError, NotFoundError, OutsideError, StorageError
from authoring.evidence.obtain import Obtained, obtain
from authoring.evidence.sources import from_corpus, stored_reading
from authoring.people.exposure import is_exposed
from authoring.people.permissions import Action, Actor
from authoring.questions.access import cases_by_id, open_question, questions_in, read_set
from authoring.questions.cached_statistics import (
    Measure,
    Sums,
    group_counts,
    nested_group_counts,
    sum_over_set,
)
from authoring.rules.gate.case import Case
from authoring.rules.gate.evidence import source_variety
from authoring.rules.gate.keys import digest
from authoring.rules.text.quotes import find_quote
from authoring.store.tables import QuestionRow
from authoring.work.progress import Work
from authoring.work.runner import resumed
from authoring.workspace import Workspace
from schemas.records import Recheck
from schemas.sources import GRAPH_STATEMENT, Source

_MAX_LISTED = 100


@dataclass(frozen=True)
class ChangedSource:
    """A source whose latest re-check did not find it unchanged."""

    question_id: str
    publisher: str
    status: str
    at: datetime
    url: str
    """The address is empty unless the person has seen the answer, which it may give away."""


@dataclass(frozen=True)
class SourceSurvey:
    """Which kinds of sources a set cites, and what became of them."""

    citing: int
    """How many questions cite anything."""
    spread: dict[str, Counter[str]]
    """How many of those questions use each publisher, modality, format and kind of access."""
    statuses: Counter[str]
    changed: list[ChangedSource]
    """The sources that changed, with the latest first."""


def rechecking_of(set_name: str) -> Work:
    """Identify the work of re-checking a set's sources."""
    return Work("recheck", set_name)


def recheck(workspace: Workspace, actor: Actor, set_name: str, since: datetime) -> None:
    """Fetch each cited address that has not been re-checked `since`, once for the whole set.

    The addresses that have waited longest go first, so a run after a stopped one takes up its work.
    """
    last_checked: dict[tuple[str, bool], float] = {}
    uses: dict[tuple[str, bool], list[tuple[str, Case, Source]]] = defaultdict(list)
    for question_id, case in _cases_with_rechecks(workspace, actor, set_name).items():
        for source in _fetchable_sources(case):
            if not (last := _latest_recheck(case, source)) or last[0] < since:
                address = (source.url, source.via == "browser")
                uses[address].append((question_id, case, source))
                last_checked[address] = last[0].timestamp() if last else 0
    # A site is asked for one page at a time.
    site_locks = {urlsplit(url).netloc: threading.Lock() for url, _ in uses}

    def recheck_address(address: tuple[str, bool]) -> None:
        url, render = address
        with site_locks[urlsplit(url).netloc]:
            runner.checkpoint()
            found = _fetch_again(workspace, url, render=render)
        for question_id, case, source in uses[address]:
            result = (
                found if isinstance(found, Recheck) else _compare(workspace, case, source, found)
            )
            with open_question(workspace, actor, question_id, Action.LEAD) as question:
                question.add(result, _recheck_key(case, source))

    with resumed(workspace, actor, rechecking_of(set_name), cap=None) as runner:
        due = sorted(uses, key=last_checked.__getitem__)
        progress = runner.work_through("Fetching each source again", due, recheck_address)
    if progress.stopped:
        raise InputError(
            progress.stop_notice("Re-check again: the sources that are left go first.")
        )


def survey(workspace: Workspace, actor: Actor, set_name: str) -> SourceSurvey:
    """Count a set's sources by kind and by the result of their latest re-check."""
    sums = sum_over_set(workspace, actor, set_name, SOURCES)
    changed = sorted((figure[1:] for figure in sums if figure[0] == "changed"), reverse=True)
    latest = []
    with workspace.database.transaction(writes=False) as db:
        for at, question_id, publisher, status, url in changed[:_MAX_LISTED]:
            shown_url = url if is_exposed(db, actor, question_id) else ""
            latest.append(
                ChangedSource(question_id, publisher, status, datetime.fromisoformat(at), shown_url)
            )
    return SourceSurvey(
        sums["cites",], nested_group_counts(sums, "uses"), group_counts(sums, "status"), latest
    )


def _count_sources(row: QuestionRow, case: Case) -> Sums:
    """Return what one question adds to its set's survey."""
    if row.stage == "retired" or not (variety := source_variety(case))["publishers"]:
        return Sums()
    sums = Sums(
        [("cites",), *(("uses", name, one) for name in variety for one in set(variety[name]))]
    )
    for source in _fetchable_sources(case):
        last = _latest_recheck(case, source)
        sums["status", last[1].status if last else "not re-checked"] += 1
        if last and last[1].status != "unchanged":
            at = last[0].isoformat()
            sums["changed", at, row.id, source.publisher, last[1].status, source.url] = 1
    return sums


SOURCES = Measure("sources", _count_sources, ("recheck",))


def last_recheck(case: Case, source: Source) -> Recheck | None:
    return last[1] if (last := _latest_recheck(case, source)) else None


def _fetch_again(workspace: Workspace, url: str, *, render: bool) -> Obtained | Recheck:
    """Return the page as it is now, or the result of the re-check if it cannot be had."""
    try:
        found = from_corpus(workspace, url)
        return found or obtain(workspace.settings, url, render=render, fallback=False, listen=False)
    except NotFoundError as error:
        return Recheck(status="dead", detail=str(error))
    except (InputError, OutsideError) as error:
        return Recheck(status="could not ask", detail=str(error))


def _compare(workspace: Workspace, case: Case, source: Source, now: Obtained) -> Recheck:
    """Compare a page as it is now with the saved copy, and with what was quoted from it."""
    if hashlib.sha256(now.content).hexdigest() == source.sha256:
        return Recheck(status="unchanged")
    try:
        saved = stored_reading(workspace, source)
    except StorageError:
        detail = "It changed, and its saved copy is missing. Save the source again."
        return Recheck(status="could not ask", detail=detail)
    if now.reading.passages and now.reading.passages == saved.passages:
        return Recheck(status="unchanged", detail="Its text is the same.")
    if not (quotes := _quotes(case, source)) or (now.reading.problem and not now.reading.passages):
        return Recheck(
            status="could not ask", detail="It changed, and only a person can compare it."
        )
    if gone := [quote for quote in quotes if not find_quote(now.reading.passages, quote)]:
        before = sum(len(one.text) for one in saved.passages)
        if now.reading.problem or sum(len(one.text) for one in now.reading.passages) < before / 3:
            return Recheck(status="could not ask", detail="Most of it is missing: it may be down.")
        return Recheck(status="quote gone", detail=f"It no longer says “{gone[0]}”.")
    return Recheck(status="changed but still quoted")


def _cases_with_rechecks(workspace: Workspace, actor: Actor, set_name: str) -> dict[str, Case]:
    """Return the set's questions by id. Of their records, only the re-checks are loaded."""
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, question_set):
        ids, _ = questions_in(db, set_name)
        cases = dict(cases_by_id(workspace, db, question_set, ids, ["recheck"]))
    return {question_id: cases[question_id] for question_id in ids}


def _fetchable_sources(case: Case) -> list[Source]:
    """Return the cited sources that can be read again from their addresses.

    That leaves out uploads, which were made because the address alone does not show the source,
    and YouTube's pages, which do not hold the video's words.
    """
    cited = dict.fromkeys(case.draft.source(one.source) for one in case.draft.used_citations)
    return [
        source
        for source in cited
        if source.via != "upload"
        and source.format != GRAPH_STATEMENT
        and not source.final_url.startswith("https://www.youtube.com/watch")
    ]


def _quotes(case: Case, source: Source) -> list[str]:
    citations = case.draft.used_citations
    return sorted({one.quote for one in citations if one.source == source.id and not one.described})


def _recheck_key(case: Case, source: Source) -> str:
    return digest(source.url, source.sha256, _quotes(case, source))


def _latest_recheck(case: Case, source: Source) -> tuple[datetime, Recheck] | None:
    for record in reversed(case.records):
        if isinstance(record.body, Recheck) and record.key == _recheck_key(case, source):
            return record.at, record.body
    return None
