"""Grading a run's replies against the current answers.

Grades are derived on reading, so a corrected answer needs no new call to the solver.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import cast

from sqlmodel import Session, col, select

from authoring.evaluation.results import Outcome, QuestionSamples, RunResults, Sample
from authoring.evaluation.runs import find_run
from authoring.people.permissions import Action, Actor
from authoring.questions.access import cases_by_id, find_set
from authoring.releases.canaries import canaries_of
from authoring.releases.releases import read_release
from authoring.review.rounds import revisions_in
from authoring.review.study_results import draft_of, solve_counts, tiers
from authoring.rules.gate import keys
from authoring.rules.grading.grader import grade_with_finality
from authoring.rules.grading.precedence import grade_until_judged, needs_judge
from authoring.rules.text.words import collapse_spaces
from authoring.store.tables import EntryRow, JudgementRow, ReleaseRow, SampleRow
from authoring.workspace import Workspace
from schemas.records import Grade, Reply
from schemas.runs import Answered, Run
from schemas.sets import Entry, QuestionSet


def results_of(workspace: Workspace, actor: Actor, run_id: str) -> RunResults:
    """Return a run's graded results, from stored data alone.

    The results hold answers, so a caller that shows one must record the exposure.
    """
    with workspace.database.transaction(writes=False) as db:
        run = find_run(db, actor, run_id)[1]
        question_set = find_set(db, actor, run.set, Action.LEAD)
        if run.release:
            entries, key_release = _release_entries(workspace, db, run.set, run.release)
        else:
            entries, key_release = list(_draft_entries(workspace, db, question_set, run)), None
        people = solve_counts(db, run.set, run.release)
        canaries = {canary.mark for canary in canaries_of(db, run.set)}
        verdicts, stored = _verdicts(db, run.set), _samples(db, run.id)
    has_judge, questions, waiting = bool(workspace.settings.judge.model), [], {}
    for entry in entries:
        question, answers = entry.draft.question, entry.draft.answers
        grades: dict[str, Grade] = {}
        samples = []
        for number, (marks, document) in sorted(stored[entry.id].items()):
            reply = Reply.model_validate_json(document)
            if (answer := reply.answer) and answer not in grades:
                grade, final = _by_rules(question, answers, answer)
                may_change = verdicts or has_judge or grade == "unsure"
                if may_change and needs_judge(grade, is_final=final):
                    key = answer_key(question, answers, answer)
                    grade = verdicts.get(key) or grade_until_judged(
                        grade, is_final=final, has_judge=has_judge
                    )
                    if grade == "unsure" and key not in waiting:
                        waiting[key] = Answered(
                            id=entry.id, question=question, answers=answers, candidate=answer
                        )
                grades[answer] = grade
            outcome = _outcome(reply, grades.get(answer))
            samples.append(Sample(reply, outcome, not canaries.isdisjoint(marks.split()), number))
        questions.append(QuestionSamples(entry, tuple(samples), people.get(entry.id)))
    return RunResults(run, key_release, tuple(questions), tuple(waiting.values()))


def answer_key(question: str, answers: tuple[str, ...], candidate: str) -> str:
    """Return the key of a verdict. Candidates that differ only in case or spacing share a key."""
    return keys.digest(
        collapse_spaces(question), sorted(answers), collapse_spaces(candidate).casefold()
    )


@lru_cache(maxsize=1 << 17)
def _by_rules(question: str, answers: tuple[str, ...], candidate: str) -> tuple[Grade, bool]:
    """Return `grade_with_finality`'s result. It is cached, as a run's screens ask for it often."""
    return grade_with_finality(question, answers, candidate)


def _outcome(reply: Reply, grade: Grade | None) -> Outcome:
    """Return a sample's outcome. As at the gate, a right answer stands despite any problem."""
    if grade == "correct":
        return "correct"
    if reply.problem or not grade:
        return "error"
    return "ungraded" if grade == "unsure" else "incorrect"


def _verdicts(db: Session, set_name: str) -> dict[str, Grade]:
    """Return the set's stored grades by answer key. A person's grade overrides the judge's."""
    query = select(JudgementRow.key, JudgementRow.grade).where(JudgementRow.set_name == set_name)
    rows = db.exec(query.order_by(col(JudgementRow.grader) == "person", col(JudgementRow.id)))
    return cast("dict[str, Grade]", dict(rows.all()))


def _samples(db: Session, run_id: str) -> dict[str, dict[int, tuple[str, str]]]:
    """Return the latest (canary marks, reply JSON) of each sample, by question id and number."""
    query = select(SampleRow.question_id, SampleRow.number, SampleRow.marks, SampleRow.document)
    rows = query.where(SampleRow.run_id == run_id).order_by(col(SampleRow.id))
    found: dict[str, dict[int, tuple[str, str]]] = defaultdict(dict)
    for id_, number, marks, document in db.connection().execute(rows):
        found[id_][number] = (marks, document)
    return found


def _release_entries(
    workspace: Workspace, db: Session, set_name: str, release: int
) -> tuple[list[Entry], int]:
    """Return a release's entries, and the number of the release that their answers come from.

    Each entry gets the answers and verdicts of the last release that has the same wording.
    """
    tier = tiers(db, set_name, release)
    entries = {
        released.id: released.model_copy(update={"tier": tier.get(released.id, released.tier)})
        for released in read_release(workspace, db, set_name, release).entries
    }
    later = (
        select(EntryRow.question_id, EntryRow.revision, ReleaseRow.number, EntryRow.document)
        .join(ReleaseRow)
        .where(ReleaseRow.set_name == set_name, ReleaseRow.number > release)
    )
    for id_, revision, number, document in db.exec(later.order_by(col(ReleaseRow.number))):
        if (entry := entries.get(id_)) and revision != entry.revision:
            newer = Entry.model_validate_json(document)
            old, new = entry.draft, newer.draft
            if old.answers != new.answers and keys.wording_key(old) == keys.wording_key(new):
                draft = old.model_copy(update={"answer": new.answer, "aliases": new.aliases})
                corrected = {"draft": draft, "records": newer.records}
                entries[id_], release = entry.model_copy(update=corrected), number
    return list(entries.values()), release


def _draft_entries(
    workspace: Workspace, db: Session, question_set: QuestionSet, run: Run
) -> Iterator[Entry]:
    """Yield an entry for each draft that a run was made on, without evaluating the gate.

    The current draft is used, unless the question has been reworded since the run.
    """
    cases, tier = dict(cases_by_id(workspace, db, question_set, run.revisions)), tiers(db, run.set)
    latest = revisions_in(db, run.set, None)
    for id_, revision in run.revisions.items():
        case = cases[id_]
        draft = case.draft if latest.get(id_) == revision else draft_of(db, id_, revision)
        yield Entry(
            id=id_,
            revision=revision,
            draft=case.draft if keys.wording_key(draft) == case.wording else draft,
            gate={},
            not_counted=(),
            records=case.records,
            tier=tier.get(id_),
        )
