"""Checking many questions at once: doing it, up to a cap, and how far it has got."""

from collections.abc import Callable, Collection
from datetime import datetime
from pathlib import Path

from authoring.checks.due_work import run_due
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise, cases_by_id, questions_in, read_set
from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.store.files import whole_file
from authoring.store.tables import now
from authoring.work.runner import Standing, Stopped, Stored, work_through
from authoring.workspace import Workspace


def cases_of(
    workspace: Workspace, actor: Actor, set_name: str, among: Collection[str] | None = None
) -> dict[str, Case]:
    """The questions that are not retired, by id. They hold answers, so show only what follows."""
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, question_set):
        ids, _ = questions_in(db, set_name)
        wanted = set(ids).intersection(ids if among is None else among)
        cases = dict(cases_by_id(workspace, db, question_set, wanted))
    return {one: cases[one] for one in ids if one in cases}


def check_many(
    workspace: Workspace,
    actor: Actor,
    ids: Collection[str],
    only: Collection[str] = (),
    *,
    tell: Callable[[Standing], object] = lambda standing: None,
    then: Callable[[str], object] = lambda question_id: None,
    cancelled: Callable[[], bool] = lambda: False,
    before: Standing | None = None,
) -> Standing:
    """Run what is due for these questions."""

    def check(question_id: str, stored: Stored, stopped: Stopped) -> bool:
        return run_due(workspace, actor, question_id, only, stored, stopped)

    cap = workspace.settings.spending_cap
    return work_through(
        workspace, ids, check, cap, tell=tell, then=then, cancelled=cancelled, before=before
    )


def check_set(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    since: datetime,
    among: Collection[str] | None = None,
) -> None:
    """The run that was asked for at `since`. After a crash, what it had spent still counts."""
    cases, before = cases_of(workspace, actor, set_name, among), Standing()
    for case in cases.values():
        for record in case.records:
            if record.at >= since and record.by == actor.name:
                before = before.paying(record.body)
    mark = _file(workspace, set_name, "cancelled")
    check_many(
        workspace,
        actor,
        cases,
        tell=lambda new: _write(_file(workspace, set_name, "json"), new.model_dump_json()),
        cancelled=lambda: mark.exists() and datetime.fromisoformat(mark.read_text()) >= since,
        before=before,
    )


def cancel(workspace: Workspace, actor: Actor, set_name: str) -> None:
    """Have the set's jobs so far start no more calls."""
    authorise(workspace, actor, Action.LEAD, set_name)
    _write(_file(workspace, set_name, "cancelled"), now().isoformat())


def standing_of(workspace: Workspace, actor: Actor, set_name: str) -> Standing | None:
    """How far the set's latest job has got."""
    authorise(workspace, actor, Action.LEAD, set_name)
    try:
        return Standing.model_validate_json(_file(workspace, set_name, "json").read_bytes())
    except (OSError, ValueError):
        return None


def forget_standing(workspace: Workspace, actor: Actor, set_name: str) -> None:
    authorise(workspace, actor, Action.LEAD, set_name)
    _file(workspace, set_name, "json").unlink(missing_ok=True)


def _file(workspace: Workspace, set_name: str, ending: str) -> Path:
    return workspace.root / "runs" / f"{keys.digest(set_name)}.{ending}"


def _write(path: Path, text: str) -> None:
    with whole_file(path) as stream:
        stream.write(text.encode())
