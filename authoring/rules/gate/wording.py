"""The `wording` check requires a question to fit its answer, and to name nothing that it hides."""

from authoring.rules.gate import keys
from authoring.rules.gate.advice import wording_warnings
from authoring.rules.gate.answer_kind import answer_kind_findings
from authoring.rules.gate.case import Case
from authoring.rules.gate.declaration import Check
from authoring.rules.gate.leaks import find_leaks
from authoring.rules.grading.doubts import has_meaning
from authoring.rules.text.words import fold
from schemas.draft import Draft
from schemas.gate import Finding, Result


def check(case: Case) -> Result:
    draft = case.draft
    findings = case.with_dismissals(lint(draft) if case.advises else _faults(draft))
    problems = [finding.message for finding in findings if finding.blocks_release]
    if not fold(draft.question):
        problems.append("Write the question.")
    if not draft.answer.strip():
        problems.append("Give the answer.")
    if problems:
        return Result(status="failed", reason=" ".join(dict.fromkeys(problems)), findings=findings)
    reason = "It names neither the answer nor a hidden node."
    return Result(status="passed", reason=reason, findings=findings)


def lint(draft: Draft) -> list[Finding]:
    """List all findings about a draft's wording that need no records, with blocking ones first."""
    findings = dict.fromkeys((*_faults(draft), *wording_warnings(draft)))
    return sorted(findings, key=lambda finding: not finding.blocking)


def _faults(draft: Draft) -> tuple[Finding, ...]:
    """Return the findings that can fail the check: leaks, and an answer that cannot be right."""
    if draft.answer.strip() and not has_meaning(draft.answer):
        message = f"“{draft.answer.strip()}” has no letter, digit or symbol. Give the real answer."
        return (Finding(code="empty_answer", message=message), *find_leaks(draft))
    return (*find_leaks(draft), *answer_kind_findings(draft))


CHECK = Check(
    title="No leaks",
    rule=check,
    is_demanded=lambda protocol: True,
    waiver_key=keys.wording_and_names_key,
    calls_module=None,
    refusal=lambda case: "",
    grades_answers=False,
    mended_under="Check",
)
