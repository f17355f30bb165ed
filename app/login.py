"""This module serves the pages for signing in, joining by an invitation link, and signing out.

They are plain HTML pages, because a Streamlit page cannot set the login's HTTP-only cookie.
"""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from app.widgets.brand import BRAND_STYLE, ICON_LINK
from app.widgets.text import asset
from authoring.errors import BacktrailError
from authoring.people import logins
from authoring.workspace import Workspace

COOKIE = "backtrail-login"
# Passwords are hashed on two threads of their own: each hash takes 64 MB, and a flood of guesses
# must not occupy the threads that serve pages.
_hashing = ThreadPoolExecutor(2, "passwords")
_PAGE = Markup("""<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width">{icon}
<title>Backtrail</title><style>{style}</style>
<main><h1 class="brand">Backtrail</h1><p role="alert">{problem}</p>{body}</main></html>""")
_SIGN_IN = Markup("""<form method="post">
<label>Name<input name="name" value="{}" autocomplete="username" required autofocus></label>
<label>Password<input name="password" type="password" autocomplete="current-password" required>
</label><button>Sign in</button></form>
<p>New here, or forgot your password? Ask a lead for a link.</p>""")
_JOIN = Markup("""<form method="post">
<label>You sign in as<input value="{0}" autocomplete="username" readonly></label>
<label>Choose a password<input name="password" type="password" autocomplete="new-password"
minlength="{1}" placeholder="At least {1} characters" required autofocus></label>
<label>Type it again<input name="again" type="password" autocomplete="new-password" required>
</label><button>Join</button></form>""")


def login_routes(workspace: Workspace) -> list[Route]:
    methods = ["GET", "POST"]
    return [
        Route("/login", partial(_sign_in, workspace), methods=methods, max_body_size=10_000),
        Route("/join/{link}", partial(_join, workspace), methods=methods, max_body_size=10_000),
        Route("/logout", partial(_sign_out, workspace), methods=["POST"]),
    ]


async def _sign_in(workspace: Workspace, request: Request) -> Response:
    if not await run_in_threadpool(logins.accounts_are_on, workspace.database):
        return RedirectResponse("/", 303)
    if request.method != "POST":
        return _html_page(_SIGN_IN.format(""))
    name, password = await _form_values(request, "name", "password")
    get_token = partial(logins.sign_in, workspace.database, name, password)
    return await _start_login(workspace, request, get_token, _SIGN_IN.format(name))


async def _join(workspace: Workspace, request: Request) -> Response:
    """Show the form on which an invited person chooses a password, and then sign them in."""
    link = request.path_params["link"]
    try:
        name = await run_in_threadpool(logins.invitee_of, workspace.database, link)
    except BacktrailError as error:
        return _html_page(
            Markup('<p>Joined already? <a href="/login">Sign in</a>.</p>'), str(error)
        )
    form = _JOIN.format(name, logins.SHORTEST_PASSWORD)
    if request.method != "POST":
        return _html_page(form)
    password, repeated = await _form_values(request, "password", "again")
    if password != repeated:
        return _html_page(form, "The two passwords differ. Type them again.")
    get_token = partial(logins.join, workspace.database, link, password)
    return await _start_login(workspace, request, get_token, form)


async def _sign_out(workspace: Workspace, request: Request) -> Response:
    await run_in_threadpool(logins.sign_out, workspace.database, request.cookies.get(COOKIE, ""))
    response = RedirectResponse("/login", 303)
    response.delete_cookie(COOKIE)
    return response


async def _form_values(request: Request, *names: str) -> list[str]:
    async with request.form(max_files=0) as form:
        return [str(form.get(name, "")) for name in names]


async def _start_login(
    workspace: Workspace, request: Request, get_token: Callable[[], str], form: Markup
) -> Response:
    """Call `get_token`, set the login cookie, and redirect to the page that the person wanted.

    If `get_token` refuses, show `form` again with the reason.
    """
    try:
        token = await asyncio.wrap_future(_hashing.submit(get_token))
    except BacktrailError as error:
        return _html_page(form, str(error))
    return_to = request.query_params.get("next", "")
    response = RedirectResponse(return_to if re.fullmatch(r"/\w+(\?.*)?", return_to) else "/", 303)
    addresses = (workspace.settings.server.url, request.headers.get("origin", ""))
    response.set_cookie(
        COOKIE,
        token,
        max_age=int(logins.LOGIN_LASTS.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=any(address.startswith("https:") for address in addresses),
    )
    return response


def _html_page(body: Markup, problem: str = "") -> Response:
    """Wrap `body` in the login page. With a `problem`, show it and answer with status 403."""
    style = Markup(BRAND_STYLE + asset("login.css"))
    page = _PAGE.format(icon=ICON_LINK, style=style, problem=problem, body=body)
    return HTMLResponse(page, 403 if problem else 200, {"Cache-Control": "no-store"})
