"""Report tasks, and the reports that systems write for them."""

from typing import Annotated, Literal, get_args

from pydantic import Field, JsonValue

from schemas.base import Model
from schemas.sets import OTHER_TOPIC

Dimension = Literal["comprehensiveness", "insight", "instruction_following", "readability"]
"""One of the four qualities on which a report is scored."""
DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)
Weight = Annotated[float, Field(ge=0, le=1_000_000, allow_inf_nan=False)]
REPORT_TOPICS = (
    "Science and technology",
    "Business and finance",
    "Software",
    "Health",
    "Education and work",
    "Law and policy",
    "History and society",
    "Arts and entertainment",
    "Travel and daily life",
    OTHER_TOPIC,
)


class Criterion(Model):
    """One thing that the judge looks for in a report, with its weight within its dimension."""

    criterion: str
    explanation: str = ""
    weight: Weight
    extra: dict[str, JsonValue] = Field(default={}, description="An imported file's other keys.")


class Task(Model):
    """One revision of a report task: a prompt, a reference report and criteria.

    It may be incomplete.
    """

    id: int = Field(
        ge=0,
        lt=2**31,
        description="The task's number within its set, by which reports and scores refer to it.",
    )
    prompt: str = ""
    topic: str = ""
    language: str = "en"
    reference: str = Field(
        default="",
        description="The report that others are compared with. By definition it scores 50.",
    )
    weights: dict[Dimension, Weight] = Field(default={})
    criteria: dict[Dimension, tuple[Criterion, ...]] = Field(default={})
    machine_drafted: bool = Field(default=False, description="A model proposed its criteria.")


class Report(Model):
    """The article that one system wrote for one task."""

    system: str = Field(
        description="The name of the system that wrote it, as the leaderboard shows it."
    )
    task: int
    article: str = Field(description="The report's text, with its citations.")
