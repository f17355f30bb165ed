"""Handing work to a worker process, and asking how it is going."""

import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, NoReturn

from authoring.anchors.pool import open_video
from authoring.checks.bulk import forget_standing
from authoring.errors import StorageError
from authoring.evaluation.runs import find_run, reopen_run
from authoring.jobs.heartbeat import leave
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise, authorise_question
from authoring.questions.editing import save
from authoring.rules.gate.keys import digest
from authoring.store.database import plain_errors
from authoring.store.tables import now
from authoring.workspace import Workspace
from schemas.base import new_id

if TYPE_CHECKING:
    from dbos import DBOSClient

QUEUE = "checks"
VIDEO_QUEUE = "videos"  # apart, so that a long download holds up no check
RUN_QUEUE = "runs"  # nor does a run that takes days
VERSION = "1"
"""DBOS resumes only jobs of its own version. Ours carry ids alone, so it need never change."""
APP_WORKER = "app"
"""Its name is always the same, so at its start it resumes the jobs that it last had."""
WORKER_COMMAND = [sys.executable, "-P", "-m", "authoring.jobs.worker"]


@dataclass(frozen=True)
class Progress:
    running: bool = False
    problem: str = ""


def database_url(workspace: Workspace) -> str:
    return workspace.database.engine.url.render_as_string(hide_password=False)


def start_worker(workspace: Workspace, name: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [*WORKER_COMMAND, workspace.root, name],
        stdin=subprocess.PIPE,  # it ends when this closes
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )


def run_worker(workspace: Workspace, actor: Actor, started: Callable[[str], object]) -> NoReturn:
    """Run one more worker until interrupted, and then leave its jobs to the others."""
    authorise(workspace, actor, Action.LEAD, None)
    name = f"{socket.gethostname()}-{new_id()}"
    worker = start_worker(workspace, name)
    try:
        started(name)
        raise StorageError(
            f"The worker ended with status {worker.wait()}. Its jobs go to the other workers. "
            "Check this machine's memory and any message above, and start it again."
        )
    finally:
        worker.kill()
        worker.communicate()
        leave(workspace.database, name)


