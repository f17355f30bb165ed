"""Which outside services have seen a question, according to its records."""

from authoring.rules.gate.case import Case
from authoring.rules.gate.record_kinds import THE_JUDGE, kind_of

WITH_ANSWERS = ", with its answer or evidence"
"""This follows the name of a service that was shown more than the question."""


def services_shown(case: Case) -> list[str]:
    """List the outside services that were given any wording of the question, or its evidence."""
    seen: dict[str, None] = {}
    for record in case.records:
        for service in kind_of(record.body).shown_to(record.body):
            # A judge is recorded by name before it is asked. Release 0.1.0 did not do that.
            if service != THE_JUDGE or not any(name.endswith(WITH_ANSWERS) for name in seen):
                seen[service] = None
    return list(seen)
