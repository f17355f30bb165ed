"""SIGKILL for the app's process or the worker's, while both write.

Both are forked from a process that has imported the server and the worker, which saves the seconds
that an import takes. The worker is the real one. The app's process serves no pages: its threads
call what the Write screen calls. `_typing` kills the real `backtrail serve`.
"""

import contextlib
import gc
import importlib
import itertools
import multiprocessing
import os
import random
import signal
import threading
import time
from collections import Counter
from types import SimpleNamespace
from unittest import mock

from sqlalchemy import event
from sqlmodel import select

from authoring.checks.due_work import run_due
from authoring.errors import BacktrailError
from authoring.jobs import jobs, worker
from authoring.jobs.definitions import CHECK_QUESTION
from authoring.questions import editing, views
from authoring.store.tables import QuestionRow
from tests.benchmarks._findings import Row
from tests.builders import ANN, ANSWER, SET, Team
from tests.servers.web import serving

KILLS, WRITERS, PAUSE = 200, 2, 1.0
PATIENCE = 180


def log(root, *words):
    """One write, so that a line is whole or absent."""
    with (root / "log").open("ab", buffering=0) as file:
        file.write(" ".join(words).encode() + b"\n")


def logged(root, kind):
    lines = (root / "log").read_text().splitlines()
    return [line.split()[1:] for line in lines if line.startswith(f"{kind} ")]


def write_one(workspace, queue):
    id_, text = editing.new_question(workspace, ANN, SET), ""
    editing.change(workspace, ANN, id_, lambda draft: draft.but(answer=ANSWER))
    for word in ("Which", "captain", "sailed", f"{id_}?"):
        editing.set_question_text(workspace, ANN, id_, typed := f"{text} {word}".strip(), [text])
        log(workspace.root, "typed", id_, text := typed)
    editing.save(workspace, ANN, id_)
    log(workspace.root, "saved", id_, text)
    queue.enqueue(CHECK_QUESTION, ANN, id_)
    log(workspace.root, "queued", id_)
    return id_


def app(workspace):
    queue = jobs.Jobs(workspace)

    def write():
        while True:
            try:
                write_one(workspace, queue)
            except BacktrailError as error:
                log(workspace.root, "refused", type(error).__name__)
            except Exception as error:  # noqa: BLE001
                log(workspace.root, "crashed", repr(error)[:200])
            time.sleep(PAUSE)

    for _ in range(WRITERS):
        threading.Thread(target=write).start()


def work(workspace):
    root = workspace.root
    # A kill is timed from the worker's first write of a job's result.
    event.listen(
        workspace.database.engine,
        "after_cursor_execute",
        lambda _, __, sql, *___: sql.startswith("INSERT INTO record") and log(root, "stored", "-"),
    )
    worker.work(workspace, jobs.APP_WORKER)


def start(target, *arguments):
    process = multiprocessing.get_context("fork").Process(target=target, args=arguments)
    process.start()
    return process


def kill(process):
    """Whether it was still alive, and SIGKILL ended it."""
    process.kill()
    process.join()
    return process.exitcode == -signal.SIGKILL


def wait_for(root, kind):
    """Until one more line of this kind is logged."""
    deadline = time.monotonic() + PATIENCE
    with (root / "log").open("rb") as file:
        file.seek(0, os.SEEK_END)
        while f"{kind} ".encode() not in file.read():
            assert time.monotonic() < deadline, f"nothing was {kind}"
            time.sleep(0.005)


@contextlib.contextmanager
def team_in(root):
    """Yield a workspace whose code has all run once, and which holds no connection."""
    importlib.import_module("app.server")
    running = SimpleNamespace(poll=lambda: None)  # the trial starts the workers
    with contextlib.ExitStack() as stack:
        stack.enter_context(mock.patch.object(jobs, "start_worker", return_value=running))
        team = Team(root, lambda handler: stack.enter_context(serving(handler)))
        team.demand(searches=2)
        queue = jobs.Jobs(team.workspace)
        run_due(team.workspace, ANN, write_one(team.workspace, queue))
        write_one(team.workspace, queue)
        queue.start().destroy()
        team.workspace.database.engine.dispose()
        gc.freeze()
        yield team.workspace


