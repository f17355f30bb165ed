"""This module checks every request's origin, its login, and its right to a private address."""

from urllib.parse import quote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app import streamlit_internals
from app.grants import is_granted, is_private, owns_session
from app.login import COOKIE
from authoring.errors import StorageError
from authoring.people.logins import Viewer, accounts_are_on, viewer_of
from authoring.workspace import Workspace

_PUBLIC_PATHS = ("/login", "/logout", *streamlit_internals.PATHS_BEFORE_LOGIN)
_PUBLIC_PREFIXES = ("/join/", streamlit_internals.STATIC_PREFIX)


class Guard:
    """ASGI middleware that passes on only the HTTP and WebSocket requests that are allowed."""

    def __init__(self, app: ASGIApp, workspace: Workspace) -> None:
        self._app, self._database = app, workspace.database
        self._public_url = workspace.settings.server.url
        self._needs_login = accounts_are_on(self._database)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self._guard_socket(HTTPConnection(scope), receive, send)
        elif scope["type"] == "http":
            await self._guard_request(HTTPConnection(scope), receive, send)
        else:
            await self._app(scope, receive, send)

    def _admit(self, connection: HTTPConnection) -> tuple[bool, Viewer | None]:
        """Return whether the request may use the app, and who is signed in.

        Without accounts, every request is admitted and nobody is signed in.
        """
        # A command can turn accounts on while the app runs, but nothing can turn them off.
        self._needs_login = self._needs_login or accounts_are_on(self._database)
        if not self._needs_login:
            return True, None
        viewer = viewer_of(self._database, connection.cookies.get(COOKIE, ""))
        return bool(viewer), viewer

    def _is_foreign(self, connection: HTTPConnection) -> bool:
        """Return whether the request was made by a page of another site.

        Browsers send an `Origin` header with every request that can change something.
        """
        origin = connection.headers.get("origin")
        if origin in (None, self._public_url):
            return False
        return str(origin).partition("://")[2] != connection.headers.get("host")

    async def _guard_request(self, request: HTTPConnection, receive: Receive, send: Send) -> None:
        """Answer an HTTP request with a refusal or pass it on, and add our security headers."""
        path = request.scope["path"]

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # This mark lets the solving agent refuse our replies, even on an allowed host.
                headers["X-Backtrail"] = "1"
                headers["X-Frame-Options"], headers["Referrer-Policy"] = "DENY", "same-origin"
                if is_private(path):
                    headers.setdefault("Cache-Control", "no-store")
                    headers.add_vary_header("Cookie")
            await send(message)

        try:
            await (await self._refusal(request, path) or self._app)(
                request.scope, receive, send_with_headers
            )
        except StorageError:
            outage = PlainTextResponse("The database cannot be reached. Try again soon.", 503)
            await outage(request.scope, receive, send_with_headers)

    async def _refusal(self, request: HTTPConnection, path: str) -> Response | None:
        """Return the response that refuses this HTTP request, or None if it is allowed."""
        if self._is_foreign(request):
            return PlainTextResponse("This request came from another site.", 403)
        if path in _PUBLIC_PATHS or path.startswith(_PUBLIC_PREFIXES):
            return None
        admitted, viewer = await run_in_threadpool(self._admit, request)
        if is_private(path) and not (is_granted(viewer, path) if viewer else admitted):
            return Response(status_code=404)
        if admitted:
            return None
        return_to = path + (f"?{query}" if (query := urlsplit(str(request.url)).query) else "")
        return RedirectResponse(
            "/login" + (f"?next={quote(return_to)}" if path != "/" else ""), 303
        )

    async def _guard_socket(self, socket: HTTPConnection, receive: Receive, send: Send) -> None:
        """Pass on a WebSocket for as long as its login holds, and refuse one from another site."""
        if self._is_foreign(socket):
            await send({"type": "websocket.close"})
            return
        admitted, viewer = await run_in_threadpool(self._admit, socket)
        if not admitted:
            await receive()
            await send({"type": "websocket.accept", "subprotocol": streamlit_internals.SUBPROTOCOL})
            await _send_to_login(send)
            return
        # A tab that reconnects names its last session, which may have been somebody else's.
        session_id = streamlit_internals.session_to_resume(socket)
        if viewer and session_id is not None and not owns_session(viewer, session_id):
            streamlit_internals.refuse_to_resume(socket)

        async def receive_while_signed_in() -> Message:
            """Receive the next message, or disconnect the tab if its login has ended.

            The page itself cannot check this, because a click's callback runs before the page does.
            """
            message = await receive()
            if message["type"] != "websocket.receive":
                return message
            if (await run_in_threadpool(self._admit, socket))[0]:
                return message
            await _send_to_login(send)
            return {"type": "websocket.disconnect", "code": 1000}

        await self._app(socket.scope, receive_while_signed_in, send)


async def _send_to_login(send: Send) -> None:
    """Tell the tab at the other end of a WebSocket to open the login page, and close the socket."""
    await send({"type": "websocket.send", "bytes": streamlit_internals.redirect_message("/login")})
    await send({"type": "websocket.close"})
