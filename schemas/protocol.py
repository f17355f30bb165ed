"""Protocols, which say what a set demands of a question before release, and their presets."""

from typing import Literal

from pydantic import Field

from schemas.base import Model

Mode = Literal["closed-book", "web-search", "agent"]
"""How a model tries a question: with no tools, its provider's search, or Backtrail's tools."""


class Protocol(Model):
    """The requirements that a question must meet. The defaults are the `browsecomp` preset."""

    name: str = Field(default="browsecomp", min_length=1)
    anchor: Literal["seed", "video", "none"] = Field(
        default="seed", title="Where a question must start"
    )
    publishers: int = Field(default=1, ge=0, title="Independent publishers for each clue")
    variety: int = Field(default=1, ge=1, le=4, title="Modalities, formats and kinds of access")
    funnel: bool = Field(default=True, title="The clues must leave the answer alone")
    searches: int = Field(default=5, ge=0, le=20, title="Searches that must not show the answer")
    closed_book: bool = Field(default=True, title="A closed-book model must have tried")
    searching: bool = Field(default=True, title="A model that searches must have tried")
    samples: int = Field(default=1, ge=0, le=64, title="Tries for each model on the panel")
    model_rate: float = Field(
        default=0, ge=0, lt=1, title="Share of its tries that a model may solve"
    )
    approvals: int = Field(default=1, ge=0, title="Approvals by verifiers")
    attempts: int = Field(default=5, ge=0, title="Blind attempts by people")
    minutes: float = Field(default=10, gt=0, le=7 * 24 * 60, title="Minutes for an attempt")
    least_effort: float = Field(
        default=0.5, ge=0, le=1, title="Share of that time before a miss counts"
    )
    solve_rate_below: float = Field(default=0.4, gt=0, le=1, title="The solve rate must be below")


PRESETS = {
    protocol.name: protocol
    for protocol in (
        Protocol(),
        Protocol(name="opends", anchor="video", publishers=2, variety=2, approvals=2),
        Protocol(
            name="difficulty-only",
            anchor="none",
            publishers=0,
            funnel=False,
            closed_book=False,
            searching=False,
            approvals=0,
        ),
        Protocol(name="small-team", attempts=3),
        Protocol(name="solo", approvals=0, attempts=0),
    )
}
