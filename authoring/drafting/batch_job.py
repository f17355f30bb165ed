"""Fills a set with drafts as a background job, which can be watched, stopped and run twice."""

from datetime import datetime

from sqlmodel import col, select

from authoring.drafting.batches import fill, require_count
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set, refuse_reports
from authoring.store.tables import QuestionRow, RevisionRow
from authoring.work.progress import Work, WorkProgress, read_progress, request_run
from authoring.work.runner import resumed
from authoring.workspace import Workspace
from schemas.draft import Draft


def drafting_for(set_name: str) -> Work:
    """Identify the work of filling a set with drafts."""
    return Work("drafts", set_name)


def request_drafts(workspace: Workspace, actor: Actor, set_name: str, count: int) -> None:
    """Check a request for drafts, and start its progress from zero."""
    with workspace.database.transaction() as db:
        refuse_reports(find_set(db, actor, set_name, Action.WRITE))
        require_count(count)
        request_run(db, drafting_for(set_name))


def add_due_drafts(
    workspace: Workspace, actor: Actor, set_name: str, count: int, since: datetime
) -> None:
    """Add drafts until the actor has got `count` of them since the time of the request."""
    added, tried = _count_drafts_since(workspace, actor, set_name, since), 0
    with resumed(workspace, actor, drafting_for(set_name), cap=None) as runner:

        def report() -> None:
            runner.report_count(f"Subjects tried: {tried:,}. Drafts added", added, count)

        def before_subject() -> None:
            nonlocal tried
            runner.checkpoint()
            tried += 1
            report()

        report()
        if added < count:
            for _ in fill(workspace, actor, set_name, count - added, before_subject=before_subject):
                added += 1
                report()


def progress_of_drafts(workspace: Workspace, actor: Actor, set_name: str) -> WorkProgress:
    """Return how many drafts the set's latest job has added, and how many were asked for."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.WRITE)
        return read_progress(db, drafting_for(set_name))


def _count_drafts_since(workspace: Workspace, actor: Actor, set_name: str, since: datetime) -> int:
    """Count the actor's questions in a set that were added as machine drafts since a time."""
    first_revisions = (
        select(RevisionRow.document)
        .join(QuestionRow)
        .where(QuestionRow.set_name == set_name, RevisionRow.person == actor.name)
        .where(RevisionRow.number == 1, col(RevisionRow.made_at) >= since)
    )
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.WRITE)
        documents = db.exec(first_revisions).all()
    return sum(Draft.model_validate_json(document).machine_drafted for document in documents)
