"""The runner: it works through many items side by side, until a stop or the spending cap."""

import threading
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Literal, TypeVar

from authoring.errors import BacktrailError
from authoring.rules.text.words import counted
from authoring.workspace import Workspace
from schemas.base import Model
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
