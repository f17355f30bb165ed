"""FACT: saving the pages that reports cite, and judging whether they support what is said."""

from collections import defaultdict

from sqlmodel import col, func, select

from authoring.errors import InputError, NotFoundError, OutsideError
from authoring.evidence.obtain import obtain
from authoring.evidence.sources import from_corpus, store_source, stored_reading
from authoring.outside.fetch.client import UPLOAD_ADVICE
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.reports.access import add_note, report_set, reports_in, scoring_of
from authoring.reports.citations import parse
from authoring.reports.fact_extraction import extract
from authoring.reports.fact_ledger import (
    EXTRACTED,
    JUDGED,
    PAGE,
    CheckedReport,
    CitedClaim,
    Ledger,
    add_up_reports,
)
from authoring.reports.fact_passages import PageStretches, join_stretches, text_of
from authoring.reports.fact_scores import Totals
from authoring.reports.models import MOST_FAILURES, judge_name, judge_of
from authoring.reports.tasks import RETIRED, states_in
from authoring.rules.gate.keys import digest
from authoring.rules.text.addresses import without_tracking
from authoring.settings import ModelSettings
from authoring.solving.support import judge_support
from authoring.store.tables import NoteRow, ReportRow
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.runner import OnProgress, Runner, ignore_progress, started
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
    on_progress: OnProgress = ignore_progress,
) -> dict[str, Totals]:
    """Check the citations that are due now, and return each system's totals.

    With `retry`, dead and refused addresses are fetched again too.
    """
    authorise(workspace, actor, Action.LEAD, set_name)
    with started(workspace, actor, scoring_of(set_name), on_progress) as runner:
        check_citations(runner, set_name, system, retry=retry)
    return fact_totals(workspace, actor, set_name, system)


def check_citations(
    runner: Runner, set_name: str, system: str | None = None, *, retry: bool = False
) -> None:
    """Do the work of `run_fact` within a run. If that stops early, OutsideError says why."""
    workspace, actor = runner.workspace, runner.actor
    reports, ledger = _reports_and_ledger(workspace, actor, set_name, system)
    settings = workspace.settings
    if not reports:
        whose = f" by {system!r}" if system else ""
        raise NotFoundError(f"{set_name} has no reports{whose}. Check the name, or import some.")
    model, calls = judge_of(settings), ModelCalls(runner, Material(set_name))
    calls.require_allowed(model.service)

    def note(kind: str, key: str, body: Model) -> None:
        with workspace.database.transaction() as db:
            add_note(db, actor, set_name, kind, key, body)

    def find(article: str) -> None:
        key = ledger.extraction_key(article)
        ledger.extractions[key] = extract(calls, model, parse(article))
        note(EXTRACTED, key, ledger.extractions[key])
        runner.note_outcome(ledger.extractions[key].problem)

    def check(group: tuple[bool, str]) -> None:
        page, url = due[group][0].page, group[1]
        if not page or is_due(page):
            note(PAGE, digest(url), page := _save_page(workspace, url))
        if not page.source:
            return
        stretches = PageStretches(text_of(stored_reading(workspace, page.source)))
        for statement in dict.fromkeys(claim.statement for claim in due[group]):
            known = ledger.verdicts.get(key := ledger.verdict_key(page, statement))
            if not known or known.support.problem:
                judged = _judge_statement(calls, model, statement, stretches, page.source.title)
                note(JUDGED, key, judged)
                runner.note_outcome(judged.support.problem)

    def is_due(page: CitedPage) -> bool:
        if page.outcome == "refused" and page.allow_hosts != settings.fetch.allow_hosts:
            return True
        return page.outcome == "unreachable" or (retry and page.outcome != "saved")

    articles = dict.fromkeys(report.article for report in reports)
    unread = [article for article in articles if ledger.check(article).unread]
    # If this step gives up, the other reports' citations are still checked.
    found = runner.work_through("Finding citations", unread, find, failure_limit=MOST_FAILURES)
    due: dict[tuple[bool, str], list[CitedClaim]] = defaultdict(list)
    for article in articles:
        for claim in ledger.check(article).claims:
            if claim.outcome in ("unchecked", "judge_failed") or (
                claim.page and is_due(claim.page)
            ):
                due[claim.outcome == "judge_failed", claim.url].append(claim)
    # Claims on which the judge failed go last, so that they do not hold up the rest.
    groups = sorted(due, key=lambda group: group[0])
    checked = runner.work_through(
        "Checking the cited pages", groups, check, failure_limit=MOST_FAILURES
    )
    if "cap" in (found.stopped, checked.stopped):
        raise OutsideError("Checking citations stopped at the spending cap. Run it again to go on.")
    if failure := runner.repeated_failure:
        raise OutsideError(
            f"{failure} What is done is kept. Go on when the judge works, or choose another."
        )
    if checked.stopped:
        raise OutsideError(checked.stop_notice("Score again to go on."))


