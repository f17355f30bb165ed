"""Two tests of the answer itself. Questions that models fail are also those with wrong keys."""

import contextlib

from authoring.errors import InputError, OutsideError
from authoring.people.exposure import expose
from authoring.people.permissions import Action, Actor
from authoring.questions.access import open_question
from authoring.rules.gate.case import Case
from authoring.rules.gate.unique import answer_item, is_an_answer
from authoring.rules.grading.grader import by_rules
from authoring.solving.judge import judge
from authoring.solving.solver import solve
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import ReverseKind, ReverseTest, Rival, Sent


def run_reverse(workspace: Workspace, actor: Actor, question_id: str, kind: ReverseKind) -> None:
    """The replies are kept apart from the panel's, since these models were told too much."""
    with open_question(workspace, actor, question_id, Action.VOUCH) as question:
        expose(question.db, actor, question_id)
        case = question.case
    if (known := latest_reverse(case, kind)) and not known.reply.problem:
        return
    draft, searching = case.draft, kind == "second answer"
    members = [one for one in case.panel if (one.mode != "closed-book") == searching]
    if not members:
        wanted = "a model that searches" if searching else "a closed-book model"
        raise InputError(f"This test needs {wanted} on the panel. A lead can add one in Settings.")
    if not (searching or draft.kept_citations):
        raise InputError("This question has no citations to give the model.")
    reply = solve(workspace, members[0], _hunt(draft) if searching else _open_book(draft))
    verdict = by_rules(draft.question, draft.answers, reply.answer)
    result = verdict.grade
    if (name := workspace.settings.judge.model) and not (
        reply.problem or verdict.final or result == "correct"
    ):
        with contextlib.suppress(OutsideError):  # then the rules' word stands
            result = judge(
                workspace.settings.models[name], draft.question, draft.answers, reply.answer
            )
    with open_question(workspace, actor, question_id, Action.VOUCH) as question:
        question.add(Sent(service=f"{members[0].model}, with the answer"))
        question.add(ReverseTest(test=kind, reply=reply, grade=result), case.review)
        if searching and result != "correct" and is_an_answer(reply.answer):
            note = f"{members[0].label} says that it fits too."
            question.add(Rival(answer=reply.answer, note=note), answer_item(draft))


def latest_reverse(case: Case, kind: ReverseKind) -> ReverseTest | None:
    tests = reversed(case.bodies(ReverseTest, case.reviews))
    return next((one for one in tests if one.test == kind), None)


def is_reassuring(test: ReverseTest) -> bool:
    found_none = test.test == "second answer" and not is_an_answer(test.reply.answer)
    return not test.reply.problem and (test.grade == "correct" or found_none)


def outcome(test: ReverseTest) -> str:
    answer = test.reply.answer
    if test.reply.problem:
        return f"It could not be run: {test.reply.problem}"
    if test.test == "evidence":
        if test.grade == "correct":
            return "Given the evidence, the model reached the key."
        return f"Given the evidence, the model said “{answer}”. Check the key, or the model."
    if is_reassuring(test):
        return "Told the key, the model found no other answer."
    return f"Told the key, the model offered “{answer}”."


def _open_book(draft: Draft) -> str:
    quotes = (f"- {draft.source(one.source).title}: {one.quote}" for one in draft.kept_citations)
    return "Answer from these passages alone.\n" + "\n".join(quotes) + f"\n\n{draft.question}"


def _hunt(draft: Draft) -> str:
    return (
        f"{draft.question}\n\nOne answer is {draft.answer!r}. Search for a different answer that "
        "also fits every clue. If there is none, give the exact answer: none"
    )
