"""This module starts the web app: Streamlit with our options, routes and guard, and the worker."""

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
from app.context import job_queue_of, workspace_at
from app.guard import Guard
from app.login import login_routes
from app.main import draw
from app.screens import SCREENS
from app.streamlit_internals import HIDDEN_OPTIONS, disable_ip_lookups, let_callbacks_finish
from authoring.errors import InputError
from authoring.people.logins import accounts_are_on
from authoring.workspace import make_workspace

_LOOPBACK = ["127.0.0.1", "localhost"]
_WARM_UP_DELAY = 2  # seconds, so that the first page has the processor to itself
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
    "theme.baseRadius": "8px",
    # The accent is blue, since green and red say what is good or bad for a question.
    "theme.light.primaryColor": "#2f55b4",
    "theme.light.textColor": "#1d2433",
    "theme.light.secondaryBackgroundColor": "#f1f3f8",
    "theme.light.borderColor": "#d9dde7",
    "theme.dark.primaryColor": "#4472dd",
    "theme.dark.textColor": "#e6e9f0",
    "theme.dark.backgroundColor": "#12161f",
    "theme.dark.secondaryBackgroundColor": "#1e2431",
    "theme.dark.borderColor": "#333b4d",
    "theme.paddingTop": "0.75rem",
}


def serve(root: Path, host: str, port: int | None) -> None:
    """Run the app until it is interrupted, making the workspace if there is none."""
    workspace = make_workspace(root)
    root, public_url = workspace.root, workspace.settings.server.url
    if (public_url or host not in _LOOPBACK) and not accounts_are_on(workspace.database):
        raise InputError(
            f"Without accounts, anybody who reached {public_url or host} could read every answer. "
            "Turn them on first: 'backtrail user invite owner' prints the first lead's link."
        )
    port = _free_port(host, port)
    url = public_url or f"http://{host}:{port}"
    disable_ip_lookups()
    let_callbacks_finish()

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        threading.Thread(target=_warm_up, args=[root], daemon=True).start()
        sys.stderr.write(f"Backtrail is at {url}, with the workspace {root}. Ctrl-C stops it.\n")
        if sys.stderr.isatty():
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        yield

    def page() -> None:
        draw(root)

    # Checking the Host header stops DNS rebinding, in which another site's name is made to point
    # at this machine.
    hosts = [*_LOOPBACK, urlsplit(public_url).hostname or host]
    if not public_url and host not in _LOOPBACK:
        # This machine's names are unknown. Accounts are on, and another site gets no login cookie.
        hosts = ["*"]
    app = st.App(
        page,
        lifespan=lifespan,
        routes=[*shell.ROUTES, *routes.ROUTES, *login_routes(workspace)],
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=hosts),
            Middleware(Guard, workspace),
        ],
    )
    origins = {"server.corsAllowedOrigins": [public_url]} if public_url else {}
    app.run(config={**OPTIONS, **origins, "server.address": host, "server.port": port})


def _warm_up(root: Path) -> None:
    """Start the worker, which resumes its jobs, and import the screens before they are opened."""
    time.sleep(_WARM_UP_DELAY)
    job_queue_of(workspace_at(root)).start()
    for screen in SCREENS["questions"].values():
        screen.load()
    # Otherwise a full garbage collection would walk every module, in the middle of some click.
    gc.freeze()


def _free_port(host: str, wanted: int | None) -> int:
    """Return `wanted` if it is free. If no port is wanted, return the first free usual one."""
    for port in _PORTS if wanted is None else [wanted]:
        try:
            with socket.create_server((host, port)) as probe:
                return int(probe.getsockname()[1])
        except (OSError, OverflowError) as error:
            if wanted is not None:
                is_taken = getattr(error, "errno", None) == errno.EADDRINUSE
                problem = "is in use" if is_taken else "cannot be used"
                raise InputError(f"Port {port} {problem}. Choose another with --port.") from error
    raise InputError("Every usual port is in use. Choose one with --port.")
