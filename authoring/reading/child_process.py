"""This module calls a function in a child process, so that a hang or a crash ends only the child.

The function's name and arguments go to the child as JSON on its command line. The child replies
with lines of JSON: one with the result or the error, after one for each item of a generator.
"""

import contextlib
import json
import os
import pkgutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from authoring.errors import InputError, OutsideError, StorageError

MAX_MEMORY_BYTES = 2_000_000_000
_COMMAND = (sys.executable, "-P", "-m", "authoring.reading.child_process")
_FORWARDED_ERRORS = {error.__name__: error for error in (InputError, OutsideError, StorageError)}
# Each thread's buffers count against the memory cap, and there would be a thread for each core.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class ChildTimeoutError(Exception):
    """The child process was stopped at its deadline."""


class ChildCrashError(Exception):
    """The child process could not start, or it ended without a whole reply."""


def call_in_child(
    function: Callable[..., object],
    arguments: Sequence[str | float],
    *,
    stdin: bytes = b"",
    deadline: float | None = None,
    processor_seconds: int | None = None,
    environment: Mapping[str, str] | None = None,
) -> Any:
    """Call a module-level function in a new process, and return its result.

    The result travels as JSON, so a tuple or a generator comes back as a list. An InputError,
    OutsideError or StorageError in the child is raised again here. `deadline` is in seconds.
    A child that is given `processor_seconds` is also held to one thread and to the memory cap.
    """
    request = [f"{function.__module__}:{function.__name__}", arguments, processor_seconds]
    threads = _ONE_THREAD if processor_seconds else {}
    try:
        child = subprocess.run(
            [*_COMMAND, json.dumps(request)],
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **threads, **(environment or {})},
            timeout=deadline,
            check=True,
        )
        *items, outcome = [json.loads(line) for line in child.stdout.splitlines()]
    except subprocess.TimeoutExpired as error:
        raise ChildTimeoutError from error
    except (subprocess.CalledProcessError, OSError, ValueError) as error:
        raise ChildCrashError from error
    if "error" in outcome:
        raise _FORWARDED_ERRORS[outcome["error"]](outcome["message"])
    return outcome.get("result", items)


def limit_resources(processor_seconds: int) -> None:
    """Cap this process's memory and processor time, where the operating system allows it."""
    if sys.platform != "win32":
        import resource

        # The limit on processor time ends a child whose parent was killed.
        caps = {"RLIMIT_DATA": MAX_MEMORY_BYTES, "RLIMIT_CPU": processor_seconds, "RLIMIT_CORE": 0}
        for name, cap in caps.items():
            # A limit may already be lower, or may not be supported.
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(getattr(resource, name), (cap, cap))


def _replies(function_name: str, arguments: list[str | float]) -> Iterator[object]:
    """Call the function, and yield the value of each line of the child's reply."""
    try:
        result = pkgutil.resolve_name(function_name)(*arguments)
        if isinstance(result, Iterator):
            yield from result
            yield {"finished": True}
        else:
            yield {"result": result}
    except tuple(_FORWARDED_ERRORS.values()) as error:
        name = next(name for name, kind in _FORWARDED_ERRORS.items() if isinstance(error, kind))
        yield {"error": name, "message": str(error)}


def _serve() -> None:
    function_name, arguments, processor_seconds = json.loads(sys.argv[1])
    if processor_seconds:
        limit_resources(processor_seconds)
    with os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace") as out:
        os.dup2(2, 1)  # What a library prints must not get into the reply.
        for reply in _replies(function_name, arguments):
            json.dump(reply, out, ensure_ascii=False)
            out.write("\n")
            # Each line is sent at once, so that a broken pipe ends a child whose parent was killed.
            out.flush()


if __name__ == "__main__":
    _serve()
