"""What Ctrl-C does to a command: the first asks it to stop, and the second ends it at once."""

import contextlib
import json
import os
import signal
from collections.abc import Iterator

INTERRUPTED = 130
"""The exit status after Ctrl-C."""

_STOPPING = (
    "Stopping. Any calls under way are finished first, so that their results are kept. "
    "Press Ctrl-C again to quit at once, without them."
)
_QUIT = "Stopped at once. What had finished is kept, and the calls under way were dropped."
_OUTPUT, _ERRORS = 1, 2


@contextlib.contextmanager
def explained_interrupts(*, as_json: bool) -> Iterator[None]:
    """Have the first Ctrl-C say what is happening before it raises KeyboardInterrupt.

    A shell starts background jobs with Ctrl-C ignored, and it then stays ignored.
    """

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, quit_at_once)
        _write_line(_ERRORS, _STOPPING)
        raise KeyboardInterrupt

    def quit_at_once(*_: object) -> None:
        _write_line(_ERRORS, _QUIT)
        if as_json:
            _write_line(_OUTPUT, json.dumps({"error": _QUIT}))
        os._exit(INTERRUPTED)  # An ordinary exit would wait for the threads that hang.

    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        yield
        return
    signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # The result is written, so nothing is added.


def _write_line(descriptor: int, text: str) -> None:
    """Write past Python's streams, since the signal may have come in the middle of their use."""
    with contextlib.suppress(OSError):
        os.write(descriptor, f"{text}\n".encode())
