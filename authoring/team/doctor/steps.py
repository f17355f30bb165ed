"""One timed step of the doctor's test, and the log that runs and collects the steps."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from authoring.errors import BacktrailError

Status = Literal["running", "ok", "slow", "warning", "failed", "skipped"]


@dataclass(frozen=True)
class DoctorStep:
    """The state of one step in the test of one part, such as `resolve` in `graph`."""

    part: str
    name: str
    status: Status
    message: str = ""
    seconds: float = 0.0

    @property
    def ok(self) -> bool:
        """Whether the step was seen to work, even if slowly or with a warning."""
        return self.status in ("ok", "slow", "warning")

    @property
    def duration(self) -> str:
        """The step's time as it is shown. It is empty for a step that has not run to its end."""
        return "" if self.status in ("running", "skipped") else f"{self.seconds:.1f} s"


@dataclass(frozen=True)
class StepOutcome:
    """The message and any warning of a step that worked. A step that fails raises an error."""

    message: str
    warning: str = ""


class StepLog:
    """Runs the steps of one part, and tells `on_step` when each one starts and ends."""

    def __init__(self, part: str, on_step: Callable[[DoctorStep], object]) -> None:
        self._part, self._on_step = part, on_step
        self.steps: list[DoctorStep] = []

    def run(self, name: str, work: Callable[[], StepOutcome], slow_after: float) -> bool:
        """Time one step, and return whether it worked. `slow_after` is in seconds."""
        self._on_step(DoctorStep(self._part, name, "running"))
        start = time.monotonic()
        status: Status
        try:
            outcome = work()
        except BacktrailError as error:
            status, message = "failed", str(error)
        else:
            status, message = "ok", outcome.message
            if outcome.warning:
                status, message = "warning", f"{message} Warning: {outcome.warning}"
        seconds = time.monotonic() - start
        if status != "failed" and seconds > slow_after:
            status = "slow"
            message += (
                f" This was slow: it should take under {slow_after:g} s. Work can go on, with such "
                "waits. If they last, try another service for this part."
            )
        self._add(DoctorStep(self._part, name, status, message, round(seconds, 3)))
        return status != "failed"

    def skip(self, name: str, needed: str) -> None:
        """Record that a step was not tried, because the earlier step that it needs has failed."""
        self._add(DoctorStep(self._part, name, "skipped", f"Not tried, because “{needed}” failed."))

    def _add(self, step: DoctorStep) -> None:
        self.steps.append(step)
        self._on_step(step)
