"""What happened to a question. Records are only ever added, and everything else is derived."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from schemas.base import Model, PartId
from schemas.gate import CheckName, Status
from schemas.pattern import Count
from schemas.protocol import Mode
from schemas.sources import FirstPage

Channel = Literal["page text", "transcript", "frames"]
ReverseKind = Literal["evidence", "second answer", "given the answer"]
Point = Literal["evidence", "unique", "stable", "clear"]
Grade = Literal["correct", "incorrect", "unsure"]
Thinking = Literal["off", "low", "medium", "high"]


class Solver(Model):
    """A member of the panel, or a chat product whose reply was pasted in."""

    name: str
    model: str = Field(description="`provider:name`; empty for a pasted reply.")
    mode: Mode
    sees: bool = Field(default=False, description="It takes images.")

    @property
    def label(self) -> str:
        return f"{self.name} ({self.mode}{'' if self.model else ', pasted'})"


class Call(Model):
    """One use of a tool by a model: ours, or its provider's search."""

    tool: str
    arguments: dict[str, str] = Field(default_factory=dict)
    seconds: float = 0
    result: str = Field(default="", description="The start of what came back.")
    urls: tuple[str, ...] = Field(default=(), description="The pages that it found or opened.")
    failure: str = ""
    marks: tuple[str, ...] = Field(
        default=(), description="Whatever in the whole result has the form of a canary."
    )


class Reply(Model):
    """A model's attempt. With a `problem` it is inconclusive, and never a miss."""

    kind: Literal["reply"] = "reply"
    solver: Solver
    with_video: bool = False
    footage: str = Field(default="", description="A digest of what it was shown of the video.")
    prompt: str = ""
    text: str = ""
    answer: str = ""
    confidence: float | None = None
    problem: str = ""
    model_version: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = Field(default=None, description="In US dollars, if its price is known.")
    trace: tuple[Call, ...] = ()
    ended: Literal["by choice", "call limit", "time limit"] = "by choice"
    seconds: float | None = Field(default=None, description="Its wall time, if that is known.")
    thinking: Thinking | None = Field(
        default=None, description="The level of reasoning that was asked for, if any was."
    )
    reasoned: bool = Field(default=False, description="The response showed signs of reasoning.")

    @property
    def reasoning_label(self) -> str:
        """The reasoning that was asked for, in words, and whether the response bore it out."""
        if not self.solver.model or (self.problem and not self.model_version):
            return "reasoning unknown"  # it was made elsewhere, or no response came
        if self.thinking in (None, "off"):
            asked = "reasoning turned off" if self.thinking else "reasoning not asked for"
            return f"{asked}, but some seen" if self.reasoned else asked
        asked = f"{self.thinking} reasoning"
        return asked if self.reasoned else f"{asked} asked for, but none seen"


class ReverseTest(Model):
    """A model's reply when it was given the evidence, or the key itself."""

    kind: Literal["reverse"] = "reverse"
    test: ReverseKind
    reply: Reply
    grade: Grade


class Sent(Model):
    """The question went to an outside service, in a way that leaves no other record."""

    kind: Literal["sent"] = "sent"
    service: str


class Guess(Model):
    """A model's try at naming a video's anchor from one part of it."""

    kind: Literal["guess"] = "guess"
    solver: Solver
    channel: Channel
    clip: tuple[float, float]
    shown: str = Field(description="A digest of what it was given.")
    text: str = ""
    names_it: bool = False
    problem: str = ""


class Sighting(Model):
    """Something of the question's that a search brought up."""

    what: Literal["answer", "node", "source"]
    name: str = Field(description="As the question has it; for a source, its id.")
    place: str
    about: str = Field(default="", description="A digest of the place, for a dismissal to name.")


class ResultsPage(Model):
    """The first page for one search, or the `problem` that kept it away."""

    kind: Literal["results"] = "results"
    query: str
    page: FirstPage | None = None
    problem: str = ""
    pasted: bool = False
    withheld: int = Field(default=0, description="How many hits were scanned and not stored.")
    scanned_for: tuple[str, ...] | None = Field(
        default=None, description="The answers looked for in text that was not stored, if any was."
    )
    seen: tuple[Sighting, ...] = Field(default=(), description="What that text showed.")
    unread: tuple[str, ...] = Field(default=(), description="Results that could not be read.")


class ClockStart(Model):
    """A person was handed the question to solve."""

    kind: Literal["clock"] = "clock"
    study: str = Field(default="", description="Its id; empty for an attempt at the gate.")


