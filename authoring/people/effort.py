"""Measuring the time that people spend writing and verifying. Attempts are timed separately."""

from typing import Literal

from sqlmodel import Session

from authoring.people.permissions import Actor
from authoring.store.tables import EffortRow, now

BREAK_SECONDS = 600
"""The longest gap between two actions, in seconds, that counts as work and not as a break."""


def record_effort(
    db: Session, actor: Actor, question_id: str, task: Literal["writing", "verifying"]
) -> None:
    """Add the time since the actor last acted on a question to their total, if it was no break."""
    row = db.get(EffortRow, (question_id, actor.name, task))
    if not row:
        db.add(EffortRow(question_id=question_id, person=actor.name, task=task))
        return
    if 0 < (gap := (now() - row.last_at).total_seconds()) <= BREAK_SECONDS:
        row.seconds += gap
    row.last_at = now()
