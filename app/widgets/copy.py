"""This module draws text with a button that copies it.

`st.code` does the same, but would first load 1.5 MB of syntax highlighting.
"""

from app.widgets.text import component

_copy = component("copy")


def copyable_text(text: str) -> None:
    """Draw `text` in a box, with a Copy button."""
    _copy(data=text)
