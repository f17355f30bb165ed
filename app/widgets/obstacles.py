"""This module words what holds a question back.

A check's title says what it demands, such as “Verified”, and so reads backwards as a reason.
"""

from collections.abc import Mapping
from typing import NamedTuple


class ObstacleWords(NamedTuple):
    """What to say of a question that has not cleared one check."""

    failed: str
    pending: str
    """For a check that has not run, is out of date or is undecided."""
    after_failure: str
    """The next move."""


_HARDEN = "The author makes it harder, or retires it."
OBSTACLES = {
    "wording": ObstacleWords(
        "Its wording leaks or is unfinished", "Wording not checked yet", "The author rewords it."
    ),
    "anchor": ObstacleWords(
        "Its anchor falls short", "Anchor not settled yet", "The author settles it on Write."
    ),
    "evidence": ObstacleWords(
        "Its evidence falls short",
        "Evidence not confirmed yet",
        "The author cites what is missing.",
    ),
    "unique": ObstacleWords(
        "The clues do not lead to one answer",
        "Other answers not ruled out yet",
        "The author mends the clues, or rules the rival out.",
    ),
    "search": ObstacleWords(
        "A search finds it", "Searches not finished yet", "The author makes the clues broader."
    ),
    "models": ObstacleWords("A model solved it", "No result from the models yet", _HARDEN),
    "verification": ObstacleWords(
        "A verifier returned it", "Not verified yet", "The author mends it, and sends it again."
    ),
    "reviewers": ObstacleWords(
        "Too many people solved it", "Blind attempts not finished yet", _HARDEN
    ),
}


def obstacle_words(check: str, status: str) -> str:
    """Say what a check with this status holds against a question."""
    return OBSTACLES[check].failed if status == "failed" else OBSTACLES[check].pending


def describe_obstacles(unmet: Mapping[str, str]) -> str:
    """Word each check that failed, or else the first unmet one. `unmet` has their statuses."""
    failed = [check for check, status in unmet.items() if status == "failed"]
    return " · ".join(obstacle_words(check, unmet[check]) for check in failed or list(unmet)[:1])
