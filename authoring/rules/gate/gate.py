"""This module runs all the checks on a question, and derives the question's stage from them."""

from collections.abc import Mapping
from importlib import import_module
from typing import TypeVar, get_args

from authoring.rules.gate import verification
from authoring.rules.gate.case import Case
from authoring.rules.gate.declaration import Check
from authoring.rules.gate.record_kinds import kind_of
from schemas.gate import CheckName, Gate, Result, Stage
from schemas.protocol import Protocol
from schemas.records import Retirement, Vote, Waiver

Name = TypeVar("Name", bound=str)
CHECKS: dict[CheckName, Check] = {
    name: import_module(f"authoring.rules.gate.{name}").CHECK for name in get_args(CheckName)
}
"""Each check is declared in the module that has its name. The cheapest comes first."""
_TITLES: dict[str, str] = {name: check.title for name, check in CHECKS.items()}


def title_of(name: str) -> str:
    """Return what screens call a check, such as “One answer” for `unique`.

    A word that names no check is returned as it is.
    """
    return _TITLES.get(name, name)


def required_checks(protocol: Protocol) -> list[CheckName]:
    """List the checks that a protocol requires, with the cheapest first."""
    return [name for name, check in CHECKS.items() if check.is_demanded(protocol)]


def ask_check(case: Case, name: CheckName) -> Result:
    """Return the result of one check, which is `waived` if a lead's waiver covers it."""
    result = CHECKS[name].rule(case)
    return _unless_waived(case, name, _with_refusal(case, name, result))


def ask_gate(case: Case) -> Gate:
    """Return the result of every check that the question's protocol requires, by name."""
    return {name: ask_check(case, name) for name in required_checks(case.protocol)}


def first_failure(unmet: Mapping[Name, str]) -> Name | None:
    """Return the first check that failed, given the statuses of checks in the gate's order."""
    return next((name for name, status in unmet.items() if status == "failed"), None)


def is_retired(case: Case) -> bool:
    retirements = case.bodies(Retirement)
    return bool(retirements) and retirements[-1].retired


def stage_of(case: Case, gate: Gate) -> Stage:
    """Derive a question's stage from its records and from the results of its checks."""
    if is_retired(case):
        return "retired"
    unmet = [result for result in gate.values() if not result.allows_release]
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


def _with_refusal(case: Case, name: CheckName, result: Result) -> Result:
    """Have an undecided check say so if it needs a service that the set forbids."""
    if not case.services.limits or result.allows_release or result.status == "failed":
        return result
    if not (refusal := CHECKS[name].refusal(case)):
        return result
    if result.waits:  # A person can do what the service may not.
        return result.but(reason=f"{result.reason} {refusal}")
    return result.but(status="inconclusive", reason=refusal)


def _unless_waived(case: Case, name: CheckName, result: Result) -> Result:
    """Return a `waived` result if a current waiver covers this one, or else it unchanged."""
    if result.allows_release or not case.bodies(Waiver):
        return result
    current = {CHECKS[name].waiver_key(wording, case.draft) for wording in case.wordings}
    for lead, waiver in reversed(case.signed(Waiver, current)):
        # Waiving a check that could not run does not excuse a failure that comes to light later.
        if waiver.check == name and (result.status != "failed" or waiver.status == "failed"):
            reason = f"Waived by {lead}: {waiver.reason}"
            return Result(status="waived", reason=reason, findings=result.findings)
    return result
