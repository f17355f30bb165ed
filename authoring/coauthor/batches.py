"""Has the co-author draft a batch of questions, as work that can be stopped and resumed.

`plan_batch` stores what is wanted, and `continue_batch` does whatever is still due for it.
"""

import threading
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from sqlmodel import Session, col, select

from authoring.coauthor.batch_documents import require_few_enough, store_folder, store_uploads
from authoring.coauthor.batch_queue import TRIES_PER_QUESTION, SubjectQueue
from authoring.coauthor.batch_records import (
    BatchCost,
    BatchPlan,
    find_batch,
    is_running,
    lock_of_batch,
    subjects_of,
    work_of_batch,
)
from authoring.coauthor.batch_steps import SubjectWork
from authoring.coauthor.batch_subjects import is_address
from authoring.coauthor.hardening_loop import refuse_unless_set_up
from authoring.drafting.about import topic_named
from authoring.drafting.batches import require_count
from authoring.errors import BacktrailError, InputError, OutsideError, StoppedError
from authoring.people.permissions import Action, Actor, require
from authoring.questions.access import blank_case, find_set, refuse_reports
from authoring.rules.text.words import collapse_spaces
from authoring.store.tables import BatchRow
from authoring.work.progress import request_run
from authoring.work.runner import OnProgress, Runner, ignore_progress, resumed
from authoring.workspace import Workspace
from schemas.base import new_id
from schemas.sets import QuestionSet

_WAY_ON = "What is done is kept. Ask for the same batch again to go on."
_MOST_SET_ASIDE_IN_A_ROW = 3
PRACTICE_WORDS = "poets, botanists, composers or naval architects"
"""Some words that find subjects in the invented world."""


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
        refuse_reports(question_set := find_set(db, actor, set_name, Action.WRITE))
        if folder:
            require(db, actor, Action.LEAD, None)  # It reads this machine's own files.
    require_count(count)
    _refuse_unless_ready(workspace, question_set)
    uploads, about = list(uploads), collapse_spaces(about)
    if (uploads or folder) and about and not topic_named(question_set, about):
        raise InputError(
            "Documents are subjects already, so no others are searched for. Give either the "
            "documents or the words. With documents, you may name one of the set's topics."
        )
    require_few_enough(len(uploads))
    documents = [
        *store_uploads(workspace, uploads),
        *(store_folder(workspace, folder) if folder else ()),
    ]
    if uploads and not documents:
        raise InputError("Hidden files are never read. Upload other documents.")
    plan = BatchPlan(count=count, about=about, documents=documents).with_valid_unicode()
    fields = {"set_name": set_name, "person": actor.name, "plan": plan.model_dump_json()}
    with workspace.database.transaction() as db:
        unfinished = select(BatchRow.id).filter_by(is_finished=False, **fields)
        for batch_id in db.exec(unfinished.order_by(col(BatchRow.started_at).desc())).all():
            if not is_running(workspace, batch_id):
                return batch_id
        db.add(row := BatchRow.model_validate({"id": new_id(), **fields}))
        return row.id


def request_batch(workspace: Workspace, actor: Actor, batch_id: str) -> tuple[()]:
    """Record that a batch is to be run. What a run spent before a kill still counts to the cap."""
    with workspace.database.transaction() as db:
        batch, question_set = _own_batch(db, actor, batch_id)
        _refuse_unless_ready(workspace, question_set)
        batch.notice = ""
        request_run(db, work_of_batch(batch_id))
    return ()


def continue_batch(
    workspace: Workspace, actor: Actor, batch_id: str, on_progress: OnProgress = ignore_progress
) -> None:
    """Work until a batch has its drafts, has no subject left, is stopped or reaches the cap.

    The batch's `notice` then says why it has too few. An outage is also raised, as OutsideError.
    """
    with workspace.database.transaction(writes=False) as db:
        _own_batch(db, actor, batch_id)
    cap = workspace.settings.spending_cap
    with (
        resumed(workspace, actor, work_of_batch(batch_id), cap, on_progress) as runner,
        runner.holding_lock(lock_of_batch(batch_id)),
    ):
        with workspace.database.transaction(writes=False) as db:
            batch, question_set = _own_batch(db, actor, batch_id)
        if batch.is_finished:
            return
        try:
            _refuse_unless_ready(workspace, question_set)
            notice, is_finished = _draft(runner, batch, question_set)
        except BacktrailError as error:
            _end(workspace, batch_id, f"{error} {_WAY_ON}", is_finished=False)
            raise
        _end(workspace, batch_id, notice, is_finished=is_finished)


