"""What is stored by RACE, which scores a report against a reference, and by people's ratings."""

from typing import Annotated

from pydantic import Field

from schemas.base import Model
from schemas.reports import Dimension

MAX_SCORE = 10
"""The highest score that a judge or a person can give."""
Points = Annotated[float, Field(ge=0, le=MAX_SCORE, allow_inf_nan=False)]


class Marks(Model):
    """The scores that the judge gave to a report and to its reference on one criterion."""

    report: Points
    reference: Points
    reason: str = ""


class Comparison(Model):
    """A judge's scores for one report against its reference, read in one of the two orders."""

    system: str
    task: int
    judge: str
    swapped: bool = Field(
        default=False, description="Whether the judge was given the reference first."
    )
    version: str = Field(default="", description="What the judge's service called the model.")
    marks: tuple[Marks, ...] = Field(
        default=(), description="One for each of the task's criteria, or empty."
    )
    in_parts: bool = Field(
        default=False,
        description="Whether the texts were too long, so that the judge scored its notes on them.",
    )
    problem: str = ""


class Notes(Model):
    """A judge's notes on one part of a long report."""

    text: str


class Rating(Model):
    """One person's scores for one report."""

    points: dict[Dimension, Points] = Field(min_length=4)


class Shown(Model):
    """A record that a person saw which system wrote a task's report, so cannot rate it blind."""

    task: int
