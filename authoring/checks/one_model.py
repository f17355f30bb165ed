"""Asking one member of the panel at once, so that an author learns early of a solve."""

from authoring.checks.due_work import run_due
from authoring.errors import ForbiddenServiceError, InputError
from authoring.people.permissions import Actor
from authoring.questions.editing import save
from authoring.questions.views import show
from authoring.workspace import Workspace
from schemas.records import Solver


def try_one_member(workspace: Workspace, actor: Actor, question_id: str, member: Solver) -> None:
    """Save the question and put it to one panel member now, even if nothing is cited yet.

    The reply counts like any other reply of the panel.
    """
    save(workspace, actor, question_id)
    view = show(workspace, actor, question_id)
    if not view.gate["wording"].allows_release:
        raise InputError(view.gate["wording"].reason)
    if refusal := view.case.services.member_refusal(member):
        raise ForbiddenServiceError(refusal)
    run_due(workspace, actor, question_id, ["models"], member)
