"""Step 2: a saved source, to cite it or to take the next hop from it."""

from collections.abc import Callable
from functools import partial
from typing import get_args

import streamlit as st

from app.screens.write.sheet import Sheet
from app.screens.write.state import SourceTab
from app.widgets.actions import act, ask, eventually, mirror, start
from app.widgets.evidence import UNRELATED, draw_copy, provenance
from app.widgets.table import Cell, Row, table
from app.widgets.text import html, md, note
from authoring.evidence.citations import cite, clue_from, describe, uncite
from authoring.evidence.expansion import hop, is_unrelated, leads, mentioned
from authoring.evidence.publishers import explain
from authoring.evidence.sources import archive_publicly, correct, read_source, save_page
from authoring.rules.text.quotes import find_phrase
from schemas.graph import Item
from schemas.sources import Access, Modality, Source
from schemas.trail import Node


def draw(sheet: Sheet, source: Source, node: Node | None, part: str | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        html(
            '<div><b>{}</b> <span class="note">{}</span></div>', source.title[:90], source.publisher
        )
        close = partial(sheet.state.open_source_id.set, None)
        st.button("Other sources", size="medium", on_click=close)
    tabs: dict[SourceTab, Callable[..., None]] = {
        "Passages": _passages,
        "Items in it": _items,
        "About it": _about,
    }
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        tab = st.segmented_control(
            "View",
            list(tabs),
            key=sheet.state.source_tab.key_with_default(),
            required=True,
            label_visibility="collapsed",
        )
        if tab == "Passages":
            label = "Find in it"
            st.text_input(
                label,
                key=sheet.state.passage_filter.key,
                placeholder=label,
                live=True,
                label_visibility="collapsed",
            )
    tabs[tab or "Passages"](sheet, source, node, part)


def _passages(sheet: Sheet, source: Source, node: Node | None, part: str | None) -> None:
    draft, workspace = sheet.draft, sheet.desk.workspace
    typed = sheet.state.passage_filter.get().strip()
    work = partial(leads, *sheet.who, draft, source, part, typed)
    if (found := eventually("leads", (source.id, part, typed), work, "Reading…")) is None:
        return
    cited = [one for one in draft.citations_of(part or "") if one.source == source.id]
    rows = [
        Row(
            one.quote,
            one.locator + f" · {UNRELATED}" * is_unrelated(draft, one),
            cells=[Cell("cited", "good")],
            actions={"Undo": sheet.edit(uncite, one)},
        )
        for one in cited
    ]
    for lead in found:
        text, about = lead.passage.text, node.id if node else None
        if any(find_phrase(one.quote, text) for one in cited):
            continue
        actions: dict[str, Callable[[], object]] = {}
        if part:
            actions["Cite"] = sheet.edit(
                cite, workspace, source.id, part, text, lead.passage.locator
            )
        actions["New clue"] = sheet.edit(clue_from, workspace, source.id, text, about)
        where = lead.passage.locator + " · names both ends" * lead.both_ends
        rows.append(Row(text, where, cells=[Cell("")], actions=actions, marks=lead.marks))
    if part and found and not any(lead.marks for lead in found):
        note("It does not seem to mention this.")
    table("Passages", rows, height=290)
    if not found:
        problem = "" if typed else read_source(*sheet.who, source).problem
        note("Those words are not in it." if typed else f"No text could be read. {problem}")
    if source.modality != "text":
        draw_copy(sheet.desk, sheet.view.id, source)
    if not part:
        note("Add a clue or a link, to cite this for it.")
        return
    with st.expander("Quote other words", type="compact"):
        quote = sheet.edit(cite, workspace, source.id, part)
        ask(sheet.state.key("quote"), "Cite", {"Words from the source": ""}, quote, "Cited.")
    with st.expander("Describe what it shows", expanded=not (found or typed), type="compact"):
        fields = {"What it shows": "The plaque gives 1887", "Where": "top left, or 1:05–1:20"}
        ask(
            sheet.state.key("describe"),
            "Cite by description",
            fields,
            sheet.edit(describe, source.id, part),
        )


def _items(sheet: Sheet, source: Source, node: Node | None, _: str | None) -> None:
    if not node:
        note("Choose an anchor first: a hop starts from a node.")
        return
    work = partial(mentioned, *sheet.who, sheet.draft, source, node)
    found = eventually("mentioned", (source.id, node.id), work, "Looking for items that it names…")
    key = sheet.state.key("hop label")
    st.text_input(md(f"Where the graph has no link, {node.label}…"), "is connected with", key=key)

    def link(item: Item, passage: str) -> None:
        work = partial(hop, *sheet.who, node, st.session_state[key], item, source, passage)
        start("Linking…", work, arrive)

    def arrive(node_id: str) -> None:
        sheet.state.selected_node.set(node_id)
        sheet.state.evidence_tab.set("Facts")
        st.toast("Linked and cited, on the trail. It counts once a clue passes through it.")

    rows = [
        Row(
            f"{item.label}{', ' * bool(item.description)}{item.description}",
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


def _about(sheet: Sheet, source: Source, *_: object) -> None:
    note(provenance(sheet.view.case, source))
    if source.final_url.startswith("http"):
        note(explain(source.final_url))
    said = source.correction or source

    def changed() -> None:
        modality, access = (
            st.session_state.get(sheet.state.key(name)) for name in ("modality", "access")
        )
        act(sheet.edit(correct, source.id, modality, access))

    with st.container(horizontal=True, gap="xsmall"):
        for label, kind, name, value in (
            ("The evidence is", Modality, "modality", said.modality),
            ("It is reached by", Access, "access", said.access),
        ):
            st.selectbox(
                label, get_args(kind), key=mirror(sheet.state.key(name), value), on_change=changed
            )
    if source.correction:
        note("Your correction counts once a verifier ticks it.")
    draw_copy(sheet.desk, sheet.view.id, source)
    if source.via not in ("fetch", "browser"):
        return
    with st.container(horizontal=True, gap="xsmall"):
        if source.format == "HTML" and source.via == "fetch":
            again = partial(save_page, *sheet.who, source.url, render=True)

            def show(saved: Source) -> None:
                sheet.state.open_source_id.set(saved.id)

            opened = partial(start, "Opening it in a browser…", again, show)
            st.button("Text missing? Save it through a browser", on_click=opened)
        with st.popover("Archive it"):
            st.write(
                "The Wayback Machine's copy is public, and shows that somebody wanted this page."
            )
            work = partial(archive_publicly, *sheet.who, source)
            asked = partial(start, "Asking the archive…", work, lambda url: st.toast(md(url)))
            st.button("Make a public copy", on_click=asked)
