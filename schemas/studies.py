"""Human studies, which measure how people do on a release under a time limit of their own."""

from typing import Literal

from pydantic import Field

from schemas.base import Model

Tier = Literal["low", "medium", "high"]
"""A question's difficulty in a study. `high` means that nobody solved it."""
Ending = Literal["solved", "wrong", "gave up", "out of time", "ungraded"]
"""How one attempt in a study ended."""
WEEK_IN_MINUTES = 7 * 24 * 60
"""A week in minutes.

It is the longest time limit, and an attempt with no limit is taken as abandoned after it.
"""


class Study(Model):
    """The settings of one human study, and the revisions that it covers."""

    id: str
    release: int
    minutes: float | None = Field(
        gt=0, le=WEEK_IN_MINUTES, description="The time limit for an attempt, or None for no limit."
    )
    attempts: int = Field(ge=1, description="How many attempts are wanted for each question.")
    least_minutes: float = Field(
        description="An attempt that is given up sooner than this does not count."
    )
    judge: bool = Field(
        description="Whether an answer waits for a verdict when the rules cannot be sure that it "
        "is wrong."
    )
    revisions: dict[str, int] = Field(description="The released revision of each question, by id.")
