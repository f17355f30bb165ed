"""Accuracy and its uncertainty. The unit is the question, however many samples it has."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import erfc, gcd, lcm, sqrt
from typing import NamedTuple

import numpy as np

from authoring.evaluation.results import QuestionSamples, RunResults
from authoring.evaluation.votes import votes
from authoring.rules.gate.keys import wording_key
from authoring.rules.statistics import wilson_interval

_MAX_STEPS = 200_000_000
"""Above this much work, the permutation test uses the normal approximation."""
Rates = dict[tuple[str, str], Fraction]
"""Pass rates, by the id and the wording of each question."""


class Share(NamedTuple):
    """A mean pass rate, the bounds of its confidence interval, and the number of questions."""

    value: float
    low: float
    high: float
    questions: int


@dataclass(frozen=True)
class Scores:
    """A run's accuracy, with the counts that qualify it.

    Shares run from 0 to 1. Only a sample that was graded correct counts as right.
    """

    accuracy: float
    interval: tuple[float, float]
    missing: tuple[str, ...]
    """The ids of the questions that lack one or more samples."""
    errors: int
    ungraded: int
    wrong_by_rules_alone: int
    """The wrong samples that no judge or person read, though one could overrule the rules."""
    contaminated: int
    clean_accuracy: float | None
    """The accuracy without the contaminated samples, or None if that leaves no sample."""
    votes: dict[str, float]


class RunComparison(NamedTuple):
    """A paired comparison of two runs, on the questions that both were asked.

    `ahead` and `behind` count the questions on which the first run did better and worse.
    """

    questions: int
    difference: float
    ahead: int
    behind: int
    p: float


def score(results: RunResults) -> Scores:
    """Compute a run's accuracy, its confidence interval and the counts that qualify it."""
    size = results.run.samples
    overall = share([right(tried, size) / size for tried in results.questions])
    samples = [sample for tried in results.questions for sample in tried.samples[:size]]
    outcomes = Counter(sample.outcome for sample in samples)
    clean = [rate for tried in results.questions if (rate := _clean_rate(tried, size)) is not None]
    return Scores(
        accuracy=overall.value,
        interval=(overall.low, overall.high),
        missing=tuple(tried.entry.id for tried in results.questions if len(tried.samples) < size),
        errors=outcomes["error"],
        ungraded=outcomes["ungraded"],
        wrong_by_rules_alone=sum(sample.by_rules_alone for sample in samples),
        contaminated=sum(sample.contaminated for sample in samples),
        clean_accuracy=share(clean).value if clean else None,
        votes=votes(results),
    )


def right(tried: QuestionSamples, size: int) -> int:
    """Count the correct samples among a question's first `size`."""
    return sum(sample.outcome == "correct" for sample in tried.samples[:size])


def share(rates: Sequence[float]) -> Share:
    """Return the mean of the questions' pass rates, with its Wilson interval."""
    total, size = sum(rates), len(rates)
    return Share(total / size if size else 0, *wilson_interval(total, size), size)


def spread(results: RunResults) -> list[int]:
    """Return a histogram whose item n is the number of questions with n correct samples."""
    size = results.run.samples
    counts = Counter(right(tried, size) for tried in results.questions)
    return [counts[n] for n in range(size + 1)]


def pass_rates(results: RunResults) -> Rates:
    """Return the share of each question's samples that were correct."""
    size = results.run.samples
    return {
        (tried.entry.id, wording_key(tried.entry.draft)): Fraction(right(tried, size), size)
        for tried in results.questions
    }


def compare(first: Rates, second: Rates) -> RunComparison | None:
    """Compare two runs' pass rates on the questions that they share, or None if they share none.

    A question that was reworded between the runs is not shared.
    """
    if not (gaps := [rate - second[key] for key, rate in first.items() if key in second]):
        return None
    ahead, behind = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    denominator = lcm(*(gap.denominator for gap in gaps))
    p = permutation_p_value([int(gap * denominator) for gap in gaps])
    return RunComparison(len(gaps), float(sum(gaps) / len(gaps)), ahead, behind, p)


def permutation_p_value(gaps: Sequence[int]) -> float:
    """Return the two-sided p-value of the paired permutation test on these differences.

    When every difference is 1 or -1, this is McNemar's exact test.
    """
    if not sum(gaps):
        return 1
    unit = gcd(*gaps)
    sizes = sorted(abs(gap) // unit for gap in gaps if gap)
    observed = abs(sum(gaps)) // unit
    tail = (sum(sizes) - observed) // 2
    if tail * len(sizes) > _MAX_STEPS:
        return erfc(observed / sqrt(2 * sum(size**2 for size in sizes)))
    # The chance of each sum of the gaps that point the other way, up to the one that was seen.
    chances = np.zeros(tail + 1)
    chances[0] = 1
    for size in sizes:
        chances[size:] += chances[:-size]
        chances /= 2
    return min(2 * float(chances.sum()), 1)


def _clean_rate(tried: QuestionSamples, size: int) -> float | None:
    """Return a question's pass rate without its contaminated samples, or None if all are."""
    samples = tried.samples[:size]
    left = size - sum(sample.contaminated for sample in samples)
    hits = sum(sample.outcome == "correct" and not sample.contaminated for sample in samples)
    return hits / left if left else None
