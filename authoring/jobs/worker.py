"""The worker process: `python -P -m authoring.jobs.worker WORKSPACE NAME`."""

import os
import sys
import threading
import traceback
from contextlib import nullcontext
from pathlib import Path

from dbos import DBOS
from filelock import FileLock

from authoring.errors import BacktrailError
from authoring.jobs.definitions import JOBS, Job
from authoring.jobs.heartbeat import Heartbeat
from authoring.jobs.jobs import APP_WORKER, VERSION, database_url
from authoring.jobs.outages import retry_through_outages
from authoring.people.permissions import Actor
from authoring.sets.staged_import import clear_dead_imports
from authoring.sets.upkeep import keep_up
from authoring.store.tables import WorkerRow
from authoring.workspace import Workspace, open_workspace


def _register(workspace: Workspace, job: Job[...]) -> None:
    """Register a job as a DBOS workflow, whose result is the problem that ended it, if any."""

    @DBOS.workflow(name=job.name, max_recovery_attempts=job.max_recoveries)
    def workflow(person: str, *arguments: object) -> str:
        try:
            retry_through_outages(lambda: job.work(workspace.reloaded(), Actor(person), *arguments))
        except BacktrailError as error:
            return str(error)
        return ""


def work(workspace: Workspace, name: str) -> None:
    """Take jobs from the queues, under this worker's name, until the process ends."""
    for job in JOBS:
        _register(workspace, job)

    # Two workers under one name would each take the other's running jobs for interrupted ones.
    with FileLock(workspace.root / "worker.lock") if name == APP_WORKER else nullcontext():
        DBOS(
            config={
                "name": "backtrail",
                "system_database_url": database_url(workspace),
                "application_version": VERSION,
                "executor_id": name,
                "log_level": "ERROR",
            }
        )
        heart = Heartbeat(workspace.database, name, lambda dead: DBOS.recover_workflows([dead]))
        # The other workers must know of this one before it takes a job.
        with workspace.database.transaction() as db:
            db.merge(WorkerRow(name=name))
        DBOS.launch()
        for queue in {job.queue for job in JOBS}:
            DBOS.register_queue(
                queue.name,
                worker_concurrency=queue.jobs_per_worker,
                partition_concurrency=1,
                polling_interval_sec=queue.seconds_between_polls,
            )
        threading.Thread(target=clear_dead_imports, args=[workspace], daemon=True).start()
        if name == APP_WORKER:  # which has the app's environment, and so its settings
            threading.Thread(target=keep_up, args=[workspace], daemon=True).start()
        heart.run()


def _end_with_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)


def main() -> None:
    if sys.platform != "win32":
        os.nice(10)  # converting and transcribing must not slow the screens
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        work(open_workspace(Path(sys.argv[1])), sys.argv[2])
    except BacktrailError as error:
        sys.stderr.write(f"{error}\n")
    except Exception:  # noqa: BLE001
        traceback.print_exc()
    os._exit(1)  # DBOS's threads would go on taking jobs, with no heartbeat


if __name__ == "__main__":
    main()
