"""This module draws where a saved source is from, with ways to correct, re-save or archive it."""

from functools import partial
from typing import get_args

import streamlit as st

from app.screens.write.screen import WriteScreen
from app.widgets.actions import start_in_background
from app.widgets.evidence import draw_saved_copy, provenance
from app.widgets.stored_fields import stored_field
from app.widgets.text import escape_markdown, note
from authoring.evidence.publishers import explain_publisher
from authoring.evidence.sources import archive_publicly, correct_source, save_page
from schemas.sources import Access, Modality, Source


def draw(screen: WriteScreen, source: Source) -> None:
    note(provenance(screen.view.case, source))
    if source.final_url.startswith("http"):
        note(explain_publisher(source.final_url))
    _draw_corrections(screen, source)
    if source.modality == "text":
        draw_saved_copy(screen.context, screen.view.id, source)
    if source.format == "HTML" and source.via == "fetch":
        save_rendered = partial(save_page, *screen.arguments, source.url, render=True)
        st.button(
            "Text missing? Save it through a browser",
            on_click=start_in_background,
            args=[
                "Opening it in a browser…",
                save_rendered,
                lambda saved: screen.state.open_source(saved.id),
            ],
        )
    if source.via in ("fetch", "browser"):
        note("The Wayback Machine's copy is public, and shows that somebody wanted this page.")
        st.button(
            "Make a public copy",
            on_click=start_in_background,
            args=[
                "Asking the archive…",
                partial(archive_publicly, *screen.arguments, source),
                lambda url: st.toast(escape_markdown(url)),
            ],
        )


def _draw_corrections(screen: WriteScreen, source: Source) -> None:
    """Draw the source's modality and kind of access, which the author may correct."""
    current = source.correction or source
    correct = partial(screen.apply, correct_source, source.id)
    with st.container(horizontal=True, gap="xsmall"):
        stored_field(
            st.selectbox,
            "The evidence is",
            current.modality,
            lambda modality: correct(modality, current.access),
            key=screen.state.key(f"modality {source.id}"),
            options=get_args(Modality),
        )
        stored_field(
            st.selectbox,
            "It is reached by",
            current.access,
            lambda access: correct(current.modality, access),
            key=screen.state.key(f"access {source.id}"),
            options=get_args(Access),
        )
    if source.correction:
        note("Your correction counts once a verifier ticks it.")
