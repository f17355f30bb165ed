"""This module draws the trail as a list of nodes with their clues, and the form that adds to it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.screens.write import probes
from app.screens.write.screen import WriteScreen
from app.screens.write.state import Place
from app.widgets.actions import load_in_background, redraw_page_if_acted, run_action
from app.widgets.candidates import count_text
from app.widgets.trail_list import Actions, Tag, TrailRow, trail_list
from authoring.anchors.resolve import items_called
from authoring.errors import OutsideError
from authoring.evidence.quote_edits import add_own_clue
from authoring.inversion.funnel import Funnel
from authoring.inversion.problems import only_confirms
from authoring.questions.editing import change
from authoring.rules.gate.evidence import least_cited_part
from authoring.rules.text.words import fold
from authoring.rules.trail import clues, nodes
from authoring.rules.trail.links import page_citations, remove_link
from authoring.rules.trail.patterns import uncounted_clues
from authoring.rules.trail.question_text import delete_clue, reword_clue, say_clue
from authoring.rules.trail.stretches import is_on_graph, stretch_of, words_of
from authoring.rules.trail.tree import links_in_no_clue, trail_tree
from schemas.draft import Draft
from schemas.graph import Item
from schemas.trail import Clue, Link, Node

_ITEMS_OFFERED = 3
_LONGEST_NAME = 28
_LOOSE = TrailRow("loose", 0, "Other clues", on_select=lambda: None, kind="heading")
"""The heading of the clues that are about no node."""
_UNUSED = TrailRow("unused", 0, "Links that are in no clue", on_select=lambda: None, kind="heading")


@st.fragment(key="trail")
def draw(screen: WriteScreen, counts: Funnel | None) -> None:
    """Draw the trail. Selecting a row draws again only this fragment and the open step."""
    redraw_page_if_acted()
    listing, adding, looking_up = st.container(), st.container(), st.container()
    with looking_up:
        items = _items_for_selected_node(screen)
    tree, rows = trail_tree(screen.draft), []
    listed_nodes = [row.node for row in tree if row.node and not row.node.value]
    for depth, node, clue, number in tree:
        if node:
            rows.append(_node_row(screen, node, depth, items))
        elif clue:
            if not depth and rows and _LOOSE not in rows:
                rows.append(_LOOSE)
            rows.append(_clue_row(screen, clue, depth, number, counts, listed_nodes))
    if links := links_in_no_clue(screen.draft):
        rows += [_UNUSED, *(_link_row(screen, link) for link in links)]
    with listing:
        trail_list(screen.typing_key("trail"), rows, redraws=["trail", "step"])
    with adding:
        _draw_form(screen)


def _items_for_selected_node(screen: WriteScreen) -> list[Item]:
    """Return the graph's items that the selected node may be, if it has not been identified."""
    node = screen.node
    if not node or node.item or node.label in screen.state.not_in_graph.get():
        return []

    def look_up() -> list[Item]:
        try:
            return items_called(*screen.arguments, node.label)[:_ITEMS_OFFERED]
        except OutsideError:
            return []  # Nobody asked for this, and a node does not need an item.

    key = (node.label, screen.view.case.graph)
    return load_in_background("items", key, look_up, "Looking for it in the graph…") or []


def _node_row(screen: WriteScreen, node: Node, depth: int, items: list[Item]) -> TrailRow:
    draft, state = screen.draft, screen.state
    is_answer, is_selected = node.id == draft.answer_node, node == screen.node
    if is_answer:
        tag = Tag("the answer", "info")
    else:
        told = "hidden" if node.hidden else "blurred" if node.blur else "named"
        hint = "Choose how the question tells it"
        tag = Tag(told, "", hint, partial(state.open_blur_choices, node.id))
    explore: Actions = {"Its facts": partial(state.open_facts, node.id)} if node.item else {}
    if not node.value:
        explore["Where else is it mentioned?"] = partial(_find_mentions, screen, node)
    menu = dict(explore)
    if not is_answer:
        menu["Make it the answer"] = screen.edit_callback(clues.choose_answer, node.id)
    menu["Remove from the trail"] = screen.edit_callback(nodes.remove_node, node.id)
    return TrailRow(
        node.id,
        depth,
        node.label,
        on_select=partial(state.select_node, node.id),
        on_text=None if node.value else partial(_edit_text, screen, nodes.rename_node, node.id),
        tags=[tag],
        findings=probes.findings_for(screen, node.id),
        buttons={**explore, **_item_buttons(screen, node, items)} if is_selected else {},
        menu=menu,
        selected=is_selected and not state.selected_clue.get(),
    )


def _item_buttons(screen: WriteScreen, node: Node, items: list[Item]) -> Actions:
    """Return a button for each item that a node may be, and one that turns them all down."""
    buttons: Actions = {}
    for item in items:
        label = f"It is {item.label}, {item.description or item.id}"
        buttons[label] = screen.edit_callback(nodes.identify_node, node.id, item)
    if items:
        turned_down = screen.state.not_in_graph
        buttons["None of these"] = partial(turned_down.set, turned_down.get() | {node.label})
    return buttons


def _find_mentions(screen: WriteScreen, node: Node) -> None:
    screen.state.select_node(node.id)
    screen.state.open_place(Place("mentions", node.label))


def _edit_text(
    screen: WriteScreen, edit: Callable[[Draft, str, str], Draft], part: str, text: str
) -> None:
    change(*screen.arguments, lambda draft: edit(draft, part, text), typing=part)


