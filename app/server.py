"""Starting the app: Streamlit's options, the guards, and the worker."""

import errno
import gc
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from app import routes, shell
from app.desk import jobs_of, workspace_at
from app.guard import Guard
from app.login import login_routes
from app.main import draw
from app.screens import SCREENS
from app.streamlit_internals import HIDDEN_OPTIONS, disable_ip_lookups
from authoring.errors import InputError
from authoring.people.logins import accounts_are_on
from authoring.workspace import make_workspace

_LOOPBACK = ["127.0.0.1", "localhost"]
_HEAD_START = 2  # seconds in which the first page has the processor to itself
_PORTS = range(8501, 8601)
OPTIONS = {
    **HIDDEN_OPTIONS,
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "logger.level": "error",
    # Edits are applied in the order in which they were made, one run at a time.
    "runner.fastReruns": False,
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "theme.baseFontSize": 15,
    "theme.headingFontSizes": ["1.7rem", "1.3rem", "1.1rem"],
    "theme.light.primaryColor": "#0f766e",
    "theme.dark.primaryColor": "#14968a",
    "theme.paddingTop": "0.75rem",
}


def serve(root: Path, host: str, port: int | None) -> None:
    """Run the app until it is interrupted, making the workspace if there is none."""
    workspace = make_workspace(root)
    root, public = workspace.root, workspace.settings.server.url
    if (public or host not in _LOOPBACK) and not accounts_are_on(workspace.database):
        raise InputError(
            f"Without accounts, anybody who reached {public or host} could read every answer. "
            "Turn them on first: 'backtrail user invite owner' prints the first lead's link."
        )
    port = _free_port(host, port)
    url = public or f"http://{host}:{port}"
    disable_ip_lookups()

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        threading.Thread(target=_warm_up, args=[root], daemon=True).start()
        sys.stderr.write(f"Backtrail is at {url}, with the workspace {root}. Ctrl-C stops it.\n")
        if sys.stderr.isatty():
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        yield

    def page() -> None:
        draw(root)

    # A site whose name is made to point at this machine must not be able to read the app.
    hosts = [*_LOOPBACK, urlsplit(public).hostname or host]
    if not public and host not in _LOOPBACK:
        hosts = ["*"]  # its names are unknown, and such a site is not sent the login's cookie
    app = st.App(
        page,
        lifespan=lifespan,
        routes=[*shell.ROUTES, *routes.ROUTES, *login_routes(workspace)],
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=hosts),
            Middleware(Guard, workspace),
        ],
    )
    origins = {"server.corsAllowedOrigins": [public]} if public else {}
    app.run(config={**OPTIONS, **origins, "server.address": host, "server.port": port})


def _warm_up(root: Path) -> None:
    """Start the worker, which resumes its jobs, and load the screens before they are opened."""
    time.sleep(_HEAD_START)
    jobs_of(workspace_at(root)).start()
    for screen in SCREENS["questions"].values():
        screen.load()
    gc.freeze()  # or a full collection would walk every module, in the middle of some click


def _free_port(host: str, wanted: int | None) -> int:
    for port in _PORTS if wanted is None else [wanted]:
        try:
            with socket.create_server((host, port)) as probe:
                return int(probe.getsockname()[1])
        except (OSError, OverflowError) as error:
            if wanted is not None:
                taken = getattr(error, "errno", None) == errno.EADDRINUSE
                why = "is in use" if taken else "cannot be used"
                raise InputError(f"Port {port} {why}. Choose another with --port.") from error
    raise InputError("Every usual port is in use. Choose one with --port.")