def _draft(runner: Runner, batch: BatchRow, question_set: QuestionSet) -> tuple[str, bool]:
    """Fill each of the batch's empty places. Returns its notice, and whether it is finished.

    A place has one subject at a time, so no more are under way than are still wanted.
    """
    plan = BatchPlan.model_validate_json(batch.plan)
    queue, has_failed = SubjectQueue(runner, batch, question_set), threading.Event()
    left_empty: list[int] = []
    falls: list[str] = []
    runner.on_response = partial(_add_cost, runner.workspace, batch.id)

    def fill(place: int) -> None:
        try:
            while not has_failed.is_set() and (row_id := queue.take()):
                falls.append(fell_at := SubjectWork(runner, question_set, row_id).finish())
                if not fell_at:
                    return
                _stop_if_no_reply_is_usable(falls)
        except BacktrailError:
            has_failed.set()  # The other places finish their subjects, and take no more.
            raise
        left_empty.append(place)
        raise StoppedError("No subject is left.")  # So the runner does not count it as done.

    places = range(_delivered(runner.workspace, batch.id), plan.count)
    progress = runner.work_through("Drafting questions", places, fill)
    if progress.done == len(places):
        return "", True
    if progress.done + len(left_empty) < len(places):
        if progress.stopped == "fault":
            raise OutsideError(progress.fault)
        return progress.stop_notice(_WAY_ON), False
    if queue.outage:
        raise queue.outage
    return _why_too_few(runner.workspace, plan, is_at_limit=queue.is_at_limit), True


def _stop_if_no_reply_is_usable(falls: list[str]) -> None:
    """Raise OutsideError if the last few subjects were all set aside. It quotes no reply."""
    if falls[-_MOST_SET_ASIDE_IN_A_ROW:].count("unusable reply") == _MOST_SET_ASIDE_IN_A_ROW:
        raise OutsideError(
            f"{_MOST_SET_ASIDE_IN_A_ROW} subjects in a row were set aside, because a model's reply "
            "was cut off, or could not be read or graded. A lead can test the models in Settings."
        )


def _why_too_few(workspace: Workspace, plan: BatchPlan, *, is_at_limit: bool) -> str:
    if is_at_limit:
        return (
            f"A batch tries at most {TRIES_PER_QUESTION} subjects for each question wanted, and "
            "this one has. Start another to try new ones."
        )
    if plan.documents or is_address(plan.about):
        return "Each page or document is one subject, and none is left. Give others."
    if workspace.settings.practice:
        return f"The invented world has no more on that. Try {PRACTICE_WORDS}."
    return "No more subjects were found that will do. Try other words, or your own documents."


def _own_batch(db: Session, actor: Actor, batch_id: str) -> tuple[BatchRow, QuestionSet]:
    """Return a batch and its set, if the actor asked for the batch or is a lead."""
    batch = find_batch(db, actor, batch_id)
    action = Action.WRITE if batch.person == actor.name else Action.LEAD
    return batch, find_set(db, actor, batch.set_name, action)


def _refuse_unless_ready(workspace: Workspace, question_set: QuestionSet) -> None:
    """Raise an error, before anything is paid for, if no draft could reach the set's inbox."""
    if question_set.protocol.anchor == "video":
        raise InputError(
            f"The questions of {question_set.name} start from a video, which the co-author cannot "
            "watch. Start one from the pool of videos, and ask the co-author on Write."
        )
    refuse_unless_set_up(workspace, blank_case(workspace, question_set))


def _delivered(workspace: Workspace, batch_id: str) -> int:
    with workspace.database.transaction(writes=False) as db:
        return sum(row.state == "delivered" for row in subjects_of(db, batch_id))


def _add_cost(
    workspace: Workspace,
    batch_id: str,
    input_tokens: int,
    output_tokens: int,
    dollars: float | None,
) -> None:
    call = BatchCost(
        calls=1, input_tokens=input_tokens, output_tokens=output_tokens, dollars=dollars
    )
    with workspace.database.transaction() as db:
        batch = db.get_one(BatchRow, batch_id)
        batch.cost = BatchCost.model_validate_json(batch.cost).plus(call).model_dump_json()


def _end(workspace: Workspace, batch_id: str, notice: str, *, is_finished: bool) -> None:
    with workspace.database.transaction() as db:
        batch = db.get_one(BatchRow, batch_id)
        batch.notice, batch.is_finished = notice.encode(errors="replace").decode(), is_finished
