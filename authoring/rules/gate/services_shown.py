"""Which outside services have seen a question, according to its records."""

from authoring.rules.gate.case import Case
from schemas.records import Guess, Reply, ResultsPage, Sent, Support, Verdict


def services_shown(case: Case) -> list[str]:
    """The outside services that have been given any wording of the question, or its evidence."""
    seen = []
    for body in (record.body for record in case.records):
        if isinstance(body, Reply | Guess):
            seen.append(body.solver.model or f"{body.solver.name} (by hand)")
            seen += ["the agent's search engine"] * (body.solver.mode == "agent")
        elif isinstance(body, ResultsPage):
            if body.page and body.page.backend:  # an engine that refused was still sent the search
                seen += [body.page.but(backend=name).engine_label for name in body.page.degraded]
            seen.append(body.page.engine_label if body.page else "the search engine")
        elif isinstance(body, Support) or (isinstance(body, Verdict) and body.grader == "judge"):
            seen.append("the judge")
        elif isinstance(body, Sent):
            seen.append(body.service)
    return list(dict.fromkeys(seen))
