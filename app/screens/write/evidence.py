"""Step 2: a node's facts, and the trail that they grow."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.screens.write import citations, sources
from app.screens.write.sheet import Sheet
from app.screens.write.state import EvidenceTab
from app.widgets.actions import ask, eventually
from app.widgets.evidence import draw_variety
from app.widgets.table import Cell, Row, table
from app.widgets.text import note
from app.widgets.trail import draw_trail
from authoring.anchors.item_facts import facts_of
from authoring.evidence.graph_facts import follow
from authoring.rules.text.words import fold
from authoring.rules.trail.clues import add_fact
from authoring.rules.trail.links import add_link, link_for, remove_link
from schemas.graph import Item, Statement
from schemas.trail import Node

_MOST_FACTS = 300


def draw(sheet: Sheet) -> None:
    tabs: dict[EvidenceTab, Callable[[Sheet, Node | None], None]] = {
        "Facts": _facts,
        "Sources": sources.draw,
        "Cited": citations.draw,
        "Trail": _trail,
    }
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        tab = st.pills(
            "Part",
            list(tabs),
            key=sheet.state.evidence_tab.key_with_default(),
            required=True,
            label_visibility="collapsed",
            persist_state="session",
        )
        node = _pick_node(sheet)
    tabs[tab or "Facts"](sheet, node)
    if tab != "Cited":
        draw_variety(sheet.view.case)


def _pick_node(sheet: Sheet) -> Node | None:
    things = {node.id: node for node in sheet.draft.on_trail if node.value is None}
    if not things:
        return None
    if sheet.state.selected_node.get() not in things:
        sheet.state.selected_node.set(next(iter(things)))
    chosen = st.selectbox(
        "Node",
        list(things),
        format_func=lambda node_id: f"About {things[node_id].label}",
        key=sheet.state.selected_node.key,
        label_visibility="collapsed",
        persist_state="session",
    )
    return things[chosen]


def _facts(sheet: Sheet, node: Node | None) -> None:
    if not (node and node.item):
        note(
            "The graph has no facts about this. Look under Sources, or add a link under Trail."
            if node
            else "Choose an anchor first, to see what the graph knows of it."
        )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        wanted = st.text_input(
            "Filter facts",
            key=sheet.state.key(f"filter {node.id}"),
            placeholder="Filter facts",
            label_visibility="collapsed",
            live=True,
        )
        incoming = st.toggle("What points here")
    work = partial(facts_of, *sheet.who, node.item, incoming=incoming)
    key = (node.item, incoming, sheet.view.case.graph)
    if (facts := eventually("facts", key, work, "Reading its facts…")) is None:
        return
    rows = [_fact_row(sheet, fact, incoming=incoming) for fact in facts]
    rows = [row for row in rows if fold(wanted) in fold(f"{row.lead} {row.title}")]
    table("Facts", rows[:_MOST_FACTS], height=400)
    if len(rows) > _MOST_FACTS:
        note(f"The first {_MOST_FACTS} of {len(rows):,}. Filter to see the rest.")
    elif not rows:
        note("No facts here.")


def _fact_row(sheet: Sheet, fact: Statement, *, incoming: bool) -> Row:
    def make_clue() -> None:
        sheet.apply(add_fact, follow(*sheet.who, fact).id)

    def go_there() -> None:
        link = follow(*sheet.who, fact)
        sheet.state.selected_node.set(link.subject if incoming else link.object)

    link, other = link_for(sheet.draft, fact), fact.subject if incoming else fact.value
    is_clue = link and any(link.id in clue.links for clue in sheet.draft.clues)
    actions: dict[str, Callable[[], object]] = {}
    if isinstance(other, Item):
        actions["Follow"] = go_there
    if not is_clue:
        actions["Make a clue"] = make_clue
    return Row(
        other.label,
        ", ".join(f"{q.property.label}: {q.value.label}" for q in fact.qualifiers),
        lead=f"{fact.property.label}{' ←' * incoming}",
        cells=[Cell("clue", "good") if is_clue else Cell("on the trail" if link else "", "")],
        actions=actions,
        id=fact.model_dump_json(),
    )


def _trail(sheet: Sheet, node: Node | None) -> None:
    draft = sheet.draft
    if not node:
        note("The trail starts at the anchor. Choose one first.")
        return
    draw_trail(draft)
    in_clues = {link for clue in draft.clues for link in clue.links}
    rows = [
        Row(
            draft.says(link),
            "" if link.property else "not on the graph",
            actions={
                **({} if link.id in in_clues else {"Make a clue": sheet.edit(add_fact, link.id)}),
                "Remove": partial(sheet.remove, remove_link, link.id),
            },
            id=link.id,
        )
        for link in draft.links
    ]
    table("Links", rows, height=240)
    with st.expander("Add a link that the graph lacks", type="compact"):
        note(f"From {node.label}:")
        fields = {"How it is linked": "sailed on", "To what": "the Merganser"}
        ask(sheet.state.key("link"), "Add link", fields, sheet.edit(add_link, node.id))
