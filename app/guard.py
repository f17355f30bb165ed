"""What every request passes: its origin, its login, and its right to a private address."""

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

_OPEN = ("/login", "/logout", *streamlit_internals.PATHS_BEFORE_LOGIN)
_OPEN_BENEATH = ("/join/", streamlit_internals.STATIC_PREFIX)


class Guard:
    def __init__(self, app: ASGIApp, workspace: Workspace) -> None:
        self._app, self._database = app, workspace.database
        self._url = workspace.settings.server.url
        self._needs_login = accounts_are_on(self._database)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self._socket(HTTPConnection(scope), receive, send)
        elif scope["type"] == "http":
            await self._request(HTTPConnection(scope), receive, send)
        else:
            await self._app(scope, receive, send)

    def _admit(self, connection: HTTPConnection) -> tuple[bool, Viewer | None]:
        # A command can turn accounts on while the app runs. Nothing turns them off.
        self._needs_login = self._needs_login or accounts_are_on(self._database)
        if not self._needs_login:
            return True, None
        viewer = viewer_of(self._database, connection.cookies.get(COOKIE, ""))
        return bool(viewer), viewer

    def _is_foreign(self, connection: HTTPConnection) -> bool:
        """Browsers name the page behind every request that can change something."""
        origin = connection.headers.get("origin")
        if origin in (None, self._url):
            return False
        return str(origin).partition("://")[2] != connection.headers.get("host")

    async def _request(self, request: HTTPConnection, receive: Receive, send: Send) -> None:
        path = request.scope["path"]

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # So that the agent can refuse our replies, even on an allowed host.
                headers["X-Backtrail"] = "1"
                headers["X-Frame-Options"], headers["Referrer-Policy"] = "DENY", "same-origin"
                if is_private(path):
                    headers.setdefault("Cache-Control", "no-store")
                    headers.add_vary_header("Cookie")
            await send(message)

        try:
            await (await self._refusal(request, path) or self._app)(request.scope, receive, marked)
        except StorageError:
            outage = PlainTextResponse("The database cannot be reached. Try again soon.", 503)
            await outage(request.scope, receive, marked)

    async def _refusal(self, request: HTTPConnection, path: str) -> Response | None:
        if self._is_foreign(request):
            return PlainTextResponse("This request came from another site.", 403)
        if path in _OPEN or path.startswith(_OPEN_BENEATH):
            return None
        admitted, viewer = await run_in_threadpool(self._admit, request)
        if is_private(path) and not (is_granted(viewer, path) if viewer else admitted):
            return Response(status_code=404)
        if admitted:
            return None
        wanted = path + (f"?{query}" if (query := urlsplit(str(request.url)).query) else "")
        return RedirectResponse("/login" + (f"?next={quote(wanted)}" if path != "/" else ""), 303)

    async def _socket(self, socket: HTTPConnection, receive: Receive, send: Send) -> None:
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

        async def checked() -> Message:
            """A click's callback runs before the page does, so the page cannot be the check."""
            message = await receive()
            if message["type"] != "websocket.receive":
                return message
            if (await run_in_threadpool(self._admit, socket))[0]:
                return message
            await _send_to_login(send)
            return {"type": "websocket.disconnect", "code": 1000}

        await self._app(socket.scope, checked, send)


async def _send_to_login(send: Send) -> None:
    await send({"type": "websocket.send", "bytes": streamlit_internals.redirect_message("/login")})
    await send({"type": "websocket.close"})
