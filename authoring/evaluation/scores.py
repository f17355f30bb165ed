"""Accuracy and its uncertainty. The unit is the question, however many samples it has."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import erfc, gcd, lcm, sqrt
from typing import NamedTuple

import numpy as np

from authoring.evaluation.results import Results, Tried
from authoring.evaluation.votes import votes
from authoring.rules.gate.keys import wording_key
from authoring.rules.statistics import wilson

_MOST_STEPS = 200_000_000
Rates = dict[tuple[str, str], Fraction]
"""Pass rates, by the id and the wording of each question."""


class Share(NamedTuple):
    value: float
    low: float
    high: float
    questions: int


@dataclass(frozen=True)
class Scores:
    """Shares run from 0 to 1. Only a sample that was graded correct counts as right."""

    accuracy: float
    interval: tuple[float, float]
    missing: tuple[str, ...]
    """The questions that lack one or more samples."""
    errors: int
    ungraded: int
    contaminated: int
    clean_accuracy: float | None
    """Without the contaminated samples. None if that leaves nothing."""
    votes: dict[str, float]


class Comparison(NamedTuple):
    """The first run against the second, on the questions that both were asked."""

    questions: int
    difference: float
    ahead: int
    behind: int
    p: float


def score(results: Results) -> Scores:
    size = results.run.samples
    overall = share([right(tried, size) / size for tried in results.questions])
    samples = [sample for tried in results.questions for sample in tried.samples[:size]]
    outcomes = Counter(sample.outcome for sample in samples)
    clean = [rate for one in results.questions if (rate := _clean_rate(one, size)) is not None]
    return Scores(
        accuracy=overall.value,
        interval=(overall.low, overall.high),
        missing=tuple(tried.entry.id for tried in results.questions if len(tried.samples) < size),
        errors=outcomes["error"],
        ungraded=outcomes["ungraded"],
        contaminated=sum(sample.contaminated for sample in samples),
        clean_accuracy=share(clean).value if clean else None,
        votes=votes(results),
    )


def right(tried: Tried, size: int) -> int:
    return sum(sample.outcome == "correct" for sample in tried.samples[:size])


def share(rates: Sequence[float]) -> Share:
    """The mean of the questions' pass rates, with Wilson's interval over that many questions."""
    total, size = sum(rates), len(rates)
    return Share(total / size if size else 0, *wilson(total, size), size)


def spread(results: Results) -> list[int]:
    """How many questions had no right sample, one, two and so on."""
    size = results.run.samples
    counts = Counter(right(tried, size) for tried in results.questions)
    return [counts[n] for n in range(size + 1)]


def pass_rates(results: Results) -> Rates:
    size = results.run.samples
    return {
        (tried.entry.id, wording_key(tried.entry.draft)): Fraction(right(tried, size), size)
        for tried in results.questions
    }


def compare(first: Rates, second: Rates) -> Comparison | None:
    """None if they share no question. One that was reworded in between is not shared."""
    if not (gaps := [rate - second[key] for key, rate in first.items() if key in second]):
        return None
    ahead, behind = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    whole = lcm(*(gap.denominator for gap in gaps))
    p = sign_flip([int(gap * whole) for gap in gaps])
    return Comparison(len(gaps), float(sum(gaps) / len(gaps)), ahead, behind, p)


def sign_flip(gaps: Sequence[int]) -> float:
    """The two-sided p of the paired permutation test. On gaps of 1 it is McNemar's exact test."""
    if not sum(gaps):
        return 1
    unit = gcd(*gaps)
    sizes = sorted(abs(gap) // unit for gap in gaps if gap)
    seen = abs(sum(gaps)) // unit
    tail = (sum(sizes) - seen) // 2
    if tail * len(sizes) > _MOST_STEPS:
        return erfc(seen / sqrt(2 * sum(size**2 for size in sizes)))
    # The chance of each sum of the gaps that point the other way, up to the one that was seen.
    chances = np.zeros(tail + 1)
    chances[0] = 1
    for size in sizes:
        chances[size:] += chances[:-size]
        chances /= 2
    return min(2 * float(chances.sum()), 1)


def _clean_rate(tried: Tried, size: int) -> float | None:
    samples = tried.samples[:size]
    left = size - sum(sample.contaminated for sample in samples)
    hits = sum(sample.outcome == "correct" and not sample.contaminated for sample in samples)
    return hits / left if left else None