def _clue_row(
    screen: WriteScreen,
    clue: Clue,
    depth: int,
    number: int,
    counts: Funnel | None,
    listed_nodes: list[Node],
) -> TrailRow:
    draft = screen.draft
    step = counts.steps.get(clue.id) if counts else None
    words = words_of(draft, clue)
    is_reworded = fold(words) not in fold(clue.text)
    is_reworded_fact = clue.links and is_reworded and is_on_graph(draft, clue)
    remarks = [
        f"counted as “{clue.text}”" if is_reworded_fact else "",
        "only confirms the answer" if counts and step and only_confirms(counts, clue.id) else "",
        "narrower than counted" if draft.is_narrower(clue) else "",
        "only partly counted" if step and clue.id in uncounted_clues(draft) else "",
    ]
    tags = [_cited_tag(screen, clue)]
    if step:
        alone, left = count_text(step.alone), count_text(step.so_far)
        hint = f"{alone} fit this clue alone, and {left} fit all the clues up to it."
        if step.without:
            hint += f" Without it, {count_text(step.without)} would fit all the others."
        text = "count unknown" if alone == left == "unknown" else f"{alone} fit, {left} left"
        tags.insert(0, Tag(text, hint=hint))
    if clue.written_by:
        hint = f"{clue.written_by} drafted this clue. The mark stays if you reword it."
        tags.insert(0, Tag("model", hint=hint))
    buttons: Actions = {}
    if clue.kind != "step" and not stretch_of(draft, clue):
        buttons["Put it in the question"] = screen.edit_callback(
            say_clue, clue.id, screen.view.set.language
        )
    if clue.links:
        blur = partial(screen.state.open_blur_choices, clues.far_end(draft, clue).id)
        tags.insert(-1, Tag("blur", "", "Tell it more vaguely, so that more fit", blur))
    return TrailRow(
        clue.id,
        depth,
        words,
        on_select=partial(screen.state.selected_clue.set, clue.id),
        on_text=partial(_edit_text, screen, reword_clue, clue.id),
        kind="clue",
        number=number,
        detail="; ".join(filter(None, remarks)),
        tags=[*probes.tags_beside(screen, clue.id), *tags],
        findings=probes.findings_for(screen, clue.id),
        buttons=buttons,
        menu=_clue_menu(screen, clue, listed_nodes),
        selected=clue.id == screen.state.selected_clue.get(),
    )


def _link_row(screen: WriteScreen, link: Link) -> TrailRow:
    draft = screen.draft
    return TrailRow(
        link.id,
        0,
        draft.says(link),
        on_select=partial(screen.state.select_node, link.object),
        kind="link",
        detail=" ".join(f"“{citation.quote}”" for citation in page_citations(draft, link.id)),
        menu={
            "Make it a clue": screen.edit_callback(clues.add_fact, link.id),
            "Remove the link": screen.edit_callback(remove_link, link.id),
        },
    )


def _cited_tag(screen: WriteScreen, clue: Clue) -> Tag:
    """Return the tag that says whether a clue is cited enough, and opens its evidence."""
    show = partial(screen.state.open_clue, clue.id)
    if not clue.needs_citing:
        return Tag("worked step", "", "It needs no citation: the verifier works it out", show)
    if clue.id not in screen.uncited:
        return Tag("cited", "good", "Show its evidence", show)
    publishers, _ = least_cited_part(screen.view.case, clue)
    needed = screen.view.set.protocol.publishers
    text = f"{publishers} of {needed} publishers" if publishers else "cite it"
    return Tag(text, "warn", "Find evidence for it", show)


def _clue_menu(screen: WriteScreen, clue: Clue, listed_nodes: list[Node]) -> Actions:
    draft, edit = screen.draft, screen.edit_callback
    others = [node for node in listed_nodes if node.id != clue.node]
    menu: Actions = {}
    if clue.kind != "fact":
        menu |= {f"Move to {n.label}": edit(clues.move_clue, clue.id, n.id) for n in others}
    if clue.kind == "sentence" and clue.node:
        ends = [node for node in others if node.id != clue.to]
        menu |= {f"It leads to {n.label}": edit(clues.link_clue, clue.id, n.id) for n in ends}
    if clue.to:
        menu["It leads to nothing else"] = edit(clues.link_clue, clue.id, None)
    elif clue.kind == "sentence" and not draft.citations_of(clue.id):
        menu["Make it a worked step"] = edit(clues.make_step, clue.id)
    elif clue.kind == "step":
        menu["Make it a clue to cite"] = edit(clues.make_sentence, clue.id)
    menu["Not a clue, but keep its words"] = edit(clues.remove_clue, clue.id)
    menu["Remove it and its words"] = edit(delete_clue, clue.id)
    return menu


def _draw_form(screen: WriteScreen) -> None:
    """Draw the box that adds a clue about the selected node, or a name to hide."""
    key, node = screen.state.key("new clue"), screen.node

    def add_clue() -> None:
        screen.apply(add_own_clue, st.session_state[key], screen.node_id)

    def add_name() -> None:
        name = st.session_state[key]
        added = nodes.node_named(screen.apply(nodes.add_node, name), name)
        screen.state.select_node(added.id if added else None)

    about = f" about {node.label[:_LONGEST_NAME]}" if node else ""
    with st.form("clue", border=False), st.container(horizontal=True, gap="xsmall", wrap=False):
        st.text_input(
            "A clue in your own words",
            key=key,
            placeholder=f"A clue{about}, or a name",
            label_visibility="collapsed",
            persist_state="session",
        )
        for label, add in (("Add clue", add_clue), ("Add hidden name", add_name)):
            st.form_submit_button(label, on_click=run_action, args=[add, "", (key,)])
