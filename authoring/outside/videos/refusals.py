"""This module explains why a download failed. yt-dlp's failures differ only in their text."""

import re

from authoring.errors import BacktrailError, InputError, OutsideError, StorageError

UPLOAD_ADVICE = "If you have a copy of the video, upload it instead."

# The first match wins: YouTube puts "Video unavailable" before several of the other reasons.
_REASONS = (
    ("not a bot|captcha", OutsideError, "YouTube takes this server for a bot and refuses it."),
    (
        "rate.limit|try again later|HTTP Error 429",
        OutsideError,
        "YouTube has had too many requests from this server. Try again in an hour.",
    ),
    ("private video|video is private", InputError, "This video is private."),
    (
        "your age|age.restricted|inappropriate for some",
        InputError,
        "This video has an age limit, so YouTube shows it only after signing in.",
    ),
    (
        "your country|your location|geo.restrict",
        InputError,
        "YouTube does not show this video in the server's region.",
    ),
    (
        r"members|requires payment|premium|\bDRM\b",
        InputError,
        "This video is for paying viewers, or is protected against copying.",
    ),
    (
        "live (?:event|stream)|premiere",
        InputError,
        "This is a live stream or a premiere, and it has no finished recording.",
    ),
    (
        "removed|terminated|copyright|video (?:is )?unavailable|video is no(?:t| longer) available",
        InputError,
        "This video was removed, or never existed.",
    ),
    (
        "timed out|connection|name resolution|not known|unreachable|proxy",
        OutsideError,
        "YouTube could not be reached. Check the network, or try again later.",
    ),
)


def too_large(max_bytes: int) -> InputError:
    return InputError(
        f"The video is larger than {max_bytes / 1e9:g} GB. Upload a smaller copy, or a part of it."
    )


def error_from_log(log: str, max_bytes: int) -> BacktrailError:
    """Return the error to raise for a failed yt-dlp run, whose log ends with the reason."""
    last = log.strip().rpartition("\n")[2]
    last = re.sub(r"^(?:ERROR: )*(?:\[\w+\] [\w-]+: )?", "", last)
    if "over the size limit" in last:
        return too_large(max_bytes)
    if "No space left" in last:
        return StorageError("The disk is full, so the video could not be saved. Free some space.")
    for pattern, kind, reason in _REASONS:
        if re.search(pattern, last, re.IGNORECASE):
            return kind(f"{reason} {UPLOAD_ADVICE}")
    if "JavaScript runtime" in log:
        return OutsideError(
            "YouTube needs a JavaScript runtime, and none that works was found. "
            f"Install or update Deno and yt-dlp on the server. {UPLOAD_ADVICE}"
        )
    return OutsideError(
        f"The download from YouTube failed ({last[:300] or 'no reason was given'}). "
        f"A newer yt-dlp may help. {UPLOAD_ADVICE}"
    )
