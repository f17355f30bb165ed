"""Having the judge read the reports that are due, and showing how the systems stand."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from sqlmodel import func, select

from authoring.errors import InputError, NotFoundError, OutsideError
from authoring.people.permissions import Action, Actor
from authoring.reports.access import add_note, notes_in, report_set, reports_in
from authoring.reports.citations import strip_citations
from authoring.reports.comparison import Judge, UnusableError
from authoring.reports.models import MOST_FAILURES, judge_of
from authoring.reports.race import KIND, Board, board_in
from authoring.rules.gate.keys import digest
from authoring.settings import ModelSettings
from authoring.store.tables import NoteRow, ReportRow, TaskRow
from authoring.work.calls import Calls, paying
from authoring.work.runner import Standing, Stopped, Stored, work_through
from authoring.workspace import Workspace
from schemas.base import Model
from schemas.race import Comparison, Notes
from schemas.reports import Report, Task

_NOTES = "race notes"


@dataclass(frozen=True)
class Ran:
    board: Board
    judged: int
    stopped: str
    """Why it stopped early."""
    warning: str
    spent: float


class Stamp(NamedTuple):
    tasks: int
    reports: int
    notes: int


@dataclass(frozen=True)
class _Due:
    task: Task
    report: Report
    key: str
    swapped: bool
    failed: bool


def leaderboard(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    system: str | None = None,
    *,
    both_orders: bool = False,
) -> Board:
    with workspace.database.transaction(writes=False) as db:
        task_set = report_set(db, actor, set_name, Action.LEAD)
        board = board_in(db, workspace.settings, task_set, system, both_orders=both_orders)
        if system is not None and not board.entrants:
            known = ", ".join(dict.fromkeys(repr(one.system) for one in reports_in(db, set_name)))
            way_out = f"The systems are {known}." if known else "Import its reports first."
            raise NotFoundError(f"{set_name} has no report by {system!r}. {way_out}")
    return board


def stamp_of(workspace: Workspace, actor: Actor, set_name: str) -> Stamp:
    """It changes whenever a task, a report, a score or a rating is added."""
    with workspace.database.transaction(writes=False) as db:
        report_set(db, actor, set_name, Action.READ)
        places = TaskRow.set_name, ReportRow.set_name, NoteRow.set_name
        return Stamp(*(db.exec(select(func.count()).where(at == set_name)).one() for at in places))


def run_race(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    system: str | None = None,
    *,
    both_orders: bool = False,
    tell: Callable[[Standing], object] = lambda standing: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Ran:
    """Judge what has no score yet, failures included. Each result is stored as it comes."""
    board = leaderboard(workspace, actor, set_name, system, both_orders=both_orders)
    if not board.entrants:
        raise InputError(f"{set_name} has no reports to score. Import a system's reports first.")
    model = judge_of(workspace.settings)
    due = [
        _Due(result.task, result.report, key, swapped, result.status == "failed")
        # Task by task, so that a run that stops early has treated the systems alike.
        for results in zip(*(one.results for one in board.entrants), strict=True)
        for result in results
        if result.report
        for key, swapped in result.due
    ]
    due.sort(key=lambda one: one.failed)  # what always fails must not hold up the rest
    work = _Work(workspace, actor, set_name, model)
    standing = work_through(
        workspace,
        due,
        work.compare,
        workspace.settings.spending_cap,
        tell=tell,
        cancelled=lambda: bool(work.given_up) or cancelled(),
    )
    stopped, warning = work.given_up, ""
    if standing.stopped and not stopped:
        where = " at the spending cap" * (standing.stopped == "cap")
        stopped = f"Stopped{where}. Score again to go on."
    if standing.unpriced and workspace.settings.spending_cap:
        warning = f"No price is known for {model.model}, so the spending cap did not count it."
    if due:
        board = leaderboard(workspace, actor, set_name, system, both_orders=both_orders)
    return Ran(board, standing.done, stopped, warning, standing.spent)


class _Work(Calls):
    def __init__(
        self, workspace: Workspace, actor: Actor, set_name: str, model: ModelSettings
    ) -> None:
        super().__init__(workspace, MOST_FAILURES)
        self.actor, self.set_name, self.model = actor, set_name, model
        self._turns: dict[str, threading.Lock] = {}
        with workspace.database.transaction(writes=False) as db:
            taken = notes_in(db, set_name, _NOTES, Notes)
        self._notes = {key: made[0][1].text for key, made in taken.items()}

    def compare(self, due: _Due, stored: Stored, _: Stopped) -> bool:
        made = Comparison(
            system=due.report.system, task=due.task.id, judge=self.model.model, swapped=due.swapped
        )

        def asking(prompt: str) -> str:
            nonlocal made
            reply = paying(stored)(self.model, prompt)
            self.count()
            made = made.but(version=reply.model_version)
            return reply.text

        judge = Judge(
            asking, lambda prompt: self._once(prompt, asking), self.model.max_input_tokens
        )
        try:
            texts = [_bare(due.report.article, "report"), _bare(due.task.reference, "reference")]
            marks, in_parts = judge.compare(due.task, *(texts[::-1] if due.swapped else texts))
        except UnusableError as error:
            made = made.but(problem=str(error))
        except OutsideError as error:
            self.count(str(error))
            too_long = " If the reports are too long for it, lower its max_input_tokens."
            made = made.but(problem=f"{error}{too_long * ('rejected' in str(error))}")
        else:
            if due.swapped:
                marks = [one.but(report=one.reference, reference=one.report) for one in marks]
            made = made.but(marks=marks, in_parts=in_parts)
        self._store(KIND, due.key, made)
        return True

    def _once(self, prompt: str, asking: Callable[[str], str]) -> str:
        """Every system, in both orders, then meets the same notes on the reference."""
        key = digest(self.model.model, prompt)
        with self._turns.setdefault(key, threading.Lock()):
            if key not in self._notes:
                self._store(_NOTES, key, notes := Notes(text=asking(prompt)).mended())
                self._notes[key] = notes.text
            return self._notes[key]

    def _store(self, kind: str, key: str, body: Model) -> None:
        with self.storing() as db:
            add_note(db, self.actor, self.set_name, kind, key, body)


def _bare(article: str, what: str) -> str:
    if not (text := strip_citations(article).strip()):
        raise UnusableError(f"The {what} is empty without its citations. Import its whole text.")
    return text
