"""How well stated confidence matches accuracy."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from authoring.evaluation.results import Sample

_BINS = 10


class Bin(NamedTuple):
    """The answers in one range of confidence: their mean confidence, accuracy and number."""

    confidence: float
    accuracy: float
    answers: int


@dataclass(frozen=True)
class Calibration:
    """The gap between a solver's stated confidence and its accuracy, on a scale of 0 to 1.

    `rms` is the root mean square of the bins' gaps, and `ece` (expected calibration error) their
    mean. Each bin is weighted by its number of answers, and none is left out.
    """

    bins: tuple[Bin, ...]
    answers: int
    rms: float
    ece: float


def calibration(samples: Iterable[Sample]) -> Calibration | None:
    """Measure calibration over the graded answers that state a confidence, or None if none do."""
    by_bin: dict[int, list[tuple[float, bool]]] = defaultdict(list)
    for sample in samples:
        percent = sample.reply.confidence
        # A reply with a problem is graded only if it is right, so counting those would flatter.
        graded = sample.outcome in ("correct", "incorrect") and not sample.reply.problem
        if percent is not None and graded:
            number = min(int(percent * _BINS / 100), _BINS - 1)
            by_bin[number].append((percent / 100, sample.outcome == "correct"))
    bins = tuple(
        Bin(
            fmean(confidence for confidence, _ in pairs),
            fmean(is_correct for _, is_correct in pairs),
            len(pairs),
        )
        for _, pairs in sorted(by_bin.items())
    )
    if not bins:
        return None
    gaps = [abs(bin_.confidence - bin_.accuracy) for bin_ in bins]
    sizes = [bin_.answers for bin_ in bins]
    rms = sqrt(fmean([gap**2 for gap in gaps], sizes))
    return Calibration(bins, sum(sizes), rms, fmean(gaps, sizes))
