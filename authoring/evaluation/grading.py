"""Grading a run's replies against the current answers.

Grades are derived on reading, so a corrected answer needs no new call to the solver.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from sqlmodel import Session, col, select

from authoring.evaluation.results import Outcome, QuestionSamples, RunResults, Sample
from authoring.evaluation.runs import find_run
from authoring.evaluation.verdicts import NO_ATTEMPT, Verdicts, answer_key, read_verdicts
from authoring.people.permissions import Action, Actor
from authoring.questions.access import cases_by_id, find_set
from authoring.releases.canaries import canaries_of
from authoring.releases.releases import read_release
from authoring.review.rounds import revisions_in
from authoring.review.study_results import draft_of, solve_counts, tiers
from authoring.rules.gate import keys
from authoring.rules.grading.candidates import Candidate, candidate_of
from authoring.rules.grading.grader import grade_with_finality
from authoring.rules.grading.precedence import grade_until_judged, needs_judge
from authoring.rules.grading.replies import read_reply
from authoring.store.tables import EntryRow, ReleaseRow, SampleRow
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
        verdicts, stored = read_verdicts(db, run.set), _samples(db, run.id)
    grader = _RunGrader(verdicts, has_judge=bool(workspace.settings.judge.model))
    questions = []
    for entry in entries:
        samples = []
        for number, (marks, document) in sorted(stored[entry.id].items()):
            reply = Reply.model_validate_json(document)
            if (
                reply.answer
                and reply.text
                and (read := read_reply(reply.text).answer) != reply.answer
            ):
                reply = reply.but(answer=read)  # It was stored under older rules.
            outcome = grader.outcome(entry, reply)
            samples.append(Sample(reply, outcome, not canaries.isdisjoint(marks.split()), number))
        questions.append(QuestionSamples(entry, tuple(samples), people.get(entry.id)))
    return RunResults(run, key_release, tuple(questions), tuple(grader.waiting.values()))


class _RunGrader:
    """Grades a run's replies by the rules and stored verdicts, and lists those that must wait."""

    def __init__(self, verdicts: Verdicts, *, has_judge: bool) -> None:
        self._verdicts = verdicts
        self._has_judge = has_judge
        self.waiting: dict[str, Answered] = {}

    def outcome(self, entry: Entry, reply: Reply) -> Outcome:
        """Return a sample's outcome. As at the gate, a right answer stands despite any problem."""
        candidate = candidate_of(entry.draft.question, entry.draft.answers, reply)
        if not candidate or (reply.problem and candidate.is_whole_reply):
            return "error"
        grade = self._grade(entry, candidate)
        if grade == "correct":
            return "correct"
        if reply.problem or grade == NO_ATTEMPT:
            return "error"
        return "ungraded" if grade == "unsure" else "incorrect"

    def _grade(self, entry: Entry, candidate: Candidate) -> str:
        question, answers = entry.draft.question, entry.draft.answers
        by_rules: Grade = "unsure"
        if not candidate.is_whole_reply:
            by_rules, is_final = _by_rules(question, answers, candidate.text)
            may_change = self._verdicts.grades or self._has_judge or by_rules == "unsure"
            if not (may_change and needs_judge(by_rules, is_final=is_final)):
                return by_rules
        grade = self._verdicts.grade_of(question, answers, candidate) or grade_until_judged(
            by_rules, is_final=False, has_judge=self._has_judge
        )
        if (
            grade == "unsure"
            and (key := answer_key(question, answers, candidate)) not in self.waiting
        ):
            self.waiting[key] = Answered(
                id=entry.id,
                question=question,
                answers=answers,
                candidate=candidate.text,
                reply=candidate.reply,
                is_whole_reply=candidate.is_whole_reply,
            )
        return grade


@lru_cache(maxsize=1 << 17)
def _by_rules(question: str, answers: tuple[str, ...], candidate: str) -> tuple[Grade, bool]:
    """Return `grade_with_finality`'s result. It is cached, as a run's screens ask for it often."""
    return grade_with_finality(question, answers, candidate)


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