def fact_totals(
    workspace: Workspace, actor: Actor, set_name: str, system: str | None = None
) -> dict[str, Totals]:
    """Return each system's FACT totals, from stored results alone."""
    return {
        name: add_up_reports(checked)
        for name, checked in checked_reports(workspace, actor, set_name, system).items()
    }


def checked_reports(
    workspace: Workspace, actor: Actor, set_name: str, system: str | None = None
) -> dict[str, list[CheckedReport]]:
    """Return what is stored about the citations of each report, grouped by system."""
    reports, ledger = _reports_and_ledger(workspace, actor, set_name, system)
    found = defaultdict(list)
    for report in reports:
        found[report.system].append(ledger.check(report.article))
    return dict(found)


def checked_report(
    workspace: Workspace, actor: Actor, set_name: str, article: str
) -> CheckedReport:
    """Return what is stored about the citations of the report with this text."""
    with workspace.database.transaction(writes=False) as db:
        report_set(db, actor, set_name, Action.LEAD)
        ledger = Ledger(db, workspace.settings, set_name)
    return ledger.check(article)


def saved_passages(
    workspace: Workspace, actor: Actor, set_name: str, cited: CitedClaim
) -> list[str]:
    """Return the passages of a cited page that the judge read or would read, likeliest first."""
    with workspace.database.transaction(writes=False) as db:
        report_set(db, actor, set_name, Action.LEAD)
    if not cited.page or not cited.page.source:
        return []
    text = text_of(stored_reading(workspace, cited.page.source))
    spans = cited.judged.shown if cited.judged else PageStretches(text).about(cited.statement)
    return [text[start:end].strip() for start, end in spans]


def fact_stamp(workspace: Workspace, actor: Actor, set_name: str) -> str:
    """Return a cheap cache key that changes whenever a FACT figure may have changed."""
    with workspace.database.transaction(writes=False) as db:
        report_set(db, actor, set_name, Action.LEAD)
        notes = select(func.max(NoteRow.id)).where(
            NoteRow.set_name == set_name, col(NoteRow.kind).in_((PAGE, JUDGED, EXTRACTED, RETIRED))
        )
        reports = select(func.max(ReportRow.id)).where(ReportRow.set_name == set_name)
        last = db.exec(notes).one(), db.exec(reports).one()
    return digest(set_name, last, judge_name(workspace.settings))


def _reports_and_ledger(
    workspace: Workspace, actor: Actor, set_name: str, system: str | None
) -> tuple[list[Report], Ledger]:
    with workspace.database.transaction(writes=False) as db:
        states = states_in(db, report_set(db, actor, set_name, Action.LEAD))
        reports = [
            report for report in reports_in(db, set_name, system) if not states[report.task].retired
        ]
        return reports, Ledger(db, workspace.settings, set_name)


def _save_page(workspace: Workspace, url: str) -> CitedPage:
    """Fetch and store a cited page, or say why that failed.

    No web archive is tried, because a reader who follows a dead link finds nothing.
    """
    settings = workspace.settings
    try:
        fetched = from_corpus(workspace, url) or obtain(settings, url, fallback=False, listen=False)
    except NotFoundError as error:
        return CitedPage(outcome="dead", problem=str(error))
    except InputError as error:
        allowed = settings.fetch.allow_hosts
        # The advice to upload the page does not apply to a report's citation.
        problem = str(error).replace(UPLOAD_ADVICE, "").strip()
        return CitedPage(outcome="refused", problem=problem, allow_hosts=allowed)
    except OutsideError as error:
        return CitedPage(outcome="unreachable", problem=str(error))
    source = store_source(
        workspace, fetched.content, fetched.reading, without_tracking(fetched.final_url)
    )
    source = source.but(url=url, via=fetched.via, access=fetched.access)
    return CitedPage(outcome="saved", source=source, problem=fetched.reading.problem)


def _judge_statement(
    calls: ModelCalls, model: ModelSettings, statement: str, stretches: PageStretches, title: str
) -> Judged:
    if not stretches.text.strip():
        empty = Support(verdict="unknown", reason="No text could be read from the saved copy.")
        return Judged(support=empty, shown=())
    spans = stretches.about(statement)
    support = judge_support(calls, model, statement, join_stretches(stretches.text, spans), title)
    return Judged(support=support, shown=tuple(spans))
