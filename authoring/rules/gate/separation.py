"""Nobody both attempts and verifies a question, whatever its wording.

The use cases refuse the second job. If the records hold both even so, the person's first job
stands, and their work in the other helps no check to pass.
"""

from collections.abc import Collection

from authoring.rules.gate.case import B, Case
from schemas.records import Attempt, Hunt, PassVerdict, Tick, Vote


def was_made(attempt: Attempt) -> bool:
    """Tell whether the person saw an attempt through, and neither skipped nor abandoned it."""
    return attempt.outcome not in ("skipped", "abandoned")


def solvers_of(case: Case) -> set[str]:
    """Return the people who attempted a question, at the gate or in a study, and may not verify."""
    if not case.bodies(Attempt):
        return set()
    solvers, verifiers = set[str](), set[str]()
    for record in case.records:
        if isinstance(body := record.body, Vote | Hunt | Tick | PassVerdict):
            verifiers.add(record.by)
        elif isinstance(body, Attempt) and was_made(body) and body.person not in verifiers:
            solvers.add(body.person)
    return solvers


def by_verifiers(case: Case, kind: type[B], under: Collection[str]) -> list[tuple[str, B]]:
    """List the same records as `Case.signed`, without those of the question's solvers."""
    records = case.signed(kind, under)
    solvers = solvers_of(case) if records else set()
    return [(person, body) for person, body in records if person not in solvers]
