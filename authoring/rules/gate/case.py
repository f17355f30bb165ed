"""Everything that a check may look at."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from authoring.rules.gate import keys
from schemas.draft import Draft
from schemas.gate import Finding, Result
from schemas.protocol import Protocol
from schemas.records import Attempt, Body, Carry, Dismissal, Grade, Record, Reply, Solver, Verdict

B = TypeVar("B", bound=Body)


@dataclass(frozen=True)
class Case:
    protocol: Protocol
    draft: Draft
    records: tuple[Record, ...] = ()
    panel: tuple[Solver, ...] = ()
    graph: str = ""
    judge: bool = False
    transcript_of: Callable[[str], str] = str
    """From a video's hash to its transcript's, which may arrive after a revision was made."""
    advises: bool = True
    """Advice changes no status, so whoever wants only the stage can do without."""

    @cached_property
    def _by_kind(self) -> dict[type, list[Any]]:
        found: dict[type, list[Record]] = {}
        for record in self.records:
            found.setdefault(type(record.body), []).append(record)
        return found

    @cached_property
    def footage(self) -> str:
        """What a model is shown of the video. A miss counts only while this is the same."""
        if not (anchor := self.draft.video):
            return ""
        cues = (anchor.seen and anchor.seen.start, anchor.heard)
        return keys.digest(anchor.start, anchor.end, cues, self.transcript_of(anchor.video.sha256))

    @cached_property
    def wording(self) -> str:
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
        return keys.review_key(self.wording, self.draft)

    @cached_property
    def reviews(self) -> frozenset[str]:
        earlier = (keys.review_key(one, self.draft) for one in self.wordings - {self.wording})
        return frozenset((self.review, *earlier))

    def signed(self, kind: type[B], under: Collection[str] | None = None) -> list[tuple[str, B]]:
        """Records of one kind, oldest first, each with who made it; under these keys or any."""
        if not (records := self._by_kind.get(kind)):
            return []
        return [(one.by, one.body) for one in records if under is None or one.key in under]

    def on_review(self, kind: type[B]) -> list[tuple[str, B]]:
        """Those about what a verifier reads now. That key is slow to make, and often not needed."""
        return self.signed(kind) and self.signed(kind, self.reviews)

    def on_wording(self, kind: type[B]) -> list[B]:
        """Those about what a solver is given now."""
        return self.bodies(kind, self.wordings) if kind in self._by_kind else []

    def bodies(self, kind: type[B], under: Collection[str] | None = None) -> list[B]:
        return [body for _, body in self.signed(kind, under)] if kind in self._by_kind else []

    @property
    def candidates(self) -> list[str]:
        """Every distinct answer that a model or a person gave to this wording."""
        replies = [reply.answer for reply in self.on_wording(Reply)]
        attempts = [a for one in self.on_wording(Attempt) for a in (one.answer, one.other)]
        return [answer for answer in dict.fromkeys(replies + attempts) if answer]

    @property
    def ungraded(self) -> list[str]:
        return [answer for answer in self.candidates if self.grade(answer) == "unsure"]

    def gave(self, person: str, candidate: str) -> bool:
        return any((one.person, one.answer) == (person, candidate) for one in self.bodies(Attempt))

    def verdict(self, candidate: str) -> Verdict | None:
        """The latest word of the highest grader on this answer."""
        verdicts = self.bodies(Verdict, [keys.verdict_key(self.draft, candidate)])
        rank = ("rules", "judge", "person")
        return max(reversed(verdicts), key=lambda v: rank.index(v.grader), default=None)

    def grade(self, candidate: str) -> Grade:
        """Words that look unrelated may be the same answer, so they wait for a judge, if any."""
        if not (verdict := self.verdict(candidate)):
            return "unsure"
        doubtful = (verdict.grader, verdict.grade) == ("rules", "incorrect") and not verdict.final
        return "unsure" if doubtful and self.judge else verdict.grade

    def with_dismissals(self, findings: Iterable[Finding]) -> tuple[Finding, ...]:
        if Dismissal not in self._by_kind:
            return tuple(findings)
        people: dict[str, dict[str, None]] = {}
        for person, dismissal in self.signed(Dismissal, self.wordings):
            people.setdefault(dismissal.finding, {})[person] = None
        return tuple(
            f.but(dismissed_by=tuple(people[f.id])) if f.id in people else f for f in findings
        )

    def nothing_yet(self, kind: type[Body], reason: str, *, waits: bool = False) -> Result:
        """The result of a check with no current records: stale if it has older ones."""
        return _nothing_yet(reason, stale=kind in self._by_kind, waits=waits)


@lru_cache(maxsize=64)
def _nothing_yet(reason: str, *, stale: bool, waits: bool) -> Result:
    if stale:
        return Result(status="stale", reason=f"The question changed. {reason}", waits=waits)
    return Result(status="not_run", reason=reason, waits=waits)
