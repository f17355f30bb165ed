"""Everything that a check may look at."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from authoring.rules.gate import keys
from authoring.rules.grading.precedence import grade_until_judged
from authoring.rules.service_limits import CheckServices
from schemas.draft import Draft
from schemas.gate import Finding, Result
from schemas.protocol import Protocol
from schemas.records import Attempt, Body, Carry, Dismissal, Grade, Record, Reply, Solver, Verdict

B = TypeVar("B", bound=Body)


@dataclass(frozen=True)
class Case:
    """One revision of a question with its records, and the protocol and services of its set."""

    protocol: Protocol
    draft: Draft
    records: tuple[Record, ...] = ()
    panel: tuple[Solver, ...] = ()
    graph: str = ""
    judge: bool = False
    """Whether the workspace has a judge."""
    transcript_of: Callable[[str], str] = str
    """This maps a video's hash to the hash of its transcript, which may arrive after a revision."""
    advises: bool = True
    """Whether the checks add advice. It changes no status, so the stage can do without."""
    services: CheckServices = field(default_factory=CheckServices)

    @cached_property
    def _by_kind(self) -> dict[type, list[Any]]:
        found: dict[type, list[Record]] = {}
        for record in self.records:
            found.setdefault(type(record.body), []).append(record)
        return found

    @cached_property
    def footage(self) -> str:
        """A digest of what a model is shown of the video. A miss counts while it is unchanged."""
        if not (anchor := self.draft.video):
            return ""
        cues = (anchor.seen and anchor.seen.start, anchor.heard)
        return keys.digest(anchor.start, anchor.end, cues, self.transcript_of(anchor.video.sha256))

    @cached_property
    def wording(self) -> str:
        """The key of what a solver is given: the question's text, and any clip."""
        return keys.wording_key(self.draft)

    @cached_property
    def wordings(self) -> frozenset[str]:
        """This wording's key, and those of the wordings that a lead carried over to it."""
        found = {self.wording, keys.text_key(self.draft)} if self.draft.video else {self.wording}
        while more := {carry.wording for carry in self.bodies(Carry, found)} - found:
            found |= more
        return frozenset(found)

    @cached_property
    def review(self) -> str:
        """The key of what a verifier reads: the wording, the answers and the trail."""
        return keys.review_key(self.wording, self.draft)

    @cached_property
    def reviews(self) -> frozenset[str]:
        """The review key of this wording, and of each wording that was carried over to it."""
        earlier = (keys.review_key(one, self.draft) for one in self.wordings - {self.wording})
        return frozenset((self.review, *earlier))

    def signed(self, kind: type[B], under: Collection[str] | None = None) -> list[tuple[str, B]]:
        """List the records of one kind, oldest first, each with the person who made it.

        With `under`, only the records that have one of those keys are listed.
        """
        if not (records := self._by_kind.get(kind)):
            return []
        return [(one.by, one.body) for one in records if under is None or one.key in under]

    def on_review(self, kind: type[B]) -> list[tuple[str, B]]:
        """List the records of one kind that are about what a verifier reads now."""
        # The review keys are slow to make, so they are not made if there is no such record.
        return self.signed(kind) and self.signed(kind, self.reviews)

    def on_wording(self, kind: type[B]) -> list[B]:
        """List the records of one kind that are about what a solver is given now."""
        return self.bodies(kind, self.wordings) if kind in self._by_kind else []

    def bodies(self, kind: type[B], under: Collection[str] | None = None) -> list[B]:
        """List the same records as `signed`, without the people."""
        return [body for _, body in self.signed(kind, under)] if kind in self._by_kind else []

    @property
    def candidates(self) -> list[str]:
        """Every distinct answer that a model or a person gave to this wording."""
        replies = [reply.answer for reply in self.on_wording(Reply)]
        attempts = [a for one in self.on_wording(Attempt) for a in (one.answer, one.other)]
        return [answer for answer in dict.fromkeys(replies + attempts) if answer]

    @property
    def ungraded(self) -> list[str]:
        """The candidates that wait for the judge or a person."""
        return [answer for answer in self.candidates if self.grade(answer) == "unsure"]

    def gave(self, person: str, candidate: str) -> bool:
        """Say whether this person gave this answer in any attempt."""
        return any((one.person, one.answer) == (person, candidate) for one in self.bodies(Attempt))

    def verdict(self, candidate: str) -> Verdict | None:
        """Return the latest verdict on an answer. A person outranks the judge, and it the rules."""
        verdicts = self.bodies(Verdict, [keys.verdict_key(self.draft, candidate)])
        rank = ("rules", "judge", "person")
        return max(reversed(verdicts), key=lambda v: rank.index(v.grader), default=None)

    def grade(self, candidate: str) -> Grade:
        """Return the grade that counts for an answer, which is `unsure` while it waits."""
        if not (verdict := self.verdict(candidate)):
            return "unsure"
        if verdict.grader != "rules":
            return verdict.grade
        return grade_until_judged(verdict.grade, is_final=verdict.final, has_judge=self.judge)

    @property
    def grading_refusal(self) -> str:
        """Why the set does not let the judge grade the answers that wait for it; or nothing."""
        reason = self.services.judge_refusal()
        return reason if reason and self.ungraded else ""

    def with_dismissals(self, findings: Iterable[Finding]) -> tuple[Finding, ...]:
        """Return the findings, each with the people who dismissed it for this wording."""
        if Dismissal not in self._by_kind:
            return tuple(findings)
        people: dict[str, dict[str, None]] = {}
        for person, dismissal in self.signed(Dismissal, self.wordings):
            people.setdefault(dismissal.finding, {})[person] = None
        return tuple(
            f.but(dismissed_by=tuple(people[f.id])) if f.id in people else f for f in findings
        )

    def nothing_yet(self, kind: type[Body], reason: str, *, waits: bool = False) -> Result:
        """Return the result of a check with no current records: stale if it has older ones."""
        return _nothing_yet(reason, stale=kind in self._by_kind, waits=waits)


@lru_cache(maxsize=64)
def _nothing_yet(reason: str, *, stale: bool, waits: bool) -> Result:
    if stale:
        return Result(status="stale", reason=f"The question changed. {reason}", waits=waits)
    return Result(status="not_run", reason=reason, waits=waits)
