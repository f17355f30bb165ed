"""Everything that a check may look at."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Literal, TypeVar

from authoring.rules.gate import keys
from authoring.rules.gate.holdings import Holdings
from authoring.rules.grading.candidates import (
    Candidate,
    candidate_of,
    keeps_old_verdict,
    names_a_candidate,
)
from authoring.rules.grading.grader import verdict_by_rules
from authoring.rules.grading.precedence import grade_until_judged
from authoring.rules.grading.replies import read_reply
from authoring.rules.service_limits import CheckServices
from schemas.draft import Draft
from schemas.gate import Finding, Result
from schemas.protocol import Protocol
from schemas.records import (
    RULES_VERSION,
    Attempt,
    Body,
    Carry,
    Dismissal,
    Grade,
    LoopTry,
    Record,
    Reply,
    Solver,
    Verdict,
)

B = TypeVar("B", bound=Body)
ReplyOutcome = Literal["solved", "missed", "unread", "no attempt"]
"""What a reply proves. An `unread` one waits for the judge or a person."""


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
    holdings: Holdings = field(default_factory=Holdings)
    rules_version: int = RULES_VERSION
    """Only a past release sets this, so that it is described as it was graded then."""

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

    @cached_property
    def loop_replies(self) -> list[Reply]:
        """The replies that the hardening loop got to this wording. They fill no try of the gate."""
        return [one.reply for one in self.on_wording(LoopTry)]

    @cached_property
    def replies(self) -> list[Reply]:
        """Every model's reply to this wording: those to the gate's tries, and then the loop's."""
        return [*self.on_wording(Reply), *self.loop_replies]

    @cached_property
    def candidates(self) -> dict[str, Candidate]:
        """All that models and people gave for this wording that needs a verdict, by its text."""
        given = [self.candidate_of(reply) for reply in self.replies]
        given += [Candidate(a) for one in self.on_wording(Attempt) for a in (one.answer, one.other)]
        found: dict[str, Candidate] = {}
        for candidate in given:
            if candidate and candidate.text:
                found.setdefault(candidate.text, candidate)
        return found

    @property
    def ungraded(self) -> list[str]:
        """The candidates that wait for the judge or a person."""
        return [answer for answer in self.candidates if self.grade(answer) == "unsure"]

    def candidate_of(self, reply: Reply) -> Candidate | None:
        """Return what is graded for a reply: its answer, the whole of it, or nothing."""
        if self.rules_version == 1:
            return Candidate(reply.answer) if reply.answer else None
        return candidate_of(self.draft.question, self.draft.answers, reply)

    def outcome(self, reply: Reply) -> ReplyOutcome:
        """Say what a reply proves. A right answer stands even if the reply has a problem."""
        if not (candidate := self.candidate_of(reply)):
            return "no attempt"
        if (grade := self.grade(candidate.text)) != "incorrect":
            return "solved" if grade == "correct" else "unread"
        return (
            "missed"
            if self.verdict(candidate.text).attempted and not reply.problem
            else "no attempt"
        )

    def final_answer(self, candidate: str) -> str:
        """Return a candidate's short answer. A whole reply has one only once it has been read."""
        if not self._is_whole_reply(candidate):
            return candidate
        verdict, reading = self.verdict(candidate), read_reply(candidate)
        is_read = verdict.grader != "rules" and verdict.attempted
        is_plain = reading.has_one_answer and names_a_candidate(reading, self.draft.answers)
        return verdict.final_answer or (reading.answer if is_read and is_plain else "")

    def gave(self, person: str, candidate: str) -> bool:
        """Say whether this person gave this answer in any attempt, as their first or second."""
        attempts = (one for one in self.bodies(Attempt) if one.person == person)
        return any(candidate in (one.answer, one.other) for one in attempts)

    def recorded_verdict(self, candidate: str) -> Verdict | None:
        """Return the stored verdict that counts. A person outranks the judge, and it the rules."""
        verdicts = self._verdicts_on(candidate)
        if self._is_whole_reply(candidate):
            verdicts = [
                *(
                    old
                    for old in self._verdicts_on(read_reply(candidate).answer)
                    if old.rules_version == 1
                    and keeps_old_verdict(candidate, self.draft.answers, old.grade, old.grader)
                ),
                *(new for new in verdicts if new.rules_version > 1 and new.grader != "rules"),
            ]
        verdicts = [*self._old_solves.get(candidate, ()), *verdicts]
        current = [
            verdict
            for verdict in verdicts
            if verdict.grader != "rules" or verdict.rules_version == self.rules_version
        ]
        return _highest(current) if current else None

    def verdict(self, candidate: str) -> Verdict:
        """Return the verdict that counts, which is the rules' if none is stored."""
        if recorded := self.recorded_verdict(candidate):
            return recorded
        if self._is_whole_reply(candidate):
            return Verdict(candidate=candidate, grade="unsure", grader="rules")
        return verdict_by_rules(self.draft.question, self.draft.answers, candidate)

    def grade(self, candidate: str) -> Grade:
        """Return the grade that counts for an answer, which is `unsure` while it waits.

        What was no attempt is `incorrect` here. Ask `outcome` whether a reply is a miss.
        """
        verdict = self.verdict(candidate)
        if verdict.grader != "rules":
            return verdict.grade if verdict.attempted else "incorrect"
        is_final = verdict.final and not (self.judge and candidate in self._given_in_new_replies)
        return grade_until_judged(verdict.grade, is_final=is_final, has_judge=self.judge)

    @property
    def misses_by_rules_alone(self) -> list[Reply]:
        """The replies to this wording that count as misses, and that only the rules have read."""
        return list(filter(self.is_missed_by_rules_alone, self.replies))

    def is_missed_by_rules_alone(self, reply: Reply) -> bool:
        """Say whether a reply counts as a miss though neither the judge nor a person read it."""
        candidate = self.candidate_of(reply)
        return bool(
            candidate
            and self.outcome(reply) == "missed"
            and self.verdict(candidate.text).grader == "rules"
        )

    @cached_property
    def _given_in_new_replies(self) -> frozenset[str]:
        """The candidates whose replies a judge must read, however surely they are wrong.

        A wrong number may be a server's error code. The replies that 0.1.0 stored are left out,
        so that its misses of numbers stand as its judge's misses of names do.
        """
        given = (self.candidate_of(one) for one in self.replies if one.rules_version > 1)
        return frozenset(candidate.text for candidate in given if candidate and candidate.reply)

    @cached_property
    def _old_solves(self) -> dict[str, list[Verdict]]:
        """The solves that 0.1.0 recorded for an answer which is now read as another candidate."""
        found: dict[str, list[Verdict]] = {}
        for reply in self.on_wording(Reply):
            if (now := self.candidate_of(reply)) and now.text != reply.answer:
                read = [old for old in self._verdicts_on(reply.answer) if old.grader != "rules"]
                if read and (last := _highest(read)).rules_version == 1 and last.grade == "correct":
                    found.setdefault(now.text, []).append(last)
        return found

    def _verdicts_on(self, candidate: str) -> list[Verdict]:
        return self.bodies(Verdict, [keys.verdict_key(self.draft, candidate)])

    def _is_whole_reply(self, candidate: str) -> bool:
        return candidate in self.candidates and self.candidates[candidate].is_whole_reply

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


def _highest(verdicts: list[Verdict]) -> Verdict:
    """Return the latest verdict of the highest-ranking grader."""
    rank = ("rules", "judge", "person")
    return max(reversed(verdicts), key=lambda verdict: rank.index(verdict.grader))


@lru_cache(maxsize=64)
def _nothing_yet(reason: str, *, stale: bool, waits: bool) -> Result:
    if stale:
        return Result(status="stale", reason=f"The question changed. {reason}", waits=waits)
    return Result(status="not_run", reason=reason, waits=waits)
