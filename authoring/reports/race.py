"""RACE: a report's score relative to the reference, derived from what the judge said."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from sqlmodel import Session

from authoring.reports.access import notes_in, reports_in
from authoring.reports.models import judge_name
from authoring.reports.tasks import states_in
from authoring.rules.gate.keys import digest
from authoring.settings import Settings
from schemas.race import Comparison, Marks
from schemas.reports import DIMENSIONS, Criterion, Dimension, Report, Task
from schemas.sets import QuestionSet

KIND = "race"
OVERALL = "overall_score"
MEASURES: tuple[str, ...] = (OVERALL, *DIMENSIONS)
Scores = dict[str, float]
"""By measure, from 0 to 1. The reference has 0.5."""
Status = Literal["scored", "failed", "missing", "task_incomplete", "stale", "not_run"]


def title(measure: str) -> str:
    return "Overall" if measure == OVERALL else measure.replace("_", " ").capitalize()


def points(share: float | None) -> str:
    """Files hold shares, and people are shown points out of 100."""
    return "–" if share is None else f"{share * 100:.1f}"


def criteria_of(task: Task) -> list[tuple[Dimension, Criterion]]:
    """In the order in which the judge is given them, and its marks are stored."""
    return [(name, one) for name in DIMENSIONS for one in task.criteria.get(name, ())]


def lacking(task: Task) -> list[str]:
    needs = {
        "a prompt": task.prompt.strip(),
        "a reference report": task.reference.strip(),
        "weights": len(task.weights) == len(DIMENSIONS) and any(task.weights.values()),
        "criteria": all(any(c.weight for c in task.criteria.get(n, ())) for n in DIMENSIONS),
    }
    return [what for what, met in needs.items() if not met]


def relative(
    task: Task, report: Mapping[Dimension, float], reference: Mapping[Dimension, float]
) -> Scores:
    """The overall score is the ratio of the weighted totals, not a mean of the four ratios."""

    def share(ours: float, theirs: float) -> float:
        return ours / (ours + theirs) if ours + theirs else 0.0

    def total(means: Mapping[Dimension, float]) -> float:
        return sum(task.weights[name] * means[name] for name in DIMENSIONS)

    overall = {OVERALL: share(total(report), total(reference))}
    return overall | {name: share(report[name], reference[name]) for name in DIMENSIONS}


def score(task: Task, marks: Sequence[Marks]) -> Scores:
    report, reference = {}, {}
    marked = list(zip(criteria_of(task), marks, strict=True))
    for name in DIMENSIONS:
        own = [mark for (dimension, _), mark in marked if dimension == name]
        weights = [one.weight for one in task.criteria[name]]
        report[name] = fmean([mark.report for mark in own], weights)
        reference[name] = fmean([mark.reference for mark in own], weights)
    return relative(task, report, reference)


def mean_of(scores: Iterable[Scores]) -> Scores:
    """Empty, if there are none."""
    every = list(scores)
    return {name: fmean(one[name] for one in every) for name in MEASURES} if every else {}


@dataclass(frozen=True)
class Result:
    """How one system stands on one task."""

    task: Task
    report: Report | None
    status: Status
    reason: str = ""
    comparisons: tuple[Comparison, ...] = ()
    due: tuple[tuple[str, bool], ...] = ()
    """The key of each comparison still to make, and whether it is swapped."""

    @property
    def marks(self) -> list[Marks]:
        """For each criterion, the mean of the orders."""
        return [
            Marks(report=fmean(m.report for m in same), reference=fmean(m.reference for m in same))
            for same in zip(*(one.marks for one in self.comparisons), strict=True)
        ]

    @property
    def scores(self) -> Scores:
        return score(self.task, self.marks) if self.status == "scored" else {}


@dataclass(frozen=True)
class Entrant:
    """One system, with a result for every task that is not retired."""

    system: str
    results: list[Result]
    scores: dict[int, Scores]
    """Of the tasks that scored."""

    @property
    def mean(self) -> Scores:
        return mean_of(self.scores.values())

    @property
    def with_zeros(self) -> float:
        """The overall score, with 0 for each task that did not score."""
        return sum(one[OVERALL] for one in self.scores.values()) / len(self.results)

    @property
    def unscored(self) -> list[Result]:
        return [one for one in self.results if one.status != "scored"]

    @property
    def topics(self) -> dict[str, Scores]:
        found: dict[str, list[Scores]] = {}
        for task in (one.task for one in self.results if one.status == "scored"):
            found.setdefault(task.topic, []).append(self.scores[task.id])
        return {topic: mean_of(scores) for topic, scores in found.items()}

    @property
    def order_effect(self) -> float | None:
        """How much more a report scores when the judge reads it first."""
        gains = [
            score(one.task, first.marks)[OVERALL] - score(one.task, second.marks)[OVERALL]
            for one in self.results
            if len(one.comparisons) == 2
            for first, second in [one.comparisons]
        ]
        return fmean(gains) if gains else None


@dataclass(frozen=True)
class Board:
    judge: str
    both_orders: bool
    entrants: list[Entrant]
    """Best first."""
    unapproved: int
    """Tasks that count here, though no release would hold them."""

    @property
    def scale(self) -> str:
        """What must stand beside any score that is shown out of 100."""
        order = "mean of both orders" if self.both_orders else "report first, as published"
        return f"Judge: {self.judge or 'none is set'} · 50 = the reference · {order}"


def board_in(
    db: Session,
    settings: Settings,
    task_set: QuestionSet,
    system: str | None = None,
    *,
    both_orders: bool,
) -> Board:
    judge = judge_name(settings)
    states = [one for one in states_in(db, task_set).values() if not one.retired]
    tasks = {one.task.id: one.task for one in states}
    written = reports_in(db, task_set.name, system)
    reports = {(one.system, one.task): one for one in written if one.task in tasks}
    notes = {
        key: [body for _, body in made]
        for key, made in notes_in(db, task_set.name, KIND, Comparison).items()
    }
    judged = {
        (one.system, one.task, one.swapped) for made in notes.values() for one in made if one.marks
    }
    # Weights are applied on reading, so that changing them costs no call.
    asked = {
        task.id: digest(
            judge,
            task.prompt,
            task.reference,
            [(name, one.criterion, one.explanation) for name, one in criteria_of(task)],
        )
        for task in tasks.values()
    }

    def result(task: Task, report: Report | None) -> Result:
        if not report:
            return Result(task, None, "missing", "It has no report for this task.")
        if lacks := lacking(task):
            return Result(task, report, "task_incomplete", f"The task needs {', '.join(lacks)}.")
        about = digest(asked[task.id], report.system, task.id, report.article)
        done, due, problem = [], [], ""
        for swapped in (False, True)[: 1 + both_orders]:
            made = notes.get(key := digest(about, swapped), [])
            if first := next((one for one in made if one.marks), None):  # nobody can reroll
                done.append(first)
            else:
                due.append((key, swapped))
                problem = made[-1].problem if made else problem
        if not due:
            return Result(task, report, "scored", comparisons=tuple(done))
        if problem:
            return Result(task, report, "failed", problem, due=tuple(due))
        if (report.system, task.id, due[0][1]) in judged:
            changed = "The task, the report or the judge has changed since it was scored."
            return Result(task, report, "stale", changed, due=tuple(due))
        waiting = "The judge has not read it" + " in the other order" * bool(done)
        return Result(task, report, "not_run", f"{waiting}.", due=tuple(due))

    entrants = []
    for name in dict.fromkeys(name for name, _ in reports):
        results = [result(task, reports.get((name, task.id))) for task in tasks.values()]
        scores = {one.task.id: one.scores for one in results if one.status == "scored"}
        entrants.append(Entrant(name, results, scores))
    entrants.sort(key=lambda one: -one.mean.get(OVERALL, -1))
    return Board(judge, both_orders, entrants, sum(one.stage != "ready" for one in states))
