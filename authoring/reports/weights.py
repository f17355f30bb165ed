"""Checking that a task's weights and criteria are complete, and applying an author's edits."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from authoring.errors import ConflictError, InputError
from authoring.rules.statistics import apportion
from authoring.rules.text.words import fold
from schemas.reports import DIMENSIONS, Criterion, Dimension, Task


def dimension_name(dimension: Dimension) -> str:
    """Return a dimension's name in words, such as "instruction following"."""
    return dimension.replace("_", " ")


def scale_to_one(weights: Sequence[float]) -> list[float]:
    """Scale weights so that they add up to 1 with two decimals each, keeping their proportions."""
    if not (total := sum(weights)):
        raise InputError("Every weight is 0. Raise at least one.")
    parts = {f"{place:06}": round(weight / total * 1e9) for place, weight in enumerate(weights)}
    return [share / 100 for share in apportion(parts, 100).values()]


def mean_weights(samples: Sequence[Mapping[Dimension, float]]) -> dict[Dimension, float]:
    """Average several sets of weights. Each set counts the same, whatever it adds up to."""
    means = [
        fmean(sample[name] / sum(sample.values()) for sample in samples) for name in DIMENSIONS
    ]
    return dict(zip(DIMENSIONS, scale_to_one(means), strict=True))


def scaled(criteria: Sequence[Criterion]) -> tuple[Criterion, ...]:
    """Return the criteria with their weights scaled to add up to 1."""
    weights = scale_to_one([criterion.weight for criterion in criteria])
    return tuple(
        criterion.but(weight=weight) for criterion, weight in zip(criteria, weights, strict=True)
    )


def adds_up(weights: Iterable[float]) -> bool:
    """Say whether the weights add up to 1, allowing for rounding."""
    return abs(sum(weights) - 1) < 0.005


def are_distinct(criteria: Sequence[Criterion]) -> bool:
    """Say whether every criterion has a name, and no two have the same."""
    return len({fold(criterion.criterion) for criterion in criteria} - {""}) == len(criteria)


def criteria_problems(task: Task) -> list[str]:
    """List what is missing from or wrong with a task's weights and criteria."""
    if not any(task.criteria.values()):
        return ["criteria"]
    lacking = []
    if len(task.weights) < len(DIMENSIONS) or not adds_up(task.weights.values()):
        lacking.append("weights for the four dimensions that add up to 100%")
    for dimension in DIMENSIONS:
        if not (criteria := task.criteria.get(dimension)):
            lacking.append(f"criteria for {dimension_name(dimension)}")
        elif not are_distinct(criteria):
            lacking.append(f"a name of its own for each criterion of {dimension_name(dimension)}")
        elif not adds_up(criterion.weight for criterion in criteria):
            lacking.append(f"weights that add up to 100% within {dimension_name(dimension)}")
    return lacking


def with_weight(task: Task, dimension: Dimension, weight: float) -> Task:
    return task.but(weights=dict.fromkeys(DIMENSIONS, 0) | task.weights | {dimension: weight})


def with_weights_scaled(task: Task) -> Task:
    """Return the task with its dimensions' weights scaled to add up to 1, unless all are 0."""
    return task.but(weights=mean_weights([task.weights])) if any(task.weights.values()) else task


def with_criteria(task: Task, dimension: Dimension, criteria: Iterable[Criterion]) -> Task:
    return task.but(criteria={**task.criteria, dimension: tuple(criteria)})


def with_criterion(
    task: Task, dimension: Dimension, place: int, count: int, changes: Mapping[str, object] | None
) -> Task:
    """Return the task with the criterion at index `place` changed, or removed if `changes` is None.

    `count` is how many criteria the author saw. If that has changed, ConflictError is raised.
    """
    if len(criteria := list(task.criteria.get(dimension, ()))) != count:
        raise ConflictError("These criteria changed meanwhile. Look again, and repeat your edit.")
    criteria[place : place + 1] = [] if changes is None else [criteria[place].but(**changes)]
    return with_criteria(task, dimension, criteria)
