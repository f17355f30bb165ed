"""Text to be copied elsewhere. `st.code` would first load 1.5 MB of syntax highlighting."""

from app.widgets.text import component

_copy = component("copy")


def to_copy(text: str) -> None:
    _copy(data=text)
