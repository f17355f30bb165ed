"""All the checks together, and the stage that they add up to."""

from collections.abc import Callable

from authoring.rules.gate import (
    anchor,
    evidence,
    keys,
    models,
    reviewers,
    search,
    unique,
    verification,
    wording,
)
from authoring.rules.gate.case import Case
from authoring.rules.gate.record_kinds import kind_of
from schemas.gate import CheckName, Gate, Result, Stage
from schemas.protocol import Protocol
from schemas.records import Retirement, Vote, Waiver

CHECKS: dict[CheckName, tuple[Callable[[Case], Result], Callable[[Protocol], object]]] = {
    # name: (its rule, whether a protocol demands it), cheapest first
    "wording": (wording.check, lambda protocol: True),
    "anchor": (anchor.check, lambda protocol: protocol.anchor != "none"),
    "evidence": (evidence.check, lambda protocol: protocol.publishers),
    "unique": (unique.check, lambda protocol: True),
    "search": (search.check, lambda protocol: protocol.searches),
    "models": (models.check, lambda protocol: protocol.samples),
    "verification": (verification.check, lambda protocol: protocol.approvals),
    "reviewers": (reviewers.check, lambda protocol: protocol.attempts),
}


def demanded(protocol: Protocol) -> list[CheckName]:
    return [name for name, (_, demands) in CHECKS.items() if demands(protocol)]


def ask_check(case: Case, name: CheckName) -> Result:
    return _unless_waived(case, name, CHECKS[name][0](case))


def ask_gate(case: Case) -> Gate:
    return {name: ask_check(case, name) for name in demanded(case.protocol)}


def is_retired(case: Case) -> bool:
    return any(last.retired for last in case.bodies(Retirement)[-1:])


def stage_of(case: Case, gate: Gate) -> Stage:
    if is_retired(case):
        return "retired"
    unmet = [result for result in gate.values() if not result.clears]
    if not unmet:
        return "ready"
    submitted = verification.is_submitted(case)
    if submitted and all(result.waits for result in unmet):
        return "in_review"
    tried = any(kind_of(record.body).starts_checking for record in case.records)
    reviewed = submitted or case.bodies(Vote)
    if (tried or reviewed) and any(result.status == "failed" for result in unmet):
        return "needs_work"
    return "checking" if tried else "draft"


def _unless_waived(case: Case, name: CheckName, result: Result) -> Result:
    if result.clears or not case.bodies(Waiver):
        return result
    current = {keys.check_key(name, wording, case.draft) for wording in case.wordings}
    for lead, waiver in reversed(case.signed(Waiver, current)):
        # Waiving a check that could not run does not excuse a failure that comes to light later.
        if waiver.check == name and (result.status != "failed" or waiver.status == "failed"):
            reason = f"Waived by {lead}: {waiver.reason}"
            return Result(status="waived", reason=reason, findings=result.findings)
    return result
