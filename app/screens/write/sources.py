"""This module draws the Sources tab of step 2, where the author finds and saves sources."""

import re
from functools import partial
from typing import get_args

import streamlit as st

from app.screens.write import source_reader
from app.screens.write.screen import WriteScreen
from app.widgets.actions import load_in_background, start_in_background
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, heading, note
from authoring.evidence.discovery import references_for, search_for_evidence, suggested_searches
from authoring.evidence.sources import drop_source, save_page, save_upload
from authoring.rules.gate.evidence import count_part_publishers, has_evidence_for_answer
from schemas.sources import GRAPH_STATEMENT, THE_ANSWER, Access, Source
from schemas.trail import Node


def draw(screen: WriteScreen, node: Node | None) -> None:
    draft = screen.draft
    saved = {source.id: source for source in draft.sources if source.format != GRAPH_STATEMENT}
    part = _pick_part_to_cite(screen)
    if source := saved.get(screen.state.open_source_id.get() or ""):
        source_reader.draw(screen, source, node, part)
        return
    _draw_search(screen, node, part)
    if references := references_for(draft, node, part):
        heading("The graph's own references")
        rows = [
            Row(url, description, actions={"Save": partial(_save_and_open, screen, url)})
            for url, description in references.items()
        ]
        table("References", rows, height=130)
    if saved:
        heading("Saved")
        cited = {citation.source for citation in draft.citations}
        rows = [
            Row(
                saved_source.title,
                f"{saved_source.publisher} · {saved_source.format}",
                cells=[Cell("cited" if saved_source.id in cited else "", "good")],
                actions={
                    "Read": partial(_open_source, screen, saved_source),
                    "Remove": partial(screen.remove, drop_source, saved_source.id),
                },
                id=saved_source.id,
            )
            for saved_source in saved.values()
        ]
        table("Saved sources", rows, height=200)
    with st.expander("Upload a file, a screenshot or a saved page", type="compact"):
        _draw_upload_form(screen)


def _pick_part_to_cite(screen: WriteScreen) -> str | None:
    """Draw a choice of what can be cited, and return the chosen link's, sentence's or answer's id.

    The one with the fewest publishers is chosen at first. The result is None if there are none.
    """
    draft = screen.draft
    parts = {
        part: f"Clue {number}: {draft.claim(part)}"
        for number, clue in enumerate(draft.clues, 1)
        for part in clue.needs_citing
    }
    parts |= {link.id: draft.says(link) for link in draft.links if link.id not in parts}
    # The answer is offered only beside other choices, or it would stay chosen once they arrive.
    if draft.answer.strip() and (parts or screen.state.part_to_cite.get() == THE_ANSWER):
        parts[THE_ANSWER] = f"The answer: {draft.answer}"
    if not parts:
        return None

    def need(part: str) -> tuple[bool, int]:
        case = screen.view.case
        is_met = part == THE_ANSWER and has_evidence_for_answer(case)
        return is_met, count_part_publishers(case, part)

    if screen.state.part_to_cite.get() not in parts:
        screen.state.part_to_cite.set(min(parts, key=need))
    return st.selectbox(
        "Evidence for",
        list(parts),
        format_func=lambda part: f"Evidence for: {parts[part]}",
        key=screen.state.part_to_cite.key,
        label_visibility="collapsed",
        persist_state="session",
    )


def _open_source(screen: WriteScreen, source: Source) -> None:
    screen.state.open_source(source.id)


def _save_and_open(screen: WriteScreen, url: str) -> None:
    start_in_background(
        "Saving a copy…", partial(save_page, *screen.arguments, url), partial(_open_source, screen)
    )


def _draw_search(screen: WriteScreen, node: Node | None, part: str | None) -> None:
    """Draw the box that takes a search or an address, some proposed searches, and the results."""
    proposed = suggested_searches(screen.draft, node, part)
    box = screen.state.search_box(node.id, node.label) if node else screen.state.search_box("", "")

    def search_or_save(text: str = "") -> None:
        text = text or box.get().strip()
        if re.match(r"https?://", text, re.IGNORECASE):
            _save_and_open(screen, text)
        else:
            screen.state.source_query.set(text)
            box.set(text)

    with st.form("find", border=False), st.container(horizontal=True, gap="xsmall"):
        st.text_input(
            "Search, or paste an address",
            key=box.key_with_default(),
            placeholder="Search, or paste an address",
            label_visibility="collapsed",
            persist_state="session",
        )
        st.form_submit_button("Search", on_click=search_or_save)
    with st.container(horizontal=True, gap="xxsmall"):
        for text in proposed:
            short = text.replace(node.label, "…") if node and text != node.label else text
            st.button(
                escape_markdown(short[:48]),
                key=f"try {text}",
                size="small",
                on_click=search_or_save,
                args=[text],
            )
    if (query := screen.state.source_query.get()) is None:
        return
    if page := load_in_background(
        "search", query, partial(search_for_evidence, *screen.arguments, query), "Searching…"
    ):
        rows = [
            Row(
                hit.title,
                f"{hit.snippet} — {hit.url}",
                actions={"Save": partial(_save_and_open, screen, hit.url)},
            )
            for hit in page.hits
        ]
        table("Results", rows, height=260)
        if not rows:
            note("Nothing was found. Try fewer words.")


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
            start_in_background("Reading it…", work, partial(_open_source, screen))
            st.rerun()
