"""The corrected answers of released questions that a later release leaves out.

A corrected key often fails a check at first. Those who hold the earlier release must still be told,
so the next release names the revision that has the correction.
"""

from collections.abc import Collection, Sequence

from sqlmodel import Session, col, select

from authoring.review.study_results import draft_of
from authoring.rules.gate.keys import wording_key
from authoring.store.tables import EntryRow, QuestionRow, ReleaseRow
from schemas.sets import Edition


def corrections_left_out(
    db: Session, set_name: str, past: Sequence[Edition], going_out: Collection[str]
) -> dict[str, int]:
    """Return the latest revision, by id, of each released question that is corrected but stays in.

    A correction keeps the released wording. With any other, the new answer belongs to a question
    that was never released, and must stay secret. A question that an earlier release corrected
    stays listed, in case the correction is undone.
    """
    released = (
        select(QuestionRow.id, EntryRow.revision, QuestionRow.revision)
        .select_from(EntryRow)
        .join(ReleaseRow)
        .join(QuestionRow)
        .where(ReleaseRow.set_name == set_name, QuestionRow.set_name == set_name)
        .order_by(col(ReleaseRow.number))
    )
    changes = {id_: (then, now) for id_, then, now in db.exec(released) if id_ not in going_out}
    listed = past[-1].corrected if past else {}
    found: dict[str, int] = {}
    for id_, (then, now) in sorted(changes.items()):
        if then == now:
            continue
        given, latest = draft_of(db, id_, then), draft_of(db, id_, now)
        if not latest.answer.strip() or wording_key(latest) != wording_key(given):
            found |= {id_: listed[id_]} if id_ in listed else {}
        elif id_ in listed or latest.answers != given.answers:
            found[id_] = now
    return found


def corrections_by_release(db: Session, set_name: str) -> dict[int, dict[str, int]]:
    """Return each release's `corrected`, by the release's number, oldest first."""
    query = select(ReleaseRow.number, ReleaseRow.document).where(ReleaseRow.set_name == set_name)
    return {
        number: Edition.model_validate_json(document).corrected
        for number, document in db.exec(query.order_by(col(ReleaseRow.number)))
    }


def last_splits(
    db: Session, set_name: str, release: int, ids: Collection[str]
) -> dict[str, str | None]:
    """Return the split that each of these questions was last in, before a release."""
    query = (
        select(EntryRow.question_id, EntryRow.split)
        .join(ReleaseRow)
        .where(ReleaseRow.set_name == set_name, ReleaseRow.number < release)
        .order_by(col(ReleaseRow.number))
    )
    return {id_: split for id_, split in db.exec(query) if id_ in ids} if ids else {}
