"""What checks say."""

from typing import Literal

from pydantic import Field

from schemas.base import Model

CheckName = Literal[
    "wording", "anchor", "evidence", "unique", "search", "models", "verification", "reviewers"
]
"""The checks, cheapest first. Each is declared in its module of `authoring/rules/gate/`."""
Status = Literal["passed", "failed", "inconclusive", "not_run", "stale", "waived"]
Stage = Literal["draft", "checking", "in_review", "needs_work", "ready", "retired"]


class Finding(Model):
    """One thing that is wrong, or worth a look."""

    code: str
    message: str
    blocking: bool = True
    about: str = Field(default="", description="Tells it from other findings with this code.")
    span: tuple[int, int] | None = Field(default=None, description="Where, in the question.")
    dismissed_by: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return f"{self.code}:{self.about}"

    @property
    def stands(self) -> bool:
        """It blocks, and has not been dismissed by two people."""
        return self.blocking and len(self.dismissed_by) < 2


class Result(Model):
    status: Status
    reason: str
    waits: bool = Field(default=False, description="Only other people can move it on.")
    findings: tuple[Finding, ...] = ()

    @property
    def clears(self) -> bool:
        return self.status in ("passed", "waived")


Gate = dict[CheckName, Result]
"""The result of every check that the protocol demands, cheapest first."""
