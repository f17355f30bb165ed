"""Step 2: finding a source, and saving it."""

import re
from functools import partial
from typing import get_args

import streamlit as st

from app.screens.write import reading
from app.screens.write.sheet import Sheet
from app.widgets.actions import eventually, start
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, md, note
from authoring.evidence.expansion import look_up, references_for, searches_from
from authoring.evidence.sources import drop_source, save_page, save_upload
from authoring.rules.gate.evidence import publishers_of
from schemas.sources import GRAPH_STATEMENT, Access, Source
from schemas.trail import Node


def draw(sheet: Sheet, node: Node | None) -> None:
    draft = sheet.draft
    saved = {source.id: source for source in draft.sources if source.format != GRAPH_STATEMENT}
    part = _pick_part(sheet)
    if source := saved.get(sheet.state.open_source_id.get() or ""):
        reading.draw(sheet, source, node, part)
        return
    _find(sheet, node, part)
    if references := references_for(draft, node, part):
        heading("The graph's own references")
        rows = [
            Row(url, about, actions={"Save": partial(_save, sheet, url)})
            for url, about in references.items()
        ]
        table("References", rows, height=130)
    if saved:
        heading("Saved")
        rows = [
            Row(
                one.title,
                f"{one.publisher} · {one.format}",
                cells=[Cell("cited" * any(c.source == one.id for c in draft.citations), "good")],
                actions={
                    "Read": partial(_open, sheet, one),
                    "Remove": partial(sheet.remove, drop_source, one.id),
                },
                id=one.id,
            )
            for one in saved.values()
        ]
        table("Saved sources", rows, height=200)
    with st.expander("Upload a file, a screenshot or a saved page", type="compact"):
        _upload(sheet)


def _pick_part(sheet: Sheet) -> str | None:
    """The link or sentence that evidence is wanted for."""
    draft = sheet.draft
    parts = {
        part: f"Clue {number}: {draft.claim(part)}"
        for number, clue in enumerate(draft.clues, 1)
        for part in clue.needs_citing
    }
    parts |= {link.id: draft.says(link) for link in draft.links if link.id not in parts}
    if not parts:
        return None
    if sheet.state.part_to_cite.get() not in parts:
        sheet.state.part_to_cite.set(min(parts, key=partial(publishers_of, sheet.view.case)))
    return st.selectbox(
        "Evidence for",
        list(parts),
        format_func=lambda part: f"Evidence for: {parts[part]}",
        key=sheet.state.part_to_cite.key,
        label_visibility="collapsed",
        persist_state="session",
    )


def _open(sheet: Sheet, source: Source) -> None:
    sheet.state.open_source(source.id)


def _save(sheet: Sheet, url: str) -> None:
    start("Saving a copy…", partial(save_page, *sheet.who, url), partial(_open, sheet))


def _find(sheet: Sheet, node: Node | None, part: str | None) -> None:
    proposed = searches_from(sheet.draft, node, part)
    box = sheet.state.search_box(node.id, node.label) if node else sheet.state.search_box("", "")

    def look(text: str = "") -> None:
        text = text or box.get().strip()
        if re.match(r"https?://", text, re.IGNORECASE):
            _save(sheet, text)
        else:
            sheet.state.source_query.set(text)
            box.set(text)

    with st.form("find", border=False), st.container(horizontal=True, gap="xsmall"):
        st.text_input(
            "Search, or paste an address",
            key=box.key_with_default(),
            placeholder="Search, or paste an address",
            label_visibility="collapsed",
            persist_state="session",
        )
        st.form_submit_button("Search", on_click=look)
    with st.container(horizontal=True, gap="xxsmall"):
        for text in proposed:
            short = text.replace(node.label, "…") if node and text != node.label else text
            st.button(md(short[:48]), key=f"try {text}", size="small", on_click=look, args=[text])
    if (query := sheet.state.source_query.get()) is None:
        return
    if page := eventually("search", query, partial(look_up, *sheet.who, query), "Searching…"):
        rows = [
            Row(
                hit.title,
                f"{hit.snippet} — {hit.url}",
                actions={"Save": partial(_save, sheet, hit.url)},
            )
            for hit in page.hits
        ]
        table("Results", rows, height=260)
        if not rows:
            note("Nothing was found. Try fewer words.")


def _upload(sheet: Sheet) -> None:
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
                *sheet.who,
                file.name,
                file.getvalue(),
                url=url,
                steps=steps,
                access=access,
            )
            start("Reading it…", work, partial(_open, sheet))
            st.rerun()
