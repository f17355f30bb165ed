"""What runs say about the questions themselves: those that nobody solved, and other answers."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Literal

from authoring.errors import InputError, OutsideError
from authoring.evaluation.due_work import put_to
from authoring.evaluation.grading import results_of
from authoring.evaluation.results import Tried
from authoring.evaluation.runs import list_runs
from authoring.evaluation.trail_coverage import cites_a_find
from authoring.people.exposure import expose_all
from authoring.people.permissions import Action, Actor
from authoring.questions.access import cases_by_id, find_set, open_question
from authoring.review.rounds import revisions_in
from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.unique import answer_item, is_an_answer, open_rivals
from authoring.rules.grading.grader import grade, normal_form
from authoring.rules.text.words import fold, squeeze
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work, WorkProgress, read_progress, request_run
from authoring.work.runner import resumed
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import Grade, Reply, ReverseTest, Rival, Ruling, Solver
from schemas.runs import Run

RivalStatus = Literal["new", "open", "ruled out", "accepted"]
_DENIAL = "not confirmed"
_Tries = list[tuple[Run, Tried]]


@dataclass(frozen=True)
class Unsolved:
    id: str
    draft: Draft
    misses: int
    test: ReverseTest | None
    """Its grade: `correct` with evidence, `unsure` if the model only says so, else `incorrect`."""

    @property
    def is_due(self) -> bool:
        return not self.test or bool(self.test.reply.problem)


@dataclass(frozen=True)
class Agreed:
    id: str
    draft: Draft
    answer: str
    runs: tuple[str, ...]
    status: RivalStatus


@dataclass(frozen=True)
class Findings:
    unsolved: list[Unsolved]
    agreed: list[Agreed]


def findings_of(workspace: Workspace, actor: Actor, set_name: str) -> Findings:
    """Over all of a set's runs. They show answers, so the exposure is recorded."""
    found = _find(workspace, actor, set_name)
    with workspace.database.transaction() as db:
        expose_all(db, actor, {one.id for one in found.unsolved} | {o.id for o in found.agreed})
    return found


def searcher(workspace: Workspace, actor: Actor, set_name: str) -> Solver | None:
    """Who takes the test: the panel's first searching member, or else the latest such run's."""
    used = [run.solver for run in reversed(list_runs(workspace, actor, set_name)) if run.solver]
    models = {(name, one.model) for name, one in workspace.settings.models.items()}
    able = (one for one in (*workspace.panel, *used) if (one.name, one.model) in models)
    return next((one for one in able if one.mode != "closed-book"), None)


def request_giving_answers(workspace: Workspace, actor: Actor, set_name: str) -> None:
    """Record that a lead asked for the test. A worker then calls `give_answers`."""
    with workspace.database.transaction() as db:
        find_set(db, actor, set_name, Action.LEAD)
        request_run(db, _work_on(set_name))


def progress_of_giving_answers(workspace: Workspace, actor: Actor, set_name: str) -> WorkProgress:
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        return read_progress(db, _work_on(set_name))


def give_answers(workspace: Workspace, actor: Actor, set_name: str) -> None:
    """For each unsolved question, tell a searching model the answer and ask for evidence."""
    if not (solver := searcher(workspace, actor, set_name)):
        raise InputError("This test needs a model that searches. Add one in Settings.")
    problems: list[str] = []

    def test(unsolved: Unsolved) -> None:
        draft, calls = unsolved.draft, ModelCalls(runner, Material(set_name, unsolved.id))
        reply = put_to(calls, solver, draft, _given(draft))
        result = ReverseTest(test="given the answer", reply=reply, grade=_outcome(draft, reply))
        with open_question(workspace, actor, unsolved.id, Action.LEAD) as question:
            question.add(result, _key(draft))
        if reply.problem:
            problems.append(reply.problem)

    due = [one for one in _find(workspace, actor, set_name).unsolved if one.is_due]
    with resumed(workspace, actor, _work_on(set_name), workspace.settings.spending_cap) as runner:
        progress = runner.work_through("Looking for evidence", due, test)
    if progress.stopped:
        raise InputError(progress.stop_notice("Run the test again to go on."))
    if problems:
        raise OutsideError(f"{len(problems):,} of {len(due):,} tests failed. {problems[-1]}")


