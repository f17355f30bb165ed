"""This module draws step 1, Anchor, in which the author turns a seed fact into one graph item."""

from functools import partial

import streamlit as st

from app.screens.write import video
from app.screens.write.screen import WriteScreen
from app.widgets.actions import load_in_background, start_in_background, text_form
from app.widgets.lists import draw_items
from app.widgets.text import html, note
from authoring.anchors.resolve import resolve
from authoring.anchors.seed import anchor_on
from authoring.practice.samples import SEEDS
from schemas.graph import Item


def draw(screen: WriteScreen) -> None:
    context, draft = screen.context, screen.draft
    if draft.video:
        video.draw(screen, draft.video)
        return
    if context.set.protocol.anchor == "video" or st.toggle("Start from a video"):
        video.draw_choice(screen)
        return
    if node := draft.anchor_node:
        description = node.description if node.item else "not in the graph"
        html(
            '<div>The anchor is <b>{}</b> <span class="note">{}</span></div>',
            node.label,
            description,
        )
        if draft.links or draft.clues:
            note("Choosing another starts the trail afresh. History keeps the old one.")
    seed = st.text_input(
        "Seed fact",
        key=screen.state.seed.key,
        placeholder="A name, a sentence, or a Wikipedia or Wikidata address. Then press Enter.",
        persist_state="session",
    )
    if not seed.strip():
        if context.workspace.settings.practice:
            note("Start from somebody obscure. Try one of these:")
            with st.container(horizontal=True, gap="xsmall"):
                for name in SEEDS:
                    st.button(name, size="medium", on_click=partial(screen.state.seed.set, name))
        else:
            note("Start from somebody or something obscure: the famous are easy to find.")
        return

    def choose_anchor(choice: Item | str) -> None:
        set_anchor = partial(anchor_on, *screen.arguments, seed, choice)
        start_in_background("Reading its facts…", set_anchor, lambda _: screen.state.open_facts())

    work = partial(resolve, context.workspace, context.actor, seed, context.set.name)
    key = (seed, screen.view.case.graph)
    items = load_in_background("resolve", key, work, "Looking it up…", screen.offer_practice)
    if items == []:
        note(f"Nothing in {context.workspace.graph.name} has that name. Try another spelling.")
    draw_items(items or [], choose_anchor, height=380)
    with st.expander("The graph lacks it", type="compact"):
        text_form(screen.state.key("lacks"), "Use it anyway", {"Its name": ""}, choose_anchor)
