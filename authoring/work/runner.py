"""The runner: it works through items side by side, until it is stopped or reaches its cap."""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from datetime import datetime
from typing import TypeVar

from filelock import FileLock, Timeout

from authoring.errors import BacktrailError, StoppedError, StorageError
from authoring.people.permissions import Actor
from authoring.rules.gate.keys import digest
from authoring.store.tables import WorkRow
from authoring.work.progress import StopReason, Work, WorkProgress, request_run, row_of
from authoring.workspace import Workspace

Item = TypeVar("Item")
OnProgress = Callable[[WorkProgress], object]

_SECONDS_BETWEEN_SAVES = 0.25
_SECONDS_BETWEEN_LOOKS = 0.25
"""A paused run looks this often for a request to stop."""


def ignore_progress(progress: WorkProgress) -> None:
    """The `on_progress` of a caller that shows none."""


class Runner:
    """One run of a piece of work. It stores the run's progress, and knows when the run must stop.

    Get one from `started` or `resumed`. Its methods may be called from any thread.
    """

    def __init__(
        self,
        workspace: Workspace,
        actor: Actor,
        work: Work,
        cap: float | None,
        on_progress: OnProgress,
    ) -> None:
        self.workspace = workspace
        self.actor = actor
        self.progress = WorkProgress()
        self.last_problem = ""
        """The latest problem that the current step reported to `note_outcome`."""
        self.can_pause = False
        """True inside `work_through`. Elsewhere somebody is waiting for a single result."""
        self.on_response: Callable[[int, int, float | None], object] = lambda *_: None
        """It is given each response's input tokens, output tokens and dollars, if known."""
        self.work = work
        self._cap = cap
        self._on_progress = on_progress
        self._lock = threading.Lock()
        self._saved_at = 0.0
        self._is_interrupted = False
        self._fault = ""
        self._failure_limit: int | None = None
        self._failures_in_a_row = 0

    def work_through(
        self,
        step: str,
        items: Collection[Item],
        do_item: Callable[[Item], object],
        *,
        after_item: Callable[[Item], object] = lambda item: None,
        failure_limit: int | None = None,
        is_awaited: bool = False,
    ) -> WorkProgress:
        """Do several items at a time, and return how far that got.

        `do_item` must store its own result. `after_item` is given each finished item, in this
        thread. One item's error holds up no other, and is raised at the end. The step stops after
        `failure_limit` problems in a row, because the service is then down or wrongly set up.

        `is_awaited` is for a few small items that somebody waits for. Nearly twice as many are then
        done at a time, and a model's long pause fails them and does not hold the run.
        """
        self._failure_limit, self._failures_in_a_row, self.last_problem = failure_limit, 0, ""
        self._report(step=step, done=0, total=len(items), stopped="", fault="")
        errors = []
        self.can_pause = not is_awaited
        at_once = self.workspace.settings.concurrency
        with ThreadPoolExecutor(2 * at_once - 1 if is_awaited else at_once, "work") as pool:
            try:
                futures = {pool.submit(self._do, do_item, item): item for item in items}
                for future in as_completed(futures):
                    try:
                        future.result()
                    except StoppedError:
                        continue
                    except BacktrailError as error:
                        errors.append(error)
                        continue
                    self._report(done=self.progress.done + 1, is_urgent=False)
                    after_item(futures[future])
            except BaseException:
                # Leaving the pool waits for the calls in flight, so that they are stored.
                self._is_interrupted = True
                raise
        self.can_pause = False
        if self.progress.done < self.progress.total and (reason := self._reason_to_stop()):
            self._report(stopped=reason, fault=self._fault or self.repeated_failure)
        self._save()
        if errors:
            raise errors[0]
        return self.progress

    def side_by_side(self, parts: Collection[Item], do_part: Callable[[Item], object]) -> None:
        """Do the small parts of one item of `work_through` at once. They count as no progress."""
        with ThreadPoolExecutor(2 * self.workspace.settings.concurrency - 1, "part") as pool:
            futures = [pool.submit(self._do, do_part, part) for part in parts]
        for future in futures:
            future.result()

    def report_count(self, step: str, done: int, total: int) -> None:
        """Store the progress of work that goes one item at a time, without `work_through`."""
        self._report(step=step, done=done, total=total)

    def checkpoint(self) -> None:
        """Wait while the run is paused, and raise StoppedError if it must start nothing more."""
        while not (reason := self._reason_to_stop()):
            if not self.progress.pause_notice:
                return
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        stopped = self.progress.but(stopped=reason, fault=self._fault or self.repeated_failure)
        raise StoppedError(stopped.stop_notice("Start it again to go on."))

    @contextmanager
    def holding_lock(
        self, name: str, while_waiting: Callable[[], object] = lambda: None
    ) -> Iterator[None]:
        """Hold a lock that all processes share. A run that waits for it can still be stopped.

        The system frees the lock when its holder dies.
        """
        lock = FileLock(self.workspace.root / "locks" / digest(name))
        while True:
            try:
                held = lock.acquire(timeout=_SECONDS_BETWEEN_LOOKS)
                break
            except Timeout:
                self.checkpoint()
                while_waiting()
        with held:
            yield

    def add_cost(self, model: str, dollars: float | None) -> None:
        """Count one paid response, and store the new total at once. None: the price is unknown."""
        if dollars:
            with self.workspace.database.transaction() as db:
                row = row_of(db, self.work)
                row.spent += dollars
                row.has_ended = False  # Another run of the same work may have ended meanwhile.
                self._change(spent=row.spent)
        elif dollars is None:
            with self._lock:
                unpriced = tuple(dict.fromkeys((*self.progress.unpriced, model)))
                self.progress = self.progress.but(unpriced=unpriced)

    def count_failed_call(self, service: str, reason: str) -> None:
        """Add a call that failed to the run's progress, so that its summary can name the cause."""
        with self._lock:
            self.progress = self.progress.with_failed_call(service, reason)

    def note_outcome(self, problem: str = "") -> None:
        """Count a problem towards the step's `failure_limit`. An empty one ends the series."""
        with self._lock:
            if self.repeated_failure:
                return  # Items were dropped for it, so a late success must not hide it.
            self._failures_in_a_row = self._failures_in_a_row + 1 if problem else 0
            self.last_problem = problem or self.last_problem

    @property
    def repeated_failure(self) -> str:
        """The reason to give up, once the step has reached its `failure_limit`; or nothing."""
        if self._failure_limit is None or self._failures_in_a_row < self._failure_limit:
            return ""
        return f"Stopped after {self._failure_limit} errors in a row. {self.last_problem}"

    def pause(self, model: str, until: datetime) -> None:
        """Hold every item at its next checkpoint, because a model asked for a pause."""
        with self._lock:
            known = self.progress.paused_until
            if known and (until - known).total_seconds() < 1:
                return
            self.progress = self.progress.but(paused_by=model, paused_until=until)
        self._report()

    def give_up(self, fault: str) -> None:
        """Start nothing more in this run, for this reason."""
        self._fault = fault

    def _do(self, do_item: Callable[[Item], object], item: Item) -> None:
        try:
            self.checkpoint()
            do_item(item)
        except StorageError as error:
            self.give_up(str(error))  # Pay for nothing more that cannot be kept.
            raise

    def _reason_to_stop(self) -> StopReason:
        if self._is_interrupted:
            return "cancelled"
        if self._fault or self.repeated_failure:
            return "fault"
        # Another process may have asked for a stop, or may be spending under the same cap.
        with self.workspace.database.transaction(writes=False) as db:
            row = db.get_one(WorkRow, (self.work.kind, self.work.subject))
        if row.stop_requested:
            return "cancelled"
        return "cap" if self._cap is not None and row.spent >= self._cap else ""

    def _change(self, **changes: object) -> None:
        with self._lock:
            self.progress = self.progress.but(**changes)

    def _report(self, *, is_urgent: bool = True, **changes: object) -> None:
        self._change(**changes)
        if is_urgent or time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self._save()
        self._on_progress(self.progress)

    def _save(self) -> None:
        with self.workspace.database.transaction() as db:
            row = row_of(db, self.work)
            self._change(spent=row.spent)
            row.document = self.progress.model_dump_json()
        self._saved_at = time.monotonic()


@contextmanager
def started(
    workspace: Workspace, actor: Actor, work: Work, on_progress: OnProgress = ignore_progress
) -> Iterator[Runner]:
    """Run work that a person has just asked for, under the workspace's spending cap."""
    with workspace.database.transaction() as db:
        request_run(db, work)
    with resumed(workspace, actor, work, workspace.settings.spending_cap, on_progress) as runner:
        yield runner


@contextmanager
def resumed(
    workspace: Workspace,
    actor: Actor,
    work: Work,
    cap: float | None,
    on_progress: OnProgress = ignore_progress,
) -> Iterator[Runner]:
    """Run work that was asked for earlier, with the count of spending that it already has.

    Jobs use this, because a worker may run a job more than once.
    """
    with workspace.database.transaction() as db:
        row_of(db, work).has_ended = False
    try:
        yield Runner(workspace, actor, work, cap, on_progress)
    except BacktrailError as error:
        # A run that lost its database has not ended, any more than one that was interrupted.
        if not isinstance(error, StorageError):
            _mark_ended(workspace, work)
        raise
    _mark_ended(workspace, work)


def _mark_ended(workspace: Workspace, work: Work) -> None:
    with workspace.database.transaction() as db:
        row_of(db, work).has_ended = True
