"""The accuracy of choosing one answer from several samples by a vote, by the number of samples.

Answers are grouped by the grader's normal form, and the key plays no part in groups or ties. An
answer without a confidence has a confidence of 0. Each point of a curve is the mean over every
choice of k samples or, where there are too many, over seeded draws.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from authoring.evaluation.results import RunResults
from authoring.rules.grading.grader import normal_form

VOTES = {"majority": "Majority", "weighted": "Weighted by confidence", "best_of_n": "Best of N"}
_CELLS, _FEWEST_DRAWS, _MOST_DRAWS = 2_000_000, 20, 300


@dataclass(frozen=True)
class Ballots:
    """A run's samples as arrays, with a row for each question and a column for each sample.

    `cast` says whether a sample gave an answer, and equal answers have the same `group` number.
    """

    cast: NDArray[np.bool_]
    group: NDArray[np.int64]
    confidence: NDArray[np.float64]
    right: NDArray[np.bool_]

    @classmethod
    def of(cls, results: RunResults) -> "Ballots":
        size = results.run.samples
        rows: list[tuple[bool, int, float, bool]] = []
        for tried in results.questions:
            groups: dict[Hashable, int] = {}
            for sample in tried.samples[:size]:
                # A sample votes whatever its outcome, because the outcome of a reply with a problem
                # depends on the answer key.
                form = normal_form(sample.reply.answer)
                group = groups.setdefault(form, len(groups))
                stated_confidence = sample.reply.confidence or 0
                rows.append(
                    (form is not None, group, stated_confidence, sample.outcome == "correct")
                )
            rows += [(False, 0, 0, False)] * (size - len(tried.samples))
        cells = np.array(rows, dtype=float).reshape(-1, size, 4)
        cast, groups_of, confidence, right = (cells[..., n] for n in range(4))
        return cls(cast > 0, groups_of.astype(np.int64), confidence, right > 0)

    def accuracy(self, chosen: list[int]) -> dict[str, float]:
        """Return the accuracy of each way of voting, using only the samples numbered in `chosen`.

        Tied answers share the question equally.
        """
        if not self.cast.size:
            return dict.fromkeys(VOTES, 0.0)
        cast, group, confidence, right = (
            cells[:, chosen] for cells in (self.cast, self.group, self.confidence, self.right)
        )
        # Weights are whole numbers, so that equal sums compare equal. The added 1 lets the number
        # of votes break a tie in confidence.
        weight = np.rint(confidence * 100) * (self.cast.shape[1] + 1) + 1
        place = group + np.arange(len(group))[:, None] * self.cast.shape[1]

        def support(weights: NDArray[np.float64]) -> NDArray[np.float64]:
            """Return, for each sample, the total weight of the samples that gave its answer."""
            totals = np.bincount(place.ravel(), (weights * cast).ravel())
            return np.asarray(totals[place], dtype=float)

        def winners(merit: NDArray[np.float64], share: NDArray[np.float64]) -> float:
            """Return the mean accuracy of the samples with the top merit, weighted by `share`."""
            won = (cast & (merit == merit.max(axis=1, keepdims=True))) * share
            total = won.sum(axis=1)
            return float(((won * right).sum(axis=1) / np.where(total, total, 1)).mean())

        ones = np.ones(cast.shape)
        count = support(ones)
        of_group = 1 / np.maximum(count, 1)
        return {
            "majority": winners(count, of_group),
            "weighted": winners(support(weight), of_group),
            "best_of_n": winners(weight * cast, ones),
        }


def votes(results: RunResults) -> dict[str, float]:
    """Return the accuracy of each way of voting, using all of the run's samples."""
    return Ballots.of(results).accuracy(list(range(results.run.samples)))


def pass_at(samples: int, right: int, k: int) -> float:
    """Return the chance that k of the samples, drawn without replacement, include a right one."""
    return 1 - comb(samples - right, k) / comb(samples, k)


def curves(results: RunResults) -> dict[int, dict[str, float]]:
    """Return each vote's accuracy and `pass_at_k`, for k = 1, 2, 4 and so on up to all samples."""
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
        accuracies = [ballots.accuracy(subset) for subset in subsets]
        found[k] = {
            name: sum(accuracy[name] for accuracy in accuracies) / len(accuracies) for name in VOTES
        }
        found[k]["pass_at_k"] = sum(pass_at(size, right, k) for right in rights) / len(rights)
    return found
