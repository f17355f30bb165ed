import inspect
from types import SimpleNamespace

import pytest

from authoring.jobs import definitions
from authoring.jobs.definitions import JOBS, Job
from authoring.jobs.jobs import Jobs
from authoring.people.permissions import OWNER
from authoring.rules.gate.keys import digest
from authoring.sets.sets import create_set
from schemas.protocol import Protocol
from tests.builders import SET

RELEASED = {
    "check": "checks",
    "set": "checks",
    "recheck": "checks",
    "addresses": "checks",
    "run": "runs",
    "given": "runs",
    "reports": "runs",
    "video": "videos",
    "grid": "checks",
    "probe": "probes",
    "propose": "probes",
    "harden": "runs",
    "drafts": "runs",
    "batch": "runs",
}
NOW = "2026-01-02T03:04:05+00:00"


def test_every_job_is_known_to_the_workers_under_a_name_of_its_own():
    defined = {one for one in vars(definitions).values() if isinstance(one, Job)}
    assert defined == set(JOBS), "Add it to JOBS."
    assert len({job.name for job in JOBS}) == len(JOBS)


def test_released_jobs_keep_their_names_and_queues():
    assert RELEASED.items() <= {job.name: job.queue.name for job in JOBS}.items()


@pytest.mark.parametrize(
    ("job", "options", "stored"),
    [
        (definitions.CHECK_SET, {}, (NOW, None)),
        (definitions.CHECK_SET, {"ids": ("a",)}, (NOW, ["a"])),
        (definitions.RECHECK_SOURCES, {}, (NOW,)),
        (definitions.SAVE_ADDRESSES, {}, ()),
        (definitions.GIVE_ANSWERS, {}, ()),
        (definitions.SCORE_REPORTS, {"both_orders": True, "citations": False}, (NOW, True, False)),
    ],
)
def test_a_sets_job_is_stored_as_it_was_released(team, monkeypatch, job, options, stored):
    calls = []
    client = SimpleNamespace(enqueue=lambda *arguments: calls.append(arguments))
    monkeypatch.setattr(Jobs, "start", lambda self: client)
    monkeypatch.setattr(definitions, "now", lambda: definitions.datetime.fromisoformat(NOW))
    set_name = SET
    if job is definitions.SCORE_REPORTS:
        set_name = create_set(team.workspace, OWNER, "tasks", Protocol(), kind="reports").name

    Jobs(team.workspace).enqueue(job, OWNER, set_name, **options)

    [(workflow, *arguments)] = calls
    assert workflow["workflow_id"].startswith(f"{job.name}:{digest(set_name)}:")
    assert workflow["queue_partition_key"] == digest(set_name)
    assert arguments == [OWNER.name, set_name, *stored]
    inspect.signature(job.work).bind(team.workspace, *arguments)
