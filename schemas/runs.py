"""Evaluation runs, in which a solver answers a release's questions, and what their graders see."""

from datetime import datetime

from pydantic import Field, JsonValue

from schemas.base import Model, new_id
from schemas.records import Solver


class Run(Model):
    """One evaluation of a solver on a release, or of a file of predictions, with its settings."""

    id: str = Field(default_factory=new_id)
    name: str = Field(description="The name that the leaderboard shows.")
    set: str
    release: int | None = Field(
        description="None if the run holds predictions for unchecked drafts."
    )
    solver: Solver | None = Field(description="None if the run's predictions came from a file.")
    samples: int = Field(ge=1, description="How many times each question is tried.")
    cap: float | None = Field(default=None, description="In US dollars.")
    settings: dict[str, JsonValue] = Field(default={}, description="All that it ran with; no key.")
    by: str
    started_at: datetime
    questions: int = 0
    revisions: dict[str, int] = Field(
        default={},
        description="The revision of each question, by id. It is kept only for unchecked drafts.",
    )
    hidden: bool = Field(
        default=False, description="Whether it is left out of the leaderboard and the findings."
    )
    columns: dict[str, str] = Field(
        default={}, description="The columns of its file that were read as `id` and as `answer`."
    )
    warning: str = Field(default="", description="Why its file may be a copy of the key.")

    @property
    def columns_read(self) -> str:
        """The sentence that tells a person which columns were read, or "" if that is not known."""
        template = "Read the ids from {id!r}, and the predictions from {answer!r}."
        return template.format(**self.columns) if self.columns else ""


class Answered(Model):
    """A solver's answer with its question and the accepted answers: all that a grader is shown."""

    id: str = Field(description="The question's id.")
    question: str
    answers: tuple[str, ...]
    candidate: str
    reply: str = Field(default="", description="The whole reply, if the answer came in one.")
    is_whole_reply: bool = Field(
        default=False, description="Whether the candidate is that reply, and not its answer."
    )


class Judgement(Answered):
    """What a verdict in a run was given on, and which judge model, if any, gave it."""

    judge: str = Field(default="", description="`provider:name`; empty for a person's verdict.")
    rules_version: int = 1
