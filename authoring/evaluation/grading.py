"""Grading a run's replies against the current answers.

Grades are derived on reading, so a corrected answer needs no new call to the solver.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sqlmodel import Session, col, select

from authoring.evaluation.file_answers import candidate_in_file, is_put_forward
from authoring.evaluation.results import HandVerdict, Outcome, QuestionSamples, RunResults, Sample
from authoring.evaluation.runs import find_run
from authoring.evaluation.verdicts import NO_ATTEMPT, Verdicts, answer_key, read_verdicts
from authoring.people.permissions import Action, Actor
from authoring.questions.access import cases_by_id, find_set
from authoring.releases.canaries import canaries_of
from authoring.releases.corrections import corrections_by_release
from authoring.releases.releases import read_release
from authoring.review.rounds import revisions_in
from authoring.review.study_results import draft_of, solve_counts, tiers
from authoring.rules.gate import keys
from authoring.rules.grading.candidates import Candidate, candidate_of
from authoring.rules.grading.grader import grade_with_finality
from authoring.rules.grading.precedence import grade_until_judged, needs_judge
from authoring.rules.grading.replies import is_bare_answer, read_reply, stands_by_its_answer
from authoring.store.tables import EntryRow, ReleaseRow, SampleRow
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import Grade, Record, Reply
from schemas.runs import Answered, Run
from schemas.sets import Entry, QuestionSet

_NO_ATTEMPT_PROBLEM = "It was no attempt: a refusal, a server's notice, or a broken or empty reply."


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
    has_judge = bool(workspace.settings.judge.model)
    grader = _RunGrader(verdicts, has_judge=has_judge, is_from_file=run.solver is None)
    questions = []
    for entry in entries:
        samples = []
        for number, (marks, document) in sorted(stored[entry.id].items()):
            reply = Reply.model_validate_json(document)
            changes, outcome, by_rules_alone, by_hand = grader.grade(entry, reply)
            reply = reply.model_copy(update=changes) if changes else reply
            saw_canary = not canaries.isdisjoint(marks.split())
            samples.append(Sample(reply, outcome, saw_canary, number, by_rules_alone, by_hand))
        questions.append(QuestionSamples(entry, tuple(samples), people.get(entry.id)))
    return RunResults(run, key_release, tuple(questions), tuple(grader.waiting.values()))


class _Graded(NamedTuple):
    """A reply's outcome, with the fields in which today's reading differs from the stored one."""

    changes: dict[str, str]
    outcome: Outcome
    by_rules_alone: bool = False
    by_hand: HandVerdict | None = None


class _RunGrader:
    """Grades a run's replies by the rules and stored verdicts, and lists those that must wait."""

    def __init__(self, verdicts: Verdicts, *, has_judge: bool, is_from_file: bool) -> None:
        self._verdicts = verdicts
        self._has_judge = has_judge
        self._is_from_file = is_from_file
        self._graded: dict[tuple[str, ...], _Graded] = {}
        self.waiting: dict[str, Answered] = {}

    def grade(self, entry: Entry, reply: Reply) -> _Graded:
        """Grade a sample. Samples often repeat each other, and are then graded once."""
        key = (entry.id, reply.answer, reply.text, reply.problem)
        if key not in self._graded:
            self._graded[key] = self._grade_reply(entry, reply)
        return self._graded[key]

    def _grade_reply(self, entry: Entry, reply: Reply) -> _Graded:
        """As at the gate, a right answer stands despite any problem."""
        changes = _read_again(reply)
        # Backtrail 0.1.0 graded a prediction with all its tags, and those verdicts still count.
        graded_as = [Candidate(reply.answer)] if changes and not reply.text else []
        reply = reply.model_copy(update=changes) if changes else reply
        candidate = self._candidate(entry.draft, reply)
        if candidate and _may_be_taken_back(entry.draft, candidate):
            candidate = candidate.whole()
        if not candidate or (reply.problem and candidate.is_whole_reply):
            return _Graded(changes | {"problem": reply.problem or _NO_ATTEMPT_PROBLEM}, "error")
        grade, by_rules_alone, by_hand = self._grade_candidate(entry, candidate, graded_as)
        if grade == "correct":
            return _Graded(changes, "correct", by_hand=by_hand)
        if reply.problem:
            return _Graded(changes, "error", by_hand=by_hand)
        if grade == NO_ATTEMPT:
            # With no answer it casts no vote, however many samples got the same notice.
            text = reply.text or reply.answer
            changes = {"text": text, "answer": "", "problem": _NO_ATTEMPT_PROBLEM}
            return _Graded(changes, "error", by_hand=by_hand)
        if grade == "unsure":
            return _Graded(changes, "ungraded")
        return _Graded(changes, "incorrect", by_rules_alone, by_hand)

    def _candidate(self, draft: Draft, reply: Reply) -> Candidate | None:
        if not self._is_from_file:
            return candidate_of(draft.question, draft.answers, reply)
        if (
            (answer := reply.answer)
            and not (reply.text or reply.problem)
            and _by_rules(draft.question, draft.answers, answer)[0] != "correct"
            and not is_put_forward(answer, draft.answers)
        ):
            return Candidate(answer).whole()
        return candidate_in_file(draft, reply)

    def _grade_candidate(
        self, entry: Entry, candidate: Candidate, graded_as: list[Candidate]
    ) -> tuple[str, bool, HandVerdict | None]:
        """Return the grade that counts, with `Sample.by_rules_alone` and `Sample.by_hand`."""
        question, answers = entry.draft.question, entry.draft.answers
        by_rules: Grade = "unsure"
        if not candidate.is_whole_reply:
            by_rules, is_final = _by_rules(question, answers, candidate.text)
            if not needs_judge(by_rules, is_final=is_final):
                return by_rules, False, None
            if self._verdicts.needs_own_verdict(question, answers, candidate) or (
                candidate.reply and not _is_plainly_wrong(entry.draft, candidate.text)
            ):
                # An answer such as "the latter" means something else in each reply.
                candidate, by_rules = candidate.whole(), "unsure"
        for one in (candidate, *graded_as) if self._verdicts.grades else ():
            if stored := self._verdicts.grade_of(question, answers, one):
                if not stored.person:
                    return stored.grade, False, None
                return stored.grade, False, HandVerdict(stored.person, _answered(entry, candidate))
        grade = grade_until_judged(by_rules, is_final=False, has_judge=self._has_judge)
        if (
            grade == "unsure"
            and (key := answer_key(question, answers, candidate)) not in self.waiting
        ):
            self.waiting[key] = _answered(entry, candidate)
        return grade, True, None


