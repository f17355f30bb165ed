"""This module computes Wilson's interval, Krippendorff's alpha and proportional quotas."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from math import comb, sqrt

from authoring.errors import InputError

_Z = 1.959963984540054


def wilson_interval(hits: float, size: int) -> tuple[float, float]:
    """Return the low and high ends of the 95% Wilson score interval for `hits` out of `size`."""
    if not size:
        return 0, 1
    middle = (hits + _Z**2 / 2) / (size + _Z**2)
    half = _Z / (size + _Z**2) * sqrt(hits * (size - hits) / size + _Z**2 / 4)
    return max(middle - half, 0), min(middle + half, 1)


@dataclass(frozen=True)
class Agreement:
    """How far voters agree with each other, over a number of items."""

    items: int
    """The number of items with two or more votes. The others say nothing about agreement."""
    pairs: int
    """The number of pairs of votes on the same item."""
    agreeing: int
    """The number of those pairs whose two votes are the same."""
    alpha: float | None
    """Krippendorff's alpha for nominal data. It is None unless at least two votes differ."""


def agreement(ballots: Iterable[Iterable[Hashable]]) -> Agreement:
    """Measure the agreement between voters. Each ballot holds any number of votes on one item."""
    items = [Counter(votes) for votes in map(tuple, ballots) if len(votes) > 1]
    pairs = sum(comb(votes.total(), 2) for votes in items)
    pooled: Counter[Hashable] = Counter()
    for votes in items:
        pooled.update(votes)
    alpha = None
    if len(pooled) > 1:
        observed = sum(_differing_pairs(votes) / (votes.total() - 1) for votes in items)
        alpha = 1 - observed * (pooled.total() - 1) / _differing_pairs(pooled)
    return Agreement(len(items), pairs, pairs - sum(map(_differing_pairs, items)), alpha)


def _differing_pairs(votes: Counter[Hashable]) -> int:
    """Count the pairs of votes that disagree."""
    return comb(votes.total(), 2) - sum(comb(number, 2) for number in votes.values())


def apportion(weights: Mapping[str, int], total: int) -> dict[str, int]:
    """Divide `total` in proportion to the weights, by the largest remainder method.

    A tie goes to the larger weight, and then to the name that sorts first.
    """
    whole = sum(weights.values())
    if total < 0 or whole <= 0 or min(weights.values()) < 0:
        raise InputError("Quotas need a total and counts that are not negative, and one query.")
    shares = {name: weight * total // whole for name, weight in weights.items()}
    ranked = sorted(weights, key=lambda n: (-(weights[n] * total % whole), -weights[n], n))
    for name in ranked[: total - sum(shares.values())]:
        shares[name] += 1
    return shares
