"""Having the judge read the reports that are due, and showing how the systems stand."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from sqlmodel import func, select

from authoring.errors import InputError, NotFoundError, OutsideError
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.reports.access import add_note, notes_in, report_set, reports_in, scoring_of
from authoring.reports.citations import strip_citations
from authoring.reports.comparison import Judge, NoScoresError
from authoring.reports.models import MOST_FAILURES, judge_of
from authoring.reports.race import KIND, Board, board_in
from authoring.rules.gate.keys import digest
from authoring.settings import ModelSettings
from authoring.store.tables import NoteRow, ReportRow, TaskRow
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.runner import OnProgress, Runner, ignore_progress, started
from authoring.workspace import Workspace
from schemas.base import Model
from schemas.race import Comparison, Notes
from schemas.reports import Report, Task

_NOTES = "race notes"


@dataclass(frozen=True)
class RaceOutcome:
    """The outcome of a RACE run: the leaderboard after it, and how many comparisons it made."""

    board: Board
    judged: int
    stopped: str
    """The reason why the run stopped early, or an empty text if it finished."""
    warning: str


class Stamp(NamedTuple):
    """The numbers of a set's task revisions, reports and notes, for use as a cache key."""

    tasks: int
    reports: int
    notes: int


@dataclass(frozen=True)
class _DueComparison:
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
    """Return the set's RACE leaderboard from stored results, or only `system`'s part of it."""
    with workspace.database.transaction(writes=False) as db:
        task_set = report_set(db, actor, set_name, Action.LEAD)
        board = board_in(db, workspace.settings, task_set, system, both_orders=both_orders)
        if system is not None and not board.entrants:
            known = ", ".join(
                dict.fromkeys(repr(report.system) for report in reports_in(db, set_name))
            )
            way_out = f"The systems are {known}." if known else "Import its reports first."
            raise NotFoundError(f"{set_name} has no report by {system!r}. {way_out}")
    return board


def stamp_of(workspace: Workspace, actor: Actor, set_name: str) -> Stamp:
    """Return a cache key that changes whenever a task, a report, a score or a rating is added."""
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
    on_progress: OnProgress = ignore_progress,
) -> RaceOutcome:
    """Judge now the reports that have no score yet, including those that failed before."""
    authorise(workspace, actor, Action.LEAD, set_name)
    with started(workspace, actor, scoring_of(set_name), on_progress) as runner:
        return compare_reports(runner, set_name, system, both_orders=both_orders)


def compare_reports(
    runner: Runner, set_name: str, system: str | None = None, *, both_orders: bool
) -> RaceOutcome:
    """Do the work of `run_race` within a run. Each result is stored as it comes."""
    workspace, actor = runner.workspace, runner.actor
    board = leaderboard(workspace, actor, set_name, system, both_orders=both_orders)
    if not board.entrants:
        raise InputError(f"{set_name} has no reports to score. Import a system's reports first.")
    model = judge_of(workspace.settings)
    due = [
        _DueComparison(result.task, result.report, key, swapped, result.status == "failed")
        # Task by task, so that a run that stops early has treated the systems alike.
        for results in zip(*(entrant.results for entrant in board.entrants), strict=True)
        for result in results
        if result.report
        for key, swapped in result.due
    ]
    # Comparisons that failed before go last, so that they do not hold up the rest.
    due.sort(key=lambda comparison: comparison.failed)
    comparer = _Comparer(runner, set_name, model)
    progress = runner.work_through(
        "Comparing with the references", due, comparer.compare, failure_limit=MOST_FAILURES
    )
    stopped = runner.repeated_failure or progress.stop_notice("Score again to go on.")
    warning = ""
    if progress.unpriced and workspace.settings.spending_cap:
        warning = f"No price is known for {model.model}, so the spending cap did not count it."
    if due:
        board = leaderboard(workspace, actor, set_name, system, both_orders=both_orders)
    return RaceOutcome(board, progress.done, stopped, warning)


class _Comparer:
    """Has the judge compare reports with their references, and stores the results."""

    def __init__(self, runner: Runner, set_name: str, model: ModelSettings) -> None:
        self.runner, self.set_name, self.model = runner, set_name, model
        self._locks: dict[str, threading.Lock] = {}
        with runner.workspace.database.transaction(writes=False) as db:
            taken = notes_in(db, set_name, _NOTES, Notes)
        self._notes = {key: notes[0][1].text for key, notes in taken.items()}

    def compare(self, due: _DueComparison) -> None:
        calls = ModelCalls(self.runner, Material(self.set_name, task_id=due.task.id))
        comparison = Comparison(
            system=due.report.system, task=due.task.id, judge=self.model.model, swapped=due.swapped
        )

        def ask(prompt: str) -> str:
            nonlocal comparison
            reply = calls.ask(self.model, prompt)
            self.runner.note_outcome()
            comparison = comparison.but(version=reply.model_version)
            return reply.text

        judge = Judge(
            ask, lambda prompt: self._cached_notes(prompt, ask), self.model.max_input_tokens
        )
        try:
            texts = [
                _without_citations(due.report.article, "report"),
                _without_citations(due.task.reference, "reference"),
            ]
            marks, in_parts = judge.compare(due.task, *(texts[::-1] if due.swapped else texts))
        except NoScoresError as error:
            comparison = comparison.but(problem=str(error))
        except OutsideError as error:
            self.runner.note_outcome(str(error))
            problem = str(error)
            if "rejected" in problem:
                problem += " If the reports are too long for it, lower its max_input_tokens."
            comparison = comparison.but(problem=problem)
        else:
            if due.swapped:
                marks = [mark.but(report=mark.reference, reference=mark.report) for mark in marks]
            comparison = comparison.but(marks=marks, in_parts=in_parts)
        self._store(KIND, due.key, comparison)

    def _cached_notes(self, prompt: str, ask: Callable[[str], str]) -> str:
        """Return the judge's notes for this prompt, asking for them only the first time.

        Every system, in both orders, is then compared with the same notes on the reference.
        """
        key = digest(self.model.model, prompt)
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._notes:
                self._store(_NOTES, key, notes := Notes(text=ask(prompt)).with_valid_unicode())
                self._notes[key] = notes.text
            return self._notes[key]

    def _store(self, kind: str, key: str, body: Model) -> None:
        with self.runner.workspace.database.transaction() as db:
            add_note(db, self.runner.actor, self.set_name, kind, key, body)


def _without_citations(article: str, what: str) -> str:
    if not (text := strip_citations(article).strip()):
        raise NoScoresError(f"The {what} is empty without its citations. Import its whole text.")
    return text
