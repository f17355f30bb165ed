"""This module draws the button that downloads a file from our own guarded route."""

from collections.abc import Callable
from typing import Literal

from app.routes import FileContent, grant_content
from app.widgets.text import component

_download = component("download")


def download_button(
    label: str,
    file_name: str,
    make_content: Callable[[], FileContent],
    *,
    key: str = "",
    kind: Literal["primary", "secondary", "tertiary"] = "secondary",
    has_icon: bool = False,
    tooltip: str = "",
) -> None:
    """Draw a button that calls `make_content` when clicked, and saves the result as `file_name`.

    The click does not run the page again. `key` tells apart two buttons on one page that have the
    same file name, and `kind` is the look, as with `st.button`.
    """
    url = grant_content(f"{file_name} {key}", file_name, make_content)
    data = {"url": url, "label": label, "kind": kind, "hasIcon": has_icon, "tooltip": tooltip}
    _download(key=f"download-{url.rpartition('/')[2][:12]}", data=data, width="content")
