"""This module downloads a video from YouTube or a direct address, without holding it in memory."""

import json
import math
import re
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import httpx

from authoring.errors import InputError, OutsideError, StorageError, TooSlowError
from authoring.outside.fetch.client import Visit, require_success
from authoring.outside.fetch.guard import Resolver, system_resolver, web_address
from authoring.outside.fetch.transfer import FetchRequest
from authoring.outside.videos.links import read_link
from authoring.outside.videos.refusals import UPLOAD_ADVICE, error_from_log, too_large

MAX_BYTES = 4_000_000_000
DEADLINE = 1800.0
"""A whole download may take this many seconds."""
_CHILD = (sys.executable, "-P", str(Path(__file__).with_name("youtube_child.py")))
_NOT_A_VIDEO = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[!?a-z]|\{\s*\"|#EXTM3U)", re.IGNORECASE)


@dataclass(frozen=True)
class Download:
    """A downloaded video file, with what its site said about it."""

    path: Path
    name: str
    """The file name that the site gave. It is untrusted, so never use it as a path."""
    title: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    channel: str = ""
    licence: str = ""
    subtitles: bytes = b""
    """The subtitles as a WebVTT or SubRip file, or empty if there are none."""


def download(
    url: str,
    folder: Path,
    *,
    allow_hosts: Collection[str],
    resolve: Resolver = system_resolver,
    command: Sequence[str] = _CHILD,
    deadline: float = math.inf,
) -> Download:
    """Download a video into one new file in `folder`. A failure leaves no file behind.

    InputError means that asking again will not help, and OutsideError that it may. A caller
    with less time than `DEADLINE` gives its own `deadline`, as a time of `time.monotonic`.
    """
    link = read_link(url)
    seconds = min(DEADLINE, deadline - time.monotonic())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            if link.on_youtube:
                found = _from_youtube(link.url, Path(scratch), command, seconds)
            else:
                visit = Visit(allow_hosts, resolve, time.monotonic() + seconds)
                found = _from_address(link.url, Path(scratch) / "video", visit)
            path = found.path.rename(folder / f"{uuid.uuid4().hex}{found.path.suffix}")
    except OSError as error:
        raise StorageError(f"The video could not be saved in {folder}: {error}") from error
    except TooSlowError as error:
        if time.monotonic() >= deadline:
            raise TooSlowError("The time ran out before the video was downloaded.") from error
        raise TooSlowError(
            f"The download took more than {DEADLINE / 60:g} minutes. {UPLOAD_ADVICE}"
        ) from error
    return replace(found, path=path)


def _from_address(url: str, path: Path, visit: Visit) -> Download:
    final, reply = visit.follow(
        web_address(url),
        obey_robots=True,
        ask=FetchRequest(save=lambda response: _save(response, path)),
    )
    require_success(final, reply, advice=UPLOAD_ADVICE)
    return Download(path, reply.file_name(final) or "video")


def _save(response: httpx.Response, path: Path) -> None:
    """Stream a response into a file, and refuse one that is too large, empty or a web page."""
    if int(response.headers.get("Content-Length", 0)) > MAX_BYTES:
        raise too_large(MAX_BYTES)
    if response.headers.get("Content-Encoding", "").lower() not in ("", "identity"):
        raise InputError(f"The site compressed its reply, unasked. {UPLOAD_ADVICE}")
    with path.open("wb") as file:
        for chunk in response.iter_raw(65536):
            if not file.tell() and _NOT_A_VIDEO.match(chunk):  # servers often state the wrong type
                raise InputError(
                    "This is a web page or a list of streams, not a video file. "
                    f"Give a YouTube link or the address of the file itself. {UPLOAD_ADVICE}"
                )
            if file.tell() + len(chunk) > MAX_BYTES:
                raise too_large(MAX_BYTES)
            file.write(chunk)
        if not file.tell():
            raise OutsideError(f"The site sent an empty file. {UPLOAD_ADVICE}")


def _from_youtube(url: str, scratch: Path, command: Sequence[str], seconds: float) -> Download:
    with (
        (scratch / "log").open("wb") as log,
        subprocess.Popen(
            [*command, url, str(scratch), str(MAX_BYTES)],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
        ) as child,
    ):
        try:
            child.wait(seconds)
        except subprocess.TimeoutExpired as error:
            raise TooSlowError from error
        finally:
            child.kill()
    if child.returncode:
        raise error_from_log((scratch / "log").read_text("utf-8", errors="replace"), MAX_BYTES)
    page = json.loads((scratch / "page.json").read_bytes())
    subtitles = scratch / "subtitles"
    return Download(
        scratch / page["file"],
        page["id"] + Path(page["file"]).suffix,
        page["title"] or "",
        page["description"] or "",
        tuple(page["tags"] or ()),
        page["channel"] or page["uploader"] or "",
        page["license"] or "",
        subtitles.read_bytes() if subtitles.exists() else b"",
    )
