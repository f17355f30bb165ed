"""FACT: saving the pages that reports cite, and judging whether they support what is said."""

from collections import defaultdict
from collections.abc import Callable

from sqlmodel import col, func, select

from authoring.errors import InputError, NotFoundError, OutsideError
from authoring.evidence.obtain import obtain
from authoring.evidence.sources import from_corpus, keep, stored_reading
from authoring.outside.fetch.client import UPLOAD_IT
from authoring.people.permissions import Action, Actor
from authoring.reports.access import add_note, report_set, reports_in
from authoring.reports.citations import parse
from authoring.reports.fact_extraction import extract
from authoring.reports.fact_ledger import EXTRACTED, JUDGED, PAGE, Checked, Claim, Ledger, added_up
from authoring.reports.fact_passages import Stretches, joined, text_of
from authoring.reports.fact_scores import Totals
from authoring.reports.models import MOST_FAILURES, judge_name, judge_of
from authoring.reports.tasks import RETIRED, states_in
from authoring.rules.gate.keys import digest
from authoring.rules.text.addresses import clean
from authoring.settings import ModelSettings
from authoring.solving.support import judge_support
from authoring.store.tables import NoteRow, ReportRow
from authoring.work.calls import Ask, Calls, paying
from authoring.work.runner import Standing, Stopped, Stored, work_through
from authoring.workspace import Workspace
from schemas.base import Model
from schemas.fact import CitedPage, Judged
from schemas.records import Support
from schemas.reports import Report


def run_fact(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    system: str | None = None,
    *,
    retry: bool = False,
    tell: Callable[[Standing], object] = lambda standing: None,
    cancelled: Callable[[], bool] = lambda: False,
    spent: float = 0,
) -> dict[str, Totals]:
    """Do what is due. `retry` also asks dead and refused addresses. `tell` counts addresses."""
    reports, ledger = _read(workspace, actor, set_name, system)
    settings = workspace.settings
    if not reports:
        whose = f" by {system!r}" if system else ""
        raise NotFoundError(f"{set_name} has no reports{whose}. Check the name, or import some.")
    model, calls = judge_of(settings), Calls(workspace, MOST_FAILURES)

    def ended() -> bool:
        return bool(calls.given_up) or cancelled()

    def note(kind: str, key: str, body: Model) -> None:
        with calls.storing() as db:
            add_note(db, actor, set_name, kind, key, body)

    def find(article: str, stored: Stored, stopped: Stopped) -> bool:
        key = ledger.extraction_key(article)
        ledger.extractions[key] = extract(model, parse(article), paying(stored))
        note(EXTRACTED, key, ledger.extractions[key])
        calls.count(ledger.extractions[key].problem)
        return True

    def check(group: tuple[bool, str], stored: Stored, stopped: Stopped) -> bool:
        page, url = due[group][0].page, group[1]
        if not page or is_due(page):
            note(PAGE, digest(url), page := _save(workspace, url))
        if not page.source:
            return True
        stretches = Stretches(text_of(stored_reading(workspace, page.source)))
        for statement in dict.fromkeys(claim.statement for claim in due[group]):
            if stopped():
                return False
            known = ledger.verdicts.get(key := ledger.verdict_key(page, statement))
            if not known or known.support.problem:
                judged = _judge(model, statement, stretches, page.source.title, paying(stored))
                note(JUDGED, key, judged)
                calls.count(judged.support.problem)
        return True

    def is_due(page: CitedPage) -> bool:
        if page.outcome == "refused" and page.allow_hosts != settings.fetch.allow_hosts:
            return True
        return page.outcome == "unreachable" or (retry and page.outcome != "saved")

    articles = dict.fromkeys(report.article for report in reports)
    unread = [one for one in articles if ledger.check(one).unread]
    cap, standing = settings.spending_cap, Standing(spent=spent)
    found = work_through(workspace, unread, find, cap, cancelled=ended, before=standing)
    standing = Standing(spent=found.spent)
    calls.count()  # the other reports' citations need not wait for these
    due: dict[tuple[bool, str], list[Claim]] = defaultdict(list)
    for article in articles:
        for claim in ledger.check(article).claims:
            if claim.outcome in ("unchecked", "judge_failed") or (
                claim.page and is_due(claim.page)
            ):
                due[claim.outcome == "judge_failed", claim.url].append(claim)
    groups = sorted(due, key=lambda group: group[0])  # what always fails must not hold up the rest
    standing = work_through(
        workspace, groups, check, cap, tell=tell, cancelled=ended, before=standing
    )
    if "cap" in (found.stopped, standing.stopped):
        raise OutsideError("Checking citations stopped at the spending cap. Run it again to go on.")
    if calls.given_up:
        raise OutsideError(
            f"{calls.given_up} What is done is kept. Go on when the judge works, or choose another."
        )
    return fact_totals(workspace, actor, set_name, system)


