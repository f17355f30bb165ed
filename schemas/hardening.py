"""The steps that a run of the hardening loop records. Its rounds are derived from them."""

from typing import Annotated, Literal

from pydantic import Field

from schemas.base import Model
from schemas.draft import Draft

WeaknessKind = Literal[
    "problem", "evidence", "giveaway", "memory", "search", "second answer", "objection"
]
"""The tests that can object to a draft, in the order in which the loop runs them."""
HardeningOutcome = Literal[
    "hard", "too well known", "not mended", "budget", "inconclusive", "stopped"
]
"""How a run ended. `not mended` is for a flaw that edits did not remove, such as a second answer,
and `budget` for rounds that ran out. An `inconclusive` or `stopped` run can be resumed."""


class Weakness(Model):
    """What gave way in a draft."""

    kind: WeaknessKind
    text: str = Field(description="What happened, for the author and the co-author to read.")
    detail: str = Field(default="", description="More of it, such as a solver's explanation.")
    resistance: int = Field(
        default=0, description="How well the draft held out, compared within one kind."
    )
    second_answers: tuple[str, ...] = ()


class RunBegun(Model):
    """A run's first draft and its budget. A resumed run may be given another budget."""

    step: Literal["begun"] = "begun"
    draft: Draft
    most_rounds: int


class DraftTested(Model):
    """What the tests found in a round's draft. Round 0 is the start."""

    step: Literal["tested"] = "tested"
    round: int
    weakness: Weakness | None = Field(description="None if the draft passed every test.")


class EditWritten(Model):
    """The co-author's reply in one round, as it was verified."""

    step: Literal["written"] = "written"
    round: int
    base: int = Field(description="The round whose draft it edits.")
    gave_way: Weakness
    draft: Draft | None = Field(description="None if the reply held no outline.")
    note: str = ""
    problems: tuple[str, ...] = Field(default=(), description="Those that its base did not have.")


class EditRuled(Model):
    """Whether a round's edit stands. A kept edit may later be undone."""

    step: Literal["ruled"] = "ruled"
    round: int
    status: Literal["kept", "refused", "undone"]
    why: str


class OpinionGiven(Model):
    """A model's readable reply to one of the loop's own prompts, kept so that it is paid once."""

    step: Literal["opinion"] = "opinion"
    prompt: str = Field(description="A digest of the model and the prompt.")
    text: str


class CallPaid(Model):
    """One request to a model, counted towards a round."""

    step: Literal["paid"] = "paid"
    round: int
    input_tokens: int
    output_tokens: int
    cost: float | None = Field(description="In US dollars, if its price is known.")


class RunEnded(Model):
    """How a run ended, or why it broke off."""

    step: Literal["ended"] = "ended"
    outcome: HardeningOutcome
    reason: str
    is_unusable_reply: bool = False
    """Whether it broke off because one reply was of no use, and not because of an outage."""


class ResultAwaited(Model):
    """Whoever asked for a run on Write waits for its result, or has now taken or left it."""

    step: Literal["awaited"] = "awaited"
    is_awaited: bool


Step = (
    RunBegun
    | DraftTested
    | EditWritten
    | EditRuled
    | OpinionGiven
    | CallPaid
    | RunEnded
    | ResultAwaited
)


class HardeningStep(Model):
    """One step of the hardening loop. The record's key is the id of the run.

    No check reads it, and releases and exports leave it out.
    """

    kind: Literal["hardening"] = "hardening"
    step: Annotated[Step, Field(discriminator="step")]
