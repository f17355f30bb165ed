"""This module draws the ways to find and save sources, and the list of those that are saved."""

import re
from collections.abc import Sequence
from functools import partial
from typing import get_args

import streamlit as st

from app.screens.write.screen import WriteScreen
from app.screens.write.state import Place
from app.widgets.actions import load_in_background, start_in_background
from app.widgets.evidence import draw_doubts, draw_variety
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, heading, note
from authoring.evidence.claims import nodes_of_part
from authoring.evidence.discovery import (
    mentions_elsewhere,
    references_for,
    search_for_evidence,
    suggested_searches,
)
from authoring.evidence.sources import drop_source, save_sources, save_upload
from authoring.rules.text.names import find_names
from schemas.sources import Access, Hit, Source


def draw_finder(screen: WriteScreen) -> None:
    """Draw the box that takes a search or addresses, and beside it the one that takes files."""
    with st.container(horizontal=True, gap="xsmall", wrap=False, key="finder"):
        _draw_search_box(screen)
        _draw_file_box(screen)


def draw_first_document(screen: WriteScreen) -> None:
    """Draw the start from a document, which then opens in the reader with its names on offer."""
    note("Drop one file or several, paste an address, or search. You then choose a name in it.")
    _draw_file_box(screen)
    _draw_search_box(screen)


def _draw_search_box(screen: WriteScreen) -> None:
    key = screen.state.key("query")

    def search_or_save() -> None:
        text = st.session_state[key].strip() or (screen.node.label if screen.node else "")
        if all(re.match(r"https?://", word, re.IGNORECASE) for word in text.split()) and text:
            _save_and_open(screen, text.split())
        else:
            screen.state.open_place(Place("search", text))

    with st.form("find", border=False), st.container(horizontal=True, gap="xsmall", wrap=False):
        label = "Search, or paste an address"
        st.text_input(
            label, key=key, placeholder=label, label_visibility="collapsed", persist_state="session"
        )
        st.form_submit_button("Search", on_click=search_or_save)


def _draw_file_box(screen: WriteScreen) -> None:
    key = screen.state.key(f"files {screen.state.uploads.get()}")

    def save_files() -> None:
        if files := [(file.name, file.getvalue()) for file in st.session_state.get(key) or []]:
            screen.state.uploads.set(screen.state.uploads.get() + 1)
            _save_and_open(screen, files=files)

    st.file_uploader(
        "Files",
        key=key,
        accept_multiple_files=True,
        on_change=save_files,
        label_visibility="collapsed",
    )


def _save_and_open(
    screen: WriteScreen, addresses: Sequence[str] = (), files: Sequence[tuple[str, bytes]] = ()
) -> None:
    def open_first(result: tuple[list[Source], list[str]]) -> None:
        saved, problems = result
        screen.state.problems.set(tuple(problems))
        screen.state.step.set("Evidence")
        if saved:
            screen.state.start.set("fact")
            screen.state.open_source(saved[0].id)

    work = partial(save_sources, *screen.arguments, addresses, files)
    start_in_background("Saving a copy, and reading it…", work, open_first)


def draw_results(screen: WriteScreen, place: Place) -> None:
    """Draw the results of a search, or the other pages that mention a name."""
    query, draft = place.subject, screen.draft

    def find() -> Sequence[Hit]:
        if place.kind == "mentions":
            return mentions_elsewhere(*screen.arguments, query, draft)
        return search_for_evidence(*screen.arguments, query).hits

    heading(f"Other pages that mention {query}" if place.kind == "mentions" else query)
    if (hits := load_in_background("search", (screen.view.id, place), find, "Searching…")) is None:
        return
    saved = {source.url for source in draft.sources}

    def row_of(hit: Hit) -> Row:
        text = f"{hit.title}\n{hit.snippet}".strip()
        return Row(
            text,
            hit.url,
            cells=[Cell("saved" if hit.url in saved else "", "info")],
            actions={"Read": partial(_save_and_open, screen, [hit.url])},
            marks=[found[1:] for found in find_names(text, [query])],
        )

    rows = [row_of(hit) for hit in hits]
    table("Results", rows)
    if not rows:
        is_name = place.kind == "mentions"
        note("No other page was found." if is_name else "Nothing was found. Try fewer words.")


def draw_places_to_look(screen: WriteScreen, part: str | None) -> None:
    """Draw searches worth trying, and the pages that the graph cites, for a part or the node."""
    ends = [node for node in nodes_of_part(screen.draft, part) if not node.value] if part else []
    node = ends[0] if ends else screen.node
    if searches := suggested_searches(screen.draft, node, part):
        heading("Searches to try")
        with st.container(horizontal=True, gap="xxsmall"):
            for text in searches:
                short = text.replace(node.label, "…") if node and text != node.label else text
                search = partial(screen.state.open_place, Place("search", text))
                label = escape_markdown(short[:48])
                st.button(label, key=f"try {text}", size="small", on_click=search)
    if references := references_for(screen.draft, node, part):
        heading("The graph's own references")
        rows = [
            Row(url, description, actions={"Read": partial(_save_and_open, screen, [url])})
            for url, description in references.items()
        ]
        table("References", rows)


def draw_list(screen: WriteScreen) -> None:
    """Draw the saved sources, how varied they are, and where to look for more."""
    cited = {citation.source for citation in screen.draft.citations}
    rows = [
        Row(
            source.title,
            f"{source.publisher} · {source.format}",
            cells=[Cell("cited" if source.id in cited else "", "good")],
            actions={
                "Read": partial(screen.state.open_source, source.id),
                "Remove": screen.edit_callback(drop_source, source.id),
            },
            id=source.id,
        )
        for source in screen.saved_sources
    ]
    table("Saved sources", rows)
    if not rows:
        note(
            "No source is saved yet. Search, paste an address or drop files above. Models know "
            "Wikipedia by heart, so look for a local paper, a PDF or a table."
        )
    draw_variety(screen.view.case, as_table=True)
    draw_doubts(screen.context, screen.view)
    draw_places_to_look(screen, None)
    with st.expander("Upload a file, and say where it came from", type="compact"):
        _draw_upload_form(screen)


def _draw_upload_form(screen: WriteScreen) -> None:
    with st.form("upload", border=False):
        file = st.file_uploader("File", label_visibility="collapsed")
        url = st.text_input("The address that it came from, if any")
        steps = st.text_input(
            "If it appears only after some steps, list them",
            placeholder="Choose 1987 under Year, then open the second room of the tour",
        )
        access = st.selectbox(
            "How it is reached", get_args(Access), None, placeholder="Work it out"
        )
        if st.form_submit_button("Save the file") and file:
            work = partial(
                save_upload,
                *screen.arguments,
                file.name,
                file.getvalue(),
                url=url,
                steps=steps,
                access=access,
            )
            start_in_background(
                "Reading it…", work, lambda saved: screen.state.open_source(saved.id)
            )
            st.rerun()
