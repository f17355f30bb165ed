"""The kinds of record, each of which says one thing that happened to a question.

Records are only ever added. The results of checks, and a question's stage, are derived from them.
"""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from schemas.base import Model, PartId
from schemas.gate import CheckName, Status
from schemas.grid import GridCell, GridEntry, GridSearch
from schemas.hardening import HardeningStep
from schemas.pattern import Count
from schemas.protocol import Mode
from schemas.sources import FirstPage

Channel = Literal["page text", "transcript", "frames"]
"""A part of a video that a model can be shown on its own."""
ReverseKind = Literal["evidence", "second answer", "given the answer"]
"""What a reverse test asks of a model: see `ReverseTest`."""
Point = Literal["evidence", "unique", "stable", "clear"]
"""An item on the checklist that a verifier ticks before approving."""
Grade = Literal["correct", "incorrect", "unsure"]
Thinking = Literal["off", "low", "medium", "high"]
"""How much reasoning a model is asked to do."""

RULES_VERSION = 2
"""The version of the rules that read replies and search results. Release 0.1.0 had version 1.

Raise it whenever a change could turn a stored pass into a failure. Every question is then read
again, and the verdicts of earlier rules stop counting.
"""


class Solver(Model):
    """A model that tries questions: one on the panel, or a chat product whose reply was pasted."""

    name: str
    model: str = Field(description="`provider:name`; empty for a pasted reply.")
    mode: Mode
    sees: bool = Field(default=False, description="Whether the model accepts images.")

    @property
    def label(self) -> str:
        return f"{self.name} ({self.mode}{'' if self.model else ', pasted'})"


class Call(Model):
    """One use of a tool by a model. The tool is one of Backtrail's, or its provider's search."""

    tool: str
    arguments: dict[str, str] = Field(default_factory=dict)
    seconds: float = 0
    result: str = Field(default="", description="The start of what came back.")
    urls: tuple[str, ...] = Field(default=(), description="The pages that it found or opened.")
    failure: str = ""
    marks: tuple[str, ...] = Field(
        default=(), description="The strings in the whole result that have the form of a canary."
    )
    names: dict[str, str] = Field(
        default_factory=dict,
        description="What could be names, dates or numbers in the result, one a line, by the "
        "address that showed them. The address is empty for text that belongs to no one page.",
    )
    has_all_names: bool = Field(
        default=False, description="Whether `names` covers all that the model was shown."
    )
    turn: int = Field(
        default=0, description="The model's response that asked for it, from 1; 0 if unknown."
    )


class Reply(Model):
    """A model's attempt at a question.

    If it has a `problem`, it is inconclusive and never a miss.
    """

    kind: Literal["reply"] = "reply"
    solver: Solver
    with_video: bool = False
    footage: str = Field(default="", description="A digest of what it was shown of the video.")
    prompt: str = ""
    text: str = ""
    answer: str = ""
    confidence: float | None = None
    problem: str = ""
    is_unusable: bool = Field(
        default=False, description="The problem lies in what the model replied, and is no outage."
    )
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
    rules_version: int = Field(default=1, description="The version of the rules when it came.")

    @property
    def reasoning_label(self) -> str:
        """A phrase for the reasoning that was asked for, and whether the response showed any."""
        if not self.solver.model or (self.problem and not self.model_version):
            return "reasoning unknown"  # it was made elsewhere, or no response came
        if self.thinking in (None, "off"):
            asked = "reasoning turned off" if self.thinking else "reasoning not asked for"
            return f"{asked}, but some seen" if self.reasoned else asked
        asked = f"{self.thinking} reasoning"
        return asked if self.reasoned else f"{asked} asked for, but none seen"


class ReverseTest(Model):
    """A model's reply when it was given help, which tests the answer and not the difficulty.

    In the `evidence` test it gets the cited quotes, and should reach the answer. In `second answer`
    it is told the answer, and looks for another. In `given the answer` it is told the answer, and
    looks for evidence.
    """

    kind: Literal["reverse"] = "reverse"
    test: ReverseKind
    reply: Reply
    grade: Grade


class ProbeReply(Model):
    """A model's reply to a probe. It is keyed by the model and the prompt, and no check reads it.

    Releases and exports leave it out.
    """

    kind: Literal["probe"] = "probe"
    reply: Reply


