"""This module serves the HTML document that starts the app, with our title, styles and scripts.

They are in the document itself, so that they apply before Streamlit has drawn anything.
"""

import json
from functools import cache

from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

from app.screens import SCREENS
from app.streamlit_internals import element_script_urls, index_html
from app.widgets.brand import BRAND_STYLE, ICON_LINK
from app.widgets.text import asset

# Streamlit fetches an element's script when it first draws that kind of element, which delays the
# click. So `shell.js` fetches these ahead of time: the first group at once, the second soon after.
PRELOADED_AT_ONCE = ("Html", "Button", "BidiComponent")
PRELOADED_SOON = (
    "TextInput",
    "Selectbox",
    "ButtonGroup",
    "Pagination",
    "Multiselect",
    "TextArea",
    "Checkbox",
    "Radio",
    "NumberInput",
    "FileUploader",
    "Toast",
)
_STYLE_SHEETS = ("page.css", "frame.css", "coauthor.css", "verify.css", "shared.css", "charts.css")


@cache
def _document() -> str:
    preloaded = [
        [url for element in group for url in element_script_urls(element)]
        for group in (PRELOADED_AT_ONCE, PRELOADED_SOON)
    ]
    script = f"window.elementScripts = {json.dumps(preloaded)};"
    script += asset("shell.js") + asset("unsent.js")
    return index_html(
        in_place_of_title=f"<title>Backtrail</title>{ICON_LINK}<script>{script}</script>",
        # The styles come last, so that they outrank those that Streamlit adds to the head.
        at_end_of_body=f"<style>{BRAND_STYLE}{''.join(map(asset, _STYLE_SHEETS))}</style>",
    )


async def _serve_document(_: Request) -> HTMLResponse:
    return HTMLResponse(_document(), headers={"Cache-Control": "no-cache"})


ROUTES = [Route(f"/{path}", _serve_document) for path in ("", *SCREENS["questions"])]
