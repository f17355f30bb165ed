"""Storing the records that no check reads, such as replies to probes."""

import threading

from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_question
from authoring.store.database import Database
from authoring.store.tables import RecordRow, now
from schemas.records import Body, Record

_WRITE_LOCK = threading.Lock()
"""Threads wait on this lock to write, because SQLite would make them sleep and try again."""


def add_advice(database: Database, actor: Actor, question_id: str, key: str, *bodies: Body) -> None:
    """Store some records by the actor, all or none, without indexing the question again."""
    with _WRITE_LOCK, database.transaction() as db:
        find_question(db, actor, question_id, Action.WRITE)
        for body in bodies:
            record = Record(key=key, by=actor.name, at=now(), body=body).with_valid_unicode()
            db.add(
                RecordRow(
                    question_id=question_id,
                    kind=body.kind,
                    person=actor.name,
                    document=record.model_dump_json(),
                )
            )
