"""Runs an embedded graph's queries in child processes, because Oxigraph cannot be interrupted."""

import contextlib
import json
import subprocess
import sys
import threading
import time
import weakref
from pathlib import Path

from authoring.errors import OutsideError, TooSlowError
from authoring.outside.graph.vocabulary import Rows

_SCRIPT = Path(__file__).with_name("query_child.py")
_MAX_CHILDREN = 4


class QueryPool:
    """A pool of child processes that start when needed, are reused, and end with the pool."""

    def __init__(self, store: Path) -> None:
        self._store = store
        self._slots = threading.Semaphore(_MAX_CHILDREN)
        self._idle: list[_Child] = []
        self._lock = threading.Lock()

    def select(self, query: str, seconds: float) -> Rows:
        """Run a SELECT query in a child. Raises TooSlowError if it takes longer than `seconds`."""
        with self._slots:
            child = self._take()
            started = time.monotonic()
            line = child.ask(query, seconds)
            late = time.monotonic() - started >= seconds
            if line and not late:
                self._idle.append(child)
        if late:
            raise TooSlowError(f"This graph gave up on a query after {seconds:g} seconds.")
        if not line:
            raise OutsideError(
                "The process that queries this graph stopped. Try again; if it stops again, "
                "load the graph anew with `backtrail graph load`."
            )
        reply = json.loads(line)
        if "error" in reply:
            raise OutsideError(f"This graph could not run a query: {reply['error']}.")
        rows: Rows = reply["rows"]
        return rows

    def _take(self) -> "_Child":
        """Return an idle child that is still alive, or else start a new one."""
        with self._lock:
            while self._idle:
                if (child := self._idle.pop()).is_alive():
                    return child
        return _Child(self._store)


class _Child:
    """One process that runs `query_child.py`. It is killed when this object is discarded."""

    def __init__(self, store: Path) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(_SCRIPT), str(store)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._kill = weakref.finalize(self, _kill, self._process)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, query: str, seconds: float) -> bytes:
        """Send a query and return the reply, which is empty if the child died or timed out."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None
        assert replies is not None
        deadline = threading.Timer(seconds, self._process.kill)
        deadline.daemon = True
        deadline.start()
        line = b""
        try:
            with contextlib.suppress(OSError):
                requests.write(json.dumps(query).encode() + b"\n")
                requests.flush()
                line = replies.readline()
        finally:
            deadline.cancel()
            if not line.endswith(b"\n"):
                line = b""
                self._kill()
        return line


def _kill(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with contextlib.suppress(OSError), process:
        pass  # Leaving the block closes the pipes and waits.
