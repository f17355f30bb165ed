"""A verifier's two tests of the answer, in which a model is given the evidence or the key.

They matter because a question with a wrong key is also one that every model fails.
"""

from contextlib import suppress

from authoring.errors import CallNotMadeError, InputError
from authoring.people.exposure import expose
from authoring.people.permissions import Action, Actor
from authoring.questions.access import open_question
from authoring.review.verification import refuse_solver
from authoring.rules.gate.case import Case
from authoring.rules.gate.unique import answer_item, is_an_answer
from authoring.rules.grading.candidates import candidate_of
from authoring.rules.grading.grader import verdict_by_rules
from authoring.rules.grading.replies import read_reply
from authoring.rules.probes.prompts import evidence_prompt
from authoring.rules.text.words import fold
from authoring.solving.judge import grade_answer
from authoring.solving.solver import solve
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work
from authoring.work.runner import started
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import Grade, Reply, ReverseKind, ReverseTest, Rival


def run_answer_test(
    workspace: Workspace, actor: Actor, question_id: str, kind: ReverseKind
) -> None:
    """Run one test of the answer and record its result, unless it has already run successfully.

    The reply is kept apart from the panel's, because this model was given the evidence or the
    answer.
    """
    with open_question(workspace, actor, question_id, Action.VOUCH) as question:
        refuse_solver(question)
        expose(question.db, actor, question_id)
        case = question.case
    if (known := latest_answer_test(case, kind)) and not known.reply.problem:
        return
    draft, searching = case.draft, kind == "second answer"
    members = [solver for solver in case.panel if (solver.mode != "closed-book") == searching]
    if not members:
        wanted = "a model that searches" if searching else "a closed-book model"
        raise InputError(f"This test needs {wanted} on the panel. A lead can add one in Settings.")
    if not (searching or draft.used_citations):
        raise InputError("This question has no citations to give the model.")
    # Take the first member that the set allows. If it allows none, the call says why.
    allowed = (solver for solver in members if not case.services.member_refusal(solver, "answers"))
    member = next(allowed, members[0])
    with started(workspace, actor, Work(f"{kind} test", question_id)) as runner:
        calls = ModelCalls(runner, Material(question.set.name, question_id))
        reply = solve(
            calls, member, _second_answer_prompt(draft) if searching else evidence_prompt(draft)
        )
        result = _grade(calls, draft, reply)
    with open_question(workspace, actor, question_id, Action.VOUCH) as question:
        question.add(ReverseTest(test=kind, reply=reply, grade=result), case.review)
        if searching and result != "correct" and _offers_another(reply):
            note = f"{member.label} says that it fits too."
            question.add(Rival(answer=reply.answer, note=note), answer_item(draft))


def _grade(calls: ModelCalls, draft: Draft, reply: Reply) -> Grade:
    """Grade a test's reply as the panel's are graded, by the rules alone if the judge fails."""
    if not (candidate := candidate_of(draft.question, draft.answers, reply)):
        return "unsure"
    if not reply.problem:
        with suppress(CallNotMadeError):  # The paid reply is kept, with the rules' grade.
            verdict = grade_answer(calls, draft.question, draft.answers, candidate)
            if verdict.grade != "unsure":
                return verdict.grade
    if candidate.is_whole_reply:
        return "unsure"
    return verdict_by_rules(draft.question, draft.answers, candidate.text).grade


def _offers_another(reply: Reply) -> bool:
    """Say whether a reply to the `second answer` test names something, and is not a notice."""
    return read_reply(reply.text).has_one_answer and is_an_answer(reply.answer)


def _says_none(reply: Reply) -> bool:
    """Say whether a reply to the `second answer` test is just what was asked for if none fits."""
    reading = read_reply(reply.text)
    return reading.is_well_formed and fold(reading.answer).split()[:1] == ["none"]


def latest_answer_test(case: Case, kind: ReverseKind) -> ReverseTest | None:
    """Return the latest test of this kind that still holds for the question, if any."""
    tests = reversed(case.bodies(ReverseTest, case.reviews))
    return next((test for test in tests if test.test == kind), None)


def is_reassuring(test: ReverseTest) -> bool:
    """Say whether the model reached the key, or found no other answer."""
    found_none = test.test == "second answer" and _says_none(test.reply)
    return not test.reply.problem and (test.grade == "correct" or found_none)


def outcome(test: ReverseTest) -> str:
    """Describe the result of a test to the verifier."""
    answer = test.reply.answer
    if test.reply.problem:
        return f"It could not be run: {test.reply.problem}"
    if test.test == "evidence":
        if test.grade == "correct":
            return "Given the evidence, the model reached the answer."
        return f"Given the evidence, the model said “{answer}”. Check the answer, or the model."
    if is_reassuring(test):
        return "Told the answer, the model found no other."
    if not _offers_another(test.reply):
        return f"Told the answer, the model gave no clear reply: “{test.reply.text[:300]}”"
    return f"Told the answer, the model offered “{answer}”."


def _second_answer_prompt(draft: Draft) -> str:
    """Return the prompt that gives a model the answer and asks it for a different one."""
    return (
        f"{draft.question}\n\nOne answer is {draft.answer!r}. Search for a different answer that "
        "also fits every clue. If there is none, give the exact answer: none"
    )
