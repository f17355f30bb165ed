"""Each kind of job that 0.1.0 queued finishes under today's worker."""

import json
import time
from contextlib import ExitStack
from pathlib import Path

from dbos import DBOS, DBOSClient
from sqlalchemy import create_engine, text

from authoring.jobs import definitions
from authoring.jobs.jobs import JobProgress, Jobs
from authoring.people.permissions import OWNER
from authoring.settings import load_settings
from authoring.store.database import sqlite_url
from authoring.team.setup import configure
from authoring.workspace import open_workspace
from tests.promises.laying_out import lay_out_workspace
from tests.promises.surface import HERE
from tests.promises.tour import WORKSPACE, command, connect, services

SINCE = "2026-01-02T03:04:05.678901+00:00"
KEY_OF_SET = {
    "pilot": "591f682264ce4c238759119dc423cdfa2a3ff26513d3d50dc50bbb40f9fbdd49",
    "deep": "3bcbdbfeabe66919ef169526ed028d2172dda37348ee1e2e7ea3a45e7727d1b3",
}


def queue_as_released(url):
    """Queue the jobs as 0.1.0's own code was seen to, and return each one's subject by its name.

    The first is left as a worker that was killed leaves it.
    """
    # Our own engine would look for tables that 0.1.0 did not have.
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.connect() as db:
        assert db.scalar(text("SELECT version_num FROM alembic_version")) == "0001"
        question = db.scalar(text("SELECT id FROM question WHERE answer = 'Tórshavn'"))
        video = db.scalar(text("SELECT id FROM video"))
        runs = db.execute(text("SELECT id, document FROM run")).all()
    run = next(run_id for run_id, document in runs if json.loads(document)["solver"])
    jobs = [
        ("check", "checks", question),
        ("set", "checks", "pilot", SINCE, None),
        ("recheck", "checks", "pilot", SINCE),
        ("addresses", "checks", "pilot"),
        ("run", "runs", run, True),
        ("given", "runs", "pilot"),
        ("reports", "runs", "deep", SINCE, True, True),
        ("video", "videos", video),
    ]
    DBOS.migrate(url)
    client = DBOSClient(system_database_url=url)
    for name, queue, subject, *arguments in jobs:
        key = KEY_OF_SET.get(subject, subject)
        workflow = {
            "workflow_name": name,
            "queue_name": queue,
            "workflow_id": f"{name}:{key}:d57mbzbjsc",
            "queue_partition_key": key,
            "app_version": "1",
        }
        client.enqueue(workflow, "owner", subject, *arguments)
    client.destroy()
    table = "workflow_status" if engine.dialect.name == "sqlite" else "dbos.workflow_status"
    with engine.begin() as db:
        killed = f"UPDATE {table} SET status = 'PENDING', executor_id = 'app' WHERE name = 'check'"
        assert db.execute(text(killed)).rowcount == 1
    engine.dispose()
    return {name: subject for name, _, subject, *_ in jobs}


def test_every_job_that_was_queued_finishes(database, tmp_path, monkeypatch, serve):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BACKTRAIL_GRAPH_KIND", "embedded")
    monkeypatch.setenv("BACKTRAIL_SEARCH_ENGINE", "corpus")
    lay_out_workspace(HERE / "0.1.0", database)
    root = Path(WORKSPACE).resolve()
    subjects = queue_as_released(load_settings(root).database.url or sqlite_url(root))

    connect(serve(services))
    panel = [{"model": "small"}, {"model": "small", "mode": "agent"}]
    jobs = Jobs(configure(open_workspace(root), OWNER, panel=panel))
    edited = command("edit", subjects["check"], "--question", "Which port shut after a gale?")
    assert edited["checks"]["models"]["status"] != "passed"
    released = [job for job in definitions.JOBS if job.name in subjects]
    with ExitStack() as stack:
        stack.callback(jobs.start().destroy)
        stack.callback(jobs.stop)
        deadline = time.monotonic() + 120
        while True:
            found = {job.name: jobs.progress(job, OWNER, subjects[job.name]) for job in released}
            if not any(one.running for one in found.values()) or time.monotonic() > deadline:
                break
            time.sleep(0.2)
        ends = [(one.status, one.error) for one in jobs.start().list_workflows()]
        assert ends == [("SUCCESS", None)] * 8

    # The set's one address is on a server that is no longer allowed, so it is not asked.
    assert "not a public address" in found.pop("addresses").problem
    assert found == dict.fromkeys(subjects.keys() - {"addresses"}, JobProgress())
    assert command("show", subjects["check"])["checks"]["models"]["status"] == "passed"
