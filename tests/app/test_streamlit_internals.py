"""What we rely on in Streamlit's private parts, and that only one module relies on it.

If the contract fails after an upgrade, mend `app/streamlit_internals.py`, or the style or script
that the failure names. `test_guard.py` tries the sessions and the redirect on a running server.
"""

import ast
import inspect
import re
import socket
from importlib.resources import files
from pathlib import Path

import pytest
import streamlit as st
from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from streamlit import config, net_util
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.scriptrunner import ScriptRunContext, ScriptRunner
from streamlit.runtime.state import SafeSessionState
from streamlit.testing.v1 import AppTest
from streamlit.web.server import server_util
from streamlit.web.server.starlette import starlette_routes, starlette_websocket

import app
from app import shell
from app import streamlit_internals as internals
from app.server import OPTIONS

APP = Path(app.__file__).parent
FRONTEND = Path(str(files("streamlit") / "static"))
PUBLIC_MODULES = {"column_config", "components", "typing"}
# These hand their content to Streamlit's media route, which the guard refuses under accounts.
MEDIA_COMMANDS = {"audio", "download_button", "logo", "pdf", "pyplot", "video"}


def sockets_tell_their_session_in_the_third_subprotocol(_):
    header = (b"sec-websocket-protocol", b"streamlit, token, old")
    request = HTTPConnection({"type": "websocket", "headers": [header]})

    def as_streamlit_reads_it():
        return starlette_websocket._parse_subprotocols(Headers(scope=request.scope))

    assert as_streamlit_reads_it() == (internals.SUBPROTOCOL, "token", "old")
    assert internals.session_to_resume(request) == "old"
    internals.refuse_to_resume(request)
    assert as_streamlit_reads_it() == (internals.SUBPROTOCOL, "token", None)


def a_run_knows_its_session(_):
    assert "session_id" in inspect.signature(ScriptRunContext).parameters
    assert internals.current_session_id() is None


def a_message_can_redirect_a_tab(_):
    assert ForwardMsg.FromString(internals.redirect_message("/login")).auth_redirect.url == "/login"
    assert "authRedirect" in frontend_code()


def the_paths_are_those_of_its_server(_):
    routes = {value for value in vars(starlette_routes).values() if isinstance(value, str)}
    paths = {"/" + route.partition("{")[0] for route in routes}
    assert {internals.MEDIA_PREFIX, internals.UPLOAD_PREFIX} <= paths
    for path in internals.PATHS_BEFORE_LOGIN:
        assert path in paths or (FRONTEND / path.lstrip("/")).exists(), path


def an_unknown_origin_causes_no_lookup(monkeypatch):
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, getattr(net_util, name))  # restores it afterwards
    for name in ("socket", "getaddrinfo"):
        monkeypatch.setattr(socket, name, lambda *_, **__: pytest.fail("It used the network."))
    internals.disable_ip_lookups()
    assert not server_util.is_url_from_allowed_origins("http://other.test")


def _page_whose_click_is_overtaken():
    import streamlit as st
    from streamlit.runtime.scriptrunner import RerunData, get_script_run_ctx

    def clicked():
        get_script_run_ctx().script_requests.request_rerun(RerunData())  # as a browser would
        st.session_state.has_finished = True

    st.button("Undo", on_click=clicked)


def a_callback_finishes_though_the_browser_has_sent_more(monkeypatch):
    def has_finished():
        page = AppTest.from_function(_page_whose_click_is_overtaken, default_timeout=60).run()
        return "has_finished" in page.button[0].click().run().session_state

    assert not has_finished(), "Streamlit now does this itself. Remove `let_callbacks_finish`."
    for owner, name in (
        (SafeSessionState, "on_script_will_rerun"),
        (ScriptRunner, "_maybe_handle_execution_control_request"),
    ):
        monkeypatch.setattr(owner, name, getattr(owner, name))  # restores it afterwards
    internals.let_callbacks_finish()
    assert has_finished()


def the_options_exist_and_the_hidden_ones_are_listed(_):
    known = config.get_config_options()
    hidden = {name for name in OPTIONS if known[name].visibility == "hidden"}
    assert hidden == internals.HIDDEN_OPTIONS.keys()


def the_document_takes_our_markup(_):
    document = internals.index_html(in_place_of_title="OUR HEAD", at_end_of_body="OUR END")
    assert (document.count("OUR HEAD"), document.count("OUR END")) == (1, 1)
    assert "<title>" not in document
    assert f'src=".{internals.STATIC_PREFIX}' in document


def each_preloaded_element_has_a_script(_):
    for element in (*shell.PRELOADED_AT_ONCE, *shell.PRELOADED_SOON):
        assert internals.element_script_urls(element), element


def the_names_in_our_styles_and_scripts_are_in_its_frontend(_):
    ours = "".join(path.read_text() for path in APP.rglob("*") if path.suffix in (".css", ".js"))
    names = {*re.findall(r'data-testid="(\w+)"', ours), "data-stale", "st-key-"}
    names |= {"__streamlit", "BACKEND_BASE_URL", "HOST_CONFIG", "useExternalAuthToken"}
    theirs = frontend_code()
    assert not [name for name in names if name not in theirs]


def frontend_code():
    return "".join(path.read_text("utf-8") for path in FRONTEND.glob("static/js/*.js"))


@pytest.mark.parametrize(
    "clause",
    [
        sockets_tell_their_session_in_the_third_subprotocol,
        a_run_knows_its_session,
        a_message_can_redirect_a_tab,
        the_paths_are_those_of_its_server,
        an_unknown_origin_causes_no_lookup,
        a_callback_finishes_though_the_browser_has_sent_more,
        the_options_exist_and_the_hidden_ones_are_listed,
        the_document_takes_our_markup,
        each_preloaded_element_has_a_script,
        the_names_in_our_styles_and_scripts_are_in_its_frontend,
    ],
)
def test_streamlit_keeps_the_contract(clause, monkeypatch):
    clause(monkeypatch)


def forbidden_uses(source):
    """Yield each private part of Streamlit, and each of its media commands, that the code names."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                dotted = [alias.name for alias in names]
            case ast.ImportFrom(module, names):
                dotted = [f"{module}.{alias.name}" for alias in names]
            case ast.Attribute(ast.Name("st"), name):
                dotted = [f"streamlit.{name}"]
            case ast.Constant(str(text)) if "_stcore" in text or text == "streamlit":
                dotted = []
                yield text
            case _:
                dotted = []
        for name in dotted:
            package, _, rest = name.partition(".")
            if package == "streamlit" and rest and not is_allowed(rest.partition(".")[0]):
                yield name


def is_allowed(name):
    if name.startswith("_") or name in MEDIA_COMMANDS or not hasattr(st, name):
        return False
    return name in PUBLIC_MODULES or not inspect.ismodule(getattr(st, name))


def test_no_other_module_uses_a_private_part_or_the_media_route():
    others = set(APP.rglob("*.py")) - {Path(internals.__file__)}
    assert not [(path, use) for path in others for use in forbidden_uses(path.read_text("utf-8"))]


@pytest.mark.parametrize(
    "source",
    [
        "import streamlit.runtime",
        "from streamlit import net_util",
        "from streamlit.runtime.scriptrunner import get_script_run_ctx",
        "st.runtime.get_instance()",
        "st._config",
        "st.download_button('Notes', b'')",
        "path = '/_stcore/stream'",
    ],
)
def test_each_way_of_reaching_a_private_part_is_noticed(source):
    assert list(forbidden_uses(source))
