"""What is stored about a piece of long work: its progress, its cost and any request to stop.

Only a person's request starts the count of spending from zero, and only if the last run came to an
end. So a run that was killed, or a job that a worker repeats, never spends its cap twice.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from sqlmodel import Session

from authoring.store.tables import WorkRow, now
from schemas.base import Model

AT_CAP = "Stopped at the spending cap."
_MOST_REASONS = 3
StopReason = Literal["", "cancelled", "cap", "fault"]


@dataclass(frozen=True)
class Work:
    """Identifies a piece of long work. Its runs share one row of progress."""

    kind: str
    subject: str
    """What the work is about: a set's name, or the id of a question or of an evaluation run."""


class FailedCalls(Model):
    """How many of a run's calls to one service failed, and why."""

    service: str
    count: int = 0
    reasons: tuple[str, ...] = ()
    """The first few different reasons."""


class WorkProgress(Model):
    """How far the latest run of a piece of work has got."""

    step: str = ""
    """What the run is doing, such as "Asking the judge". `done` and `total` count its items."""
    done: int = 0
    total: int = 0
    spent: float = 0
    """The US dollars that count towards the cap, over all steps."""
    unpriced: tuple[str, ...] = ()
    """The models whose calls could not be counted, because their price is unknown."""
    stopped: StopReason = ""
    """Why the step ended before all its items were done."""
    fault: str = ""
    """What went wrong, if the run stopped for a fault."""
    failed_calls: tuple[FailedCalls, ...] = ()
    """The calls that failed in this run, in the order of their services' names."""
    paused_by: str = ""
    paused_until: datetime | None = None

    @property
    def summary(self) -> str:
        """The step and how far it has got, with any pause."""
        if not self.step:
            return "Starting."
        return f"{self.step}: {self.done:,} of {self.total:,}. {self.pause_notice}".strip()

    @property
    def pause_notice(self) -> str:
        """A sentence that says which model has paused the run, and until when; or nothing."""
        if self.paused_until is None or self.paused_until <= now():
            return ""
        return (
            f"Paused until {clock_time(self.paused_until)}, because {self.paused_by} is limiting "
            "requests. The run then goes on by itself."
        )

    @property
    def price_notice(self) -> str:
        """A sentence that names the models whose calls the cap did not count; or nothing."""
        if not self.unpriced:
            return ""
        names = ", ".join(self.unpriced)
        return f"No price is known for {names}, so no spending cap counts those calls."

    def with_failed_call(self, service: str, reason: str) -> "WorkProgress":
        """Return this progress with one more failed call to a service."""
        by_service = {failed.service: failed for failed in self.failed_calls}
        known = by_service.get(service, FailedCalls(service=service))
        reasons = tuple(dict.fromkeys((*known.reasons, reason)))[:_MOST_REASONS]
        by_service[service] = known.but(count=known.count + 1, reasons=reasons)
        return self.but(failed_calls=tuple(by_service[name] for name in sorted(by_service)))

    def stop_notice(self, way_on: str) -> str:
        """Say why the run stopped early, followed by `way_on`. Empty if it did not."""
        if not self.stopped:
            return ""
        reasons = {"cancelled": "Stopped.", "cap": AT_CAP}
        return f"{reasons.get(self.stopped, self.fault)} {way_on}".strip()


def clock_time(moment: datetime) -> str:
    """Write a moment in UTC, with its date unless that is today."""
    moment = moment.astimezone(UTC)
    day = "" if moment.date() == now().date() else f" on {moment:%Y-%m-%d}"
    return f"{moment:%H:%M:%S} UTC{day}"


def row_of(db: Session, work: Work) -> WorkRow:
    """Return the work's row, which is added if there is none."""
    row = db.get(WorkRow, (work.kind, work.subject))
    if row is None:
        db.add(row := WorkRow(kind=work.kind, subject=work.subject))
    return row


def request_run(db: Session, work: Work, *, keep_count: bool = False) -> None:
    """Record that a person asked for the work to be run, which withdraws any request to stop.

    With `keep_count`, the cap covers every run of this work, and not each run by itself.
    """
    row = row_of(db, work)
    if row.has_ended and not keep_count:
        row.spent = 0
    row.has_ended = row.stop_requested = False
    row.document = WorkProgress().model_dump_json()


def request_stop(db: Session, work: Work) -> None:
    """Have the work start no more calls. Those under way are finished and kept."""
    row_of(db, work).stop_requested = True


def read_progress(db: Session, work: Work) -> WorkProgress:
    row = db.get(WorkRow, (work.kind, work.subject))
    if row is None:
        return WorkProgress()
    return WorkProgress.model_validate_json(row.document).but(spent=row.spent)
