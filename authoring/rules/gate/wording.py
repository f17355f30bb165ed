"""`wording`: the question gives away neither its answer nor a hidden name, and fits its answer."""

from authoring.rules.gate import keys
from authoring.rules.gate.advice import advice
from authoring.rules.gate.answer_kind import wrong_kind
from authoring.rules.gate.case import Case
from authoring.rules.gate.declaration import Check
from authoring.rules.gate.leaks import leaks
from authoring.rules.text.words import fold
from schemas.draft import Draft
from schemas.gate import Finding, Result


def check(case: Case) -> Result:
    draft = case.draft
    findings = case.with_dismissals(lint(draft) if case.advises else _faults(draft))
    problems = [finding.message for finding in findings if finding.stands]
    if not fold(draft.question):
        problems.append("Write the question.")
    if not draft.answer.strip():
        problems.append("Give the answer.")
    if problems:
        return Result(status="failed", reason=" ".join(dict.fromkeys(problems)), findings=findings)
    reason = "It names neither the answer nor a hidden node."
    return Result(status="passed", reason=reason, findings=findings)


def lint(draft: Draft) -> list[Finding]:
    """Everything that the draft alone shows about its wording; what blocks comes first."""
    findings = dict.fromkeys((*_faults(draft), *advice(draft)))
    return sorted(findings, key=lambda finding: not finding.blocking)


def _faults(draft: Draft) -> tuple[Finding, ...]:
    return (*leaks(draft), *wrong_kind(draft))


CHECK = Check(
    rule=check,
    is_demanded=lambda protocol: True,
    waiver_key=keys.wording_and_names_key,
    calls_module=None,
    refusal=lambda case: "",
    grades_answers=False,
    mended_under="Check",
)
