"""This module holds all our Python code that relies on Streamlit's private or undocumented parts.

Streamlit has no public way to do any of these things. `tests/app/test_streamlit_internals.py` fails
when an upgrade changes one of them, and when another module uses such a part.
"""

from contextvars import ContextVar
from importlib.resources import files
from pathlib import Path
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from streamlit import net_util
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.scriptrunner import ScriptRunner, get_script_run_ctx
from streamlit.runtime.state import SafeSessionState

PATHS_BEFORE_LOGIN = ("/_stcore/health", "/_stcore/host-config", "/favicon.png")
"""The paths of Streamlit's server that hold nothing private and must answer without a login."""
STATIC_PREFIX = "/static/"
"""The path under which Streamlit serves its own scripts, styles and fonts."""
MEDIA_PREFIX = "/media/"
"""The path under which Streamlit serves what `st.download_button` and the like were given."""
UPLOAD_PREFIX = "/_stcore/upload_file/"
"""The path to which `st.file_uploader` sends files. The session's id and the file's id follow."""
SUBPROTOCOL = "streamlit"
"""The WebSocket subprotocol that Streamlit's script in the browser expects the server to accept."""
HIDDEN_OPTIONS = {
    # Nobody embeds the app. Each allowed origin would also be matched many times at every click.
    "client.allowedOrigins": [],
    "global.developmentMode": False,
    "logger.hideWelcomeMessage": True,
    # Collecting garbage after every run makes each click several times slower.
    "runner.postScriptGC": False,
}
"""The configuration options that we set and that Streamlit leaves out of its documentation."""

_FRONTEND = Path(str(files("streamlit") / "static"))
_PROTOCOL_HEADER = "sec-websocket-protocol"


def current_session_id() -> str | None:
    """Return the id of the browser session whose page is being run, or None outside a run."""
    run = get_script_run_ctx()
    return run.session_id if run else None


def session_to_resume(socket: HTTPConnection) -> str | None:
    """Return the id of the session that a reconnecting tab asks to resume, if it names one."""
    offered = _offered_subprotocols(socket)
    return offered[2].strip() if len(offered) > 2 else None


def refuse_to_resume(socket: HTTPConnection) -> None:
    """Remove the session's id from a WebSocket request, so that Streamlit starts a new session."""
    kept = _offered_subprotocols(socket)[:2]
    MutableHeaders(scope=socket.scope)[_PROTOCOL_HEADER] = ",".join(kept)


def _offered_subprotocols(socket: HTTPConnection) -> list[str]:
    """Split the header in which Streamlit sends its name, an XSRF token and the last session id."""
    return ",".join(socket.headers.getlist(_PROTOCOL_HEADER)).split(",")


def redirect_message(url: str) -> bytes:
    """Return the WebSocket message that makes an open tab go to `url`."""
    message = ForwardMsg()
    message.auth_redirect.url = url
    return bytes(message.SerializeToString())


def disable_ip_lookups() -> None:
    """Stop Streamlit from asking a third party for this machine's IP address.

    Streamlit would do so whenever a WebSocket request came from an origin that it did not know.
    """
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def let_callbacks_finish() -> None:
    """Stop Streamlit from abandoning a widget's callback when the browser sends something newer.

    It would do so at the callback's next use of the session's state, and never call it again. A
    click that came just before more typing, or before another click, would then do nothing.
    """
    is_in_callbacks = ContextVar("is_in_callbacks", default=False)
    run_callbacks = SafeSessionState.on_script_will_rerun
    interrupt = ScriptRunner._maybe_handle_execution_control_request

    def run_to_the_end(*arguments: Any, **options: Any) -> None:
        token = is_in_callbacks.set(True)
        try:
            run_callbacks(*arguments, **options)
        finally:
            is_in_callbacks.reset(token)

    def interrupt_outside_callbacks(self: ScriptRunner) -> None:
        if not is_in_callbacks.get():
            interrupt(self)

    SafeSessionState.on_script_will_rerun = run_to_the_end  # type: ignore[method-assign]
    ScriptRunner._maybe_handle_execution_control_request = interrupt_outside_callbacks  # type: ignore[method-assign]


def index_html(*, in_place_of_title: str, at_end_of_body: str) -> str:
    """Return the HTML document that starts Streamlit in a browser, with our markup and no icon."""
    document = (_FRONTEND / "index.html").read_text("utf-8")
    document = document.replace('<link rel="shortcut icon" href="./favicon.png" />', "")
    document = document.replace("<title>Streamlit</title>", in_place_of_title)
    return document.replace("</body>", f"{at_end_of_body}</body>")


def element_script_urls(element: str) -> list[str]:
    """Return the addresses of the scripts that draw one kind of element, such as `Button`."""
    return [
        f"{STATIC_PREFIX}js/{path.name}" for path in _FRONTEND.glob(f"static/js/{element}.*.js")
    ]
