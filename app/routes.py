"""This module holds the routes that serve downloads, pictures and videos, and receive videos.

Streamlit's own media route cannot tell who is asking, and would hold a whole video in memory.

A screen that has checked permission grants one file, or one upload, under a token that cannot be
guessed and that ends with this process. With accounts, `guard.py` also checks who was granted it.
"""

import asyncio
import hmac
import re
import secrets
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote
from weakref import WeakValueDictionary

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from app.grants import grant
from authoring.errors import BacktrailError
from authoring.store.files import Files

MAX_UPLOAD_BYTES = 4_000_000_000
_RANGE_BYTES = 4 << 20
_SECRET = secrets.token_bytes(32)
_VIDEO_HEADERS = {"Cache-Control": "private, max-age=3600", "X-Content-Type-Options": "nosniff"}
# Frames are decoded one at a time: the player's strip of scenes asks for many at once, and each
# decoder holds tens of megabytes.
_decoder = ThreadPoolExecutor(1, "frames")
_videos: dict[str, Path] = {}
_uploads: dict[str, tuple[Files, Callable[[Path, str], str]]] = {}

FileContent = bytes | str | Path
"""What a download or picture holds: its bytes, its text, or the path of a file to stream."""


@dataclass(frozen=True)
class _GrantedContent:
    """A download or picture that a page is showing. `make` produces its content."""

    file_name: str
    media_type: str
    make: Callable[[], FileContent]


# Only the session that shows a download keeps it alive, so its memory is freed with that session.
_contents = WeakValueDictionary[str, _GrantedContent]()


def grant_content(
    key: str,
    file_name: str,
    make_content: Callable[[], FileContent],
    media_type: str = "application/octet-stream",
) -> str:
    """Return a private address for a download or picture, which is made when first requested.

    Within a browser session, the same `key` always gives the same address. The address stops
    working once the page no longer shows it: see `expire_old_content`.
    """
    salt = st.session_state.setdefault("content salt", secrets.token_hex())
    token = _token(f"{salt} {key}")
    _contents[token] = content = _GrantedContent(file_name, media_type, cache(make_content))
    _content_of_recent_runs()[-1].append(content)
    return grant(f"/file/{token}")


def expire_old_content() -> None:
    """Drop this session's downloads and pictures, except those that the last run of the page drew.

    Call this as each run begins. The browser shows the last run's until the new run has ended.
    """
    _content_of_recent_runs().append([])


def _content_of_recent_runs() -> deque[list[_GrantedContent]]:
    """Return what this session's last run granted, followed by what the current run has granted."""
    runs: deque[list[_GrantedContent]] = st.session_state.setdefault(
        "granted content", deque([[]], maxlen=2)
    )
    return runs


def grant_video(path: Path) -> str:
    """Return a private address that streams this video or audio file, and hides its name.

    The frame at a given second is at that address followed by `/frame?t=SECONDS`.
    """
    _videos[token := _token(str(path))] = path
    return grant(f"/video/{token}")


def grant_upload(purpose: str, files: Files, receive: Callable[[Path, str], str]) -> str:
    """Return a private address to which the browser can PUT a video.

    The same `purpose` always gives the same address. The file arrives in a temporary folder of
    `files`. `receive` is called with its path and its name, and returns an id for the browser.
    """
    _uploads[token := _token(purpose)] = (files, receive)
    return grant(f"/upload/{token}")


def _token(text: str) -> str:
    """Return a token that stands for `text`, and that only this process can compute."""
    return hmac.new(_SECRET, text.encode(), "sha256").hexdigest()


def _send_content(request: Request) -> Response:
    """Send a download or picture. A POST only makes it, so that a button can report a failure."""
    if not (granted := _contents.get(request.path_params["token"])):
        return Response(status_code=404)
    try:
        content = granted.make()
    except BacktrailError as error:
        return PlainTextResponse(str(error), 400)
    if request.method == "POST":
        return Response(status_code=204)
    headers = {
        # As an attachment, a saved web page can never run on the app's own origin.
        "Content-Disposition": f"attachment; filename*=utf-8''{quote(granted.file_name, safe='')}",
        "X-Content-Type-Options": "nosniff",
    }
    if isinstance(content, Path):
        return FileResponse(content, headers=headers, media_type=granted.media_type)
    return Response(content, headers=headers, media_type=granted.media_type)


def _send_video(request: Request) -> Response:
    if not ((path := _videos.get(request.path_params["token"])) and path.exists()):
        return Response(status_code=404)
    # A player asks for the whole rest of the file and then hangs up, which FileResponse would not
    # notice. So an open-ended range is cut to a few megabytes.
    if open_range := re.fullmatch(r"bytes=(\d+)-", request.headers.get("range", "")):
        part = f"bytes={open_range[1]}-{int(open_range[1]) + _RANGE_BYTES - 1}"
        MutableHeaders(scope=request.scope)["range"] = part
    response = FileResponse(path, media_type="video/mp4", headers=_VIDEO_HEADERS)
    response.chunk_size = _RANGE_BYTES // 4
    return response


async def _send_frame(request: Request) -> Response:
    from authoring.reading.video.frames import frame

    try:
        path, seconds = _videos[request.path_params["token"]], float(request.query_params["t"])
        width = 160 if "small" in request.query_params else 640
        picture = await asyncio.wrap_future(_decoder.submit(frame, path, seconds, width=width))
    except (KeyError, ValueError, OverflowError, BacktrailError):
        return Response(status_code=404)
    return Response(picture, media_type="image/jpeg", headers=_VIDEO_HEADERS)


async def _receive_upload(request: Request) -> Response:
    if not (granted := _uploads.get(request.path_params["token"])):
        return JSONResponse({"error": "The app was restarted. Reload the page."}, 404)
    files, receive = granted
    try:
        with files.incoming() as folder:
            with (path := folder / "upload").open("wb") as stream:
                async for chunk in request.stream():
                    if stream.tell() + len(chunk) > MAX_UPLOAD_BYTES:
                        return JSONResponse({"error": "It is over 4 GB. Trim it first."}, 413)
                    stream.write(chunk)
            name = request.query_params.get("name", "")[:200]
            return JSONResponse({"id": await run_in_threadpool(receive, path, name)})
    except (BacktrailError, ClientDisconnect) as error:
        return JSONResponse({"error": str(error)}, 400)


ROUTES = [
    Route("/file/{token}", _send_content, methods=["GET", "POST"]),
    Route("/video/{token}", _send_video),
    Route("/video/{token}/frame", _send_frame),
    Route("/upload/{token}", _receive_upload, methods=["PUT"]),
]
