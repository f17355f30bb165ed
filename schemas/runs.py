"""Runs of a solver over a release."""

from datetime import datetime

from pydantic import Field, JsonValue

from schemas.base import Model, new_id
from schemas.records import Solver


class Run(Model):
    id: str = Field(default_factory=new_id)
    name: str = Field(description="As the leaderboard shows it.")
    set: str
    release: int | None = Field(description="None: predictions for unchecked drafts.")
    solver: Solver | None = Field(description="None: its predictions came in a file.")
    samples: int = Field(ge=1, description="For each question.")
    cap: float | None = Field(default=None, description="In US dollars.")
    settings: dict[str, JsonValue] = Field(default={}, description="All that it ran with; no key.")
    by: str
    started_at: datetime
    questions: int = 0
    revisions: dict[str, int] = Field(default={}, description="By id; only for unchecked drafts.")


class Answered(Model):
    """All that a grader is shown."""

    id: str = Field(description="The question's.")
    question: str
    answers: tuple[str, ...]
    candidate: str


class Judgement(Answered):
    judge: str = Field(default="", description="`provider:name`; empty for a person's verdict.")
