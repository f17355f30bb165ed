"""Checking the wording of a stored question, or of a text that is not in any set."""

from collections.abc import Sequence

from authoring.errors import InputError
from authoring.people.permissions import Actor
from authoring.questions.duplicates import warnings_for
from authoring.questions.fame import ease_warnings
from authoring.questions.views import show
from authoring.rules.gate.wording import lint
from authoring.rules.text.words import fold
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.gate import Finding
from schemas.trail import Node


def lint_question(workspace: Workspace, actor: Actor, question_id: str) -> list[Finding]:
    """Return all findings on the wording of the actor's working copy, or of the latest revision."""
    view = show(workspace, actor, question_id, working=True)
    return [
        *view.case.with_dismissals(lint(view.draft)),
        *warnings_for(workspace, actor, question_id, view.draft),
        *ease_warnings(workspace, actor, view.set.name, view.draft),
    ]


def lint_text(question: str, answer: str, hidden: Sequence[str] = ()) -> list[Finding]:
    """Check the wording of a question that is not stored. It must not use the `hidden` names."""
    if not (fold(question) and answer.strip()):
        raise InputError("There is nothing to check. Give both a question and an answer.")
    nodes = tuple(Node(label=name, hidden=True) for name in hidden)
    return lint(Draft(question=question, answer=answer, nodes=nodes))
