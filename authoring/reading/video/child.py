"""This module works on a video in a child process, and reports a failed child as an InputError."""

import os
from collections.abc import Callable
from typing import TypeVar, cast

from authoring.errors import InputError
from authoring.reading.child_process import ChildCrashError, ChildTimeoutError, call_in_child

T = TypeVar("T")
CONVERT_ADVICE = "Get the file again, or convert it to MP4 with another program."


def run_in_child(function: Callable[..., T], *arguments: str | float, deadline: float) -> T:
    """Call a function on a video. Its result travels as JSON, so a tuple comes back as a list."""
    processor_seconds = int(deadline + 1) * (os.cpu_count() or 1)
    try:
        result = call_in_child(
            function, arguments, deadline=deadline, processor_seconds=processor_seconds
        )
    except ChildTimeoutError:
        raise InputError(
            f"Work on this video was stopped after {deadline:.0f} seconds. "
            "Try a shorter or smaller copy."
        ) from None
    except ChildCrashError:
        raise InputError(
            f"The reader of this video crashed or ran out of memory. {CONVERT_ADVICE}"
        ) from None
    return cast("T", result)
