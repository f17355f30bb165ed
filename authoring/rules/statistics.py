"""Statistics that several parts share: Wilson's interval, Krippendorff's alpha, and quotas."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from math import comb, sqrt

from authoring.errors import InputError

_Z = 1.959963984540054


def wilson(hits: float, size: int) -> tuple[float, float]:
    """The Wilson score interval, at 95%."""
    if not size:
        return 0, 1
    middle = (hits + _Z**2 / 2) / (size + _Z**2)
    half = _Z / (size + _Z**2) * sqrt(hits * (size - hits) / size + _Z**2 / 4)
    return max(middle - half, 0), min(middle + half, 1)


@dataclass(frozen=True)
class Agreement:
    items: int
    """Those with two or more votes. The others say nothing about agreement."""
    pairs: int
    agreeing: int
    alpha: float | None
    """Krippendorff's, for nominal data. None if every vote is the same, or there is none."""


def agreement(ballots: Iterable[Iterable[Hashable]]) -> Agreement:
    """Each ballot holds the votes on one item, of which there may be any number."""
    items = [Counter(votes) for votes in map(tuple, ballots) if len(votes) > 1]
    pairs = sum(comb(votes.total(), 2) for votes in items)
    pooled: Counter[Hashable] = Counter()
    for votes in items:
        pooled.update(votes)
    alpha = None
    if len(pooled) > 1:
        observed = sum(_differing(votes) / (votes.total() - 1) for votes in items)
        alpha = 1 - observed * (pooled.total() - 1) / _differing(pooled)
    return Agreement(len(items), pairs, pairs - sum(map(_differing, items)), alpha)


def _differing(votes: Counter[Hashable]) -> int:
    return comb(votes.total(), 2) - sum(comb(number, 2) for number in votes.values())


def apportion(weights: Mapping[str, int], total: int) -> dict[str, int]:
    """Share out `total` by largest remainder. Ties go to the heavier, and then by name."""
    whole = sum(weights.values())
    if total < 0 or whole <= 0 or min(weights.values()) < 0:
        raise InputError("Quotas need a total and counts that are not negative, and one query.")
    shares = {name: weight * total // whole for name, weight in weights.items()}
    ranked = sorted(weights, key=lambda n: (-(weights[n] * total % whole), -weights[n], n))
    for name in ranked[: total - sum(shares.values())]:
        shares[name] += 1
    return shares
