"""The job that scores a set's reports: RACE, and then FACT."""

from authoring.errors import OutsideError
from authoring.people.permissions import Action, Actor
from authoring.reports.access import report_set, scoring_of
from authoring.reports.fact import check_citations
from authoring.reports.race_runs import compare_reports
from authoring.work.progress import request_run
from authoring.work.runner import resumed
from authoring.workspace import Workspace


def request_scoring(workspace: Workspace, actor: Actor, set_name: str) -> None:
    """Record that a lead asked for the scoring. A worker then calls `score_reports`."""
    with workspace.database.transaction() as db:
        report_set(db, actor, set_name, Action.LEAD)
        request_run(db, scoring_of(set_name))


def score_reports(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    both_orders: bool = False,
    citations: bool = True,
) -> None:
    """Score what is due, as last requested. If that stops early, OutsideError says why."""
    with workspace.database.transaction(writes=False) as db:
        report_set(db, actor, set_name, Action.LEAD)
    with resumed(workspace, actor, scoring_of(set_name), workspace.settings.spending_cap) as runner:
        ran = compare_reports(runner, set_name, both_orders=both_orders)
        if citations and not ran.stopped:
            check_citations(runner, set_name)
    if remark := ran.stopped or ran.warning:
        raise OutsideError(remark)
