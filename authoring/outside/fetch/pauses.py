"""Retry-After: a site that asks for a pause gets it from every thread of this process."""

import math
import time

import httpx

from authoring.errors import OutsideError
from authoring.outside.politeness import seconds_to_wait

_LONGEST_WAIT = 5.0
_until: dict[bytes, float] = {}


def pause(url: httpx.URL, retry_after: str) -> bool:
    """Note a Retry-After header, in seconds or as a date. False if it is neither."""
    if (seconds := seconds_to_wait(retry_after)) is not None:
        _until[url.netloc] = time.monotonic() + seconds
    return seconds is not None


def wait(url: httpx.URL) -> None:
    """Sit out a short pause. A long one raises OutsideError, so the site is never asked early."""
    seconds = _until.get(url.netloc, -math.inf) - time.monotonic()
    if seconds > _LONGEST_WAIT:
        raise OutsideError(
            f"{url.host} asked for a pause. Try again in {math.ceil(seconds):,} seconds."
        )
    time.sleep(max(seconds, 0))