def open_rival(workspace: Workspace, actor: Actor, question_id: str, answer: str) -> None:
    """One that is already open, ruled out or accepted is left as it is."""
    with open_question(workspace, actor, question_id, Action.LEAD) as question:
        if not is_an_answer(answer):
            raise InputError("Give the other answer.")
        if _status(question.case, answer) == "new":
            rival = Rival(answer=squeeze(answer), note="Runs agreed on this answer.")
            question.add(rival, answer_item(question.case.draft))


def _work_on(set_name: str) -> Work:
    return Work("given the answer", set_name)


def _find(workspace: Workspace, actor: Actor, set_name: str) -> Findings:
    """Only runs on a question's present wording say anything about it."""
    tries: dict[str, _Tries] = defaultdict(list)
    for run in list_runs(workspace, actor, set_name):
        for tried in results_of(workspace, actor, run.id).questions:
            tries[tried.entry.id].append((run, tried))
    found = Findings([], [])
    with workspace.database.transaction(writes=False) as db:
        question_set = find_set(db, actor, set_name, Action.LEAD)
        live = [id_ for id_ in revisions_in(db, set_name, None) if id_ in tries]
        cases = dict(cases_by_id(workspace, db, question_set, live))
    for id_ in live:
        case, every = cases[id_], tries[id_]
        same = [one for one in every if keys.wording_key(one[1].entry.draft) in case.wordings]
        if misses := _misses(same):
            tests = case.bodies(ReverseTest, [_key(case.draft)])
            found.unsolved.append(Unsolved(id_, case.draft, misses, tests[-1] if tests else None))
        for answer, runs in _agreed(same):
            found.agreed.append(Agreed(id_, case.draft, answer, runs, _status(case, answer)))
    found.agreed.sort(key=lambda one: -len(one.runs))
    return found


def _misses(tries: _Tries) -> int:
    """0 if anybody solved it, or may have. Finding the key itself is not solving."""
    if any(tried.people and tried.people[0] for _, tried in tries):
        return 0
    outcomes = Counter(s.outcome for _, one in tries for s in one.samples if not s.contaminated)
    return 0 if outcomes["correct"] or outcomes["ungraded"] else outcomes["incorrect"]


def _agreed(tries: _Tries) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Wrong answers that two different solvers each gave more often than any other."""
    backers: dict[Hashable, dict[str, tuple[str, str]]] = defaultdict(dict)
    for run, tried in tries:
        groups = defaultdict(list)
        for sample in tried.samples:
            if sample.outcome != "error" and is_an_answer(answer := sample.reply.answer):
                groups[None if sample.outcome == "correct" else normal_form(answer)].append(sample)
        ranked = sorted(groups.items(), key=lambda group: -len(group[1]))
        if not ranked or (len(ranked) > 1 and len(ranked[0][1]) == len(ranked[1][1])):
            continue
        form, (first, *_) = ranked[0]
        if first.outcome == "incorrect":
            # The same file, scored twice, is one solver.
            solver = run.solver.name if run.solver else str(run.settings.get("sha256", run.id))
            backers[form].setdefault(solver, (run.name, first.reply.answer))
    for said in backers.values():
        if len(said) > 1:
            yield next(iter(said.values()))[1], tuple(name for name, _ in said.values())


def _status(case: Case, answer: str) -> RivalStatus:
    if grade(case.draft.question, case.draft.answers, answer) == "correct":
        return "accepted"
    if any(fold(rival.answer) == fold(answer) for rival in open_rivals(case)):
        return "open"
    ruled = any(fold(ruling.answer) == fold(answer) for ruling in case.bodies(Ruling))
    return "ruled out" if ruled else "new"


def _key(draft: Draft) -> str:
    return keys.digest("given", keys.wording_key(draft), draft.answer)


def _given(draft: Draft) -> str:
    return (
        f"{draft.question}\n\nThe answer is said to be {draft.answer!r}. Search for evidence that "
        "it fits every clue. In your explanation, give the address of each page that you rely on. "
        "If the evidence bears it out, repeat it as your exact answer. If not, give the exact "
        f"answer: {_DENIAL}"
    )


def _outcome(draft: Draft, reply: Reply) -> Grade:
    """Repeating the answer is easy, so it must also cite a page that it really found."""
    if reply.problem:
        return "unsure"
    verdict = grade(draft.question, draft.answers, reply.answer)
    if verdict == "incorrect" or fold(reply.answer).startswith(_DENIAL):
        return "incorrect"
    return verdict if cites_a_find(reply) else "unsure"
