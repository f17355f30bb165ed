"""Step 3: what the question gives, blurs and hides."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.screens.write import suggestions
from app.screens.write.sheet import Sheet
from app.screens.write.state import InvertTab
from app.widgets.actions import ask, gradually, mirror, when_changed
from app.widgets.candidates import count_cell, draw_near_misses, explain_bounds
from app.widgets.table import Cell, Row, table
from app.widgets.text import html, md, note
from authoring.inversion.choices import choice_updates, how_told
from authoring.rules.gate.keys import digest
from authoring.rules.trail.blur import between, blurs
from authoring.rules.trail.clues import change_clue, change_node, choose_answer
from authoring.rules.trail.patterns import counted_node
from schemas.draft import Draft
from schemas.trail import Clue, Node


def draw(sheet: Sheet) -> None:
    if not sheet.draft.nodes:
        note("There is no trail yet. Choose an anchor, then follow its facts under Evidence.")
        return
    tabs: dict[InvertTab, Callable[[Sheet], None]] = {
        "Hide and blur": _nodes,
        "Near misses": _near_misses,
        "Suggest": suggestions.draw,
    }
    tab = st.pills(
        "Part",
        list(tabs),
        key=sheet.state.invert_tab.key_with_default(),
        required=True,
        label_visibility="collapsed",
        persist_state="session",
    )
    tabs[tab or "Hide and blur"](sheet)


def _near_misses(sheet: Sheet) -> None:
    draw_near_misses(sheet.desk, sheet.view, offers=True)


def _nodes(sheet: Sheet) -> None:
    draft = sheet.draft
    open_node = sheet.state.node_being_blurred
    if node := next((node for node in draft.nodes if node.id == open_node.get()), None):
        _choices(sheet, node)
        return
    labels = {node.id: node.label for node in draft.on_trail}
    st.selectbox(
        "The answer is",
        labels,
        format_func=labels.__getitem__,
        key=mirror(sheet.state.key("answer node"), draft.answer_node),
        placeholder="Choose from the trail",
        on_change=when_changed(
            sheet.state.key("answer node"), draft.answer_node, partial(sheet.apply, choose_answer)
        ),
    )
    if (counted := counted_node(draft)) and counted.id != draft.answer_node:
        st.text_input(
            md(f"The count is of {counted.label}. Why does it have only one such answer?"),
            key=mirror(sheet.state.key("why"), draft.why_one),
            on_change=when_changed(
                sheet.state.key("why"),
                draft.why_one,
                lambda why: sheet.apply(Draft.but, why_one=why),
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
            cells=[Cell(how_told(draft, node)[:44], "info" if node.hidden or node.blur else "")],
            actions={"Change": partial(open_node.set, node.id)},
            id=node.id,
        )
        for node in draft.nodes
    ]
    table("Nodes", rows, ["On the trail", "Told as"], height=360)
    note("What is hidden must not be named in the question. Vaguer clues make it harder.")


def _choices(sheet: Sheet, node: Node) -> None:
    desk, draft = sheet.desk, sheet.draft
    with st.container(horizontal=True, vertical_alignment="center"):
        html("<div>How to tell <b>{}</b></div>", node.label)
        close = partial(sheet.state.node_being_blurred.set, None)
        st.button("Back to the list", size="medium", on_click=close)
    work = partial(choice_updates, desk.workspace, desk.actor, desk.set.name, draft, node.id)
    key = digest(node.id, draft.nodes, draft.links, draft.clues, draft.answer_node)
    above_progress = st.container()  # so that no row moves when the counting ends
    found = gradually("choices", key, work, "Counting each choice…") or []
    counts = [choice.alone for choice in found]
    rows = [
        Row(
            choice.label,
            cells=[
                count_cell(choice.alone, counts),
                count_cell(choice.left, counts),
                Cell("now" * choice.current, "good"),
            ],
            actions={}
            if choice.current
            else {"Use": sheet.edit(change_node, node.id, **choice.changes)},
        )
        for choice in found
    ]
    with above_progress:
        table("Choices", rows, ["Told as", "Alone", "Left", ""], height=330)
    if bounds := explain_bounds([*counts, *(choice.left for choice in found)]):
        note(bounds)

    def own_range(low: str, high: str) -> None:
        sheet.apply(change_node, node.id, blur=between(node, low, high), hidden=False, told=True)

    def describe(words: str) -> None:
        sheet.apply(change_node, node.id, called=" ".join(words.split()), hidden=True, told=True)

    if node.id != draft.answer_node and blurs(node):
        ask(sheet.state.key("range"), "Use this range", {"From": "", "To": ""}, own_range)
    elif node.id != draft.answer_node and not node.value:
        ask(
            sheet.state.key("called"),
            "Describe",
            {"Or in your own words": "a small college"},
            describe,
        )
    for number, clue in enumerate(draft.clues, 1):
        if node in draft.nodes_of(clue) and node.id != draft.answer_node:
            _narrower_box(sheet, number, clue)


def _narrower_box(sheet: Sheet, number: int, clue: Clue) -> None:
    key = mirror(sheet.state.key(f"narrower {clue.id}"), clue.narrower)
    st.checkbox(
        f"The question says more than clue {number} counts",
        key=key,
        help="Such as “undergraduate” where the graph has only “educated at”.",
        on_change=when_changed(
            key, clue.narrower, lambda ticked: sheet.apply(change_clue, clue.id, narrower=ticked)
        ),
    )
