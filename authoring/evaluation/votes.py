"""Choosing one answer from several samples, as curves over their number."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from authoring.evaluation.results import Results
from authoring.rules.grading.grader import normal_form

VOTES = {"majority": "Majority", "weighted": "Weighted by confidence", "best_of_n": "Best of N"}
_CELLS, _FEWEST_DRAWS, _MOST_DRAWS = 2_000_000, 20, 300


@dataclass(frozen=True)
class Ballots:
    """A row for each question and a column for each sample."""

    cast: NDArray[np.bool_]
    group: NDArray[np.int64]
    confidence: NDArray[np.float64]
    right: NDArray[np.bool_]

    @classmethod
    def of(cls, results: Results) -> "Ballots":
        size = results.run.samples
        rows: list[tuple[bool, int, float, bool]] = []
        for tried in results.questions:
            groups: dict[Hashable, int] = {}
            for sample in tried.samples[:size]:
                # Whatever its outcome, which depends on the key where the reply had a problem.
                form = normal_form(sample.reply.answer)
                group = groups.setdefault(form, len(groups))
                sure = sample.reply.confidence or 0
                rows.append((form is not None, group, sure, sample.outcome == "correct"))
            rows += [(False, 0, 0, False)] * (size - len(tried.samples))
        cells = np.array(rows, dtype=float).reshape(-1, size, 4)
        cast, groups_of, confidence, right = (cells[..., n] for n in range(4))
        return cls(cast > 0, groups_of.astype(np.int64), confidence, right > 0)

    def accuracy(self, chosen: list[int]) -> dict[str, float]:
        """Of each vote, over these samples. Tied answers share the question equally."""
        if not self.cast.size:
            return dict.fromkeys(VOTES, 0.0)
        cast, group, confidence, right = (
            cells[:, chosen] for cells in (self.cast, self.group, self.confidence, self.right)
        )
        # Whole numbers, so that equal sums are equal. The 1 lets more votes break a tie in weight.
        weight = np.rint(confidence * 100) * (self.cast.shape[1] + 1) + 1
        place = group + np.arange(len(group))[:, None] * self.cast.shape[1]

        def support(each: NDArray[np.float64]) -> NDArray[np.float64]:
            totals = np.bincount(place.ravel(), (each * cast).ravel())
            return np.asarray(totals[place], dtype=float)

        def winners(merit: NDArray[np.float64], share: NDArray[np.float64]) -> float:
            won = (cast & (merit == merit.max(axis=1, keepdims=True))) * share
            total = won.sum(axis=1)
            return float(((won * right).sum(axis=1) / np.where(total, total, 1)).mean())

        one = np.ones(cast.shape)
        count = support(one)
        of_group = 1 / np.maximum(count, 1)
        return {
            "majority": winners(count, of_group),
            "weighted": winners(support(weight), of_group),
            "best_of_n": winners(weight * cast, one),
        }


def votes(results: Results) -> dict[str, float]:
    """The accuracy of each vote over all the samples."""
    return Ballots.of(results).accuracy(list(range(results.run.samples)))


def pass_at(samples: int, right: int, k: int) -> float:
    """The chance that k of the samples, drawn without replacement, hold a right one."""
    return 1 - comb(samples - right, k) / comb(samples, k)


def curves(results: Results) -> dict[int, dict[str, float]]:
    """Each vote and `pass_at_k`, for 1, 2, 4 and so on up to all the samples."""
    ballots, size = Ballots.of(results), results.run.samples
    if not results.questions:
        return {}
    random = np.random.default_rng(0)
    draws = min(max(_CELLS // ballots.cast.size, _FEWEST_DRAWS), _MOST_DRAWS)
    rights = ballots.right.sum(axis=1).tolist()
    found = {}
    for k in sorted({size, *(2**power for power in range(size.bit_length()))}):
        if k == 1 or comb(size, k) <= draws:
            subsets = [list(subset) for subset in combinations(range(size), k)]
        else:
            subsets = [random.permutation(size)[:k].tolist() for _ in range(draws)]
        each = [ballots.accuracy(subset) for subset in subsets]
        found[k] = {name: sum(one[name] for one in each) / len(each) for name in VOTES}
        found[k]["pass_at_k"] = sum(pass_at(size, right, k) for right in rights) / len(rights)
    return found
