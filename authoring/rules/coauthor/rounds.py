"""A run of the hardening loop with its rounds, worked out from the steps that it recorded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from authoring.rules.gate.case import Case
from schemas.draft import Draft
from schemas.hardening import (
    CallPaid,
    DraftTested,
    EditRuled,
    EditWritten,
    HardeningOutcome,
    HardeningStep,
    ResultAwaited,
    RunBegun,
    RunEnded,
    Step,
    Weakness,
    WeaknessKind,
)

START = 0
"""The number that stands for the draft with which a run began."""
PASSED = "No test found a way in, and no second answer was found."


@dataclass(frozen=True)
class Spending:
    """What some requests to models came to."""

    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    """In US dollars, or None if a price is unknown."""


@dataclass(frozen=True, kw_only=True)
class Round:
    """One edit that the co-author was asked for, and what came of it."""

    number: int
    base: int
    """The number of the round whose draft it edits."""
    gave_way: Weakness
    before: Draft
    draft: Draft | None
    """The edited draft, or None if the co-author gave no outline."""
    note: str
    """What the co-author says that it did."""
    problems: tuple[str, ...]
    """The problems that the edit brought in."""
    status: Literal["checking", "kept", "refused", "undone"]
    why: str
    """What a kept edit was shown to do, or why an edit was refused or undone."""
    is_tested: bool
    weakness: Weakness | None
    """What gave way in the edited draft, if it is tested and anything did."""
    spending: Spending
    """The calls for the edit and for testing it."""

    @property
    def then(self) -> str:
        """What happened when the edited draft was tested. It is empty until it has been."""
        if not self.is_tested:
            return ""
        return self.weakness.text if self.weakness else PASSED

    @property
    def was_hunted(self) -> bool:
        """Whether the edited draft got as far as the hunt for a second answer."""
        is_last_test = not self.weakness or self.weakness.kind in ("second answer", "objection")
        return self.is_tested and is_last_test

    @property
    def gained_nothing(self) -> bool:
        """Whether the edit did not stand, or its draft gave way as readily as the one before."""
        if self.weakness and self.status == "kept":
            return _strength(self.weakness) <= _strength(self.gave_way)
        return self.status in ("refused", "undone")


@dataclass(frozen=True, kw_only=True)
class Hardening:
    """One run of the hardening loop, as far as it has got."""

    run_id: str
    by: str
    """Who began it. Its drafts come from their working copy, so it is shown to nobody else."""
    is_awaited: bool
    """Whether they asked for it on Write, and have neither taken nor left its result."""
    outcome: HardeningOutcome | None
    """None while it runs, or if it was killed."""
    reason: str
    is_unusable_reply: bool
    """Whether it broke off because one reply was of no use, and not because of an outage."""
    start: Draft
    most_rounds: int
    rounds: tuple[Round, ...]
    findings: dict[int, Weakness | None]
    """What gave way in each draft that has been tested, by its round's number."""
    spending: Spending
    """All the calls, including those that tested the start."""

    @property
    def chain(self) -> list[int]:
        """The numbers of the drafts that stand, from the start to the result."""
        return [START, *(one.number for one in self.rounds if one.status == "kept")]

    @property
    def draft(self) -> Draft:
        """The result: the last draft that was kept, or the start if none was."""
        return self.draft_of(self.chain[-1])

    @property
    def weakness(self) -> Weakness | None:
        """What is known to give way in the result."""
        return self.findings.get(self.chain[-1])

    @property
    def second_answers(self) -> list[str]:
        """The other answers that were found to fit any of the run's drafts."""
        found = (weakness for weakness in self.findings.values() if weakness)
        return list(dict.fromkeys(name for weakness in found for name in weakness.second_answers))

    @property
    def cost(self) -> float | None:
        return self.spending.cost

    @property
    def can_resume(self) -> bool:
        return self.outcome in (None, "inconclusive", "stopped")

    def draft_of(self, number: int) -> Draft:
        """Return the start or a round's draft. Raises KeyError if there is no such draft."""
        edited = {one.number: one.draft for one in self.rounds if one.draft}
        return self.start if number == START else edited[number]

    def holds(self, draft: Draft) -> bool:
        """Tell whether a draft is the start or a round's, so that replacing it loses nothing."""
        return draft == self.start or any(draft == one.draft for one in self.rounds)


def latest_hardening(case: Case, by: str | None = None) -> Hardening | None:
    """Return the run that a person last began or resumed. Only for the inbox may it be anyone's."""
    for record in reversed(case.records):
        is_begun = isinstance(record.body, HardeningStep) and isinstance(record.body.step, RunBegun)
        if is_begun and by in (None, record.by):
            return hardening_in(case, record.key)
    return None


def hardening_in(case: Case, run_id: str) -> Hardening | None:
    """Return one of a question's runs, or None if it has none with this id."""
    signed = case.signed(HardeningStep, [run_id])
    awaited = [body.step for _, body in signed if isinstance(body.step, ResultAwaited)]
    steps = [body.step for _, body in signed if not isinstance(body.step, ResultAwaited)]
    if not (begun := [step for step in steps if isinstance(step, RunBegun)]):
        return None
    findings = {step.round: step.weakness for step in steps if isinstance(step, DraftTested)}
    end = steps[-1] if isinstance(steps[-1], RunEnded) else None
    return Hardening(
        run_id=run_id,
        by=signed[0][0],
        is_awaited=bool(awaited) and awaited[-1].is_awaited,
        outcome=end.outcome if end else None,
        reason=end.reason if end else "",
        is_unusable_reply=bool(end and end.is_unusable_reply),
        start=begun[0].draft,
        most_rounds=begun[-1].most_rounds,
        rounds=tuple(_rounds(steps, begun[0].draft, findings)),
        findings=findings,
        spending=_spending([step for step in steps if isinstance(step, CallPaid)]),
    )


def _rounds(
    steps: Sequence[Step], start: Draft, findings: dict[int, Weakness | None]
) -> Iterable[Round]:
    edits = {step.round: step for step in steps if isinstance(step, EditWritten)}
    rulings = {step.round: step for step in steps if isinstance(step, EditRuled)}
    drafts = {START: start, **{number: edit.draft for number, edit in edits.items() if edit.draft}}
    paid = [step for step in steps if isinstance(step, CallPaid)]
    for number, edit in edits.items():
        ruling = rulings.get(number)
        yield Round(
            number=number,
            base=edit.base,
            gave_way=edit.gave_way,
            before=drafts[edit.base],
            draft=edit.draft,
            note=edit.note,
            problems=edit.problems,
            status=ruling.status if ruling else "checking",
            why=ruling.why if ruling else "",
            is_tested=number in findings,
            weakness=findings.get(number),
            spending=_spending([call for call in paid if call.round == number]),
        )


def _spending(calls: Sequence[CallPaid]) -> Spending:
    costs = [call.cost for call in calls]
    return Spending(
        calls=len(calls),
        input_tokens=sum(call.input_tokens for call in calls),
        output_tokens=sum(call.output_tokens for call in calls),
        cost=None if None in costs else sum(filter(None, costs)),
    )


def _strength(weakness: Weakness) -> tuple[int, int]:
    """Rank a draft by how late a test objected to it, and then by how well it held out."""
    return get_args(WeaknessKind).index(weakness.kind), weakness.resistance
