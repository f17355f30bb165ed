"""This module draws text with a button that copies it.

`st.code` does the same, but would first load 1.5 MB of syntax highlighting.
"""

from app.widgets.text import component

_copy = component("copy")


def copyable_text(text: str, *, at_once: bool = False) -> None:
    """Draw `text` in a box, with a Copy button, which `at_once` presses for the person."""
    _copy(data={"text": text, "atOnce": at_once})
