"""This module lets a chat product be the co-author: it copies a brief, and takes the reply."""

from functools import partial

import streamlit as st

from app.screens.write.coauthor.asking import TASK_WORDS, task_for, typed_kind
from app.screens.write.screen import WriteScreen
from app.screens.write.state import SessionValue
from app.widgets.actions import set_state, start_in_background
from app.widgets.copy import copyable_text
from app.widgets.text import heading, html, note
from authoring.coauthor.by_hand import Brief, copy_brief, paste_proposal
from authoring.coauthor.proposals import missing_for
from authoring.coauthor.tasks import TaskKind
from authoring.rules.text.words import join_with_and

_TYPED = {
    "instruction": ("What should it do?", "Use the obituary, and drop the school"),
    "draft": ("What is the question about?", "A few words on its subject"),
}


def draw(screen: WriteScreen, *, is_only_way: bool) -> None:
    """Draw the two steps. `is_only_way` is true if no model is the co-author."""
    with st.container(key="co-author-by-hand", gap="xsmall"):
        if is_only_way:
            html('<div class="card-title">{}</div>', "Any chat product can be your co-author")
            note(
                "Every quote in its reply is checked against its source, and nothing changes until "
                "you take it. To skip the copying, a lead can choose a model in Settings."
            )
        _draw_brief(screen, is_only_way=is_only_way)
        _draw_reply_form(screen)


def _draw_brief(screen: WriteScreen, *, is_only_way: bool) -> None:
    state = screen.state
    brief = SessionValue[Brief | None](state.key("brief"), None)
    is_new = SessionValue(state.key("brief is new"), default=False)
    missing = SessionValue(state.key("brief lacks"), "")
    details_key = state.key("brief details")
    kinds: list[TaskKind] = [typed_kind(screen), "clues", "hops", "wording", "split", "harden"]

    def keep(made: Brief) -> None:
        brief.set(made)
        is_new.set(True)

    def make() -> None:
        chosen = st.session_state[state.key("brief task")]
        details = st.session_state.get(details_key, "") if chosen in _TYPED else ""
        task = task_for(screen, chosen, details)
        brief.set(None)
        missing.set(missing_for(task, screen.draft))
        if not missing.get():
            work = partial(copy_brief, *screen.arguments, task)
            start_in_background("Writing the brief…", work, keep)

    heading("1 · Give it a brief")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        kind = st.selectbox(
            "Its task",
            kinds,
            key=state.key("brief task"),
            format_func=lambda kind: TASK_WORDS[kind].button,
            label_visibility="collapsed",
            width=170,
        )
        if kind in _TYPED:
            label, example = _TYPED[kind]
            st.text_input(
                label,
                key=details_key,
                placeholder=example,
                label_visibility="collapsed",
                persist_state="session",
            )
        else:
            note(
                "Makes one edit where it gives way." if kind == "harden" else TASK_WORDS[kind].about
            )
        st.button(
            "Copy a brief",
            icon=":material/content_copy:",
            type="primary" if is_only_way and not brief.get() else "secondary",
            on_click=make,
        )
    # One container holds what comes and goes, so that the form below it is never rebuilt.
    with st.container(gap="xsmall"):
        if made := brief.get():
            copyable_text(made.text, at_once=is_new.pop())
        if missing.get():
            html('<div class="problem">{}</div>', missing.get())
        if made and not made.has_sources:
            note("No source's text is in this brief, so use a chat product that can search.")
        if limits := screen.view.set.service_limits:
            html(
                '<div class="problem advice">This set keeps its answers from {}. Backtrail cannot '
                "see where you paste a brief, so ask a lead before you copy one.</div>",
                join_with_and(sorted(limits)),
            )
        note(
            "A brief holds your answer and any saved sources, so copying one is recorded. Paste it "
            "in a new chat, with training off."
        )


def _draw_reply_form(screen: WriteScreen) -> None:
    state = screen.state
    product_key, reply_key = state.key("brief product"), state.key("brief reply")

    def check() -> None:
        product, reply = st.session_state[product_key], st.session_state[reply_key]
        work = partial(paste_proposal, *screen.arguments, product, reply)
        start_in_background("Checking the reply against its sources…", work, show_proposal)

    def show_proposal(_: None) -> None:
        set_state(**{reply_key: "", state.key("section by hand"): False})
        state.asked.set(None)
        state.open_co_author(hardening=False)

    heading("2 · Paste its reply")
    with st.form(state.key("pasted proposal"), border=False), st.container(gap="xsmall"):
        st.text_area(
            "Its whole reply",
            key=reply_key,
            placeholder="Its whole reply",
            label_visibility="collapsed",
            height=130,
            persist_state="session",
        )
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            st.text_input(
                "Chat product",
                key=product_key,
                placeholder="The chat product's name and version",
                label_visibility="collapsed",
                persist_state="session",
            )
            st.form_submit_button("Check the reply", on_click=check)
