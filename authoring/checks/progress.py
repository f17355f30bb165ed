"""How far the automatic checks have got."""

from authoring.people.permissions import Action, Actor
from authoring.questions.access import open_question
from authoring.rules.gate import models, search
from authoring.workspace import Workspace


def describe_check_progress(workspace: Workspace, actor: Actor, question_id: str) -> str:
    """Describe a question's progress, such as "3 of 5 searches, 1 of 2 models"."""
    with open_question(workspace, actor, question_id, Action.READ) as question:
        case = question.case
    searches = case.protocol.searches
    replied = sum(not models.tries_left(case, member) for member in case.panel)
    return (
        f"{min(len(search.counted_searches(case)), searches)} of {searches} searches, "
        f"{replied} of {len(case.panel)} models"
    )
