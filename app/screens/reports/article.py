"""Drawing a report's Markdown safely. Its HTML, links and images are shown as plain text."""

import streamlit as st
from markdown_it import MarkdownIt

from app.widgets.text import html

_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
# Without entities, a report cannot spell the character that stands for a citation's button.
_MARKDOWN.disable(["link", "image", "autolink", "reference", "entity"])
_STYLE = """<style>
.article { overflow-wrap: anywhere; line-height: 1.55; }
.article > * { unicode-bidi: plaintext; }
.article :is(h1, h2, h3, h4, h5, h6) { margin: 0.6em 0 0.3em; padding: 0; font-size: 1.05rem; }
.article h1 { margin-top: 0; font-size: 1.3rem; }
.article :is(ul, ol) { padding-left: 1.4em; }
.article pre { white-space: pre-wrap; }
.article table { display: block; overflow-x: auto; margin-bottom: 1em; border-collapse: collapse; }
.article :is(td, th) { padding: 3px 8px; border: 1px solid #8885; overflow-wrap: normal; }
</style>"""


def markdown_to_html(text: str) -> str:
    return str(_MARKDOWN.render(text))


def draw_article(text: str, height: int) -> None:
    """Draw a report in a scrolling box that is `height` pixels high."""
    st.html(_STYLE)
    with st.container(height=height):
        st.html(f'<div class="article">{markdown_to_html(text)}</div>')


def draw_prompt(text: str) -> None:
    html('<div class="guidelines" style="max-width: none">{}</div>', text)
