"""Checking many questions at once: doing it, up to a cap, and how far it has got."""

import threading
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor, as_completed
from datetime import datetime
from pathlib import Path
from typing import Literal, TypeVar

from authoring.checks.running import run_due
from authoring.errors import BacktrailError
from authoring.gate import keys
from authoring.gate.case import Case
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise, cases_by_id, questions_in, read_set
from authoring.store.tables import now
from authoring.text.words import counted
from authoring.workspace import Workspace
from schemas.base import Model, new_id
from schemas.records import Body, Reply

T = TypeVar("T")
Stored = Callable[[Body], None]
Stopped = Callable[[], object]


class Standing(Model):
    """How far one run has got."""

    done: int = 0
    total: int = 0
    spent: float = 0
    unpriced: tuple[str, ...] = ()
    stopped: Literal["", "cancelled", "cap"] = ""

    def paying(self, body: Body) -> "Standing":
        if not isinstance(body, Reply) or not body.solver.model:
            return self
        if body.cost is not None:
            return self.but(spent=self.spent + body.cost)
        if body.problem or body.solver.name in self.unpriced:
            return self
        return self.but(unpriced=(*self.unpriced, body.solver.name))

    @property
    def summary(self) -> str:
        text = f"Checked {self.done:,} of {counted(self.total, 'question')}."
        if self.spent:
            text += f" Spent ${self.spent:,.2f}."
        if self.unpriced:
            names = ", ".join(self.unpriced)
            text += f" No price is known for {names}, so no spending cap counts those calls."
        if self.stopped:
            why = "Stopped at the spending cap" if self.stopped == "cap" else "Cancelled"
            text += f" {why}: check again to go on."
        return text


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


def work_through(
    workspace: Workspace,
    items: Collection[T],
    work: Callable[[T, Stored, Stopped], bool],
    cap: float | None,
    *,
    tell: Callable[[Standing], object] = lambda standing: None,
    then: Callable[[T], object] = lambda item: None,
    cancelled: Callable[[], bool] = lambda: False,
    before: Standing | None = None,
) -> Standing:
    """Do several items at a time, up to the cap. One item's error holds up no other.

    `work` reports what it stores, and says whether it finished. `tell` and `then`, which is given
    each finished item, are called in this thread.
    """
    standing = (before or Standing()).but(total=len(items))
    counting, interrupted = threading.Lock(), False

    def stored(body: Body) -> None:
        nonlocal standing
        with counting:
            standing = standing.paying(body)

    def stopped() -> Literal["", "cancelled", "cap"]:
        if interrupted or cancelled():
            return "cancelled"
        return "cap" if cap is not None and standing.spent >= cap else ""

    def do(item: T) -> bool:
        return not stopped() and work(item, stored, stopped)

    errors = []
    tell(standing)
    with ThreadPoolExecutor(workspace.settings.concurrency, "check") as pool:
        try:
            futures = {pool.submit(do, one): one for one in items}
            for future in as_completed(futures):
                try:
                    finished = future.result()
                except BacktrailError as error:
                    errors.append(error)
                    continue
                if finished:
                    with counting:
                        standing = standing.but(done=standing.done + 1)
                    tell(standing)
                    then(futures[future])
        except BaseException:
            interrupted = True  # leaving the pool waits for the calls in flight, and stores them
            raise
    if standing.done < standing.total and (reason := stopped()):
        tell(standing := standing.but(stopped=reason))
    if errors:
        raise errors[0]
    return standing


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
    path.parent.mkdir(exist_ok=True)
    scratch = path.with_suffix(f".{new_id()}.part")
    scratch.write_text(text)
    scratch.replace(path)
