"""The rules that stand in for a co-author in a practice workspace."""

from authoring.coauthor.tasks import Task
from authoring.workspace import Workspace
from schemas.draft import Draft


def reply(workspace: Workspace, task: Task, base: Draft) -> str:
    return "DECLINED: Choose a model as the co-author in Settings."
