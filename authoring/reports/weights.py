"""A task's weights and criteria: whether they are whole, and the edits that an author makes."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from authoring.errors import ConflictError, InputError
from authoring.rules.statistics import apportion
from authoring.rules.text.words import fold
from schemas.reports import DIMENSIONS, Criterion, Dimension, Task


def named(dimension: Dimension) -> str:
    return dimension.replace("_", " ")


def hundredths(weights: Sequence[float]) -> list[float]:
    """In the same proportions, with two decimals, adding up to 1."""
    if not (whole := sum(weights)):
        raise InputError("Every weight is 0. Raise at least one.")
    parts = {f"{place:06}": round(weight / whole * 1e9) for place, weight in enumerate(weights)}
    return [share / 100 for share in apportion(parts, 100).values()]


def mean_weights(samples: Sequence[Mapping[Dimension, float]]) -> dict[Dimension, float]:
    """Each sample counts the same, whatever its own weights add up to."""
    means = [fmean(one[name] / sum(one.values()) for one in samples) for name in DIMENSIONS]
    return dict(zip(DIMENSIONS, hundredths(means), strict=True))


def scaled(criteria: Sequence[Criterion]) -> tuple[Criterion, ...]:
    weights = hundredths([one.weight for one in criteria])
    return tuple(one.but(weight=weight) for one, weight in zip(criteria, weights, strict=True))


def adds_up(weights: Iterable[float]) -> bool:
    return abs(sum(weights) - 1) < 0.005


def are_distinct(criteria: Sequence[Criterion]) -> bool:
    return len({fold(one.criterion) for one in criteria} - {""}) == len(criteria)


def lacks_in_criteria(task: Task) -> list[str]:
    if not any(task.criteria.values()):
        return ["criteria"]
    lacking = []
    if len(task.weights) < len(DIMENSIONS) or not adds_up(task.weights.values()):
        lacking.append("weights for the four dimensions that add up to 100%")
    for dimension in DIMENSIONS:
        if not (criteria := task.criteria.get(dimension)):
            lacking.append(f"criteria for {named(dimension)}")
        elif not are_distinct(criteria):
            lacking.append(f"a name of its own for each criterion of {named(dimension)}")
        elif not adds_up(one.weight for one in criteria):
            lacking.append(f"weights that add up to 100% within {named(dimension)}")
    return lacking


def with_weight(task: Task, dimension: Dimension, weight: float) -> Task:
    return task.but(weights=dict.fromkeys(DIMENSIONS, 0) | task.weights | {dimension: weight})


def with_weights_scaled(task: Task) -> Task:
    return task.but(weights=mean_weights([task.weights])) if any(task.weights.values()) else task


def with_criteria(task: Task, dimension: Dimension, criteria: Iterable[Criterion]) -> Task:
    return task.but(criteria={**task.criteria, dimension: tuple(criteria)})


def with_criterion(
    task: Task, dimension: Dimension, place: int, count: int, changes: Mapping[str, object] | None
) -> Task:
    """Change one of the `count` criteria that the author saw; with None, remove it."""
    if len(criteria := list(task.criteria.get(dimension, ()))) != count:
        raise ConflictError("These criteria changed meanwhile. Look again, and repeat your edit.")
    criteria[place : place + 1] = [] if changes is None else [criteria[place].but(**changes)]
    return with_criteria(task, dimension, criteria)
