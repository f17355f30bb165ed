import subprocess
import sys
import threading
import time
from pathlib import Path

from authoring.jobs import heartbeat
from authoring.jobs import jobs as queue
from authoring.jobs.definitions import CHECK_QUESTION
from authoring.jobs.heartbeat import MISSES, Heartbeat
from authoring.workspace import make_workspace
from tests.builders import ANN, saying

QUICK_HEART = (
    "from authoring.jobs import heartbeat, worker; heartbeat.SECONDS = 0.05; worker.main()"
)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_two_workers_share_a_queue_and_a_killed_ones_jobs_finish(team, monkeypatch):
    monkeypatch.setattr(queue, "WORKER_COMMAND", [sys.executable, "-c", QUICK_HEART])
    team.demand(samples=1)
    ids = [team.write(question=f"Which captain sailed ferry {n}?") for n in range(8)]
    killed = threading.Event()

    def stalling(request):
        killed.wait(120)
        return saying("Olaf Berg")(request)

    team.model = stalling
    jobs, other = queue.Jobs(team.workspace), queue.start_worker(team.workspace, "other")
    try:
        for one in ids:
            jobs.enqueue(CHECK_QUESTION, ANN, one)
        wait_until(lambda: len(team.calls) == 8)  # a worker runs four at a time
        other.kill()
        other.wait()
        killed.set()
        wait_until(
            lambda: all(
                jobs.progress(CHECK_QUESTION, ANN, one) == queue.JobProgress() for one in ids
            )
        )
    finally:
        killed.set()
        other.kill()
        other.communicate()
        jobs.stop()
    assert {entry.id for entry in team.freeze().entries} == set(ids)
    assert team.calls == ["model"] * 12


def test_only_a_worker_that_misses_every_beat_is_taken_over(tmp_path, database):
    store, taken = make_workspace(database(tmp_path)).database, []
    watcher, slow, dead = (
        Heartbeat(store, name, taken.append) for name in ("watcher", "slow", "dead")
    )
    dead.beat()
    for _ in range(3):
        slow.beat()
        for _ in range(MISSES):
            watcher.beat()
    assert taken == ["dead"]
    heartbeat.record_worker_exit(store, "slow")
    watcher.beat()
    assert taken == ["dead", "slow"]


def test_a_worker_that_is_told_to_stop_hands_its_jobs_over_at_once(tmp_path):
    store, taken = make_workspace(tmp_path).database, []
    command = [Path(sys.executable).with_name("backtrail"), "worker", "--workspace", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as worker:
        name = worker.stderr.readline().split()[1]
        worker.terminate()
    assert worker.returncode == 0
    Heartbeat(store, "watcher", taken.append).beat()
    assert taken == [name]
