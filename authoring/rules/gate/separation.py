"""Nobody both attempts and verifies a question, whatever its wording.

The use cases refuse the second job. If the records hold both even so, the person's first job
stands, and their work in the other helps no check to pass.
"""

from collections.abc import Collection, Iterable

from authoring.rules.gate.case import B, Case
from schemas.records import Attempt, Hunt, PassVerdict, Record, Tick, Vote

_VERIFYING = (Vote, Hunt, Tick, PassVerdict)
KINDS_OF_JOB = tuple(body.model_fields["kind"].default for body in (Attempt, *_VERIFYING))
"""The kinds of record that tell who is a solver and who a verifier."""


def was_made(attempt: Attempt) -> bool:
    """Tell whether the person saw an attempt through, and neither skipped nor abandoned it."""
    return attempt.outcome not in ("skipped", "abandoned")


def solvers_of(case: Case) -> set[str]:
    """Return the people who attempted a question, at the gate or in a study, and may not verify."""
    return solvers_in(case.records) if case.bodies(Attempt) else set()


def solvers_in(records: Iterable[Record]) -> set[str]:
    """Return the same people as `solvers_of`, from a question's records in their order."""
    solvers, verifiers = set[str](), set[str]()
    for record in records:
        if isinstance(body := record.body, _VERIFYING):
            verifiers.add(record.by)
        elif isinstance(body, Attempt) and was_made(body) and body.person not in verifiers:
            solvers.add(body.person)
    return solvers


def why_barred(case: Case, person: str, task: str) -> str:
    """Tell a solver who must do this task instead, or return "" if the person is no solver."""
    if person not in solvers_of(case):
        return ""
    return (
        f"You attempted this question. Only a reviewer or lead who has not attempted it can {task}."
    )


def by_verifiers(case: Case, kind: type[B], under: Collection[str]) -> list[tuple[str, B]]:
    """List the same records as `Case.signed`, without those of the question's solvers."""
    records = case.signed(kind, under)
    solvers = solvers_of(case) if records else set()
    return [(person, body) for person, body in records if person not in solvers]
