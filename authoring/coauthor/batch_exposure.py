"""Records who cannot attempt a batch's draft blind, although they have never opened it."""

from collections.abc import Iterable

from sqlmodel import Session, col, select

from authoring.coauthor.batch_records import BatchPlan
from authoring.coauthor.batch_subjects import is_address
from authoring.drafting.about import topic_named
from authoring.people.exposure import expose
from authoring.people.permissions import Actor
from authoring.rules.text.quotes import find_phrase
from authoring.store.tables import BatchRow, BatchSubjectRow, ExposureRow
from schemas.sets import QuestionSet


def expose_whoever_chose(
    db: Session, question_set: QuestionSet, row: BatchSubjectRow, names: Iterable[str]
) -> None:
    """Expose the batch's person if they gave the draft's source, or typed one of these names."""
    batch = db.get_one(BatchRow, row.batch_id)
    plan = BatchPlan.model_validate_json(batch.plan)
    typed = "" if topic_named(question_set, plan.about) else plan.about
    is_named = typed and any(_is_named_by(typed, name) for name in names if name.strip())
    if row.question_id and (plan.documents or is_address(plan.about) or is_named):
        expose(db, Actor(batch.person), row.question_id)


def pass_on_exposures(db: Session, row: BatchSubjectRow, question_id: str) -> None:
    """Expose to a new draft whoever has seen an earlier one on the same subject."""
    seen = col(ExposureRow.question_id).in_(drafts_on_subject(db, row))
    for name in set(db.exec(select(ExposureRow.person).where(seen))):
        expose(db, Actor(name), question_id)


def drafts_on_subject(db: Session, row: BatchSubjectRow) -> list[str]:
    """Return the ids of all the drafts that the set's batches began on a row's subject."""
    query = select(BatchSubjectRow.question_id).filter_by(set_name=row.set_name, key=row.key)
    return list(filter(None, db.exec(query)))


def _is_named_by(typed: str, name: str) -> bool:
    """Tell whether typed words hold a name, or are a part of it. One common word is neither."""
    is_common_word = typed.islower() and " " not in typed
    return bool(find_phrase(typed, name) or (not is_common_word and find_phrase(name, typed)))
