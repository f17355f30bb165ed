"""The questions that a set already holds, so that an import adds none of them twice."""

import re
from typing import NamedTuple

from sqlmodel import Session, func, select

from authoring.rules.text.words import collapse_spaces
from authoring.store.tables import QuestionRow, RevisionRow
from schemas.draft import Draft

_SPACE_BESIDE_A_SIGN = re.compile(r" (?:(?!\w)|(?<!\w ))")
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


class ExistingQuestions(NamedTuple):
    """The ids and the fingerprints of a set's questions."""

    set_name: str
    ids: set[str]
    fingerprints: set[int]
    """Fingerprints of each question's first and latest revision, with and without the answer."""

    def includes(self, question_id: str, fingerprint: int) -> bool:
        """Return whether the set has a question with this id or with this fingerprint."""
        return fingerprint in self.fingerprints or question_id in self.ids

    def refreshed(self, db: Session) -> "ExistingQuestions":
        """Return a new reading of the set if its size has changed, and otherwise this one."""
        size = db.exec(select(func.count()).where(QuestionRow.set_name == self.set_name)).one()
        return self if size == len(self.ids) else existing_questions(db, self.set_name)


def fingerprint_of(question: str, answer: str | None) -> int:
    """Hash a question's text, and its answer if one is given, ignoring differences in spacing.

    The question's case, style of quotation marks and closing punctuation are ignored too. The hash
    holds only within this process, so it must not be stored.
    """
    text = collapse_spaces(question.replace("\0", "")).casefold()
    text = text if text.isascii() else text.translate(_PLAIN_QUOTES)
    text = _SPACE_BESIDE_A_SIGN.sub("", text).rstrip("?.？。")
    return hash((text,) if answer is None else (text, collapse_spaces(answer.replace("\0", ""))))


def existing_questions(db: Session, set_name: str) -> ExistingQuestions:
    in_set, ids, fingerprints = QuestionRow.set_name == set_name, set(), set()
    latest = select(QuestionRow.id, QuestionRow.text, QuestionRow.answer).where(in_set)
    for question_id, text, answer in db.exec(latest):
        ids.add(question_id)
        fingerprints |= {fingerprint_of(text, None), fingerprint_of(text, answer)}
    first = select(RevisionRow.document).join(QuestionRow).where(in_set, RevisionRow.number == 1)
    for draft in map(Draft.model_validate_json, db.exec(first.where(QuestionRow.revision > 1))):
        if text := draft.question:
            fingerprints |= {fingerprint_of(text, None), fingerprint_of(text, draft.answer)}
    return ExistingQuestions(set_name, ids, fingerprints)
