"""This module draws the search engine that a solver in practice has for the invented world."""

from contextlib import AbstractContextManager
from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import set_state
from app.widgets.table import Row, table
from app.widgets.text import heading, html, note
from authoring.practice.reading import read_world_page, search_world
from authoring.review.blind import Puzzle


def beside(context: PageContext, puzzle: Puzzle | None) -> AbstractContextManager[object] | None:
    """Draw the search while a clock runs in practice, and return the column beside it."""
    if not (puzzle and context.workspace.settings.practice):
        return None
    left, right = st.columns([6, 5], gap="medium")
    with right:
        _draw_search(context, f"{puzzle.id} {puzzle.started_at.timestamp()}")
    return left


def _draw_search(context: PageContext, attempt: str) -> None:
    """Draw the search box with its results or the open page. Each `attempt` starts afresh."""
    scope = (context.workspace, context.actor, context.set.name)

    def open_page(url: str = "") -> None:
        set_state(**{f"world page {attempt}": url})

    with st.container(border=True):
        heading("Search the invented world")
        with (
            st.form("world", border=False),
            st.container(horizontal=True, gap="xsmall", wrap=False),
        ):
            query = st.text_input(
                "Search the invented world",
                key=f"world query {attempt}",
                placeholder="A few words of the question",
                label_visibility="collapsed",
            )
            st.form_submit_button("Search", on_click=open_page)
        if url := st.session_state.get(f"world page {attempt}"):
            st.button("Back to the results", on_click=open_page)
            page = read_world_page(*scope, url)
            html('<b>{}</b><div class="note">{}</div>', page.title, page.url)
            html('<div class="page-text">{}</div>', page.text)
        elif hits := search_world(*scope, query):
            rows = [
                Row(
                    hit.title,
                    hit.snippet,
                    actions={"Read": partial(open_page, hit.url)},
                    id=hit.url,
                )
                for hit in hits
            ]
            table("Pages of the invented world", rows)
        elif query.strip():
            note("No page has any of these words. Try others.")
        else:
            note("A right answer shows that the question is too easy. Give up, and it passes.")
