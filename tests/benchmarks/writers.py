"""50 writers in 5 processes make 5,000 saves and claims, on SQLite and then on PostgreSQL.

A save is `change` and `save`. Each question is edited from every process at once, as from several
tabs. A claim is `next_puzzle` and `finish`. The question nearest to finished is handed out first,
so the writers compete for its last place.
"""

import contextlib
import multiprocessing
import os
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from sqlmodel import select

from authoring.errors import BacktrailError
from authoring.people.permissions import OWNER, Actor
from authoring.questions import editing, views
from authoring.review import blind
from authoring.store.tables import RecordRow
from authoring.team.members import add_person
from authoring.workspace import open_workspace
from tests.builders import ANN, SET, Team
from tests.servers.postgres import postgres_server
from tests.servers.web import serving

PROCESSES, THREADS = 5, 10
SAVES_FOR_A_CLAIM, ATTEMPTS = 4, 5


@dataclass
class Log:
    saved: list = field(default_factory=list)  # (question, word)
    claimed: list = field(default_factory=list)  # (question, person)
    errors: list = field(default_factory=list)
    seconds: list = field(default_factory=list)


def write(workspace, person, question_id, rounds):
    log = Log()

    def save(word):
        editing.change(
            workspace, ANN, question_id, lambda old: old.but(question=f"{old.question} {word}")
        )
        editing.save(workspace, ANN, question_id)
        log.saved.append((question_id, word))

    def claim(_):
        if puzzle := blind.next_puzzle(workspace, Actor(person), SET):
            log.claimed.append((puzzle.id, person))
            blind.finish(workspace, Actor(person), puzzle.id, "gave_up")

    for number, step in enumerate([claim, *[save] * SAVES_FOR_A_CLAIM] * rounds):
        start = time.perf_counter()
        try:
            step(f"{person}x{number}")
        except BacktrailError as error:
            log.errors.append(str(error))
        log.seconds.append(time.perf_counter() - start)
    return log


def write_in_threads(root, people, drafts, rounds):
    workspace = open_workspace(root)
    with ThreadPoolExecutor(len(people)) as pool:
        return list(pool.map(lambda *one: write(workspace, *one, rounds), people, drafts))


def race(team, rounds, threads=THREADS):
    """Run the writers. Gives their log, the seconds they took, and a count of each fault."""
    team.demand(attempts=ATTEMPTS, least_effort=0)
    people = [[f"p{one}t{other}" for other in range(threads)] for one in range(PROCESSES)]
    for person in (person for group in people for person in group):
        add_person(team.workspace, OWNER, person, "reviewer")
    # Enough for every claim, even if each question is settled one attempt early.
    for number in range(PROCESSES * threads * rounds // (ATTEMPTS - 1) + rounds):
        team.write(question=f"Which captain sailed ferry {number}, and later painted?")
        team.submit()
    drafts = [team.write() for _ in range(threads)]
    team.workspace.database.engine.dispose()  # connections must not cross a fork
    with multiprocessing.get_context("fork").Pool(PROCESSES) as pool:
        start = time.perf_counter()
        work = [(team.workspace.root, group, drafts, rounds) for group in people]
        logs = [log for group in pool.starmap(write_in_threads, work, 1) for log in group]
        seconds = time.perf_counter() - start
    log = Log(**{key: [one for log in logs for one in vars(log)[key]] for key in vars(Log())})

    words = {one: views.show(team.workspace, ANN, one).draft.question.split() for one in drafts}
    with team.workspace.database.transaction(writes=False) as db:
        attempts = select(RecordRow.question_id, RecordRow.person).filter_by(kind="attempt")
        stored = Counter(map(tuple, db.exec(attempts)))
    handed = Counter(question for question, _ in log.claimed)
    faults = {
        "errors": len(log.errors),
        "saves lost": sum(words[question].count(word) != 1 for question, word in log.saved),
        "attempts lost": (Counter(log.claimed) - stored).total(),
        "handed to a person twice": len(log.claimed) - len(set(log.claimed)),
        "handed out beyond the protocol": sum(max(0, n - ATTEMPTS) for n in handed.values()),
    }
    return log, seconds, faults


def measure(name, prepare):
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        team = Team(prepare(Path(folder)), lambda handler: stack.enter_context(serving(handler)))
        log, seconds, faults = race(team, rounds=20)
    cuts = statistics.quantiles(log.seconds, n=100)
    print(
        f"{name}: {len(log.saved):,} saves and {len(log.claimed):,} claims handed out, of "
        f"{len(log.seconds):,} tries, in {seconds:.0f} s at load {os.getloadavg()[0]:.1f}. One "
        f"took {cuts[49]:.2f} s (median), {cuts[94]:.2f} s (95%), {max(log.seconds):.1f} s (worst)."
    )
    print(faults, *set(log.errors), sep="\n", flush=True)
    return any(faults.values())


if __name__ == "__main__":
    failed = measure("SQLite", lambda root: root)
    with postgres_server(durable=True) as server:
        raise SystemExit(measure("PostgreSQL", server.adopt) or failed)
