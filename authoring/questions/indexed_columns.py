"""The columns of a question's row that are derived from its latest revision and its records.

Lists and queues read these columns, so that they need not load each question.
"""

from typing import NamedTuple

from sqlalchemy import ColumnElement
from sqlmodel import col

from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.gate import ask_gate, stage_of
from authoring.rules.gate.resistance import resistance_of
from authoring.store.tables import QuestionRow
from schemas.records import RULES_VERSION, Assignment, Vote


class IndexedColumns(NamedTuple):
    """The values for the columns of `QuestionRow` that have these names."""

    text: str
    answer: str
    topic: str
    stage: str
    unmet: str
    kept: bool
    resistance: str


def indexed_columns(case: Case) -> IndexedColumns:
    """Run the gate on a question, and return the values that its row should hold."""
    draft, gate = case.draft, ask_gate(case)
    unmet = (
        f"{name}:{result.status}" for name, result in gate.items() if not result.allows_release
    )
    has_objection = any(not vote.approves for vote in case.bodies(Vote))
    return IndexedColumns(
        # PostgreSQL's text cannot hold a NUL.
        text=draft.question.replace("\0", ""),
        answer=draft.answer.replace("\0", ""),
        topic=draft.topic.replace("\0", ""),
        stage=stage_of(case, gate),
        unmet=" ".join(unmet),
        kept=has_objection or bool(case.bodies(Assignment)),
        resistance=resistance_of(case, gate).as_text(),
    )


def settings_digest(case: Case) -> str:
    """Hash the settings that a question's stage depends on, for `QuestionRow.basis`.

    They are the protocol, the panel, the graph, any judge, the version of the rules and any service
    limits. A row that holds another hash was indexed under other settings, and must be indexed
    again.
    """
    services = [repr(case.services)] if case.services.limits else []
    return keys.digest(case.protocol, case.panel, case.graph, case.judge, RULES_VERSION, *services)


def unmet_checks(unmet: str) -> dict[str, str]:
    """Parse the text of `QuestionRow.unmet` into the status of each unmet check, by its name."""
    return dict(pair.split(":") for pair in unmet.split())


def has_unmet_check(name: str) -> ColumnElement[bool]:
    """Return the SQL condition that a question has yet to clear the check of this name."""
    return col(QuestionRow.unmet).contains(f"{name}:", autoescape=True)
