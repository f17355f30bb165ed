"""Has the co-author draft a batch of questions, as work that can be stopped and resumed.

`plan_batch` stores what is wanted, and `continue_batch` does whatever is still due for it.
"""

from collections.abc import Iterable
from pathlib import Path

from sqlmodel import col, select

from authoring.coauthor.batch_documents import require_few_enough, store_folder, store_uploads
from authoring.coauthor.batch_records import (
    BatchPlan,
    find_batch,
    is_running,
    lock_of_batch,
    work_of_batch,
)
from authoring.drafting.batches import require_count
from authoring.errors import InputError
from authoring.people.permissions import Action, Actor, require
from authoring.questions.access import find_set, refuse_reports
from authoring.rules.text.words import collapse_spaces
from authoring.store.tables import BatchRow
from authoring.work.progress import request_run
from authoring.work.runner import OnProgress, ignore_progress, resumed
from authoring.workspace import Workspace
from schemas.base import new_id


def plan_batch(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    count: int,
    *,
    about: str = "",
    uploads: Iterable[tuple[str, bytes]] = (),
    folder: Path | None = None,
) -> str:
    """Check and store a request for `count` drafts, and return the id of its batch.

    `about` is one of the set's topics, a few words or an address. `uploads` are files' names and
    bytes. With neither, nor a folder, the subjects come from the pool and then the short topics.
    If the actor has an unfinished batch of the same request that nothing is running, that is
    returned, so that asking again goes on with it.
    """
    with workspace.database.transaction(writes=False) as db:
        refuse_reports(find_set(db, actor, set_name, Action.WRITE))
        if folder:
            require(db, actor, Action.LEAD, None)  # It reads this machine's own files.
    require_count(count)
    uploads = list(uploads)
    require_few_enough(len(uploads))
    documents = [*store_uploads(workspace, uploads), *(store_folder(workspace, folder) if folder else ())]
    if uploads and not documents:
        raise InputError("Hidden files are never read. Upload other documents.")
    plan = BatchPlan(count=count, about=collapse_spaces(about), documents=documents)
    fields = {"set_name": set_name, "person": actor.name, "plan": plan.model_dump_json()}
    with workspace.database.transaction() as db:
        unfinished = select(BatchRow.id).filter_by(is_finished=False, **fields)
        for batch_id in db.exec(unfinished.order_by(col(BatchRow.started_at).desc())).all():
            if not is_running(workspace, batch_id):
                return batch_id
        db.add(row := BatchRow.model_validate({"id": new_id(), **fields}))
        return row.id


def request_batch(workspace: Workspace, actor: Actor, batch_id: str) -> tuple[()]:
    """Record that the batch's person wants it run. If its last run was killed, that still counts."""
    with workspace.database.transaction() as db:
        find_batch(db, actor, batch_id).notice = ""
        request_run(db, work_of_batch(batch_id))
    return ()


def continue_batch(
    workspace: Workspace, actor: Actor, batch_id: str, on_progress: OnProgress = ignore_progress
) -> None:
    """Work until the batch has its drafts, has no subject left, is stopped or reaches the cap."""
    cap = workspace.settings.spending_cap
    with (
        resumed(workspace, actor, work_of_batch(batch_id), cap, on_progress) as runner,
        runner.holding_lock(lock_of_batch(batch_id)),
    ):
        raise NotImplementedError