def audit(workspace, row):
    """With a worker running and the writers gone: is everything that was acknowledged there?"""
    root, queue = workspace.root, jobs.Jobs(workspace)
    deadline, queued = time.monotonic() + 5 * PATIENCE, logged(root, "queued")
    given_up = 0

    def ended(id_):
        while (
            progress := queue.progress(CHECK_QUESTION, ANN, id_)
        ).running and time.monotonic() < deadline:
            time.sleep(0.2)
        return progress

    for (id_,) in queued:
        progress = ended(id_)
        jobs_ = queue.start().list_workflows(workflow_id_prefix=f"check:{id_}:")
        if jobs_[0].status == "MAX_RECOVERY_ATTEMPTS_EXCEEDED" and progress.problem:
            given_up += 1  # a job that may itself be killing workers waits for a person
            queue.enqueue(CHECK_QUESTION, ANN, id_)
            progress = ended(id_)
        status = views.show(workspace, ANN, id_).gate["search"].status
        row.expect(status == "passed", f"a job ended with search {status}: {progress}")
    typed = {id_: " ".join(words) for id_, *words in logged(root, "typed")}
    for id_, text in typed.items():
        found = views.show(workspace, ANN, id_, working=True).draft.question
        row.expect(found.startswith(text), f"{text!r} was acknowledged, and {found!r} is there")
    with workspace.database.transaction(writes=False) as db:
        listed = dict(db.exec(select(QuestionRow.id, QuestionRow.text)).all())
    for id_, *words in logged(root, "saved"):
        found = views.show(workspace, ANN, id_).draft.question
        row.expect(found == listed[id_] == " ".join(words), f"the revision of {id_} is {found!r}")
    row.failures += [" ".join(words) for words in logged(root, "crashed")]
    saves = len(logged(root, "typed")) + len(logged(root, "saved"))
    again = f" ({given_up} killed so often that they asked to be started again)" * bool(given_up)
    return f"{saves:,} acknowledged saves, {len(queued):,} queued jobs{again}"


def unsound(workspace):
    with workspace.database.transaction(writes=False) as db:
        ask = db.connection().exec_driver_sql
        found = itertools.chain(ask("PRAGMA integrity_check"), ask("PRAGMA foreign_key_check"))
        return [str(one) for one in found if one != ("ok",)]


def hunt(workspace, target, moments):
    """It has one thread and no open connection, so it is safe to fork."""
    root, name, chance = workspace.root, target.__name__, random.Random(target.__name__)
    for _ in range(KILLS // 2):
        victim = start(target, workspace)
        try:
            wait_for(root, chance.choice(moments))
            time.sleep(chance.uniform(0, 0.1))
        finally:
            log(root, "killed" if kill(victim) else "crashed", name)
        for problem in unsound(workspace):
            log(root, "crashed", problem)
        workspace.database.engine.dispose()


def run(root):
    row = Row("SIGKILL under writes")
    with team_in(root) as workspace, contextlib.ExitStack() as stack:
        apps = start(hunt, workspace, app, ["typed", "saved", "queued"])
        workers = start(hunt, workspace, work, ["stored"])
        apps.join()
        writers = start(app, workspace)  # so that the last workers have jobs too
        workers.join()
        kill(writers)
        stack.callback(kill, start(work, workspace))
        seen = audit(workspace, row)
    row.failures += [f"a save was refused: {why}" for (why,) in logged(root, "refused")]
    victims = Counter(name for (name,) in logged(root, "killed"))
    row.trials = victims.total()
    row.expect(row.trials == KILLS, "a process stopped writing")
    row.seen = f"{victims['app']} of the app, {victims['work']} of the worker; {seen}"
    yield row
