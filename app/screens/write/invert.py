"""This module draws step 3, Invert, in which the author chooses what to name, blur or hide."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.screens.write import suggestions
from app.screens.write.screen import WriteScreen
from app.screens.write.state import InvertTab
from app.widgets.actions import stream_in_background, sync_widget, text_form, when_changed
from app.widgets.candidates import count_cell, draw_near_misses, explain_bounds
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, html, note
from authoring.inversion.choices import choice_updates, presentation_label
from authoring.rules.gate.keys import digest
from authoring.rules.trail.blur import blur_choices, custom_range
from authoring.rules.trail.clues import change_clue, change_node, choose_answer
from authoring.rules.trail.patterns import counted_node
from schemas.draft import Draft
from schemas.trail import Clue, Node


def draw(screen: WriteScreen) -> None:
    if not screen.draft.nodes:
        note("There is no trail yet. Choose an anchor, then follow its facts under Evidence.")
        return
    tabs: dict[InvertTab, Callable[[WriteScreen], None]] = {
        "Hide and blur": _draw_nodes,
        "Near misses": _draw_near_misses,
        "Suggest": suggestions.draw,
    }
    tab = st.pills(
        "Part",
        list(tabs),
        key=screen.state.invert_tab.key_with_default(),
        required=True,
        label_visibility="collapsed",
        persist_state="session",
    )
    tabs[tab or "Hide and blur"](screen)


def _draw_near_misses(screen: WriteScreen) -> None:
    draw_near_misses(screen.context, screen.view, for_author=True)


def _draw_nodes(screen: WriteScreen) -> None:
    """Draw the choice of the answer and how each node is told, or else the open node's choices."""
    draft = screen.draft
    open_node = screen.state.node_being_blurred
    if node := next((node for node in draft.nodes if node.id == open_node.get()), None):
        _draw_blur_choices(screen, node)
        return
    labels = {node.id: node.label for node in draft.trail_nodes}
    st.selectbox(
        "The answer is",
        labels,
        format_func=labels.__getitem__,
        key=sync_widget(screen.state.key("answer node"), draft.answer_node),
        placeholder="Choose from the trail",
        on_change=when_changed(
            screen.state.key("answer node"), draft.answer_node, partial(screen.apply, choose_answer)
        ),
    )
    if (counted := counted_node(draft)) and counted.id != draft.answer_node:
        st.text_input(
            escape_markdown(
                f"The count is of {counted.label}. Why does it have only one such answer?"
            ),
            key=sync_widget(screen.state.key("why"), draft.why_one),
            on_change=when_changed(
                screen.state.key("why"),
                draft.why_one,
                lambda why: screen.apply(Draft.but, why_one=why),
            ),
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
            actions={"Change": partial(open_node.set, node.id)},
            id=node.id,
        )
        for node in draft.nodes
    ]
    table("Nodes", rows, ["On the trail", "Told as"], height=360)
    note("What is hidden must not be named in the question. Vaguer clues make it harder.")


def _draw_blur_choices(screen: WriteScreen, node: Node) -> None:
    """Draw each way to name, blur or hide a node, with the number of candidates that it leaves."""
    context, draft = screen.context, screen.draft
    with st.container(horizontal=True, vertical_alignment="center"):
        html("<div>How to tell <b>{}</b></div>", node.label)
        close = partial(screen.state.node_being_blurred.set, None)
        st.button("Back to the list", size="medium", on_click=close)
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
                Cell("now" if choice.current else "", "good"),
            ],
            actions={}
            if choice.current
            else {"Use": screen.edit_callback(change_node, node.id, **choice.changes)},
        )
        for choice in choices
    ]
    with above_progress:
        table("Choices", rows, ["Told as", "Alone", "Left", ""], height=330)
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
    key = sync_widget(screen.state.key(f"narrower {clue.id}"), clue.narrower)
    st.checkbox(
        f"The question says more than clue {number} counts",
        key=key,
        help="Such as “undergraduate” where the graph has only “educated at”.",
        on_change=when_changed(
            key, clue.narrower, lambda ticked: screen.apply(change_clue, clue.id, narrower=ticked)
        ),
    )
