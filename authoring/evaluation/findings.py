"""What runs reveal about a set's questions: which nobody solved, and which have rival answers."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Literal

from authoring.errors import InputError, OutsideError
from authoring.evaluation.due_work import ask_solver_about
from authoring.evaluation.grading import results_of
from authoring.evaluation.results import QuestionSamples
from authoring.evaluation.runs import giving_answers_of, list_runs
from authoring.evaluation.trail_coverage import cites_found_page
from authoring.people.exposure import expose_all
from authoring.people.permissions import Action, Actor
from authoring.questions.access import cases_by_id, find_set, open_question
from authoring.review.rounds import revisions_in
from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.unique import answer_item, is_an_answer, open_rivals
from authoring.rules.grading.candidates import names_a_candidate
from authoring.rules.grading.grader import grade, normal_form
from authoring.rules.grading.replies import read_reply
from authoring.rules.text.words import collapse_spaces, fold
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import request_run
from authoring.work.runner import resumed
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import Grade, Reply, ReverseTest, Rival, Ruling, Solver
from schemas.runs import Run

RivalStatus = Literal["new", "open", "ruled out", "accepted"]
_DENIAL = "not confirmed"
_Tries = list[tuple[Run, QuestionSamples]]


@dataclass(frozen=True)
class UnsolvedQuestion:
    """A question that no run or person solved. `misses` counts the wrong answers to it."""

    id: str
    draft: Draft
    misses: int
    test: ReverseTest | None
    """The latest test in which a model was given the answer and asked for evidence.

    Its grade is `correct` if the model found evidence, `incorrect` if it denied the answer or
    gave another, and otherwise `unsure`.
    """

    @property
    def is_due(self) -> bool:
        """Whether the test has yet to be run, or must be run again after a problem."""
        return not self.test or bool(self.test.reply.problem)


@dataclass(frozen=True)
class AgreedAnswer:
    """A wrong answer that two or more solvers agreed on, with the names of their runs."""

    id: str
    draft: Draft
    answer: str
    runs: tuple[str, ...]
    status: RivalStatus


@dataclass(frozen=True)
class Findings:
    """The questions that runs cast doubt on: unsolved ones, and those with an agreed rival."""

    unsolved: list[UnsolvedQuestion]
    agreed: list[AgreedAnswer]


def findings_of(workspace: Workspace, actor: Actor, set_name: str) -> Findings:
    """Return the findings of all of a set's runs, and record that the actor saw their answers."""
    found = _collect_findings(workspace, actor, set_name)
    with workspace.database.transaction() as db:
        expose_all(
            db,
            actor,
            {unsolved.id for unsolved in found.unsolved} | {agreed.id for agreed in found.agreed},
        )
    return found


def searching_solver(workspace: Workspace, actor: Actor, set_name: str) -> Solver | None:
    """Return the solver for the given-the-answer test, or None if no model can search.

    This is the panel's first searching member, or else the solver of the latest run that searched.
    """
    used = [run.solver for run in reversed(list_runs(workspace, actor, set_name)) if run.solver]
    models = {(name, model.model) for name, model in workspace.settings.models.items()}
    able = (solver for solver in (*workspace.panel, *used) if (solver.name, solver.model) in models)
    return next((solver for solver in able if solver.mode != "closed-book"), None)


def request_giving_answers(workspace: Workspace, actor: Actor, set_name: str) -> None:
    """Record that a lead asked for the given-the-answer test, which `give_answers` then runs."""
    with workspace.database.transaction() as db:
        find_set(db, actor, set_name, Action.LEAD)
        request_run(db, giving_answers_of(set_name))


def give_answers(workspace: Workspace, actor: Actor, set_name: str) -> None:
    """For each unsolved question, tell a searching model the answer and ask for evidence."""
    if not (solver := searching_solver(workspace, actor, set_name)):
        raise InputError("This test needs a model that searches. Add one in Settings.")
    problems: list[str] = []

    def test(unsolved: UnsolvedQuestion) -> None:
        draft, calls = unsolved.draft, ModelCalls(runner, Material(set_name, unsolved.id))
        reply = ask_solver_about(calls, solver, draft, _evidence_prompt(draft))
        result = ReverseTest(test="given the answer", reply=reply, grade=_grade_test(draft, reply))
        with open_question(workspace, actor, unsolved.id, Action.LEAD) as question:
            question.add(result, _test_key(draft))
        if reply.problem:
            problems.append(reply.problem)

    due = [
        unsolved
        for unsolved in _collect_findings(workspace, actor, set_name).unsolved
        if unsolved.is_due
    ]
    with resumed(
        workspace, actor, giving_answers_of(set_name), workspace.settings.spending_cap
    ) as runner:
        progress = runner.work_through("Looking for evidence", due, test)
    if progress.stopped:
        raise InputError(progress.stop_notice("Run the test again to go on."))
    if problems:
        raise OutsideError(f"{len(problems):,} of {len(due):,} tests failed. {problems[-1]}")


