"""This module draws step 2, Evidence, in which the author grows the trail from a node's facts."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.screens.write import citations, sources
from app.screens.write.screen import WriteScreen
from app.screens.write.state import EvidenceTab
from app.widgets.actions import load_in_background, text_form
from app.widgets.evidence import draw_variety
from app.widgets.table import Cell, Row, table
from app.widgets.text import note
from app.widgets.trail import draw_trail
from authoring.anchors.item_facts import facts_of
from authoring.evidence.graph_facts import follow_statement
from authoring.rules.text.words import fold
from authoring.rules.trail.clues import add_fact
from authoring.rules.trail.links import add_link, link_for, remove_link
from schemas.graph import Item, Statement
from schemas.sources import GRAPH_STATEMENT, Citation
from schemas.trail import Node

_MAX_FACTS_SHOWN = 300


def draw(screen: WriteScreen) -> None:
    tabs: dict[EvidenceTab, Callable[[WriteScreen, Node | None], None]] = {
        "Facts": _draw_facts,
        "Sources": sources.draw,
        "Cited": citations.draw,
        "Trail": _draw_links,
    }
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        tab = st.pills(
            "Part",
            list(tabs),
            key=screen.state.evidence_tab.key_with_default(),
            required=True,
            label_visibility="collapsed",
            persist_state="session",
        )
        node = _pick_node(screen)
    if tab == "Facts" and node and node.id == screen.state.last_hop.get():
        _draw_hop(screen, node)
    tabs[tab or "Facts"](screen, node)
    if tab != "Cited":
        draw_variety(screen.view.case)


def _draw_hop(screen: WriteScreen, node: Node) -> None:
    """Draw the sentence that was cited for the hop to this node, with a button to change it."""
    draft = screen.draft

    def change(citation: Citation) -> None:
        screen.state.open_sources_for(citation.supports)
        screen.state.open_source(citation.source)

    links = [link for link in draft.links if node.id in (link.subject, link.object)]
    rows = [
        Row(
            citation.quote,
            f"Cited for: {draft.says(link)}",
            actions={"Change": partial(change, citation)},
        )
        for link in links[:1]
        for citation in draft.citations_of(link.id)
        if draft.source(citation.source).format != GRAPH_STATEMENT
    ]
    table("Cited for the hop", rows)


def _pick_node(screen: WriteScreen) -> Node | None:
    """Draw a choice of the trail's nodes, values excepted, and return the chosen one, if any."""
    nodes = {node.id: node for node in screen.draft.trail_nodes if node.value is None}
    if not nodes:
        return None
    if screen.state.selected_node.get() not in nodes:
        screen.state.selected_node.set(next(iter(nodes)))
    chosen = st.selectbox(
        "Node",
        list(nodes),
        format_func=lambda node_id: f"About {nodes[node_id].label}",
        key=screen.state.selected_node.key,
        label_visibility="collapsed",
        persist_state="session",
    )
    return nodes[chosen]


def _draw_facts(screen: WriteScreen, node: Node | None) -> None:
    """Draw what the graph says of a node, or the facts that point to it."""
    if not (node and node.item):
        note(
            "The graph has no facts about this. Look under Sources, or add a link under Trail."
            if node
            else "Choose an anchor first, to see what the graph knows of it."
        )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        filter_text = st.text_input(
            "Filter facts",
            key=screen.state.key(f"filter {node.id}"),
            placeholder="Filter facts",
            label_visibility="collapsed",
            live=True,
        )
        incoming = st.toggle("What points here")
    work = partial(facts_of, *screen.arguments, node.item, incoming=incoming)
    key = (node.item, incoming, screen.view.case.graph)
    if (facts := load_in_background("facts", key, work, "Reading its facts…")) is None:
        return
    rows = [_fact_row(screen, fact, incoming=incoming) for fact in facts]
    rows = [row for row in rows if fold(filter_text) in fold(f"{row.lead} {row.title}")]
    table("Facts", rows[:_MAX_FACTS_SHOWN], height=400)
    if len(rows) > _MAX_FACTS_SHOWN:
        note(f"The first {_MAX_FACTS_SHOWN} of {len(rows):,}. Filter to see the rest.")
    elif not rows:
        note("No facts here.")


def _fact_row(screen: WriteScreen, fact: Statement, *, incoming: bool) -> Row:
    """Return a fact's row, with buttons to follow it and to make it a clue.

    `incoming` means that the selected node is the fact's value, and not its subject.
    """

    def make_clue() -> None:
        screen.apply(add_fact, follow_statement(*screen.arguments, fact).id)

    def follow_fact() -> None:
        link = follow_statement(*screen.arguments, fact)
        screen.state.selected_node.set(link.subject if incoming else link.object)

    link, other = link_for(screen.draft, fact), fact.subject if incoming else fact.value
    is_clue = link and any(link.id in clue.links for clue in screen.draft.clues)
    actions: dict[str, Callable[[], object]] = {}
    if isinstance(other, Item):
        actions["Follow"] = follow_fact
    if not is_clue:
        actions["Make a clue"] = make_clue
    return Row(
        other.label,
        ", ".join(f"{detail.property.label}: {detail.value.label}" for detail in fact.qualifiers),
        lead=f"{fact.property.label} ←" if incoming else fact.property.label,
        cells=[Cell("clue", "good") if is_clue else Cell("on the trail" if link else "", "")],
        actions=actions,
        id=fact.model_dump_json(),
    )


def _draw_links(screen: WriteScreen, node: Node | None) -> None:
    """Draw the trail and its links, and a form to add a link that the graph lacks."""
    draft = screen.draft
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
                **(
                    {}
                    if link.id in in_clues
                    else {"Make a clue": screen.edit_callback(add_fact, link.id)}
                ),
                "Remove": partial(screen.remove, remove_link, link.id),
            },
            id=link.id,
        )
        for link in draft.links
    ]
    table("Links", rows, height=240)
    with st.expander("Add a link that the graph lacks", type="compact"):
        note(f"From {node.label}:")
        fields = {"How it is linked": "sailed on", "To what": "the Merganser"}
        text_form(
            screen.state.key("link"), "Add link", fields, screen.edit_callback(add_link, node.id)
        )
