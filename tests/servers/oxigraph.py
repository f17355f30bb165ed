"""A real `oxigraph serve` on loopback."""

import contextlib
import os
import shutil
import subprocess
import sysconfig
import tempfile
import time

import httpx
import pytest

from tests.servers.web import free_port

START_SECONDS = 60


def oxigraph_program():
    folders = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if not (program := shutil.which("oxigraph", path=folders)):
        pytest.skip("needs oxigraph: install the dev dependency group")
    return program


@contextlib.contextmanager
def oxigraph_server(store=None, *, timeout=None, copy=True):
    """Yield the SPARQL address of a server that starts empty, or with a store folder.

    The server writes to its store, so it gets a copy unless nobody else reads that folder.
    """
    host = f"127.0.0.1:{free_port()}"
    command = [oxigraph_program(), "serve", "--bind", host]
    if timeout:
        command += ["--timeout-s", str(timeout)]
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as log:
        if store:
            folder = shutil.copytree(store, f"{scratch}/store") if copy else store
            command += ["--location", folder]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as server:
            try:
                if not _comes_up(server, f"http://{host}"):
                    log.seek(0)
                    pytest.fail(f"oxigraph did not start:\n{log.read().decode(errors='replace')}")
                yield f"http://{host}/query"
            finally:
                server.kill()


def fill(sparql_url, turtle):
    """Replace what a server holds."""
    url = sparql_url.removesuffix("query") + "store?default"
    headers = {"Content-Type": "text/turtle"}
    httpx.put(url, content=turtle, headers=headers, trust_env=False).raise_for_status()


def _comes_up(server, address):
    deadline = time.monotonic() + START_SECONDS
    with httpx.Client(trust_env=False) as http:
        while server.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(httpx.TransportError):
                return http.get(address).is_success
            time.sleep(0.02)
    return False
