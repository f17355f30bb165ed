"""The time to probe five clues in 15 calls, with default settings and a model that takes 4 s.

The command is timed as a whole process. The app's job is timed from the button's request to the
job's end, on a worker that has started: once with the worker's first call of a model, and again.
"""

import contextlib
import os
import socketserver
import subprocess
import tempfile
import time
from pathlib import Path

from authoring.jobs.definitions import CHECK_QUESTION, PROBE_QUESTION
from authoring.jobs.jobs import Jobs
from tests.browser.driver import BACKTRAIL
from tests.builders import ANN, Team
from tests.probed import chain, cited, three_lines
from tests.servers.chat import chat
from tests.servers.web import serving

DELAY, TARGET, CALLS = 4.0, 2.5, 15


def main():
    socketserver.TCPServer.request_queue_size = 128  # the default of 5 drops a burst of calls
    starts, ratios = [], []

    def slow(request):
        starts.append(time.monotonic())
        time.sleep(DELAY)
        return chat(three_lines("Ines Holm"))(request)

    def timed(name, probe):
        cited(team, chain(5))
        starts.clear()
        began = time.monotonic()
        probe()
        seconds = time.monotonic() - began
        assert len(starts) == CALLS, len(starts)
        ratios.append(seconds / DELAY)
        print(
            f"{name:16} {seconds:.1f} s, {ratios[-1]:.2f} times one call; first call after "
            f"{min(starts) - began:.1f} s; load {os.getloadavg()[0]:.1f}"
        )

    def command():
        words = [BACKTRAIL, "probe", team.id, "--workspace", team.workspace.root]
        subprocess.run(words, check=True, capture_output=True)

    def job(kind=PROBE_QUESTION):
        jobs.enqueue(kind, ANN, team.id)
        while jobs.progress(kind, ANN, team.id).running:
            time.sleep(0.1)

    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        team = Team(Path(folder) / "team", lambda handler: stack.enter_context(serving(handler)))
        team.model = slow
        timed("command", command)
        jobs = Jobs(team.workspace)
        stack.callback(jobs.stop)
        job(CHECK_QUESTION)  # No check is on, so this only waits for the worker to start.
        timed("app, first time", job)
        timed("app", job)
    if max(ratios) >= TARGET:
        raise SystemExit(f"That is over {TARGET} times one call's delay.")


if __name__ == "__main__":
    main()
