"""Adding new questions to a set, each with its first revision, its records and its indexes.

One question and a whole import go the same way. The slow step, `prepare_questions`, needs no
transaction, so an import runs it before it takes the write lock.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlmodel import Session, col, delete

from authoring.people.permissions import Actor
from authoring.questions import likeness_index, word_index
from authoring.questions.indexed_columns import IndexedColumns, indexed_columns
from authoring.rules.gate.case import Case
from authoring.store import bulk
from authoring.store.tables import (
    NO_AUTHOR,
    ExposureRow,
    LikenessRow,
    QuestionRow,
    RecordRow,
    RevisionRow,
    now,
)


class NewQuestion(NamedTuple):
    """A question that is yet to be stored. `case` has its draft and its first records."""

    id: str
    created_at: datetime
    case: Case


class PreparedQuestion(NamedTuple):
    """A new question in the form in which it is stored."""

    id: str
    created_at: datetime
    columns: IndexedColumns
    draft_json: str
    records: list[tuple[str, str]]
    """The kind and the JSON of each record."""
    likeness_keys: set[int]


def prepare_questions(questions: Sequence[NewQuestion]) -> list[PreparedQuestion]:
    """Work out what is stored of each question, without touching the database."""
    # Taking all the questions through one step before the next is faster than the reverse.
    columns = [indexed_columns(question.case) for question in questions]
    likeness_keys = [likeness_index.keys_of(question.case.draft) for question in questions]
    drafts = [question.case.draft.model_dump_json() for question in questions]
    return [
        PreparedQuestion(
            id=question.id,
            created_at=question.created_at,
            columns=columns[position],
            draft_json=drafts[position],
            records=[(r.body.kind, r.model_dump_json()) for r in question.case.records],
            likeness_keys=likeness_keys[position],
        )
        for position, question in enumerate(questions)
    ]


def word_rows(questions: Iterable[PreparedQuestion], import_id: str = "") -> word_index.WordRows:
    """Return the rows that put these questions in the word index, for `word_index.insert`.

    This is a step of its own because questions that are indexed together share a row for each
    word. An import therefore indexes far more at a time than it inserts.
    """
    return word_index.rows_for(
        (
            (new.created_at, word_index.words_of(new.columns.text, new.columns.answer))
            for new in questions
        ),
        import_id,
    )


def insert_questions(
    db: Session,
    author: Actor,
    set_name: str,
    basis: str,
    questions: Sequence[PreparedQuestion],
    import_id: str = "",
) -> None:
    """Store prepared questions, and record that their author has seen their answers.

    `basis` is the `settings_digest` under which they were prepared. The caller checks permission,
    and adds their `word_rows` and likeness keys to the indexes before anybody can see them.
    """
    person, at = author.name, now()
    bulk.insert_many(
        db,
        QuestionRow,
        "id set_name author created_at revision import_id basis since "
        + " ".join((*IndexedColumns._fields, "first_ready_at", "first_ready_revision")),
        (
            (new.id, set_name, person, new.created_at, 1, import_id, basis, at, *new.columns)
            + ((at, 1) if new.columns.stage == "ready" else (None, None))
            for new in questions
        ),
    )
    records = ((new.id, person, *record) for new in questions for record in new.records)
    bulk.insert_many(db, RecordRow, "question_id person kind document", records)
    revisions = ((new.id, 1, person, at, new.draft_json) for new in questions)
    bulk.insert_many(db, RevisionRow, "question_id number person made_at document", revisions)
    if person != NO_AUTHOR:
        exposures = ((new.id, person, at) for new in questions)
        bulk.insert_many(db, ExposureRow, "question_id person first_at", exposures)


def delete_questions(db: Session, ids: Sequence[str]) -> None:
    """Delete new questions and their likeness keys. Nobody may have been able to see them."""
    for table in (LikenessRow, ExposureRow, RevisionRow, RecordRow):
        db.connection().execute(delete(table).where(col(table.question_id).in_(ids)))
    db.connection().execute(delete(QuestionRow).where(col(QuestionRow.id).in_(ids)))