class Attempt(Model):
    """A person's attempt."""

    kind: Literal["attempt"] = "attempt"
    person: str
    outcome: Literal["answered", "gave_up", "timed_out", "skipped", "abandoned"]
    answer: str = ""
    seconds: float = Field(ge=0, allow_inf_nan=False)
    confidence: int | None = Field(default=None, ge=0, le=100)
    source: str = Field(default="", description="Where the solver found the answer.")
    other: str = Field(default="", description="A second answer that they say fits as well.")
    study: str = Field(default="", description="Its id, which is then also the record's key.")


class Tally(Model):
    """What all the counted clues leave together."""

    kind: Literal["tally"] = "tally"
    graph: str
    count: Count
    fits: bool | None = Field(default=None, description="Whether the intended item is among them.")
    without_video: Count | None = Field(default=None, description="If the anchor were unknown.")


class Verdict(Model):
    """Whether a solver's answer is the answer. A person outranks the judge, and it the rules."""

    kind: Literal["verdict"] = "verdict"
    candidate: str
    grade: Grade
    grader: Literal["rules", "judge", "person"]
    final: bool = Field(default=False, description="A rule's `incorrect` that needs no judge.")
    reason: str = ""


class Support(Model):
    """The judge's word on whether a quote supports what it is cited for."""

    kind: Literal["support"] = "support"
    verdict: Literal["supported", "unsupported", "unknown"]
    reason: str = ""
    problem: str = Field(default="", description="Why the judge could not be asked, or read.")


class Tick(Model):
    """A verifier accepts one claim about a source."""

    kind: Literal["tick"] = "tick"


class Recheck(Model):
    """What became of a source's address."""

    kind: Literal["recheck"] = "recheck"
    status: Literal["unchanged", "changed but still quoted", "quote gone", "dead", "could not ask"]
    detail: str = ""


class Submission(Model):
    """The author sent the question to review."""

    kind: Literal["submission"] = "submission"


class Vote(Model):
    kind: Literal["vote"] = "vote"
    approves: bool
    comment: str = ""
    rejects: bool = Field(default=False, description="It is past mending, not merely returned.")
    on_clues: dict[PartId, str] = Field(default_factory=dict)
    ticked: tuple[Point, ...] = Field(default=(), description="Of the checklist.")
    revision: int = 0
    settles: bool = Field(default=False, description="A lead's last word on a split.")


class PassVerdict(Model):
    """What a verification pass made of the question. Its key is the pass's id."""

    kind: Literal["pass"] = "pass"
    outcome: Literal["sound", "repaired", "rejected"]
    comment: str = ""


class Assignment(Model):
    """A lead asks one person to verify the question. With no person, anybody may again."""

    kind: Literal["assignment"] = "assignment"
    person: str


class Hunt(Model):
    """Somebody looked for a second answer, and found none."""

    kind: Literal["hunt"] = "hunt"
    where: str


class Dismissal(Model):
    """One person's word that a finding is a coincidence. It takes two."""

    kind: Literal["dismissal"] = "dismissal"
    finding: str
    reason: str


class Waiver(Model):
    kind: Literal["waiver"] = "waiver"
    check: CheckName
    status: Status = Field(description="What the check said when the lead waived it.")
    reason: str


class Rival(Model):
    kind: Literal["rival"] = "rival"
    answer: str
    note: str = ""
    blind: bool = Field(default=False, description="A solver's, who could not know the key.")


class Ruling(Model):
    """A rival does not fit this clue. (Accepting it instead makes it an alias in the draft.)"""

    kind: Literal["ruling"] = "ruling"
    answer: str
    clue: PartId | None = Field(description="None where the question has no clues of its own.")
    reason: str = ""


class Carry(Model):
    """A lead's word that the records of an earlier wording hold for this one."""

    kind: Literal["carry"] = "carry"
    wording: str
    reason: str


class Arrival(Model):
    """The question was written elsewhere. Its author here only imported it."""

    kind: Literal["arrival"] = "arrival"


class History(Model):
    """Records that came with an imported question. They count for nothing while they are here."""

    kind: Literal["history"] = "history"
    records: tuple["Record", ...]


class Acceptance(Model):
    """A lead vouches for the history. Its records follow, as the question's own."""

    kind: Literal["acceptance"] = "acceptance"


class Retirement(Model):
    kind: Literal["retirement"] = "retirement"
    retired: bool


Body = (
    Reply
    | ReverseTest
    | Sent
    | Guess
    | ResultsPage
    | ClockStart
    | Attempt
    | Tally
    | Verdict
    | Support
    | Tick
    | Recheck
    | Submission
    | Vote
    | PassVerdict
    | Assignment
    | Hunt
    | Dismissal
    | Waiver
    | Rival
    | Ruling
    | Carry
    | Arrival
    | History
    | Acceptance
    | Retirement
)


class Record(Model):
    key: str = Field(description="A digest of what the record is about; empty for any revision.")
    by: str
    at: datetime
    body: Annotated[Body, Field(discriminator="kind")]
