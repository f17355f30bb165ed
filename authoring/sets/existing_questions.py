"""What a set already holds, so that an import adds nothing twice."""

from typing import NamedTuple

from sqlmodel import Session, func, select

from authoring.rules.text.words import squeeze
from authoring.store.tables import QuestionRow, RevisionRow
from schemas.draft import Draft


class Present(NamedTuple):
    set_name: str
    ids: set[str]
    marks: set[int]
    """Of its questions as they are and as they first were, with and without their answers."""

    def holds(self, question_id: str, mark: int) -> bool:
        return mark in self.marks or question_id in self.ids

    def refreshed(self, db: Session) -> "Present":
        """Read again, if the set has grown."""
        size = db.exec(select(func.count()).where(QuestionRow.set_name == self.set_name)).one()
        return self if size == len(self.ids) else present_in(db, self.set_name)


def mark_of(question: str, answer: str | None) -> int:
    texts = (question,) if answer is None else (question, answer)
    return hash(tuple(squeeze(text.replace("\0", "")) for text in texts))


def present_in(db: Session, set_name: str) -> Present:
    here, ids, marks = QuestionRow.set_name == set_name, set(), set()
    for id_, text, answer in db.exec(
        select(QuestionRow.id, QuestionRow.text, QuestionRow.answer).where(here)
    ):
        ids.add(id_)
        marks |= {mark_of(text, None), mark_of(text, answer)}
    firsts = select(RevisionRow.document).join(QuestionRow).where(here, RevisionRow.number == 1)
    for draft in map(Draft.model_validate_json, db.exec(firsts.where(QuestionRow.revision > 1))):
        if draft.question:
            marks |= {mark_of(draft.question, None), mark_of(draft.question, draft.answer)}
    return Present(set_name, ids, marks)
