"""Finding one person's blind attempts without loading the questions."""

from pydantic_core import to_json
from sqlmodel import Session, col, select

from authoring.people.permissions import Actor
from authoring.rules.gate.separation import was_made
from authoring.store.tables import RecordRow
from schemas.records import Attempt, Record


def attempted_ids(db: Session, actor: Actor) -> set[str]:
    """Return the ids of the questions on which the actor has seen an attempt through."""
    return {id_ for id_, attempt in attempts_by(db, actor) if was_made(attempt)}


def attempts_by(db: Session, actor: Actor) -> list[tuple[str, Attempt]]:
    """List the actor's attempts, each after its question's id, with those that a lead entered."""
    names_actor = col(RecordRow.document).contains(to_json(actor.name).decode(), autoescape=True)
    query = select(RecordRow.question_id, RecordRow.document)
    rows = db.connection().execute(query.where(RecordRow.kind == "attempt", names_actor))
    return [
        (question_id, attempt)
        for question_id, document in rows
        if isinstance(attempt := Record.model_validate_json(document).body, Attempt)
        and attempt.person == actor.name
    ]