class Jobs:
    """A workspace's queue, with one worker that lives as long as this process."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.Lock()
        self._client: DBOSClient | None = None
        self._worker: subprocess.Popen[bytes] | None = None

    def start(self) -> "DBOSClient":
        """Start the worker, unless it is running. It first resumes any interrupted job."""
        from dbos import DBOS, DBOSClient

        with self._lock, plain_errors():
            if self._client is None:
                DBOS.migrate(url := database_url(self._workspace))
                self._client = DBOSClient(system_database_url=url, retry_connection_errors=False)
            if self._worker is None or self._worker.poll() is not None:
                self._worker = start_worker(self._workspace, APP_WORKER)
            return self._client

    def stop(self) -> None:
        """End the worker at once. Its jobs resume with the next one."""
        with self._lock:
            if self._worker:
                self._worker.kill()
                self._worker.communicate()

    def check(self, actor: Actor, question_id: str) -> None:
        """Save the question, and have whatever is due for it run."""
        save(self._workspace, actor, question_id)
        self._enqueue("check", question_id, actor.name, question_id)

    def progress(self, actor: Actor, question_id: str) -> Progress:
        authorise_question(self._workspace, actor, question_id, Action.READ)
        return self._progress("check", question_id)

    def check_set(self, actor: Actor, set_name: str, ids: Collection[str] | None = None) -> None:
        """Have whatever is due run for these questions of a set, or for all."""
        forget_standing(self._workspace, actor, set_name)
        among = None if ids is None else list(ids)
        self._enqueue("set", digest(set_name), actor.name, set_name, now().isoformat(), among)

    def set_progress(self, actor: Actor, set_name: str) -> Progress:
        authorise(self._workspace, actor, Action.LEAD, set_name)
        return self._progress("set", digest(set_name))

    def recheck(self, actor: Actor, set_name: str) -> None:
        """Have every source of a set fetched again."""
        authorise(self._workspace, actor, Action.LEAD, set_name)
        self._enqueue("recheck", digest(set_name), actor.name, set_name, now().isoformat())

    def recheck_progress(self, actor: Actor, set_name: str) -> Progress:
        authorise(self._workspace, actor, Action.LEAD, set_name)
        return self._progress("recheck", digest(set_name))

    def save_addresses(self, actor: Actor, set_name: str) -> None:
        """Have the addresses that came with a set's questions saved as sources."""
        authorise(self._workspace, actor, Action.LEAD, set_name)
        self._enqueue("addresses", digest(set_name), actor.name, set_name)

    def addresses_progress(self, actor: Actor, set_name: str) -> Progress:
        authorise(self._workspace, actor, Action.LEAD, set_name)
        return self._progress("addresses", digest(set_name))

    def run(
        self, actor: Actor, run_id: str, cap: float | None = None, *, retry: bool = False
    ) -> None:
        """Have a run started, or resumed."""
        reopen_run(self._workspace, actor, run_id, cap)
        self._enqueue("run", run_id, actor.name, run_id, retry, queue=RUN_QUEUE)

    def run_progress(self, actor: Actor, run_id: str) -> Progress:
        with self._workspace.database.transaction(writes=False) as db:
            find_run(db, actor, run_id)
        return self._progress("run", run_id)

    def give_answers(self, actor: Actor, set_name: str) -> None:
        """Have the given-the-answer test run for the questions that nobody solved."""
        authorise(self._workspace, actor, Action.LEAD, set_name)
        self._enqueue("given", digest(set_name), actor.name, set_name, queue=RUN_QUEUE)

    def given_progress(self, actor: Actor, set_name: str) -> Progress:
        authorise(self._workspace, actor, Action.LEAD, set_name)
        return self._progress("given", digest(set_name))

    def score_reports(
        self, actor: Actor, set_name: str, *, both_orders: bool = False, citations: bool = True
    ) -> None:
        """Have a set's reports compared with their references, and their citations checked."""
        authorise(self._workspace, actor, Action.LEAD, set_name)
        arguments = actor.name, set_name, now().isoformat(), both_orders, citations
        self._enqueue("reports", digest(set_name), *arguments, queue=RUN_QUEUE)

    def scoring_progress(self, actor: Actor, set_name: str) -> Progress:
        authorise(self._workspace, actor, Action.LEAD, set_name)
        return self._progress("reports", digest(set_name))

    def prepare(self, actor: Actor, video_id: str) -> None:
        """Have a video of the pool downloaded, transcribed and made playable."""
        with open_video(self._workspace, actor, video_id) as (_, row):
            row.problem = ""
        self._enqueue("video", video_id, actor.name, video_id, queue=VIDEO_QUEUE)

    def video_progress(self, actor: Actor, video_id: str) -> Progress:
        with open_video(self._workspace, actor, video_id, writes=False):
            pass
        return self._progress("video", video_id)

    @plain_errors()
    def _enqueue(self, work: str, subject: str, *arguments: object, queue: str = QUEUE) -> None:
        """Jobs about one subject run one at a time."""
        self.start().enqueue(
            {
                "workflow_name": work,
                "queue_name": queue,
                "workflow_id": f"{work}:{subject}:{new_id()}",
                "queue_partition_key": subject,
                "app_version": VERSION,
            },
            *arguments,
        )

    @plain_errors()
    def _progress(self, work: str, subject: str) -> Progress:
        prefix = f"{work}:{subject}:"
        for job in self.start().list_workflows(workflow_id_prefix=prefix, sort_desc=True, limit=1):
            if job.status in ("ENQUEUED", "PENDING"):
                return Progress(running=True)
            if job.status == "SUCCESS":
                return Progress(problem=job.output or "")
            return Progress(problem="The work stopped on a fault. Start it again.")
        return Progress()
