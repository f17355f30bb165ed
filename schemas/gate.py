"""The names and results of checks. The gate is all the checks that a set's protocol demands."""

from typing import Literal

from pydantic import Field

from schemas.base import Model

CheckName = Literal[
    "wording", "anchor", "evidence", "unique", "search", "models", "verification", "reviewers"
]
"""The checks, cheapest first. Each is declared in its module of `authoring/rules/gate/`."""
Status = Literal["passed", "failed", "inconclusive", "not_run", "stale", "waived"]
"""The outcome of one check. `stale` means that its records are all for an earlier revision."""
Stage = Literal["draft", "checking", "in_review", "needs_work", "ready", "retired"]
"""How far a question has got on its way to release. It is derived from the question's records."""


class Finding(Model):
    """One problem that a check found in a question. If it is not `blocking`, it is only advice."""

    code: str
    message: str
    blocking: bool = True
    about: str = Field(
        default="",
        description="What the finding concerns, which distinguishes it from others with the same "
        "code.",
    )
    span: tuple[int, int] | None = Field(
        default=None,
        description="The start and end of the words concerned, in the question's text.",
    )
    dismissed_by: tuple[str, ...] = Field(
        default=(), description="The people who said that the finding is a coincidence."
    )

    @property
    def id(self) -> str:
        return f"{self.code}:{self.about}"

    @property
    def blocks_release(self) -> bool:
        """Whether the finding is blocking, and has not been dismissed by two people."""
        return self.blocking and len(self.dismissed_by) < 2


class Result(Model):
    """The outcome of one check on one question, with the reason for it."""

    status: Status
    reason: str
    waits: bool = Field(
        default=False,
        description="Whether the check is waiting for other people, such as verifiers.",
    )
    findings: tuple[Finding, ...] = ()

    @property
    def allows_release(self) -> bool:
        """Whether the result allows the question to be released."""
        return self.status in ("passed", "waived")


Gate = dict[CheckName, Result]
"""The result of every check that the protocol demands, cheapest first."""