def open_rival(workspace: Workspace, actor: Actor, question_id: str, answer: str) -> None:
    """Record an answer that runs agreed on as a rival to a question's answer.

    An answer that is already open, ruled out or accepted is left as it is.
    """
    with open_question(workspace, actor, question_id, Action.LEAD) as question:
        if not is_an_answer(answer):
            raise InputError("Give the other answer.")
        if _status(question.case, answer) == "new":
            rival = Rival(answer=collapse_spaces(answer), note="Runs agreed on this answer.")
            question.add(rival, answer_item(question.case.draft))


def _collect_findings(workspace: Workspace, actor: Actor, set_name: str) -> Findings:
    """Work out a set's findings, from only the runs on each question's current wording."""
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
        case, all_tries = cases[id_], tries[id_]
        current_tries = [
            (run, tried)
            for run, tried in all_tries
            if keys.wording_key(tried.entry.draft) in case.wordings
        ]
        if misses := _count_misses(current_tries):
            tests = case.bodies(ReverseTest, [_test_key(case.draft)])
            found.unsolved.append(
                UnsolvedQuestion(id_, case.draft, misses, tests[-1] if tests else None)
            )
        for answer, runs in _agreed_answers(current_tries):
            found.agreed.append(AgreedAnswer(id_, case.draft, answer, runs, _status(case, answer)))
    found.agreed.sort(key=lambda agreed: -len(agreed.runs))
    return found


def _count_misses(tries: _Tries) -> int:
    """Count the wrong answers to a question, or return 0 if anybody solved it or may have.

    A sample that found the set's own answer key does not count as solving.
    """
    if any(tried.people and tried.people[0] for _, tried in tries):
        return 0
    outcomes = Counter(
        sample.outcome for _, tried in tries for sample in tried.samples if not sample.contaminated
    )
    return 0 if outcomes["correct"] or outcomes["ungraded"] else outcomes["incorrect"]


def _agreed_answers(tries: _Tries) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each wrong answer that was the commonest answer of two or more different solvers.

    Each comes with the names of those solvers' runs.
    """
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
    for by_solver in backers.values():
        if len(by_solver) > 1:
            yield next(iter(by_solver.values()))[1], tuple(name for name, _ in by_solver.values())


def _status(case: Case, answer: str) -> RivalStatus:
    if grade(case.draft.question, case.draft.answers, answer) == "correct":
        return "accepted"
    if any(fold(rival.answer) == fold(answer) for rival in open_rivals(case)):
        return "open"
    ruled = any(fold(ruling.answer) == fold(answer) for ruling in case.bodies(Ruling))
    return "ruled out" if ruled else "new"


def _test_key(draft: Draft) -> str:
    return keys.digest("given", keys.wording_key(draft), draft.answer)


def _evidence_prompt(draft: Draft) -> str:
    """Return the prompt that gives a model the answer and asks it for evidence."""
    return (
        f"{draft.question}\n\nThe answer is said to be {draft.answer!r}. Search for evidence that "
        "it fits every clue. In your explanation, give the address of each page that you rely on. "
        "If the evidence bears it out, repeat it as your exact answer. If not, give the exact "
        f"answer: {_DENIAL}"
    )


def _grade_test(draft: Draft, reply: Reply) -> Grade:
    """Grade a reply in the given-the-answer test.

    Repeating the answer is easy, so a correct reply must also cite a page that the model found. A
    refusal or a broken reply says nothing against the answer.
    """
    if reply.problem:
        return "unsure"
    reading = read_reply(reply.text)
    if fold(reading.answer).startswith(_DENIAL):
        return "incorrect"
    verdict = grade(draft.question, draft.answers, reading.answer)
    names_another = verdict == "incorrect" and names_a_candidate(reading, draft.answers)
    if names_another and reading.is_well_formed:
        return "incorrect"
    return "correct" if verdict == "correct" and cites_found_page(reply) else "unsure"
