"""A real small model behind llama.cpp on loopback. scripts/test-model builds both."""

import contextlib
import os
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
import pytest

from tests.long_tests import skip_unless_long
from tests.servers.web import free_port

# Read on import, before any test gives itself another home folder.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "backtrail-test"
START_SECONDS = 60


@contextlib.contextmanager
def llama_server():
    """Yield the base address, ending in /v1, of an OpenAI-style server. Any model name will do."""
    skip_unless_long()
    program, model = CACHE / "llama" / "bin" / "llama-server", CACHE / "model.gguf"
    for needed in (program, model):
        if not needed.exists():
            pytest.skip(f"needs {needed.name}: run scripts/test-model")
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    command = [program, "--model", model, "--host", "127.0.0.1", "--port", str(port), "--jinja"]
    # llama.cpp's threads spin while they wait for each other, so on busy cores one is fastest.
    command += ["--threads", "1", "--parallel", "1", "--ctx-size", "4096"]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as server,
    ):
        try:
            if not _comes_up(server, address):
                log.seek(0)
                pytest.fail(f"llama-server did not start:\n{log.read().decode(errors='replace')}")
            yield f"{address}/v1"
        finally:
            server.kill()


def _comes_up(server, address):
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(httpx.TransportError):
            if httpx.get(f"{address}/health", trust_env=False).is_success:
                return True
        time.sleep(0.05)
    return False
