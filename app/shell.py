"""The document that the browser loads: Streamlit's own, with our title, styles and script."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

from app.screens import SCREENS
from app.widgets.text import asset

_STATIC = Path(str(files("streamlit") / "static"))
# Streamlit fetches each kind of element when it first meets one, which holds up that click.
_ALWAYS = "Html Button BidiComponent"
_SOON = """TextInput Selectbox ButtonGroup Pagination Multiselect TextArea Checkbox Radio
NumberInput FormSubmitContent DownloadButton FileUploader Toast"""


def _scripts(elements: str) -> list[str]:
    found = (path for name in elements.split() for path in _STATIC.glob(f"static/js/{name}.*.js"))
    return [f"/static/js/{path.name}" for path in found]


@cache
def _document() -> str:
    parts = json.dumps([_scripts(_ALWAYS), _scripts(_SOON)])
    script = f"window.elementScripts = {parts};{asset('shell.js')}{asset('unsent.js')}"
    head = f"<title>Backtrail</title><script>{script}</script>"
    # Last, so that our rules outrank those that Streamlit adds to the head.
    end = f"<style>{asset('page.css')}{asset('shared.css')}</style></body>"
    document = (_STATIC / "index.html").read_text("utf-8")
    return document.replace("<title>Streamlit</title>", head).replace("</body>", end)


async def _shell(_: Request) -> HTMLResponse:
    return HTMLResponse(_document(), headers={"Cache-Control": "no-cache"})


ROUTES = [Route(f"/{path}", _shell) for path in ("", *SCREENS["questions"])]
