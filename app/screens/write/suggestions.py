"""This module draws the questions that the graph suggests."""

from functools import partial

import streamlit as st

from app.screens.write.screen import WriteScreen
from app.widgets.actions import load_in_background
from app.widgets.table import Cell, Row, table
from app.widgets.text import note
from authoring.drafting import adopt, suggest, suggest_paths
from authoring.drafting.batches import STARTING_POINTS


def draw(screen: WriteScreen) -> None:
    """Draw whole questions that were drafted from the anchor's facts."""
    context, draft = screen.context, screen.draft
    anchor = None if draft.video else draft.anchor_node
    if not (anchor and anchor.item):
        note("Suggestions need a seed, not a video, that is in the graph.")
        return
    note(STARTING_POINTS)
    leads_away = st.toggle("Lead away from the anchor, to another answer")
    work = partial(
        suggest_paths if leads_away else suggest,
        context.workspace,
        context.actor,
        anchor.item,
        set_name=context.set.name,
        sources=draft.sources,
    )
    key = (screen.view.id, anchor.item, leads_away, screen.view.case.graph)
    suggestions = load_in_background(
        "suggest", key, work, "Looking for broad clues that leave one item…"
    )
    if suggestions == []:
        note(
            "No good suggestion: no set of broad facts is sure to leave only one item. Lead away "
            "from the anchor, or choose facts yourself under Evidence and add a sentence or two."
        )
    elif suggestions:
        rows = [
            Row(
                suggestion.draft.question,
                f"{suggestion.draft.answer} · its clues alone leave "
                + ", ".join(count.label for count in suggestion.counts.values()),
                cells=[
                    Cell("in use" if suggestion.draft.question == draft.question else "", "info")
                ],
                actions={"Use": partial(adopt, *screen.arguments, suggestion)},
            )
            for suggestion in suggestions
        ]
        table("Suggestions", rows)
        note("Using one replaces your trail, which Undo brings back. It counts as machine-drafted.")
