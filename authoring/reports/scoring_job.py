"""The job that scores a set's reports: RACE, and then FACT."""

from contextlib import suppress
from datetime import datetime

from authoring.errors import OutsideError
from authoring.people.permissions import Action, Actor
from authoring.reports.access import report_set
from authoring.reports.fact import run_fact
from authoring.reports.race_runs import run_race
from authoring.rules.gate.keys import digest
from authoring.store.files import whole_file
from authoring.store.tables import now
from authoring.work.runner import Standing
from authoring.workspace import Workspace


def score_reports(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    since: datetime,
    both_orders: bool = False,
    citations: bool = True,
) -> None:
    """The run that was asked for at `since`."""
    _authorise(workspace, actor, set_name)

    def cancelled() -> bool:
        at = _read(workspace, set_name, "stop")
        return bool(at) and datetime.fromisoformat(at) >= since

    def tell(doing: str, standing: Standing) -> None:
        _write(workspace, set_name, "doing", f"{doing}: {standing.done:,} of {standing.total:,}.")

    try:
        ran = run_race(
            *(workspace, actor, set_name),
            both_orders=both_orders,
            tell=lambda standing: tell("Comparing with the references", standing),
            cancelled=cancelled,
        )
        if citations and not ran.stopped:
            run_fact(
                *(workspace, actor, set_name),
                tell=lambda standing: tell("Checking the cited pages", standing),
                cancelled=cancelled,
                spent=ran.spent,
            )
            if cancelled():
                raise OutsideError("Stopped. Score again to go on.")
        if remark := ran.stopped or ran.warning:
            raise OutsideError(remark)
    finally:
        _write(workspace, set_name, "doing", "")


def scoring_step(workspace: Workspace, actor: Actor, set_name: str) -> str:
    _authorise(workspace, actor, set_name)
    return _read(workspace, set_name, "doing") or "Starting."


def stop_scoring(workspace: Workspace, actor: Actor, set_name: str) -> None:
    _authorise(workspace, actor, set_name)
    _write(workspace, set_name, "stop", now().isoformat())


def _authorise(workspace: Workspace, actor: Actor, set_name: str) -> None:
    with workspace.database.transaction(writes=False) as db:
        report_set(db, actor, set_name, Action.LEAD)


def _read(workspace: Workspace, set_name: str, ending: str) -> str:
    with suppress(FileNotFoundError):
        return (workspace.root / "runs" / f"{digest(set_name)}.{ending}").read_text()
    return ""


def _write(workspace: Workspace, set_name: str, ending: str, text: str) -> None:
    with whole_file(workspace.root / "runs" / f"{digest(set_name)}.{ending}") as stream:
        stream.write(text.encode())
