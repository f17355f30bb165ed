"""Raising rivals, which are other answers that may fit a question, and ruling on them."""

import re

from authoring.checks.decisions import save_working_copy
from authoring.errors import InputError, NotAllowedError
from authoring.people.exposure import expose
from authoring.people.permissions import Action, Actor, allowed, require
from authoring.questions.access import OpenQuestion, open_question
from authoring.rules.gate.separation import why_barred
from authoring.rules.gate.unique import answer_item, is_an_answer, ruling_key
from authoring.rules.grading.grader import grade
from authoring.rules.text.words import collapse_spaces, fold
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import Attempt, Rival, Ruling


def raise_rival(workspace: Workspace, actor: Actor, question_id: str, answer: str) -> None:
    """Record another answer that may fit. It blocks release until it is ruled out or accepted."""
    save_working_copy(workspace, actor, question_id)
    with open_question(workspace, actor, question_id, Action.READ) as question:
        expose(question.db, actor, question_id)
        if not fold(answer):
            raise InputError("Give the other answer.")
        question.add(Rival(answer=collapse_spaces(answer)), answer_item(question.case.draft))


def claim_rivals(question: OpenQuestion, draft: Draft, attempt: Attempt) -> None:
    """Record rivals from an attempt whose solver says that two answers fit.

    The solver cannot know which is the intended answer, so each of the two that is not accepted
    becomes a rival. Nothing that the solver is told depends on which it was.
    """
    if not is_an_answer(attempt.other) or fold(attempt.other) == fold(attempt.answer):
        return
    accepted = [sorted(fold(answer).split()) for answer in draft.answers]
    for answer in filter(is_an_answer, (attempt.answer, attempt.other)):
        reordered = sorted(fold(answer).split()) in accepted and not re.search(r"\d", answer)
        if not reordered and grade(draft.question, draft.answers, answer) != "correct":
            rival = Rival(answer=answer, note="A solver found two answers that fit.", blind=True)
            question.add(rival, answer_item(draft))


def rule_out(
    workspace: Workspace, actor: Actor, question_id: str, answer: str, clue: str | None, reason: str
) -> None:
    """Rule out a rival by naming the clue that it does not fit, or by a reason if there is none.

    The rival is open again if that clue is removed.
    """
    save_working_copy(workspace, actor, question_id)
    with open_question(workspace, actor, question_id, Action.READ) as question:
        if not allowed(question.db, actor, Action.WRITE, question.row):
            require(question.db, actor, Action.VERIFY, question.row)
        if refusal := why_barred(question.case, actor.name, "rule out a rival"):
            raise NotAllowedError(refusal)
        expose(question.db, actor, question_id)
        clues = [known.id for known in question.case.draft.clues]
        if clue not in clues and (clues or not reason.strip()):
            raise InputError("Name the clue of the saved question that rules it out.")
        question.add(
            Ruling(answer=answer, clue=clue, reason=reason.strip()),
            ruling_key(question.case.draft, clue),
        )


def accept_as_alias(draft: Draft, answer: str) -> Draft:
    """Return the draft with a rival added to its accepted answers."""
    return draft.but(aliases=tuple(dict.fromkeys((*draft.aliases, answer))))
