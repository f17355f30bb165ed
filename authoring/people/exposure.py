"""Recording who has been shown a question's answer or trail, and so can never solve it blind."""

from collections.abc import Iterable

from sqlalchemy import bindparam
from sqlmodel import Session, select

from authoring.people.permissions import Actor
from authoring.store import bulk
from authoring.store.tables import ExposureRow, now

_SEEN = select(ExposureRow.person).filter_by(question_id=bindparam("id"), person=bindparam("name"))


def is_exposed(db: Session, actor: Actor, question_id: str) -> bool:
    """Return whether the actor has been shown this question's answer or trail."""
    return db.scalar(_SEEN, {"id": question_id, "name": actor.name}) is not None


def expose(db: Session, actor: Actor, question_id: str) -> None:
    """Record that the actor has been shown this question's answer or trail.

    Call this wherever either is handed to a person, in the same transaction.
    """
    if not is_exposed(db, actor, question_id):
        db.add(ExposureRow(question_id=question_id, person=actor.name))


def expose_all(db: Session, actor: Actor, ids: Iterable[str]) -> None:
    """Record that the actor has been shown the answers of all these questions."""
    seen = db.exec(select(ExposureRow.question_id).where(ExposureRow.person == actor.name)).all()
    at = now()
    rows = ((id_, actor.name, at) for id_ in sorted(set(ids).difference(seen)))
    bulk.insert_many(db, ExposureRow, "question_id person first_at", rows)
