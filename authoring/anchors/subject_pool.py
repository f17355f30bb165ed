"""A set's pool of subjects, which a lead fills by topic and authors claim one at a time.

A subject is usually its question's answer. So an author claims a topic's next subject unseen, and
its name is shown only to those who added it or have held it. They are all recorded as exposed to
the question that takes it.
"""

import json
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import Session, col, select

from authoring.anchors.claims import PoolEntry, start_from_entry
from authoring.anchors.subjects import FoundSubject, not_yet_in_set, questions_about, with_subject
from authoring.errors import ConflictError, InputError
from authoring.people.permissions import Action, Actor, allowed
from authoring.questions.access import find_set, refuse_reports
from authoring.questions.pool_claims import SUBJECTS, who_has_seen
from authoring.store.tables import SubjectRow, now
from authoring.workspace import Workspace
from schemas.base import new_id
from schemas.graph import Item

_HIDDEN = "(hidden, so that you can attempt its question)"


def add_subjects(
    workspace: Workspace, actor: Actor, set_name: str, topic: str, subjects: Sequence[FoundSubject]
) -> int:
    """Add subjects to a set's pool under a topic, and return how many were new to the set."""
    with workspace.database.transaction() as db:
        refuse_reports(question_set := find_set(db, actor, set_name, Action.LEAD))
        if question_set.protocol.anchor == "video":
            raise InputError(f"The questions of {set_name} start from videos. Add videos instead.")
        if topic not in question_set.topics:
            raise InputError(f"{set_name} has no topic “{topic}”. Add it under Settings, This set.")
        by_id = {subject.item.id: subject for subject in subjects}
        new = not_yet_in_set(db, set_name, [subject.item for subject in by_id.values()])
        started = now()
        for position, item in enumerate(new):
            row = SubjectRow(
                id=new_id(),
                set_name=set_name,
                topic=topic,
                key=item.id,
                added_at=started + timedelta(microseconds=position),  # keeps their order
                document=item.model_dump_json(),
                is_person=by_id[item.id].profile.is_person,
                seen_by=json.dumps([actor.name]),
            )
            db.add(row)
    return len(new)


def count_free_subjects(workspace: Workspace, actor: Actor, set_name: str) -> Counter[str]:
    """Return how many subjects wait to be claimed, by topic."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.WRITE)
        return Counter(row.topic for row in free_subjects(db, set_name))


def claim_subject(
    workspace: Workspace, actor: Actor, set_name: str, topic: str, question_id: str | None = None
) -> str:
    """Claim a topic's next subject, anchor a question on it, and return the question's id.

    A new question is made unless `question_id` names one, which keeps what its author wrote.
    """
    with workspace.database.transaction() as db:
        find_set(db, actor, set_name, Action.WRITE)
        if not (free := [row for row in free_subjects(db, set_name) if row.topic == topic]):
            raise ConflictError(f"No subject is left under {topic}. Choose another topic.")
        row = free[0]
        row.claimed_by = actor.name
    item = Item.model_validate_json(row.document)
    return start_from_entry(
        workspace,
        actor,
        SUBJECTS,
        row.id,
        lambda draft: with_subject(draft, item, is_person=row.is_person),
        question_id,
    )


def list_subjects(
    workspace: Workspace, actor: Actor, set_name: str, only_for: str | None = None
) -> list[PoolEntry]:
    """Return the pool's subjects that the actor has seen, or only that of the question `only_for`.

    A lead gets the others too, but without their names. The claimed come first. One that a question
    has without a claim is not free, and is left out: to say why would give an answer away.
    """
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.WRITE)
        is_lead = allowed(db, actor, Action.LEAD, set_name)
        query = select(SubjectRow).where(SubjectRow.set_name == set_name)
        if only_for:
            query = query.where(SubjectRow.question_id == only_for)
        rows = db.exec(query.order_by(col(SubjectRow.added_at))).all()
        if not only_for:
            free = {row.id for row in free_subjects(db, set_name)}
            rows = [row for row in rows if row.claimed_by or row.rejection or row.id in free]
    listed = []
    for row in sorted(rows, key=lambda row: (not row.claimed_by, not row.rejection)):
        is_own = row.claimed_by == actor.name
        if is_own or actor.name in who_has_seen(row):
            item = Item.model_validate_json(row.document)
            title, detail = item.label, row.rejection or item.description
        elif is_lead:
            title, detail = _HIDDEN, ""
        else:
            continue
        if row.claimed_by:
            detail = f"{detail}, by {row.claimed_by}".removeprefix(", ")
        state = "rejected" if row.rejection else "claimed" if row.claimed_by else "free"
        listed.append(PoolEntry(row.id, title, row.topic, state, detail, row.question_id, is_own))
    return listed


def pooled_items(db: Session, set_name: str) -> set[str]:
    """Return the ids of the items in a set's pool, whether free, claimed or rejected."""
    return set(db.exec(select(SubjectRow.key).where(SubjectRow.set_name == set_name)))


def free_subjects(db: Session, set_name: str) -> list[SubjectRow]:
    """Return the subjects that can be claimed, in the order in which they are handed out.

    A subject is passed over while a question has it without a claim, as an imported one may.
    """
    query = select(SubjectRow).filter_by(set_name=set_name, claimed_by=None, rejection="")
    rows = db.exec(query.order_by(col(SubjectRow.added_at))).all()
    in_use = questions_about(db, set_name, [Item.model_validate_json(row.document) for row in rows])
    return [row for row in rows if row.key not in in_use]