def fact_totals(
    workspace: Workspace, actor: Actor, set_name: str, system: str | None = None
) -> dict[str, Totals]:
    """By system, from what is stored. It asks nobody."""
    return {
        name: added_up(checked)
        for name, checked in checked_reports(workspace, actor, set_name, system).items()
    }


def checked_reports(
    workspace: Workspace, actor: Actor, set_name: str, system: str | None = None
) -> dict[str, list[Checked]]:
    reports, ledger = _read(workspace, actor, set_name, system)
    found = defaultdict(list)
    for report in reports:
        found[report.system].append(ledger.check(report.article))
    return dict(found)


def checked_report(workspace: Workspace, actor: Actor, set_name: str, article: str) -> Checked:
    with workspace.database.transaction(writes=False) as db:
        report_set(db, actor, set_name, Action.LEAD)
        ledger = Ledger(db, workspace.settings, set_name)
    return ledger.check(article)


def saved_passages(workspace: Workspace, actor: Actor, set_name: str, cited: Claim) -> list[str]:
    """What the judge read, or would read, of the saved page. The likeliest comes first."""
    with workspace.database.transaction(writes=False) as db:
        report_set(db, actor, set_name, Action.LEAD)
    if not cited.page or not cited.page.source:
        return []
    text = text_of(stored_reading(workspace, cited.page.source))
    spans = cited.judged.shown if cited.judged else Stretches(text).about(cited.statement)
    return [text[start:end].strip() for start, end in spans]


def fact_stamp(workspace: Workspace, actor: Actor, set_name: str) -> str:
    """Quick to ask, and changes whenever a figure may have."""
    with workspace.database.transaction(writes=False) as db:
        report_set(db, actor, set_name, Action.LEAD)
        notes = select(func.max(NoteRow.id)).where(
            NoteRow.set_name == set_name, col(NoteRow.kind).in_((PAGE, JUDGED, EXTRACTED, RETIRED))
        )
        reports = select(func.max(ReportRow.id)).where(ReportRow.set_name == set_name)
        last = db.exec(notes).one(), db.exec(reports).one()
    return digest(set_name, last, judge_name(workspace.settings))


def _read(
    workspace: Workspace, actor: Actor, set_name: str, system: str | None
) -> tuple[list[Report], Ledger]:
    with workspace.database.transaction(writes=False) as db:
        states = states_in(db, report_set(db, actor, set_name, Action.LEAD))
        reports = [one for one in reports_in(db, set_name, system) if not states[one.task].retired]
        return reports, Ledger(db, workspace.settings, set_name)


def _save(workspace: Workspace, url: str) -> CitedPage:
    """The archive is not asked: a reader who follows a dead link finds nothing."""
    settings = workspace.settings
    try:
        got = from_corpus(workspace, url) or obtain(settings, url, fallback=False, listen=False)
    except NotFoundError as error:
        return CitedPage(outcome="dead", problem=str(error))
    except InputError as error:
        allowed = settings.fetch.allow_hosts
        problem = str(error).replace(UPLOAD_IT, "").strip()  # a report cannot choose another
        return CitedPage(outcome="refused", problem=problem, allow_hosts=allowed)
    except OutsideError as error:
        return CitedPage(outcome="unreachable", problem=str(error))
    source = keep(workspace, got.content, got.reading, clean(got.final_url))
    source = source.but(url=url, via=got.via, access=got.access)
    return CitedPage(outcome="saved", source=source, problem=got.reading.problem)


def _judge(
    model: ModelSettings, statement: str, stretches: Stretches, title: str, ask: Ask
) -> Judged:
    if not stretches.text.strip():
        empty = Support(verdict="unknown", reason="No text could be read from the saved copy.")
        return Judged(support=empty, shown=())
    spans = stretches.about(statement)
    support = judge_support(model, statement, joined(stretches.text, spans), title, ask)
    return Judged(support=support, shown=tuple(spans))
