"""This module draws step 1, Anchor, with the ways to start a question."""

from functools import partial

import streamlit as st

from app.screens.write import finished, sources, subjects, video
from app.screens.write.screen import WriteScreen
from app.screens.write.state import Start
from app.widgets.actions import load_in_background, start_in_background, text_form
from app.widgets.lists import draw_items
from app.widgets.text import heading, html, note
from authoring.anchors.resolve import resolve
from authoring.anchors.seed import anchor_on
from authoring.practice.samples import SEEDS
from schemas.graph import Item

_OTHER_STARTS: dict[Start, tuple[str, str, str]] = {
    "subject": (
        "Find a subject",
        "travel_explore",
        "Browse little-known people and things by kind, occupation, country and period.",
    ),
    "document": (
        "A document",
        "description",
        "A local paper, a PDF or a table. Models know Wikipedia, so hard questions start here.",
    ),
    "video": ("A video", "movie", "Its picture and its sound together point to one thing."),
    "finished": (
        "A finished question",
        "content_paste",
        "Paste a question or an outline, drop its sources, and accept a passage for each clue.",
    ),
}


def draw(screen: WriteScreen) -> None:
    start = screen.state.start.get()
    if screen.draft.video:
        video.draw(screen, screen.draft.video)
    elif screen.context.set.protocol.anchor == "video":
        video.draw_choice(screen)
    elif start == "fact":
        _draw_seed(screen)
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            label = _OTHER_STARTS[start][0]
            heading(label if start == "subject" else f"Start from {label}")
            st.button("Back", size="medium", on_click=partial(screen.state.start.set, "fact"))
        draw_start = {
            "subject": subjects.draw_finder,
            "document": sources.draw_first_document,
            "video": video.draw_choice,
            "finished": finished.draw,
        }
        draw_start[start](screen)


def _draw_seed(screen: WriteScreen) -> None:
    """Draw the box for a seed fact, with its candidates or else the other ways to start."""
    context = screen.context
    if node := screen.draft.anchor_node:
        html(
            '<div>The anchor is <b>{}</b> <span class="note">{}</span></div>',
            node.label,
            node.description if node.item else "not in the graph",
        )
        note("If you choose another, whatever you have written or cited stays.")
    heading("Start from a fact")
    seed = st.text_input(
        "Seed fact",
        key=screen.state.seed.key,
        placeholder="A name, a sentence, or a Wikipedia or Wikidata address. Then press Enter.",
        label_visibility="collapsed",
        persist_state="session",
    )
    if seed.strip():
        _draw_candidates(screen, seed)
    elif context.workspace.settings.practice:
        note("Start from somebody obscure. Try one of these:")
        with st.container(horizontal=True, gap="xsmall"):
            for name in SEEDS:
                st.button(name, size="medium", on_click=partial(screen.state.seed.set, name))
    else:
        note("Start from somebody or something obscure: the famous are easy to find.")
    st.space("xsmall")
    heading("Other ways to start")
    for start, (label, icon, remark) in _OTHER_STARTS.items():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            choose = partial(screen.state.start.set, start)
            st.button(label, icon=f":material/{icon}:", on_click=choose, width=200)
            note(remark)
    subjects.draw_claims(screen)


def _draw_candidates(screen: WriteScreen, seed: str) -> None:
    context = screen.context

    def choose_anchor(choice: Item | str) -> None:
        set_anchor = partial(anchor_on, *screen.arguments, seed, choice)
        start_in_background("Reading its facts…", set_anchor, lambda _: open_evidence())

    def open_evidence() -> None:
        screen.state.open_facts(None)

    work = partial(resolve, context.workspace, context.actor, seed, context.set.name)
    key = (seed, screen.view.case.graph)
    items = load_in_background("resolve", key, work, "Looking it up…", screen.offer_practice)
    if items == []:
        note(f"Nothing in {context.workspace.graph.name} has that name. Try another spelling.")
    draw_items(items or [], choose_anchor)
    with st.expander("The graph lacks it", type="compact"):
        text_form(screen.state.key("lacks"), "Use it anyway", {"Its name": ""}, choose_anchor)