def _answered(entry: Entry, candidate: Candidate) -> Answered:
    return Answered(
        id=entry.id,
        question=entry.draft.question,
        answers=entry.draft.answers,
        candidate=candidate.text,
        reply=candidate.reply,
        is_whole_reply=candidate.is_whole_reply,
    )


def _may_be_taken_back(draft: Draft, candidate: Candidate) -> bool:
    """Tell whether a right answer is in a reply that may go on to retract it or to hedge.

    The gate takes that for a solve, to be safe. A score needs proof of one.
    """
    return (
        bool(candidate.reply)
        and not candidate.is_whole_reply
        and _by_rules(draft.question, draft.answers, candidate.text)[0] == "correct"
        and not stands_by_its_answer(candidate.reply)
    )


def _is_plainly_wrong(draft: Draft, answer: str) -> bool:
    """Tell whether the rules call an answer wrong, in capitals or not: both share a verdict."""
    forms = (answer, answer.title()) if answer.isupper() else (answer,)
    return any(_by_rules(draft.question, draft.answers, form)[0] == "incorrect" for form in forms)


def _read_again(reply: Reply) -> dict[str, str]:
    """Return the fields that today's rules read otherwise than those that stored the reply.

    Backtrail 0.1.0 stored a prediction without the label as an answer, with all its tags.
    """
    if not reply.answer or (not reply.text and is_bare_answer(reply.answer)):
        return {}
    text = reply.text or reply.answer
    answer = read_reply(text).answer
    return {} if answer == reply.answer else {"text": text, "answer": answer}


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

    Each entry gets the answers of the last release that has the same wording, or that corrects it
    while leaving it out.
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
    updates: list[tuple[int, str, Draft, tuple[Record, ...]]] = []
    for id_, revision, number, document in db.exec(later):
        if id_ in entries and revision != entries[id_].revision:
            newer = Entry.model_validate_json(document)
            updates.append((number, id_, newer.draft, newer.records))
    for number, corrected in corrections_by_release(db, set_name).items():
        for id_ in corrected.keys() & entries.keys() if number > release else ():
            updates.append((number, id_, draft_of(db, id_, corrected[id_]), entries[id_].records))
    for number, id_, new, records in sorted(updates, key=lambda update: update[0]):
        old = entries[id_].draft
        if old.answers != new.answers and keys.wording_key(old) == keys.wording_key(new):
            draft = old.model_copy(update={"answer": new.answer, "aliases": new.aliases})
            entries[id_] = entries[id_].model_copy(update={"draft": draft, "records": records})
            release = number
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
