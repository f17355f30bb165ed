"""Handing work to a worker process, and asking how it is going."""

import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NoReturn

from authoring.errors import StorageError
from authoring.jobs.definitions import Job, Options
from authoring.jobs.heartbeat import record_worker_exit
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.store.database import plain_errors
from authoring.work.progress import read_progress, request_stop
from authoring.workspace import Workspace
from schemas.base import new_id

if TYPE_CHECKING:
    from dbos import DBOSClient

VERSION = "1"
"""The version that DBOS is given.

DBOS resumes only jobs of the same version. Ours carry only ids, so this never needs to change.
"""
APP_WORKER = "app"
"""The fixed name of the app's worker, which lets it resume its own jobs after a restart."""
WORKER_COMMAND = [sys.executable, "-P", "-m", "authoring.jobs.worker"]


@dataclass(frozen=True)
class JobProgress:
    """Whether a job is queued or running, and otherwise the problem that ended it, if any."""

    running: bool = False
    problem: str = ""
    summary: str = ""
    """A sentence on how far a running job has got, if the job has `tracked_as`."""
    spent: float = 0
    """The US dollars that such a job has spent so far."""


def database_url(workspace: Workspace) -> str:
    """Return the URL of the workspace's database, including any password."""
    return workspace.database.engine.url.render_as_string(hide_password=False)


def start_worker(workspace: Workspace, name: str) -> subprocess.Popen[bytes]:
    """Start a worker process with this name. The worker ends when this process does."""
    return subprocess.Popen(
        [*WORKER_COMMAND, workspace.root, name],
        stdin=subprocess.PIPE,  # The worker ends when this pipe closes.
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
        record_worker_exit(workspace.database, name)


class Jobs:
    """A workspace's job queue, with one worker that lives as long as this process."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.Lock()
        self._client: DBOSClient | None = None
        self._worker: subprocess.Popen[bytes] | None = None

    def start(self) -> "DBOSClient":
        """Start the worker unless it is running, and return the queue's client.

        A new worker first resumes any interrupted job.
        """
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

    def enqueue(
        self,
        job: Job[Options],
        actor: Actor,
        subject: str,
        /,
        *args: Options.args,
        **kwargs: Options.kwargs,
    ) -> None:
        """Hand a job to the workers. Jobs about one subject in one queue run one at a time."""
        # A queue outlives changes of the settings, such as the choice of a co-author.
        arguments = job.request(self._workspace.reloaded(), actor, subject, *args, **kwargs)
        key = job.subject_key(self._workspace, actor, subject)
        with plain_errors():
            self.start().enqueue(
                {
                    "workflow_name": job.name,
                    "queue_name": job.queue.name,
                    "workflow_id": f"{job.name}:{key}:{new_id()}",
                    "queue_partition_key": key,
                    "app_version": VERSION,
                },
                actor.name,
                subject,
                *arguments,
            )

    def progress(self, job: Job[...], actor: Actor, subject: str) -> JobProgress:
        """Say how the latest job of this kind about this subject is going."""
        prefix = f"{job.name}:{job.subject_key(self._workspace, actor, subject)}:"
        with plain_errors():
            found = self.start().list_workflows(workflow_id_prefix=prefix, sort_desc=True, limit=1)
        if not found:
            return JobProgress()
        latest = found[0]
        if latest.status in ("ENQUEUED", "PENDING"):
            return self._running(job, subject)
        if latest.status == "SUCCESS":
            return JobProgress(problem=latest.output or "")
        return JobProgress(problem="The work stopped on a fault. Start it again.")

    def request_stop(self, job: Job[...], actor: Actor, subject: str) -> None:
        """Have a job that has `tracked_as` start nothing more. What it has done is kept."""
        job.subject_key(self._workspace, actor, subject)
        assert job.tracked_as
        with self._workspace.database.transaction() as db:
            request_stop(db, job.tracked_as(subject))

    def _running(self, job: Job[...], subject: str) -> JobProgress:
        if not job.tracked_as:
            return JobProgress(running=True)
        with self._workspace.database.transaction(writes=False) as db:
            progress = read_progress(db, job.tracked_as(subject))
        return JobProgress(running=True, summary=progress.summary, spent=progress.spent)
