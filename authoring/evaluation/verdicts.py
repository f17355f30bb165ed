"""The stored verdicts of the judge and of people on the answers in a set's runs."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sqlmodel import Session, case, col, select

from authoring.rules.gate import keys
from authoring.rules.grading.candidates import Candidate
from authoring.rules.grading.replies import read_reply
from authoring.rules.grading.showing import find_answer
from authoring.rules.text.words import collapse_spaces
from authoring.store.tables import JudgementRow
from schemas.records import RULES_VERSION
from schemas.runs import Answered, Judgement

NO_ATTEMPT = "no attempt"
"""The stored grade of a refusal, an error or a broken reply."""


class StoredGrade(NamedTuple):
    """The grade that the judge or a person gave."""

    grade: str
    person: str
    """Who gave it. It is empty if the judge did."""


@dataclass(frozen=True)
class Verdicts:
    """A set's stored grades by answer key. A person's grade overrides the judge's."""

    grades: dict[str, StoredGrade] = field(default_factory=dict)
    old: dict[str, StoredGrade] = field(default_factory=dict)
    """The grade of each answer that release 0.1.0 graded apart from its reply."""
    overturned_in: dict[str, str] = field(default_factory=dict)
    """For each answer that was found to be no miss, the reply in which it was read, if any."""

    def needs_own_verdict(
        self, question: str, answers: tuple[str, ...], candidate: Candidate
    ) -> bool:
        """Tell whether an answer that the rules call wrong must be graded with its own reply.

        Equal answers share a verdict that agrees with the rules. One that overturns them may rest
        on the rest of the reply, as for "see above", so it holds for that reply alone.
        """
        if not self.grades:
            return False
        if candidate.reply and answer_key(question, answers, candidate.whole()) in self.grades:
            return True
        read_in = self.overturned_in.get(answer_key(question, answers, candidate))
        return bool(read_in) and read_in != candidate.reply

    def grade_of(
        self, question: str, answers: tuple[str, ...], candidate: Candidate
    ) -> StoredGrade | None:
        """Return the stored grade that counts for a candidate, if there is one.

        An old verdict on a reply's answer settles the reply, so that a published score holds. The
        exception is the judge's miss of a reply that shows the key, which is read again.
        """
        grade = self.grades.get(answer_key(question, answers, candidate))
        if grade or not (candidate.is_whole_reply and self.old):
            return grade
        answer = Candidate(read_reply(candidate.text).answer)
        grade = self.old.get(answer_key(question, answers, answer))
        is_in_doubt = grade == StoredGrade("incorrect", person="")
        return None if is_in_doubt and find_answer(candidate.text, answers) else grade


def read_verdicts(db: Session, set_name: str) -> Verdicts:
    is_by_person = col(JudgementRow.grader) == "person"
    person = case((is_by_person, col(JudgementRow.person)), else_="")
    query = select(JudgementRow.key, JudgementRow.grade, person, JudgementRow.document)
    query = query.where(JudgementRow.set_name == set_name)
    verdicts = Verdicts()
    for key, grade, name, document in db.exec(query.order_by(is_by_person, col(JudgementRow.id))):
        judgement = Judgement.model_validate_json(document)
        verdicts.grades[key] = StoredGrade(grade, name)
        if judgement.rules_version == 1 or (key in verdicts.old and not judgement.reply):
            verdicts.old[key] = verdicts.grades[key]
        if not judgement.is_whole_reply:
            verdicts.overturned_in[key] = "" if grade == "incorrect" else judgement.reply
    return verdicts


def answer_key(question: str, answers: tuple[str, ...], candidate: Candidate) -> str:
    """Return the key of a verdict. Candidates that differ only in case or spacing share a key."""
    parts = (collapse_spaces(question), sorted(answers), collapse_spaces(candidate.text).casefold())
    return keys.digest(*parts, "reply") if candidate.is_whole_reply else keys.digest(*parts)


def candidate_in(answered: Answered) -> Candidate:
    return Candidate(answered.candidate, answered.reply, answered.is_whole_reply)


def judgement_row(
    set_name: str, answered: Answered, grade: str, *, person: str, judge: str = ""
) -> JudgementRow:
    """Build the row of a verdict. It is the person's own, unless a `judge` model is named."""
    judgement = Judgement(**dict(answered), judge=judge, rules_version=RULES_VERSION)
    return JudgementRow(
        set_name=set_name,
        key=answer_key(answered.question, answered.answers, candidate_in(answered)),
        person=person,
        grader="judge" if judge else "person",
        grade=grade,
        document=judgement.model_dump_json(),
    )