class LoopTry(Model):
    """A solver's try at a wording while the co-author hardened it. The key is the wording's.

    Hardening keeps the wordings that solvers miss, so a miss proves nothing at the gate. A solve
    counts there like any other.
    """

    kind: Literal["loop try"] = "loop try"
    reply: Reply


class Sent(Model):
    """A record that the question was sent to an outside service, where no other record says so."""

    kind: Literal["sent"] = "sent"
    service: str


class Guess(Model):
    """A model's attempt to name a video's anchor from only its page text, transcript or frames."""

    kind: Literal["guess"] = "guess"
    solver: Solver
    channel: Channel
    clip: tuple[float, float]
    shown: str = Field(description="A digest of what the model was given.")
    text: str = ""
    names_it: bool = Field(default=False, description="Whether the model's reply names the anchor.")
    problem: str = ""


class Sighting(Model):
    """The answer, a node or a source of the question, as it appeared in search results."""

    what: Literal["answer", "node", "source"]
    name: str = Field(description="The name as the draft has it, or a source's id.")
    place: str
    about: str = Field(
        default="",
        description="A digest of the place, by which a dismissal refers to this sighting.",
    )


class ResultsPage(Model):
    """The first page of results for one search, or the `problem` that prevented the search."""

    kind: Literal["results"] = "results"
    query: str
    page: FirstPage | None = None
    problem: str = ""
    pasted: bool = False
    withheld: int = Field(default=0, description="How many hits were scanned and not stored.")
    scanned_for: tuple[str, ...] | None = Field(
        default=None, description="The answers looked for in text that was not stored, if any was."
    )
    seen: tuple[Sighting, ...] = Field(
        default=(), description="What was found in the text that was not stored."
    )
    unread: tuple[str, ...] = Field(default=(), description="Results that could not be read.")
    in_corpus: tuple[str, ...] | None = Field(
        default=None,
        description="If the corpus was searched, the question's sources that it held or, failing "
        "those, one of its answers.",
    )
    rules_version: int = Field(default=1, description="The version of the rules that scanned it.")


class ClockStart(Model):
    """A record that a person was handed the question to solve, which starts their clock."""

    kind: Literal["clock"] = "clock"
    study: str = Field(
        default="", description="The study's id, or empty for an attempt that counts for the gate."
    )


class Attempt(Model):
    """A person's attempt to solve the question without having seen its answer."""

    kind: Literal["attempt"] = "attempt"
    person: str
    outcome: Literal["answered", "gave_up", "timed_out", "skipped", "abandoned"]
    answer: str = ""
    seconds: float = Field(ge=0, allow_inf_nan=False)
    confidence: int | None = Field(default=None, ge=0, le=100)
    source: str = Field(default="", description="Where the solver found the answer.")
    other: str = Field(default="", description="A second answer that the solver says fits as well.")
    study: str = Field(
        default="", description="The id of the study, if any. It is then also the record's key."
    )


class Tally(Model):
    """The number of items in the graph that fit all of the question's countable clues together."""

    kind: Literal["tally"] = "tally"
    graph: str
    count: Count
    fits: bool | None = Field(default=None, description="Whether the intended item is among them.")
    without_video: Count | None = Field(
        default=None, description="The count for somebody who does not know the video's anchor."
    )


class Verdict(Model):
    """A decision on whether a solver's answer, the `candidate`, is correct.

    The candidate is a model's whole reply if the rules could not tell what that amounts to.
    A person's verdict overrides the judge model's, which overrides that of the rules.
    """

    kind: Literal["verdict"] = "verdict"
    candidate: str
    grade: Grade
    grader: Literal["rules", "judge", "person"]
    final: bool = Field(
        default=False,
        description="Whether the rules are sure of an `incorrect`, which no judge may make right.",
    )
    reason: str = ""
    attempted: bool = Field(
        default=True,
        description="False for a refusal, an error or a broken reply. The grade is then `unsure`.",
    )
    final_answer: str = Field(
        default="", description="The answer that a whole reply settles on, as its reader found it."
    )
    rules_version: int = Field(default=1, description="The version of the rules when it was given.")


class Support(Model):
    """The judge model's verdict on whether a quote supports the claim that it is cited for."""

    kind: Literal["support"] = "support"
    verdict: Literal["supported", "unsupported", "unknown"]
    reason: str = ""
    problem: str = Field(
        default="", description="Why the judge could not be asked, or its reply could not be read."
    )


