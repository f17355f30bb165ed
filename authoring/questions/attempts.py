"""Finding one person's blind attempts without loading the questions."""

from collections.abc import Collection

from pydantic_core import to_json
from sqlmodel import Session, col, select

from authoring.people.permissions import Actor
from authoring.rules.gate.separation import was_made
from authoring.store.query_hints import without_index
from authoring.store.tables import RecordRow
from schemas.records import Attempt, Record


def attempted_ids(db: Session, actor: Actor) -> set[str]:
    """Return the ids of the questions on which the actor has seen an attempt through."""
    return {id_ for id_, attempt in attempts_by(db, actor) if was_made(attempt)}


def attempts_by(
    db: Session, actor: Actor, among: Collection[str] | None = None
) -> list[tuple[str, Attempt]]:
    """List the actor's attempts, each after its question's id, with those that a lead entered.

    `among` limits them to the questions of one page.
    """
    names_actor = col(RecordRow.document).contains(to_json(actor.name).decode(), autoescape=True)
    query = select(RecordRow.question_id, RecordRow.document).where(names_actor)
    if among is None:
        query = query.where(RecordRow.kind == "attempt")
    else:
        is_attempt = without_index(RecordRow.kind) == "attempt"
        query = query.where(col(RecordRow.question_id).in_(list(among)), is_attempt)
    rows = db.connection().execute(query)
    return [
        (question_id, attempt)
        for question_id, document in rows
        if isinstance(attempt := Record.model_validate_json(document).body, Attempt)
        and attempt.person == actor.name
    ]
