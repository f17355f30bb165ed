"""How long an edit takes during a large import: `python -m tests.benchmarks.editing_during_import`.

A number after it replaces the 100,000 rows. On each database the import runs once as the real
command, and once as a thread beside the editors, as it does in the app. Three people edit in the
same set, each with half a second between edits. An edit is `change` and `save`, timed together.
"""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from authoring.people.permissions import OWNER
from authoring.questions import editing
from authoring.questions.access import questions_in
from authoring.sets.importing import import_questions
from exports.incoming.import_reader import open_import
from tests.benchmarks.files import PROGRAM, write_questions
from tests.builders import ANN, SET, Team
from tests.servers.postgres import postgres_server
from tests.servers.web import serving

EDITORS, PAUSE, TARGET = 3, 0.5, 2


def in_a_process(workspace, file):
    command = [PROGRAM, "import", file, "--set", SET, "--workspace", workspace.root]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def in_a_thread(workspace, file):
    with open_import(file) as found:
        import_questions(workspace, OWNER, SET, found.questions())


def edit_until_done(workspace, question_id, importing):
    """Return the seconds that each edit took."""
    seconds = []
    while not importing.done():
        began, text = time.monotonic(), f"Which captain sailed ferry {len(seconds)}?"
        editing.change(workspace, ANN, question_id, lambda old, text=text: old.but(question=text))
        editing.save(workspace, ANN, question_id)
        seconds.append(time.monotonic() - began)
        time.sleep(PAUSE)
    return seconds


def measure(name, prepare, run_import, file, count):
    """Print the figures of one import, and return whether every edit met the target."""
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        team = Team(prepare(Path(folder)), lambda handler: stack.enter_context(serving(handler)))
        workspace, ids, began = team.workspace, [team.write() for _ in range(EDITORS)], time.time()
        with ThreadPoolExecutor(EDITORS + 1) as pool:
            importing = pool.submit(run_import, workspace, file)
            editors = [pool.submit(edit_until_done, workspace, id_, importing) for id_ in ids]
            importing.result()
            took = time.time() - began
            seconds = [one for editor in editors for one in editor.result()]
        with workspace.database.transaction(writes=False) as db:
            assert len(questions_in(db, SET)[0]) == count + EDITORS
        workspace.database.engine.dispose()
    print(
        f"{name}, {run_import.__name__.replace('_', ' ')}: {count:,} rows in {took:.1f} s at load "
        f"{os.getloadavg()[0]:.1f}. Of {len(seconds):,} edits, the median took "
        f"{statistics.median(seconds):.2f} s and the slowest {max(seconds):.2f} s.",
        flush=True,
    )
    return max(seconds) < TARGET


def main(count):
    with tempfile.TemporaryDirectory() as scratch, postgres_server(durable=True) as server:
        write_questions(file := Path(scratch, "in.csv"), count)
        met = [
            measure(name, prepare, run_import, file, count)
            for name, prepare in (("SQLite", lambda root: root), ("PostgreSQL", server.adopt))
            for run_import in (in_a_process, in_a_thread)
        ]
    return all(met)


if __name__ == "__main__":
    raise SystemExit(not main(int(sys.argv[1]) if sys.argv[1:] else 100_000))
