"""This module draws the row above the question: its stage and topic, Undo, and History."""

from functools import partial

import streamlit as st

from app.screens.write.history import draw_wordings
from app.screens.write.screen import WriteScreen
from app.widgets.actions import run_action
from app.widgets.stored_fields import stored_field
from app.widgets.text import html, note, status_tag
from authoring.checks.decisions import retire
from authoring.questions.editing import discard, save
from authoring.questions.undo import redo, undo
from schemas.draft import Draft


def draw(screen: WriteScreen) -> None:
    view, draft = screen.view, screen.draft
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        html("{}", status_tag(view.stage))
        stored_field(
            st.selectbox,
            "Topic",
            draft.topic,
            lambda topic: screen.apply(Draft.but, topic=topic),
            key=screen.state.key("topic"),
            options=dict.fromkeys((*view.set.topics, draft.topic)),
            format_func=lambda topic: f"Topic: {topic}",
            label_visibility="collapsed",
            width=215,
        )
        for label, step, can in (("Undo", undo, view.can_undo), ("Redo", redo, view.can_redo)):
            st.button(
                label,
                icon=f":material/{label.lower()}:",
                type="tertiary",
                disabled=not can,
                on_click=run_action,
                args=[partial(step, *screen.arguments)],
            )
        popover = st.popover(
            "History", key=screen.state.key("history"), on_change="rerun", type="tertiary"
        )
        if popover.open:
            with popover:
                _draw_history(screen)
    if view.conflict:
        st.warning("Somebody saved this question while you were editing. Your work is kept.")
        with st.container(horizontal=True):
            keep_mine = partial(save, *screen.arguments, overwrite=True)
            st.button("Keep my version", on_click=run_action, args=[keep_mine])
            st.button(
                "Take theirs", on_click=run_action, args=[partial(discard, *screen.arguments)]
            )


def _draw_history(screen: WriteScreen) -> None:
    """Draw buttons to save a revision or retire the question, and then each of its wordings."""
    retired = screen.view.stage == "retired"
    with st.container(horizontal=True):
        save_revision = partial(save, *screen.arguments)
        st.button(
            "Save a revision",
            on_click=run_action,
            args=[save_revision],
            disabled=not screen.view.unsaved,
        )
        st.button(
            "Bring it back" if retired else "Retire the question",
            on_click=run_action,
            args=[partial(retire, *screen.arguments, retired=not retired)],
        )
    with st.container(width=680, gap="xsmall"):
        note("Your typing is always kept. Running checks or sending to review makes a revision.")
        draw_wordings(screen)
