"""Asking one member of the panel at once, so that an author learns early of a solve."""

from dataclasses import replace

from authoring.checks.due_work import run_due
from authoring.errors import InputError
from authoring.people.permissions import Actor
from authoring.questions.editing import save
from authoring.questions.views import show
from authoring.settings import PanelMember
from authoring.workspace import Workspace
from schemas.records import Solver


def try_one(workspace: Workspace, actor: Actor, question_id: str, member: Solver) -> None:
    """Ask one member now, before any citing. Its reply counts like any other."""
    save(workspace, actor, question_id)
    if not (wording := show(workspace, actor, question_id).gate["wording"]).clears:
        raise InputError(wording.reason)
    alone = (PanelMember(model=member.name, mode=member.mode),)
    settings = workspace.settings.model_copy(update={"panel": alone})
    run_due(replace(workspace, settings=settings), actor, question_id, ["models"])
