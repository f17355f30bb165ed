"""Long stretches of paid calls, for `work_through`: counting their cost, and when to give up."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlmodel import Session

from authoring.errors import StorageError
from authoring.outside.models import Completion, ask
from authoring.settings import ModelSettings
from authoring.work.runner import Stored
from authoring.workspace import Workspace
from schemas.records import Reply, Solver

Ask = Callable[[ModelSettings, str], Completion]


class Calls:
    """They end after `most` failures in a row, since the service is then down or wrongly set up."""

    def __init__(self, workspace: Workspace, most: int) -> None:
        self._workspace, self._most = workspace, most
        self._failures, self._can_store = 0, True
        self.problem = ""

    def count(self, problem: str = "") -> None:
        self._failures = self._failures + 1 if problem else 0
        self.problem = problem or self.problem

    @property
    def given_up(self) -> str:
        """Why no more should be made. Empty while they may go on."""
        if self._can_store and self._failures < self._most:
            return ""
        return f"Stopped after {self._most} errors in a row. {self.problem}"

    @contextmanager
    def storing(self) -> Iterator[Session]:
        try:
            with self._workspace.database.transaction() as db:
                yield db
        except StorageError:
            self._can_store = False  # pay for nothing more that cannot be kept
            raise


def paying(stored: Stored) -> Ask:
    """Ask a model, and count the cost towards the cap."""

    def asking(model: ModelSettings, prompt: str) -> Completion:
        reply, name = ask(model, prompt), model.model
        stored(Reply(solver=Solver(name=name, model=name, mode="closed-book"), cost=reply.cost))
        return reply

    return asking
