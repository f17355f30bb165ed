"""Sets, their people and their releases."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from schemas.base import Model
from schemas.draft import Draft
from schemas.gate import CheckName, Gate, Status
from schemas.protocol import Protocol
from schemas.records import Record
from schemas.studies import Tier

Role = Literal["lead", "author", "reviewer"]
Split = Literal["public", "private"]
ServiceLimit = Literal["questions", "nothing"]
"""All that a set lets an outside service see: questions without answers or trails, or nothing."""
OTHER_TOPIC = "Other"
TOPICS = (
    "Film and TV",
    "Science and technology",
    "Art",
    "History",
    "Sports",
    "Music",
    "Video games",
    "Geography",
    "Politics",
    OTHER_TOPIC,
)


class QuestionSet(Model):
    name: str
    protocol: Protocol
    kind: Literal["questions", "reports"] = "questions"
    language: str = "en"
    topics: tuple[str, ...] = TOPICS
    quotas: dict[str, int] = Field(default={}, description="How many are wanted, by topic.")
    guidelines: str = ""
    service_limits: dict[str, ServiceLimit] = Field(
        default={}, description="What each named service may see. Any other may see everything."
    )


class Entry(Model):
    """One revision, with what the gate said of it."""

    id: str
    revision: int
    draft: Draft
    gate: Gate
    not_counted: tuple[str, ...] = Field(description="The clues that no graph could count.")
    records: tuple[Record, ...] = Field(default=(), description="People are pseudonymous here.")
    tier: Tier | None = Field(default=None, description="From a study of an earlier release.")
    split: Split | None = None

    @property
    def unmet(self) -> dict[CheckName, Status]:
        return {name: result.status for name, result in self.gate.items() if not result.clears}

    @property
    def waived(self) -> list[str]:
        return [name for name, result in self.gate.items() if result.status == "waived"]

    @property
    def verified(self) -> bool:
        return "verification" in self.gate and self.gate["verification"].status == "passed"


class Edition(Model):
    """A release without its entries; with no number, a set's unchecked drafts. It has no answer."""

    set: QuestionSet
    release: int | None
    made_at: datetime
    held_back: dict[str, dict[CheckName, Status]] = Field(
        default={}, description="By id, the checks that were not met."
    )
    written: int = Field(default=0, description="How many questions the set had, retired ones too.")
    fell: dict[CheckName, int] = Field(
        default={}, description="Of those left out, how many failed each check first."
    )
    public_share: float | None = Field(default=None, description="None: it has no splits.")
    digest: str = Field(default="", description="The same for releases with the same contents.")

    @property
    def title(self) -> str:
        return f"release {self.release}" if self.release else "unchecked drafts"