class Tick(Model):
    """A verifier's acceptance of one claim about a source. The record's key says which claim."""

    kind: Literal["tick"] = "tick"


class Recheck(Model):
    """The result of fetching a source again, to see whether it still holds its quotes."""

    kind: Literal["recheck"] = "recheck"
    status: Literal["unchanged", "changed but still quoted", "quote gone", "dead", "could not ask"]
    detail: str = ""


class Submission(Model):
    """A record that the author sent the question to review."""

    kind: Literal["submission"] = "submission"


class Vote(Model):
    """A verifier's decision to approve a question, return it to its author, or reject it."""

    kind: Literal["vote"] = "vote"
    approves: bool
    comment: str = ""
    rejects: bool = Field(
        default=False,
        description="Whether the question is rejected for good, and not returned for repair.",
    )
    on_clues: dict[PartId, str] = Field(
        default_factory=dict, description="Comments on single clues, by the clue's id."
    )
    ticked: tuple[Point, ...] = Field(
        default=(), description="The items of the checklist that the verifier ticked."
    )
    revision: int = 0
    settles: bool = Field(
        default=False,
        description="Whether this is a lead's deciding vote, after verifiers disagreed.",
    )


class PassVerdict(Model):
    """A reviewer's verdict in a verification pass, a second look at finished questions.

    The record's key is the id of the pass.
    """

    kind: Literal["pass"] = "pass"
    outcome: Literal["sound", "repaired", "rejected"]
    comment: str = ""


class Assignment(Model):
    """A lead's request that one person verify the question. An empty name opens it to anybody."""

    kind: Literal["assignment"] = "assignment"
    person: str


class Hunt(Model):
    """A record that a verifier looked for a second answer, in `where`, and found none."""

    kind: Literal["hunt"] = "hunt"
    where: str


class Dismissal(Model):
    """One person's statement that a finding is a coincidence. Two people's dismissals clear it."""

    kind: Literal["dismissal"] = "dismissal"
    finding: str
    reason: str


class Waiver(Model):
    """A lead's decision to let the question be released without meeting one check."""

    kind: Literal["waiver"] = "waiver"
    check: CheckName
    status: Status = Field(description="What the check said when the lead waived it.")
    reason: str


class Rival(Model):
    """Another answer that may fit the question.

    It blocks release until it is ruled out or accepted.
    """

    kind: Literal["rival"] = "rival"
    answer: str
    note: str = ""
    blind: bool = Field(
        default=False,
        description="Whether it came from a solver who had not seen the intended answer.",
    )


class Ruling(Model):
    """A decision that a rival answer does not fit one of the clues, which rules the rival out.

    Accepting a rival makes no such record: the rival becomes an alias in the draft.
    """

    kind: Literal["ruling"] = "ruling"
    answer: str
    clue: PartId | None = Field(description="None where the question has no clues of its own.")
    reason: str = ""


class Carry(Model):
    """A lead's decision that the records of an earlier wording also count for the current one."""

    kind: Literal["carry"] = "carry"
    wording: str = Field(description="The key of the earlier wording.")
    reason: str


class Arrival(Model):
    """A record that the question was written elsewhere, and its author here only imported it."""

    kind: Literal["arrival"] = "arrival"


class History(Model):
    """The records that came with an imported question.

    No check counts them until a lead accepts.
    """

    kind: Literal["history"] = "history"
    records: tuple["Record", ...]


class Acceptance(Model):
    """A lead's acceptance of an imported `History`, whose records are then added one by one."""

    kind: Literal["acceptance"] = "acceptance"


class Retirement(Model):
    """A record that the question was withdrawn from queues and releases, or was brought back."""

    kind: Literal["retirement"] = "retirement"
    retired: bool


Body = (
    Reply
    | ReverseTest
    | ProbeReply
    | LoopTry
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
    | GridEntry
    | GridCell
    | GridSearch
    | HardeningStep
    | Carry
    | Arrival
    | History
    | Acceptance
    | Retirement
)
"""The contents of a record, which is one of the kinds above."""


class Record(Model):
    """One thing that happened to a question, with who did it and when."""

    key: str = Field(
        description="A digest of what the record depends on, such as the wording. The record "
        "counts while the revision gives the same key. An empty key fits every "
        "revision."
    )
    by: str
    at: datetime
    body: Annotated[Body, Field(discriminator="kind")]
