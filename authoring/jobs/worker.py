"""The worker process: `python -P -m authoring.jobs.worker WORKSPACE NAME`."""

import os
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path

from dbos import DBOS
from filelock import FileLock

from authoring.anchors.video_preparation import prepare
from authoring.checks import bulk
from authoring.checks.due_work import run_due
from authoring.errors import BacktrailError
from authoring.evaluation.due_work import carry_on
from authoring.evidence import source_rechecks
from authoring.jobs.heartbeat import Heart
from authoring.jobs.jobs import APP_WORKER, QUEUE, RUN_QUEUE, VERSION, VIDEO_QUEUE, database_url
from authoring.jobs.outages import through_outages
from authoring.people.permissions import Actor
from authoring.reports.scoring_job import score_reports
from authoring.sets.imported_sources import insist_on_addresses
from authoring.store.tables import WorkerRow
from authoring.workspace import Workspace, open_workspace


def work(workspace: Workspace, name: str) -> None:
    def run(use_case: Callable[..., object], person: str, *arguments: object) -> str:
        try:
            through_outages(lambda: use_case(workspace.reloaded(), Actor(person), *arguments))
        except BacktrailError as error:
            return str(error)
        return ""

    @DBOS.workflow(name="check", max_recovery_attempts=5)
    def check(person: str, question_id: str) -> str:
        return run(run_due, person, question_id)

    @DBOS.workflow(name="set", max_recovery_attempts=100)  # a long run outlives many restarts
    def check_set(person: str, set_name: str, since: str, among: list[str] | None) -> str:
        return run(bulk.check_set, person, set_name, datetime.fromisoformat(since), among)

    @DBOS.workflow(name="recheck", max_recovery_attempts=5)
    def recheck(person: str, set_name: str, since: str) -> str:
        return run(source_rechecks.recheck, person, set_name, datetime.fromisoformat(since))

    @DBOS.workflow(name="addresses", max_recovery_attempts=100)
    def addresses(person: str, set_name: str) -> str:
        return run(insist_on_addresses, person, set_name)

    @DBOS.workflow(name="run", max_recovery_attempts=100)
    def evaluate(person: str, run_id: str, retry: bool) -> str:
        return run(carry_on, person, run_id, retry)

    @DBOS.workflow(name="given", max_recovery_attempts=5)
    def given(person: str, set_name: str) -> str:
        from authoring.evaluation.findings import give_answers  # it loads NumPy

        return run(give_answers, person, set_name)

    @DBOS.workflow(name="reports", max_recovery_attempts=100)
    def reports(person: str, set_name: str, since: str, both_orders: bool, citations: bool) -> str:
        asked_at = datetime.fromisoformat(since)
        return run(score_reports, person, set_name, asked_at, both_orders, citations)

    @DBOS.workflow(name="video", max_recovery_attempts=5)
    def video(person: str, video_id: str) -> str:
        return run(prepare, person, video_id)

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
        heart = Heart(workspace.database, name, lambda dead: DBOS.recover_workflows([dead]))
        with workspace.database.transaction() as db:  # known to the others before it takes a job
            db.merge(WorkerRow(name=name))
        DBOS.launch()
        # Each look at a queue costs a few queries, all day long.
        for queue, at_once, pause in ((QUEUE, 4, 0.2), (VIDEO_QUEUE, 2, 0.5), (RUN_QUEUE, 4, 0.5)):
            DBOS.register_queue(
                queue,
                worker_concurrency=at_once,
                partition_concurrency=1,
                polling_interval_sec=pause,
            )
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
