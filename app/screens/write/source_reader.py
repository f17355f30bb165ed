"""This module draws an open source in step 2, where it can be cited or can lead to a new node."""

from collections.abc import Callable
from functools import partial
from typing import get_args

import streamlit as st

from app.screens.write.screen import WriteScreen
from app.screens.write.state import SourceTab
from app.widgets.actions import (
    load_in_background,
    run_action,
    start_in_background,
    sync_widget,
    text_form,
)
from app.widgets.evidence import UNRELATED_WARNING, draw_saved_copy, provenance
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, html, note
from authoring.evidence.citations import cite, cite_by_description, clue_from_quote, uncite
from authoring.evidence.discovery import (
    find_leads,
    is_unrelated,
    link_mentioned_item,
    mentioned_items,
)
from authoring.evidence.publishers import explain_publisher
from authoring.evidence.sources import archive_publicly, correct_source, read_source, save_page
from authoring.rules.text.quotes import find_phrase
from schemas.graph import Item
from schemas.sources import THE_ANSWER, Access, Modality, Source
from schemas.trail import Node


def draw(screen: WriteScreen, source: Source, node: Node | None, part: str | None) -> None:
    """Draw a saved source. `part` is the link, sentence or answer that it would be cited for."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        html(
            '<div><b>{}</b> <span class="note">{}</span></div>', source.title[:90], source.publisher
        )
        close = partial(screen.state.open_source_id.set, None)
        st.button("Other sources", size="medium", on_click=close)
    tabs: dict[SourceTab, Callable[..., None]] = {
        "Passages": _draw_passages,
        "Items in it": _draw_items,
        "About it": _draw_details,
    }
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        tab = st.segmented_control(
            "View",
            list(tabs),
            key=screen.state.source_tab.key_with_default(),
            required=True,
            label_visibility="collapsed",
        )
        if tab == "Passages":
            label = "Find in it"
            st.text_input(
                label,
                key=screen.state.passage_filter.key,
                placeholder=label,
                live=True,
                label_visibility="collapsed",
            )
    tabs[tab or "Passages"](screen, source, node, part)


def _draw_passages(
    screen: WriteScreen, source: Source, node: Node | None, part: str | None
) -> None:
    """Draw the source's most relevant passages, with buttons to cite one or make it a clue."""
    draft, workspace = screen.draft, screen.context.workspace
    filter_text = screen.state.passage_filter.get().strip()
    work = partial(find_leads, *screen.arguments, draft, source, part, filter_text)
    if (
        found := load_in_background("leads", (source.id, part, filter_text), work, "Reading…")
    ) is None:
        return
    cited = [
        citation for citation in draft.citations_of(part or "") if citation.source == source.id
    ]
    rows = [
        Row(
            citation.quote,
            f"{citation.locator} · {UNRELATED_WARNING}"
            if is_unrelated(draft, citation)
            else citation.locator,
            cells=[Cell("cited", "good")],
            actions={"Undo": screen.edit_callback(uncite, citation)},
        )
        for citation in cited
    ]
    for lead in found:
        text, node_id = lead.passage.text, node.id if node else None
        if any(find_phrase(citation.quote, text) for citation in cited):
            continue
        actions: dict[str, Callable[[], object]] = {}
        if part:
            actions["Cite"] = screen.edit_callback(
                cite, workspace, source.id, part, text, lead.passage.locator
            )
        actions["New clue"] = screen.edit_callback(
            clue_from_quote, workspace, source.id, text, node_id
        )
        where = lead.passage.locator + (" · names both ends" if lead.both_ends else "")
        rows.append(Row(text, where, cells=[Cell("")], actions=actions, marks=lead.marks))
    if part and found and not any(lead.marks for lead in found):
        note("It does not seem to mention this.")
    table("Passages", rows, height=290)
    if not found:
        problem = "" if filter_text else read_source(*screen.arguments, source).problem
        if filter_text:
            note("Those words are not in it.")
        elif part == THE_ANSWER and not problem:
            note("It does not show the answer.")
        else:
            note(f"No text could be read. {problem}")
    if source.modality != "text":
        draw_saved_copy(screen.context, screen.view.id, source)
    if not part:
        note("Add a clue or a link, to cite this for it.")
        return
    with st.expander("Quote other words", type="compact"):
        quote = screen.edit_callback(cite, workspace, source.id, part)
        text_form(screen.state.key("quote"), "Cite", {"Words from the source": ""}, quote, "Cited.")
    with st.expander("Describe what it shows", expanded=not (found or filter_text), type="compact"):
        fields = {"What it shows": "The plaque gives 1887", "Where": "top left, or 1:05–1:20"}
        text_form(
            screen.state.key("describe"),
            "Cite by description",
            fields,
            screen.edit_callback(cite_by_description, source.id, part),
        )


