"""1,000 calls, 32 at a time, to a loopback model that takes 1 s: `check --set`, and Inspect AI.

Each is timed as a whole process. Inspect AI is installed once, in the cache folder.
"""

import contextlib
import json
import os
import socketserver
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from authoring.solving.solver import prompt_for
from tests.builders import ANSWER, Team, saying
from tests.many import check_command, fill
from tests.servers.llama import CACHE
from tests.servers.web import serving

CALLS, AT_ONCE, DELAY = 1000, 32, 1.0
INSPECT = """
import json, sys
import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes

url, at_once, prompts, answer = json.load(sys.stdin)
task = inspect_ai.Task([Sample(prompt, target=answer) for prompt in prompts], scorer=includes())
[log] = inspect_ai.eval(
    task, model="openai-api/loopback/model", model_base_url=url, model_args={"api_key": "none"},
    max_connections=at_once, display="none",
)
assert log.status == "success", log.error
print(inspect_ai.__version__)
"""


def inspect_python():
    folder = CACHE / "inspect"
    python = folder / "bin" / "python"
    if not (folder / "complete").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "inspect-ai", "openai"], check=True)
        (folder / "complete").touch()
    return python


def main():
    python, ideal, starts = inspect_python(), CALLS * DELAY / AT_ONCE, []
    socketserver.TCPServer.request_queue_size = 128  # the default of 5 drops a burst of calls

    def slow(request):
        starts.append(time.monotonic())
        time.sleep(DELAY)
        return saying("Olaf Berg")(request)

    def timed(command, **options):
        starts.clear()
        began = time.monotonic()
        done = subprocess.run(command, capture_output=True, text=True, cwd=folder, **options)
        if done.returncode:
            raise SystemExit(done.stderr)
        return time.monotonic() - began, done.stdout.strip()

    def report(name, seconds):
        assert len(starts) == CALLS, len(starts)
        print(
            f"{name:20} {seconds:.1f} s, {seconds / ideal:.2f} times the ideal; first call to last "
            f"reply {max(starts) + DELAY - min(starts):.1f} s; load {os.getloadavg()[0]:.1f}"
        )

    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        team = Team(Path(folder) / "team", lambda handler: stack.enter_context(serving(handler)))
        team.configure(concurrency=AT_ONCE)
        team.model = slow
        prompts = [prompt_for(text) for text in fill(team, CALLS)]
        url = team.workspace.settings.models["model"].base_url

        def inspect(prompts):
            return timed([python, "-c", INSPECT], input=json.dumps([url, AT_ONCE, prompts, ANSWER]))

        inspect(prompts[:1])  # so that its modules are compiled, as ours are
        ours, _ = timed(check_command(team))
        report("Backtrail", ours)
        theirs, version = inspect(prompts)
        report(f"Inspect AI {version}", theirs)
    if ours > 1.25 * ideal or ours >= theirs:
        raise SystemExit(f"That is over 1.25 times the ideal {ideal:.2f} s, or behind Inspect AI.")


if __name__ == "__main__":
    main()
