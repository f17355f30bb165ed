"""Drafts that are put straight into an inbox, as a batch would put them."""

from authoring.coauthor.inbox import deliver, start_draft
from authoring.coauthor.inbox_claims import open_draft, take_draft
from authoring.people.permissions import OWNER, Actor
from authoring.questions.views import show
from authoring.team.members import add_person
from schemas.draft import Draft
from tests.builders import ANN, SET

BO, CY = Actor("bo"), Actor("cy")
ZEPPELIN = Draft(
    question="Which zeppelin was built by a baker, and later carried mail over a cold sea?",
    answer="Silver Heron",
    topic="History",
)


def add_authors(workspace):
    """Bo and Cy write, and also verify."""
    for person in (BO, CY):
        for role in ("author", "reviewer"):
            add_person(workspace, OWNER, person.name, role)


def waiting(workspace, draft=ZEPPELIN, asked_by=ANN, set_name=SET):
    question_id = start_draft(workspace, asked_by, set_name, Draft())
    deliver(workspace, asked_by, question_id, draft)
    return question_id


def take(workspace, actor, question_id, *, send=True):
    open_draft(workspace, actor, question_id)
    revision = show(workspace, actor, question_id).revision
    take_draft(workspace, actor, question_id, seen_revision=revision, send=send)
