"""Writing the audit log."""

from sqlmodel import Session

from authoring.people.permissions import Actor
from authoring.store.tables import EventRow

EXPORTED, ACCOUNT, HANDED_OVER = "exported", "changed an account", "handed over a question"
GRADED, WAIVED = "changed a verdict", "waived a check"
LIMITED = "changed what a service may see"


def log(
    db: Session,
    actor: Actor,
    what: str,
    detail: str,
    set_name: str | None = None,
    question_id: str | None = None,
) -> None:
    """Add a line to the audit log. `what` is the kind of event, such as `EXPORTED`."""
    db.add(
        EventRow(
            person=actor.name, what=what, detail=detail, set_name=set_name, question_id=question_id
        )
    )
