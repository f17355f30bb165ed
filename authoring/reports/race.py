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
"""A report's score on each measure, from 0 to 1. A report as good as the reference has 0.5."""
Status = Literal["scored", "failed", "missing", "task_incomplete", "stale", "not_run"]


def title(measure: str) -> str:
    """Return a measure's name as a heading, such as "Instruction following"."""
    return "Overall" if measure == OVERALL else measure.replace("_", " ").capitalize()


def points(share: float | None) -> str:
    """Format a score from 0 to 1, as files hold it, as the points out of 100 that people see."""
    return "–" if share is None else f"{share * 100:.1f}"


def criteria_of(task: Task) -> list[tuple[Dimension, Criterion]]:
    """List a task's criteria in the order in which the judge gets them and its marks are stored."""
    return [(name, criterion) for name in DIMENSIONS for criterion in task.criteria.get(name, ())]


def lacking(task: Task) -> list[str]:
    """List what a task still needs before its reports can be scored."""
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
    """Score a report against the reference, from the points that each got on each dimension.

    The overall score is the ratio of the weighted totals, not a mean of the four ratios.
    """

    def share(ours: float, theirs: float) -> float:
        return ours / (ours + theirs) if ours + theirs else 0.0

    def total(means: Mapping[Dimension, float]) -> float:
        return sum(task.weights[name] * means[name] for name in DIMENSIONS)

    overall = {OVERALL: share(total(report), total(reference))}
    return overall | {name: share(report[name], reference[name]) for name in DIMENSIONS}


def score(task: Task, marks: Sequence[Marks]) -> Scores:
    """Turn the judge's marks on a task's criteria into the report's scores."""
    report, reference = {}, {}
    marked = list(zip(criteria_of(task), marks, strict=True))
    for name in DIMENSIONS:
        dimension_marks = [mark for (dimension, _), mark in marked if dimension == name]
        weights = [criterion.weight for criterion in task.criteria[name]]
        report[name] = fmean([mark.report for mark in dimension_marks], weights)
        reference[name] = fmean([mark.reference for mark in dimension_marks], weights)
    return relative(task, report, reference)


def mean_of(scores: Iterable[Scores]) -> Scores:
    """Average the scores on each measure. The result is empty if there are no scores."""
    all_scores = list(scores)
    return (
        {name: fmean(task_scores[name] for task_scores in all_scores) for name in MEASURES}
        if all_scores
        else {}
    )


@dataclass(frozen=True)
class TaskResult:
    """One system's RACE result on one task, or the reason why it has none."""

    task: Task
    report: Report | None
    status: Status
    reason: str = ""
    comparisons: tuple[Comparison, ...] = ()
    due: tuple[tuple[str, bool], ...] = ()
    """The key of each comparison still to make, and whether the reference comes first in it."""

    @property
    def marks(self) -> list[Marks]:
        """Each criterion's marks, averaged over the orders in which the reports were read."""
        return [
            Marks(
                report=fmean(mark.report for mark in marks),
                reference=fmean(mark.reference for mark in marks),
            )
            for marks in zip(*(comparison.marks for comparison in self.comparisons), strict=True)
        ]

    @property
    def scores(self) -> Scores:
        return score(self.task, self.marks) if self.status == "scored" else {}


@dataclass(frozen=True)
class Entrant:
    """One system on the leaderboard, with a result for every task that is not retired."""

    system: str
    results: list[TaskResult]
    scores: dict[int, Scores]
    """The scores of the tasks that were scored, by task id."""

    @property
    def mean(self) -> Scores:
        return mean_of(self.scores.values())

    @property
    def with_zeros(self) -> float:
        """The mean overall score, counting 0 for each task that was not scored."""
        return sum(scores[OVERALL] for scores in self.scores.values()) / len(self.results)

    @property
    def unscored(self) -> list[TaskResult]:
        return [result for result in self.results if result.status != "scored"]

    @property
    def topics(self) -> dict[str, Scores]:
        """The system's mean scores in each topic."""
        found: dict[str, list[Scores]] = {}
        for task in (result.task for result in self.results if result.status == "scored"):
            found.setdefault(task.topic, []).append(self.scores[task.id])
        return {topic: mean_of(scores) for topic, scores in found.items()}

    @property
    def order_effect(self) -> float | None:
        """How much more a report scores when the judge reads it first."""
        gains = [
            score(result.task, first.marks)[OVERALL] - score(result.task, second.marks)[OVERALL]
            for result in self.results
            if len(result.comparisons) == 2
            for first, second in [result.comparisons]
        ]
        return fmean(gains) if gains else None


@dataclass(frozen=True)
class Board:
    """The RACE leaderboard of a set, under one judge."""

    judge: str
    both_orders: bool
    entrants: list[Entrant]
    """The systems, with the best mean overall score first."""
    unapproved: int
    """The number of tasks that count here but are not approved, and so would be in no release.
    """

    @property
    def scale(self) -> str:
        """The caption that must accompany any score out of 100: judge, scale and order."""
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
    """Build the leaderboard from the stored comparisons, without calling the judge."""
    judge = judge_name(settings)
    states = [state for state in states_in(db, task_set).values() if not state.retired]
    tasks = {state.task.id: state.task for state in states}
    written = reports_in(db, task_set.name, system)
    reports = {(report.system, report.task): report for report in written if report.task in tasks}
    notes = {
        key: [body for _, body in comparisons]
        for key, comparisons in notes_in(db, task_set.name, KIND, Comparison).items()
    }
    judged = {
        (note.system, note.task, note.swapped)
        for comparisons in notes.values()
        for note in comparisons
        if note.marks
    }
    # Weights are applied on reading, so that changing them costs no call.
    task_digests = {
        task.id: digest(
            judge,
            task.prompt,
            task.reference,
            [(name, item.criterion, item.explanation) for name, item in criteria_of(task)],
        )
        for task in tasks.values()
    }

    def result(task: Task, report: Report | None) -> TaskResult:
        if not report:
            return TaskResult(task, None, "missing", "It has no report for this task.")
        if lacks := lacking(task):
            return TaskResult(
                task, report, "task_incomplete", f"The task needs {', '.join(lacks)}."
            )
        report_digest = digest(task_digests[task.id], report.system, task.id, report.article)
        done, due, problem = [], [], ""
        for swapped in (False, True) if both_orders else (False,):
            comparisons = notes.get(key := digest(report_digest, swapped), [])
            # The first comparison with marks counts, so that nobody can retry for a better score.
            if first := next((note for note in comparisons if note.marks), None):
                done.append(first)
            else:
                due.append((key, swapped))
                problem = comparisons[-1].problem if comparisons else problem
        if not due:
            return TaskResult(task, report, "scored", comparisons=tuple(done))
        if problem:
            return TaskResult(task, report, "failed", problem, due=tuple(due))
        if (report.system, task.id, due[0][1]) in judged:
            changed = "The task, the report or the judge has changed since it was scored."
            return TaskResult(task, report, "stale", changed, due=tuple(due))
        waiting = "The judge has not read it" + (" in the other order" if done else "")
        return TaskResult(task, report, "not_run", f"{waiting}.", due=tuple(due))

    entrants = []
    for name in dict.fromkeys(name for name, _ in reports):
        results = [result(task, reports.get((name, task.id))) for task in tasks.values()]
        scores = {entry.task.id: entry.scores for entry in results if entry.status == "scored"}
        entrants.append(Entrant(name, results, scores))
    entrants.sort(key=lambda entrant: -entrant.mean.get(OVERALL, -1))
    return Board(judge, both_orders, entrants, sum(state.stage != "ready" for state in states))
