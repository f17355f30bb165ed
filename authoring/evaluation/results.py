"""A graded run: what every statistic is computed from."""

from dataclasses import dataclass
from typing import Literal

from schemas.records import Reply
from schemas.runs import Answered, Run
from schemas.sets import Entry

Outcome = Literal["correct", "incorrect", "ungraded", "error"]


@dataclass(frozen=True, slots=True)
class HandVerdict:
    """A person's verdict on a sample. Another verdict on `answered` replaces it."""

    person: str
    answered: Answered


@dataclass(frozen=True, slots=True)
class Sample:
    """One reply of a run to one question, with the outcome of grading it."""

    reply: Reply
    outcome: Outcome
    contaminated: bool = False
    """Whether the reply's text or trace holds one of the set's canaries."""
    number: int = 0
    """The sample's position among those of its question, counted from 0."""
    by_rules_alone: bool = False
    """Whether it is wrong by the rules, and the judge or a person could still say otherwise."""
    by_hand: HandVerdict | None = None


@dataclass(frozen=True, slots=True)
class QuestionSamples:
    """One question of a run, with the samples that the solver gave for it."""

    entry: Entry
    samples: tuple[Sample, ...]
    """The stored samples, which may be fewer than the run asks for. Missing ones count as wrong."""
    people: tuple[int, int] | None = None
    """The numbers of solves and of attempts in a human study, if the question was in one."""


@dataclass(frozen=True)
class RunResults:
    """A run with all of its samples graded."""

    run: Run
    key_release: int | None
    """The release whose answers the run was graded against. After an erratum it is a later one."""
    questions: tuple[QuestionSamples, ...]
    """Every question of the run's release, in its order."""
    waiting: tuple[Answered, ...] = ()
    """Each distinct answer that waits for the judge or a person."""
