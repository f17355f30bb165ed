"""Which outside services have seen a question, according to its records."""

from authoring.rules.gate.case import Case
from authoring.rules.gate.record_kinds import kind_of


def services_shown(case: Case) -> list[str]:
    """List the outside services that were given any wording of the question, or its evidence."""
    seen = []
    for record in case.records:
        seen += kind_of(record.body).shown_to(record.body)
    return list(dict.fromkeys(seen))
