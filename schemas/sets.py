"""Sets of questions, the roles that people have in them, and their releases."""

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
"""The part of a release that a question is in: the one to publish, or the one to keep back."""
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
    """A named group of questions or report tasks that share a protocol, language and topics."""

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
    """One question as it goes into a release or an export: a revision, and its check results."""

    id: str
    revision: int
    draft: Draft
    gate: Gate
    not_counted: tuple[str, ...] = Field(description="The clues that no graph could count.")
    records: tuple[Record, ...] = Field(default=(), description="People are pseudonymous here.")
    tier: Tier | None = Field(
        default=None,
        description="The question's difficulty, from a human study of an earlier release.",
    )
    split: Split | None = None

    @property
    def unmet(self) -> dict[CheckName, Status]:
        """The status of each check that is neither passed nor waived."""
        return {
            name: result.status for name, result in self.gate.items() if not result.allows_release
        }

    @property
    def waived(self) -> list[str]:
        """The names of the checks that a lead waived."""
        return [name for name, result in self.gate.items() if result.status == "waived"]

    @property
    def verified(self) -> bool:
        """Whether the verification check passed, as opposed to being waived or not demanded."""
        return "verification" in self.gate and self.gate["verification"].status == "passed"


class CoAuthoring(Model):
    """The part that models had in writing and hardening some questions."""

    written_by: dict[str, int] = Field(description="How many questions each model wrote in.")
    hardened_against: dict[str, int] = Field(
        description="How many questions each model tried while they were hardened."
    )
    hardened: int = Field(description="How many questions were hardened against any model.")
    wordings_tried: int = Field(description="How many wordings of them those models were given.")


class Edition(Model):
    """The description of a release, without its questions or answers.

    If `release` is None, it describes a set's unchecked drafts instead.
    """

    set: QuestionSet
    release: int | None
    made_at: datetime
    held_back: dict[str, dict[CheckName, Status]] = Field(
        default={},
        description="For each question left out, by id, the checks that it did not meet.",
    )
    written: int = Field(default=0, description="How many questions the set had, retired ones too.")
    fell: dict[CheckName, int] = Field(
        default={},
        description="For each check, how many of the questions left out had it as their first "
        "failure.",
    )
    public_share: float | None = Field(
        default=None,
        description="The share of the questions that is public, or None if there are no splits.",
    )
    digest: str = Field(
        default="", description="A digest that is the same for releases with the same contents."
    )
    corrected: dict[str, int] = Field(
        default={},
        description="For each question that is left out, but whose answers have changed since an "
        "earlier release, by id, the revision that has the new answers.",
    )
    rules_version: int = Field(
        default=1, description="The version of the rules that its questions were checked under."
    )
    co_authoring: CoAuthoring | None = Field(
        default=None, description="None for drafts, and for a release of an earlier Backtrail."
    )

    @property
    def title(self) -> str:
        return f"release {self.release}" if self.release else "unchecked drafts"
