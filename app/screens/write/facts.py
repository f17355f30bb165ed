"""This module draws what the graph says of the selected node, the best clues first."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.screens.write.screen import WriteScreen
from app.widgets.actions import stream_in_background
from app.widgets.candidates import count_cell
from app.widgets.table import Cell, Row, table
from app.widgets.text import note
from authoring.evidence.graph_facts import follow_statement, with_fact_as_clue
from authoring.inversion.fact_ranking import RankedFact, ranked_facts
from authoring.rules.text.words import fold
from authoring.rules.trail.links import link_for
from schemas.graph import Item
from schemas.pattern import Count

_MAX_FACTS_SHOWN = 300


def draw(screen: WriteScreen) -> None:
    if not ((node := screen.node) and node.item):
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        filter_text = st.text_input(
            "Filter facts",
            key=screen.state.key(f"filter {node.id}"),
            placeholder=f"Filter the facts about {node.label}",
            label_visibility="collapsed",
            live=True,
        )
        incoming = st.toggle("What points here")
    work = partial(ranked_facts, *screen.arguments, node.item, incoming=incoming)
    key = (node.item, incoming, screen.view.case.graph)
    above_progress = st.container()  # so that no row moves when the counting ends
    if (facts := stream_in_background("facts", key, work, "Counting its facts…")) is None:
        return
    counts = [fact.count for fact in facts]
    rows = [_fact_row(screen, fact, counts, incoming=incoming) for fact in facts]
    rows = [row for row in rows if fold(filter_text) in fold(f"{row.lead} {row.title}")]
    with above_progress:
        table("Facts", rows[:_MAX_FACTS_SHOWN], ["Best clues first", "Items sharing it", ""])
    if len(rows) > _MAX_FACTS_SHOWN:
        note(f"The first {_MAX_FACTS_SHOWN} of {len(rows):,}. Filter to see the rest.")
    elif not rows:
        note("No facts here.")


def _fact_row(
    screen: WriteScreen, ranked: RankedFact, counts: list[Count | None], *, incoming: bool
) -> Row:
    """Return a fact's row, with buttons to follow it and to make it a clue.

    `incoming` means that the selected node is the fact's value, and not its subject.
    """
    fact = ranked.statement

    def follow_fact() -> None:
        link = follow_statement(*screen.arguments, fact)
        screen.state.select_node(link.subject if incoming else link.object)

    link, other = link_for(screen.draft, fact), fact.subject if incoming else fact.value
    is_clue = link and any(link.id in clue.links for clue in screen.draft.clues)
    actions: dict[str, Callable[[], object]] = {}
    if not is_clue:
        actions["Make a clue"] = screen.edit_callback(
            with_fact_as_clue, screen.context.workspace, fact, screen.view.set.language
        )
    # Follow comes last, so that it does not slide under the pointer when the other button goes.
    if isinstance(other, Item):
        actions["Follow"] = follow_fact
    details = [f"{detail.property.label}: {detail.value.label}" for detail in fact.qualifiers]
    if ranked.blur and ranked.count and ranked.count.number is not None:
        details.append(
            f"{ranked.count.label} if blurred to {ranked.blur.label.removeprefix('in ')}"
        )
    return Row(
        other.label,
        " · ".join(filter(None, (*details, ranked.use))),
        lead=f"{fact.property.label} ←" if incoming else fact.property.label,
        cells=[
            count_cell(ranked.count, counts),
            Cell("clue", "info") if is_clue else Cell("on the trail" if link else "", ""),
        ],
        actions=actions,
        id=fact.model_dump_json(),
    )