def _draw_items(screen: WriteScreen, source: Source, node: Node | None, _: str | None) -> None:
    """Draw the graph items that the source names, each with a button that links the node to it."""
    if not node:
        note("Choose an anchor first: a hop starts from a node.")
        return
    work = partial(mentioned_items, *screen.arguments, screen.draft, source, node)
    found = load_in_background(
        "mentioned", (source.id, node.id), work, "Looking for items that it names…"
    )
    key = screen.state.key("hop label")
    st.text_input(
        escape_markdown(f"Where the graph has no link, {node.label}…"), "is connected with", key=key
    )

    def link(item: Item, passage: str) -> None:
        work = partial(
            link_mentioned_item,
            *screen.arguments,
            node,
            st.session_state[key],
            item,
            source,
            passage,
        )
        start_in_background("Linking…", work, open_linked_node)

    def open_linked_node(node_id: str) -> None:
        screen.state.selected_node.set(node_id)
        screen.state.last_hop.set(node_id)
        screen.state.evidence_tab.set("Facts")
        st.toast("Linked and cited, on the trail. It counts once a clue passes through it.")

    rows = [
        Row(
            f"{item.label}, {item.description}" if item.description else item.label,
            passage.text,
            marks=[(0, len(item.label))],
            actions={"Hop": partial(link, item, passage.text)},
            id=item.id,
        )
        for item, passage in found or []
    ]
    table("Items", rows, height=290)
    if found == []:
        note("It names no other item of the graph near this node.")


def _draw_details(screen: WriteScreen, source: Source, *_: object) -> None:
    """Draw where the source is from, and controls to correct its kind, re-save it or archive it."""
    note(provenance(screen.view.case, source))
    if source.final_url.startswith("http"):
        note(explain_publisher(source.final_url))
    current = source.correction or source

    def save_correction() -> None:
        modality, access = (
            st.session_state.get(screen.state.key(name)) for name in ("modality", "access")
        )
        run_action(screen.edit_callback(correct_source, source.id, modality, access))

    with st.container(horizontal=True, gap="xsmall"):
        for label, kind, name, value in (
            ("The evidence is", Modality, "modality", current.modality),
            ("It is reached by", Access, "access", current.access),
        ):
            st.selectbox(
                label,
                get_args(kind),
                key=sync_widget(screen.state.key(name), value),
                on_change=save_correction,
            )
    if source.correction:
        note("Your correction counts once a verifier ticks it.")
    draw_saved_copy(screen.context, screen.view.id, source)
    if source.via not in ("fetch", "browser"):
        return
    with st.container(horizontal=True, gap="xsmall"):
        if source.format == "HTML" and source.via == "fetch":
            save_rendered = partial(save_page, *screen.arguments, source.url, render=True)

            def show(saved: Source) -> None:
                screen.state.open_source_id.set(saved.id)

            on_render = partial(
                start_in_background, "Opening it in a browser…", save_rendered, show
            )
            st.button("Text missing? Save it through a browser", on_click=on_render)
        with st.popover("Archive it"):
            st.write(
                "The Wayback Machine's copy is public, and shows that somebody wanted this page."
            )
            work = partial(archive_publicly, *screen.arguments, source)
            on_archive = partial(
                start_in_background,
                "Asking the archive…",
                work,
                lambda url: st.toast(escape_markdown(url)),
            )
            st.button("Make a public copy", on_click=on_archive)
