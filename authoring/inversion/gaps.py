"""Why some of a funnel's counts are unknown, and what the author can do about it."""

from collections import defaultdict
from dataclasses import dataclass

from authoring.inversion.funnel import NARROW_IT, NOT_ALONE, SPLIT, Funnel
from authoring.outside.graph.plans import TOO_BROAD
from schemas.draft import Draft


@dataclass(frozen=True)
class Gap:
    message: str
    may_pass: bool
    """Whether counting again could help."""


def unknown_counts(draft: Draft, funnel: Funnel) -> list[Gap]:
    """One gap for each cause: the total's first, then those of the counts beside the clues."""
    if not funnel.tally:
        return []
    total = funnel.tally.count.problem
    clues: dict[str, list[str]] = defaultdict(list)
    for number, clue in enumerate(draft.clues, 1):
        if step := funnel.steps.get(clue.id):
            counts = filter(None, (step.alone, step.so_far, step.without))
            for problem in {count.problem for count in counts} - {"", total}:
                clues[problem].append(str(number))
    messages = {}
    if total:
        advice = "" if total in (SPLIT, funnel.interruption) else f" {NARROW_IT}"
        messages[total] = f"The total is unknown. {total}{advice}"
    for problem, numbers in sorted(clues.items()):
        which = f"clues {', '.join(numbers)}" if len(numbers) > 1 else f"clue {numbers[0]}"
        messages[problem] = f"A count beside {which} is unknown, which blocks nothing. {problem}"
    lasting = (TOO_BROAD, SPLIT, NOT_ALONE.problem)
    return [Gap(message, problem not in lasting) for problem, message in messages.items()]
