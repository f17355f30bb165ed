"""This module holds the routes that serve downloads, pictures and videos, and receive videos.

Streamlit's own media route cannot tell who is asking, and would hold a whole video in memory.

A screen that has checked permission grants one file, or one upload, under a token that cannot be
guessed and that ends with this process. With accounts, the guard also asks whose it is.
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

MOST_BYTES = 4_000_000_000
_PIECE = 4 << 20
_SECRET = secrets.token_bytes(32)
_HEADERS = {"Cache-Control": "private, max-age=3600", "X-Content-Type-Options": "nosniff"}
# One at a time: a strip asks for many frames at once, and each decoder holds tens of megabytes.
_decoder = ThreadPoolExecutor(1, "frames")
_files: dict[str, Path] = {}
_uploads: dict[str, tuple[Files, Callable[[Path, str], str]]] = {}

FileContent = bytes | str | Path
"""What a download or picture holds: its bytes, its text, or the path of a file to stream."""


@dataclass(frozen=True)
class _GrantedContent:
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
    runs: deque[list[_GrantedContent]]
    runs = st.session_state.setdefault("granted content", deque([[]], maxlen=2))
    return runs


def grant_file(path: Path) -> str:
    """An address that says nothing of the file. Its frames are at `/frame?t=`."""
    _files[token := _token(str(path))] = path
    return grant(f"/video/{token}")


def grant_upload(purpose: str, files: Files, receive: Callable[[Path, str], str]) -> str:
    """`receive` is given the file and its name, and what it returns goes back to the page."""
    _uploads[token := _token(purpose)] = (files, receive)
    return grant(f"/upload/{token}")


def _token(text: str) -> str:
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


def _play(request: Request) -> Response:
    if not ((path := _files.get(request.path_params["token"])) and path.exists()):
        return Response(status_code=404)
    # A player asks for all the rest and then hangs up, which FileResponse would not notice.
    if rest := re.fullmatch(r"bytes=(\d+)-", request.headers.get("range", "")):
        part = f"bytes={rest[1]}-{int(rest[1]) + _PIECE - 1}"
        MutableHeaders(scope=request.scope)["range"] = part
    response = FileResponse(path, media_type="video/mp4", headers=_HEADERS)
    response.chunk_size = _PIECE // 4
    return response


async def _frame(request: Request) -> Response:
    from authoring.reading.video.frames import frame

    try:
        path, seconds = _files[request.path_params["token"]], float(request.query_params["t"])
        width = 160 if "small" in request.query_params else 640
        picture = await asyncio.wrap_future(_decoder.submit(frame, path, seconds, width=width))
    except (KeyError, ValueError, OverflowError, BacktrailError):
        return Response(status_code=404)
    return Response(picture, media_type="image/jpeg", headers=_HEADERS)


async def _upload(request: Request) -> Response:
    if not (granted := _uploads.get(request.path_params["token"])):
        return JSONResponse({"error": "The app was restarted. Reload the page."}, 404)
    files, receive = granted
    try:
        with files.incoming() as folder:
            with (path := folder / "upload").open("wb") as stream:
                async for chunk in request.stream():
                    if stream.tell() + len(chunk) > MOST_BYTES:
                        return JSONResponse({"error": "It is over 4 GB. Trim it first."}, 413)
                    stream.write(chunk)
            name = request.query_params.get("name", "")[:200]
            return JSONResponse({"id": await run_in_threadpool(receive, path, name)})
    except (BacktrailError, ClientDisconnect) as error:
        return JSONResponse({"error": str(error)}, 400)


ROUTES = [
    Route("/file/{token}", _send_content, methods=["GET", "POST"]),
    Route("/video/{token}", _play),
    Route("/video/{token}/frame", _frame),
    Route("/upload/{token}", _upload, methods=["PUT"]),
]
