"""How far verifiers agree."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from math import comb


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
