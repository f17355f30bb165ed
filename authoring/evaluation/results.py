"""A graded run: what every statistic is computed from."""

from dataclasses import dataclass
from typing import Literal

from schemas.records import Reply
from schemas.runs import Answered, Run
from schemas.sets import Entry

Outcome = Literal["correct", "incorrect", "ungraded", "error"]


@dataclass(frozen=True, slots=True)
class Sample:
    reply: Reply
    outcome: Outcome
    contaminated: bool = False
    """Its text or trace holds one of the set's canaries."""
    number: int = 0
    """Which of the run's samples it is, from 0."""


@dataclass(frozen=True, slots=True)
class Tried:
    entry: Entry
    samples: tuple[Sample, ...]
    """Fewer than the run's `samples`, or none, where some are missing. Those count as wrong."""
    people: tuple[int, int] | None = None
    """Solves and attempts in a human study."""


@dataclass(frozen=True)
class Results:
    run: Run
    key_release: int | None
    """The release whose answers it was graded against: a later one, after an erratum."""
    questions: tuple[Tried, ...]
    """Every question of the run's release, in its order."""
    waiting: tuple[Answered, ...] = ()
    """Each distinct answer that waits for the judge or a person."""
