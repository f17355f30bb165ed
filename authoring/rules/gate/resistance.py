"""What a question's wording has withstood so far, in numbers that a list can keep."""

from collections import Counter
from typing import NamedTuple, Self

from authoring.rules.gate.case import Case
from authoring.rules.gate.reviewers import attempt_outcomes
from schemas.gate import Gate
from schemas.records import Attempt, LoopTry, Reply, ResultsPage

_TRIES = (ResultsPage, Reply, LoopTry, Attempt)


class Resistance(NamedTuple):
    """The graded tries at a wording. A waiver changes none of these."""

    searches_missed: int = 0
    """1 if the `search` check passed, and else 0."""
    search_hits: int = 0
    model_misses: int = 0
    model_solves: int = 0
    people_misses: int = 0
    people_solves: int = 0

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*map(int, text.split()))

    def as_text(self) -> str:
        """Write the numbers for `QuestionRow.resistance`, which is empty if all are 0."""
        return " ".join(map(str, self)) if any(self) else ""


def resistance_of(case: Case, gate: Gate) -> Resistance:
    """Count the tries as the checks do. A miss during hardening proves nothing, as at the gate."""
    if not any(isinstance(record.body, _TRIES) for record in case.records):
        return Resistance()  # as for each of an import's questions
    search = gate.get("search")
    models = Counter(map(case.outcome, case.on_wording(Reply)))
    people = list(attempt_outcomes(case).values())[: case.protocol.attempts or None]
    return Resistance(
        searches_missed=int(bool(search and search.status == "passed")),
        search_hits=sum(finding.blocks_release for finding in search.findings) if search else 0,
        model_misses=models["missed"],
        model_solves=models["solved"] + [*map(case.outcome, case.loop_replies)].count("solved"),
        people_misses=people.count("miss"),
        people_solves=people.count("solve"),
    )
