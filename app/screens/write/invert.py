"""This module draws step 3, Invert, in which the author chooses what to name, blur or hide."""

from functools import partial

import streamlit as st

from app.screens.write import suggestions
from app.screens.write.screen import WriteScreen
from app.widgets.actions import stream_in_background, text_form
from app.widgets.candidates import count_cell, explain_bounds
from app.widgets.grid.frame import draw_grid
from app.widgets.stored_fields import stored_field
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, html, note
from app.widgets.trail import draw_trail
from authoring.inversion.choices import choice_updates, presentation_label
from authoring.rules.gate.keys import digest
from authoring.rules.grid.columns import grids_of
from authoring.rules.trail.blur import blur_choices, custom_range
from authoring.rules.trail.clues import change_clue, change_node, choose_answer
from authoring.rules.trail.patterns import counted_node
from schemas.draft import Draft
from schemas.trail import Clue, Node


def draw(screen: WriteScreen) -> None:
    draft, state = screen.draft, screen.state
    open_node = state.node_being_blurred.get()
    if not draft.nodes:
        note("Nothing is on the trail yet. Choose an anchor, or add a hidden name on the left.")
    elif state.shows_suggestions.get():
        _draw_title(screen, "Suggested questions")
        suggestions.draw(screen)
    elif node := next((node for node in draft.nodes if node.id == open_node), None):
        _draw_title(screen, f"How to tell {node.label}")
        _draw_blur_choices(screen, node)
    else:
        label, key = "Show only what else could fit", state.key("only grid")
        if not (grids_of(draft) and st.toggle(label, key=key)):
            _draw_nodes(screen)
        _draw_overview(screen)


def _draw_title(screen: WriteScreen, title: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        html("<div><b>{}</b></div>", title)
        back = partial(screen.state.open_blur_choices, None)
        st.button("Back to the list", size="medium", on_click=back)


def _draw_overview(screen: WriteScreen) -> None:
    """Draw the grid, and the ways to a drawing of the trail and to suggested questions."""
    draft = screen.draft
    draw_grid(screen.context, screen.view, for_author=True)
    if draft.connections:
        key = screen.state.key("drawing")
        drawing = st.expander("A drawing of the trail", type="compact", key=key, on_change="rerun")
        if drawing.open:
            with drawing:
                draw_trail(draft)
    if not draft.video and draft.anchor_node and draft.anchor_node.item:
        st.button("Suggest questions from the graph", on_click=screen.state.open_suggestions)


def _draw_nodes(screen: WriteScreen) -> None:
    """Draw the choice of the answer, and how each node is told."""
    draft = screen.draft
    labels = {node.id: node.label for node in draft.trail_nodes}
    stored_field(
        st.selectbox,
        "The answer is",
        draft.answer_node,
        lambda node_id: node_id and screen.apply(choose_answer, node_id),
        key=screen.state.key("answer node"),
        options=labels,
        format_func=labels.__getitem__,
        placeholder="Choose from the trail",
    )
    if (counted := counted_node(draft)) and counted.id != draft.answer_node:
        stored_field(
            st.text_input,
            escape_markdown(
                f"The count is of {counted.label}. Why does it have only one such answer?"
            ),
            draft.why_one,
            lambda why: screen.apply(Draft.but, why_one=why),
            key=screen.state.key("kept why"),
        )
    details = {
        qualifier.node: f"{qualifier.label} of {link.label}: {draft.node(link.object).label}"
        for link in draft.links
        for qualifier in link.qualifiers
    }
    rows = [
        Row(
            node.label,
            "the answer" if node.id == draft.answer_node else details.get(node.id, ""),
            cells=[
                Cell(
                    presentation_label(draft, node)[:44], "info" if node.hidden or node.blur else ""
                )
            ],
            actions={"Change": partial(screen.state.open_blur_choices, node.id)},
            id=node.id,
        )
        for node in draft.nodes
    ]
    table("Nodes", rows, ["On the trail", "How the question tells it"])
    note("A good clue is true of many things, in plain words. Synonyms do not make it harder.")


def _draw_blur_choices(screen: WriteScreen, node: Node) -> None:
    """Draw each way to name, blur or hide a node, with the number of candidates that it leaves."""
    context, draft = screen.context, screen.draft
    work = partial(
        choice_updates, context.workspace, context.actor, context.set.name, draft, node.id
    )
    key = digest(node.id, draft.nodes, draft.links, draft.clues, draft.answer_node)
    above_progress = st.container()  # so that no row moves when the counting ends
    choices = stream_in_background("choices", key, work, "Counting each choice…") or []
    counts = [choice.alone for choice in choices]
    rows = [
        Row(
            choice.label,
            cells=[
                count_cell(choice.alone, counts),
                count_cell(choice.left, counts),
                Cell("now" if choice.current else "", "info"),
            ],
            actions={}
            if choice.current
            else {"Use": screen.edit_callback(change_node, node.id, **choice.changes)},
        )
        for choice in choices
    ]
    with above_progress:
        table("Choices", rows, ["Told as", "Fit this clue", "Fit all clues", ""])
    if bounds := explain_bounds([*counts, *(choice.left for choice in choices)]):
        note(bounds)

    def use_range(low: str, high: str) -> None:
        screen.apply(
            change_node, node.id, blur=custom_range(node, low, high), hidden=False, told=True
        )

    def describe(words: str) -> None:
        screen.apply(change_node, node.id, called=" ".join(words.split()), hidden=True, told=True)

    if node.id != draft.answer_node and blur_choices(node):
        text_form(screen.state.key("range"), "Use this range", {"From": "", "To": ""}, use_range)
    elif node.id != draft.answer_node and not node.value:
        text_form(
            screen.state.key("called"),
            "Describe",
            {"Or in your own words": "a small college"},
            describe,
        )
    for number, clue in enumerate(draft.clues, 1):
        if node in draft.nodes_of(clue) and node.id != draft.answer_node:
            _draw_narrower_checkbox(screen, number, clue)


def _draw_narrower_checkbox(screen: WriteScreen, number: int, clue: Clue) -> None:
    """Draw the box that says that the question's words are more specific than the counted fact."""
    stored_field(
        st.checkbox,
        f"The question says more than clue {number} counts",
        clue.narrower,
        lambda ticked: screen.apply(change_clue, clue.id, narrower=ticked),
        key=screen.state.key(f"narrower {clue.id}"),
        help="Such as “undergraduate” where the graph has only “educated at”.",
    )
