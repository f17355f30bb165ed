"""The `reviewers` check requires that few people solve the question without seeing its answer."""

from typing import Literal

from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.declaration import Check
from authoring.rules.gate.separation import solvers_of, was_made
from authoring.rules.text.words import pluralise
from schemas.gate import Result
from schemas.protocol import Protocol
from schemas.records import Attempt, Grade

Outcome = Literal["solve", "miss", "ungraded"]


def check(case: Case) -> Result:
    size, max_rate = case.protocol.attempts, case.protocol.solve_rate_below
    if not case.on_wording(Attempt):
        reason = f"It needs {pluralise(size, 'blind attempt')}."
        if all(attempt.study for attempt in case.bodies(Attempt)):
            return Result(status="not_run", reason=reason, waits=True)
        return case.nothing_yet(Attempt, reason, waits=True)
    results = list(attempt_outcomes(case).values())[:size]
    solves, misses = results.count("solve"), results.count("miss")
    summary = f"{solves} of {len(results)} solved it."
    if solves / size >= max_rate:
        reason = f"{summary} The protocol needs under {max_rate:.0%} of {size}. Make it harder."
        return Result(status="failed", reason=reason)
    if misses >= misses_to_pass(case.protocol):
        if len(results) < size:
            summary += f" The rest of the {size} attempts cannot change that."
        return Result(status="passed", reason=summary)
    if "ungraded" in results:
        reason = f"{summary} {_why_ungraded(case)}"
        return Result(status="inconclusive", reason=reason, waits=True)
    reason = f"{summary} It needs up to {pluralise(size - len(results), 'more attempt')}."
    if uncounted := len(case.on_wording(Attempt)) - len(results):
        reason += f" {uncounted} did not count, being skipped, ended too early or not blind."
    return Result(status="not_run", reason=reason, waits=True)


def _why_ungraded(case: Case) -> str:
    """Say who must grade a person's answer, and why the judge did not if it was asked."""
    given = {answer for one in case.on_wording(Attempt) for answer in (one.answer, one.other)}
    for answer in case.ungraded:
        if answer in given and (verdict := case.verdict(answer)).grader == "judge":
            return (
                f"The judge could not grade an answer. {verdict.reason} "
                "Run the checks again, or have a verifier grade it. "
                "The judge is changed under Settings, Models."
            )
    return "A verifier must grade an answer."


def misses_to_pass(protocol: Protocol) -> int:
    """Return how many failed attempts pass the check, whatever the remaining attempts bring."""
    size = protocol.attempts
    return sum((size - misses) / size >= protocol.solve_rate_below for misses in range(size))


def attempt_outcomes(case: Case) -> dict[str, Outcome]:
    """Map each person to the outcome of their first counted attempt on this wording, in order."""
    found: dict[str, Outcome] = {}
    blind = solvers_of(case)
    for attempt in case.on_wording(Attempt):
        # A release that was made under the first rules counted everybody's attempt.
        counts = attempt.person in blind or case.rules_version == 1
        if counts and (result := _outcome(case, attempt)):
            found.setdefault(attempt.person, result)
    return found


def best_grade(case: Case, attempt: Attempt) -> Grade:
    """Grade an attempt by the better of its answers. Whoever gave the key at all has found it."""
    # A release that was made under the first rules is described as it was graded then.
    answers = (attempt.answer,) if case.rules_version == 1 else (attempt.answer, attempt.other)
    grades = {case.grade(answer) for answer in answers if answer}
    if "correct" in grades:
        return "correct"
    return "unsure" if "unsure" in grades else "incorrect"


def _outcome(case: Case, attempt: Attempt) -> Outcome | None:
    """Classify an attempt, or return None if it was skipped, abandoned or ended too early."""
    limit = case.protocol.minutes * 60
    if not was_made(attempt):
        return None
    if attempt.seconds > limit:
        return "miss"
    if (grade := best_grade(case, attempt)) != "incorrect":
        return "solve" if grade == "correct" else "ungraded"
    return "miss" if attempt.seconds >= limit * case.protocol.least_effort else None


CHECK = Check(
    title="Blind solving",
    rule=check,
    is_demanded=lambda protocol: protocol.attempts > 0,
    waiver_key=keys.wording_and_answers_key,
    calls_module=None,
    refusal=lambda case: case.grading_refusal,
    grades_answers=True,
    mended_under="Check",
)
