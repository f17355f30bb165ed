"""Explains why some of a funnel's counts are unknown, and what the author can do about it."""

from collections import defaultdict
from dataclasses import dataclass

from authoring.inversion.funnel import NARROWING_ADVICE, Funnel
from authoring.outside.graph.asks import Cause
from schemas.draft import Draft

_LASTING = (Cause.TOO_BROAD, Cause.SPLIT_GRAPH, Cause.NOT_ALONE)
"""The causes that counting again does not remove."""


@dataclass(frozen=True)
class Gap:
    """A message to the author about counts that are unknown for the same reason."""

    message: str
    is_worth_retrying: bool
    """Whether counting again could help."""


def unknown_counts(draft: Draft, funnel: Funnel) -> list[Gap]:
    """Return one gap for each reason why counts are unknown, with the total's reason first."""
    if not funnel.tally:
        return []
    gaps = []
    if total_problem := funnel.tally.count.problem:
        message = f"The total is unknown. {total_problem}"
        if funnel.total_cause not in (Cause.SPLIT_GRAPH, Cause.INTERRUPTED):
            message += f" {NARROWING_ADVICE}"
        gaps.append(Gap(message, funnel.total_cause not in _LASTING))
    clue_numbers: dict[tuple[str, bool], list[str]] = defaultdict(list)
    for number, clue in enumerate(draft.clues, 1):
        failures = funnel.failures.get(clue.id, ())
        for reason in {(found.count.problem, found.cause not in _LASTING) for found in failures}:
            clue_numbers[reason].append(str(number))
    for (problem, is_temporary), numbers in sorted(clue_numbers.items()):
        if problem != total_problem:  # The total's message has given that reason already.
            which = f"clues {', '.join(numbers)}" if len(numbers) > 1 else f"clue {numbers[0]}"
            message = f"A count beside {which} is unknown, which blocks nothing. {problem}"
            gaps.append(Gap(message, is_temporary))
    return gaps
