"""Are a set's sources still there, and do they still say what was quoted? Saved copies stay."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from authoring.errors import InputError, NotFoundError, OutsideError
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
from authoring.workspace import Workspace
from schemas.records import Recheck
from schemas.sources import GRAPH_STATEMENT, Source

_LISTED = 100


@dataclass(frozen=True)
class Health:
    question_id: str
    publisher: str
    status: str
    at: datetime
    url: str
    """Only for somebody who has seen the answer, which an address may give away."""


@dataclass(frozen=True)
class Survey:
    citing: int
    """How many questions cite anything."""
    spread: dict[str, Counter[str]]
    """How many of them use each publisher, modality, format and kind of access."""
    statuses: Counter[str]
    changed: list[Health]
    """The latest re-checks that did not find a source unchanged."""


def recheck(workspace: Workspace, actor: Actor, set_name: str, since: datetime) -> None:
    """Fetch each cited address that has not been re-checked since then, once for the whole set."""
    wanted: dict[tuple[str, bool], list[tuple[str, Case, Source]]] = {}
    for question_id, case in _cases(workspace, actor, set_name).items():
        for source in _online(case):
            if not (last := _last(case, source)) or last[0] < since:
                key = (source.url, source.via == "browser")
                wanted.setdefault(key, []).append((question_id, case, source))
    for (url, render), uses in wanted.items():
        found = _ask(workspace, url, render=render)
        for question_id, case, source in uses:
            result = (
                found if isinstance(found, Recheck) else _compare(workspace, case, source, found)
            )
            with open_question(workspace, actor, question_id, Action.LEAD) as question:
                question.add(result, _key(case, source))


def survey(workspace: Workspace, actor: Actor, set_name: str) -> Survey:
    sums = sum_over_set(workspace, actor, set_name, _SOURCES)
    changed = sorted((figure[1:] for figure in sums if figure[0] == "changed"), reverse=True)
    with workspace.database.transaction(writes=False) as db:
        latest = [
            Health(id_, who, status, datetime.fromisoformat(at), url * is_exposed(db, actor, id_))
            for at, id_, who, status, url in changed[:_LISTED]
        ]
    return Survey(
        sums["cites",], nested_group_counts(sums, "uses"), group_counts(sums, "status"), latest
    )


def _share(row: QuestionRow, case: Case) -> Sums:
    if row.stage == "retired" or not (variety := source_variety(case))["publishers"]:
        return Sums()
    share = Sums([("cites",), *(("uses", name, one) for name in variety for one in variety[name])])
    for source in _online(case):
        last = _last(case, source)
        share["status", last[1].status if last else "not re-checked"] += 1
        if last and last[1].status != "unchanged":
            at = last[0].isoformat()
            share["changed", at, row.id, source.publisher, last[1].status, source.url] = 1
    return share


_SOURCES = Measure("sources", _share, ("recheck",))


def last_recheck(case: Case, source: Source) -> Recheck | None:
    return last[1] if (last := _last(case, source)) else None


def _ask(workspace: Workspace, url: str, *, render: bool) -> Obtained | Recheck:
    try:
        found = from_corpus(workspace, url)
        return found or obtain(workspace.settings, url, render=render, fallback=False, listen=False)
    except NotFoundError as error:
        return Recheck(status="dead", detail=str(error))
    except (InputError, OutsideError) as error:
        return Recheck(status="could not ask", detail=str(error))


def _compare(workspace: Workspace, case: Case, source: Source, now: Obtained) -> Recheck:
    if hashlib.sha256(now.content).hexdigest() == source.sha256:
        return Recheck(status="unchanged")
    if now.reading.passages and now.reading.passages == stored_reading(workspace, source).passages:
        return Recheck(status="unchanged", detail="Its text is the same.")
    if not (quotes := _quotes(case, source)) or (now.reading.problem and not now.reading.passages):
        return Recheck(
            status="could not ask", detail="It changed, and only a person can compare it."
        )
    if gone := [quote for quote in quotes if not find_quote(now.reading.passages, quote)]:
        before = sum(len(one.text) for one in stored_reading(workspace, source).passages)
        if now.reading.problem or sum(len(one.text) for one in now.reading.passages) < before / 3:
            return Recheck(status="could not ask", detail="Most of it is missing: it may be down.")
        return Recheck(status="quote gone", detail=f"It no longer says “{gone[0]}”.")
    return Recheck(status="changed but still quoted")


def _cases(workspace: Workspace, actor: Actor, set_name: str) -> dict[str, Case]:
    """Without any record but the re-checks."""
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, question_set):
        ids, _ = questions_in(db, set_name)
        cases = dict(cases_by_id(workspace, db, question_set, ids, ["recheck"]))
    return {one: cases[one] for one in ids}


def _online(case: Case) -> list[Source]:
    """An upload was made because its address alone does not show it."""
    cited = dict.fromkeys(case.draft.source(one.source) for one in case.draft.clue_citations)
    skipped = ("https://www.youtube.com/watch",)  # its page says nothing of the video's words
    return [
        one
        for one in cited
        if one.via != "upload"
        and one.format != GRAPH_STATEMENT
        and not one.final_url.startswith(skipped)
    ]


def _quotes(case: Case, source: Source) -> list[str]:
    citations = case.draft.clue_citations
    return sorted({one.quote for one in citations if one.source == source.id and not one.described})


def _key(case: Case, source: Source) -> str:
    return digest(source.url, source.sha256, _quotes(case, source))


def _last(case: Case, source: Source) -> tuple[datetime, Recheck] | None:
    for record in reversed(case.records):
        if isinstance(record.body, Recheck) and record.key == _key(case, source):
            return record.at, record.body
    return None
