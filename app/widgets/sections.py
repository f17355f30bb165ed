"""This module draws the headings that divide a long tab, and scrolls to one of them."""

import json
from collections.abc import Callable

import streamlit as st

from app.widgets.text import html

# Tables above the section get their heights late, so it is brought into view a few times.
_SCROLL = """<script>for (const delay of [0, 300, 900]) setTimeout(() =>
  [...document.querySelectorAll('h2.section')].find(one => one.textContent === %s)
    ?.scrollIntoView(), delay)</script>"""


def section(title: str) -> None:
    html('<h2 class="section">{}</h2>', title)


def folded_section(title: str, label: str, draw: Callable[[], None]) -> None:
    """Draw a heading over a fold with this label, and call `draw` only while the fold is open.

    An address that scrolls to the section opens it.
    """
    section(title)
    key = f"fold of {title}"
    if st.query_params.get("scroll") == title:
        st.session_state[key] = True
    with (fold := st.expander(label, key=key, on_change="rerun")):
        if fold.open:
            draw()


def scroll_to_section(title: str) -> None:
    """Bring the section with this title, one of our own, into view if the page has it."""
    st.html(_SCROLL % json.dumps(title), unsafe_allow_javascript=True)
