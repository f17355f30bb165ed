"""The parts that the doctor tests, in order, and its verdict on each."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from authoring.errors import NotFoundError
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.team.doctor.graph import GraphTest, reach
from authoring.team.doctor.models import try_model
from authoring.team.doctor.search import SearchTest
from authoring.team.doctor.steps import DoctorStep, StepLog, StepOutcome
from authoring.workspace import Workspace

_SLOW_STORAGE_SECONDS = 2.0


@dataclass(frozen=True)
class Diagnosis:
    """The results of the steps that tested one part, such as the graph or a model."""

    part: str
    steps: tuple[DoctorStep, ...]

    @property
    def ok(self) -> bool:
        return all(step.ok for step in self.steps)

    @property
    def message(self) -> str:
        """The messages of the steps that failed, or of all the steps if none did."""
        failed = [step for step in self.steps if step.status == "failed"]
        return " ".join(dict.fromkeys(step.message for step in failed or self.steps))


def diagnose(
    workspace: Workspace,
    actor: Actor,
    part: str | None = None,
    on_step: Callable[[DoctorStep], object] = lambda step: None,
) -> list[Diagnosis]:
    """Test every part, or only the one named. `on_step` is told as each step starts and ends.

    No question of the workspace's is sent anywhere, and nothing is added to its sets.
    """
    authorise(workspace, actor, Action.LEAD, None)
    with tempfile.TemporaryDirectory(prefix="backtrail-doctor-") as folder:
        # The same settings over an empty folder: it has no cached replies, and takes saved files.
        scratch = replace(workspace, root=Path(folder))
        search = SearchTest(workspace, scratch)
        tests: dict[str, Callable[[StepLog], None]] = {
            "storage": partial(_try_storage, workspace),
            "graph": GraphTest(workspace, scratch).run,
            "search": search.run_search,
            "page": search.run_page,
        }
        for name in workspace.settings.models:
            tests[f"model {name}"] = partial(try_model, workspace, name)
        if part and part not in tests:
            raise NotFoundError(f"There is no {part} to test. The parts are: {', '.join(tests)}.")
        found = []
        for name in [part] if part else tests:
            tests[name](log := StepLog(name, on_step))
            found.append(Diagnosis(name, tuple(log.steps)))
        return found


def reach_graph(workspace: Workspace, actor: Actor) -> DoctorStep:
    """Check only that the graph answers, which is cheap enough to do without being asked."""
    authorise(workspace, actor, Action.LEAD, None)
    reach(workspace, log := StepLog("graph", lambda step: None))
    return log.steps[0]


def _try_storage(workspace: Workspace, log: StepLog) -> None:
    def write() -> StepOutcome:
        with workspace.database.transaction() as db:
            kind = db.connection().dialect.name
        workspace.files.get(workspace.files.put(b""))
        return StepOutcome(f"The {kind} database and the folder of files can be written.")

    log.run("write", write, _SLOW_STORAGE_SECONDS)
