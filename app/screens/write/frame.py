"""This module lays out the Write screen: the question and its trail, and one step."""

from functools import partial
from typing import get_args

import streamlit as st

from app.context import PageContext, go_to_screen
from app.screens.write import (
    anchor,
    check,
    evidence,
    invert,
    question,
    subjects,
    toolbar,
)
from app.screens.write.coauthor import asking, pane
from app.screens.write.inbox import frame as inbox
from app.screens.write.inbox import reading, request_form
from app.screens.write.screen import WriteScreen
from app.widgets.actions import redraw_page_if_acted, run_action, set_state
from app.widgets.catching_up import without_waiting
from app.widgets.inbox_button import INBOX_TAB, inbox_button
from app.widgets.lists import draw_questions, new_question_button
from app.widgets.tabs import pick_tab
from app.widgets.text import note
from authoring.jobs.definitions import CHECK_QUESTION, PROBE_QUESTION
from authoring.people.permissions import Action
from authoring.questions.guidance import WriteStep, next_step
from authoring.questions.lists import Filter, find_questions
from authoring.questions.views import has_seen, show
from authoring.store.tables import NO_AUTHOR

_STEPS = dict(
    zip(get_args(WriteStep), (anchor.draw, evidence.draw, invert.draw, check.draw), strict=True)
)


def draw(context: PageContext) -> None:
    """Draw the question that the address names, or else the list of the person's own questions."""
    if draft_id := st.query_params.get("draft"):
        reading.draw(context, draft_id)
        return
    if not (question_id := st.query_params.get("q")):
        _draw_lists(context)
        return
    if not has_seen(context.workspace, context.actor, question_id):
        st.warning("Once you have seen this question's answer, you can never attempt it blind.")
        reveal = partial(show, context.workspace, context.actor, question_id)
        with st.container(horizontal=True, gap="xsmall"):
            st.button("Show it to me", on_click=run_action, args=[reveal])
            st.button("Back to Questions", on_click=go_to_screen, args=["questions"])
        return
    # The job's progress is read before the question. The other way round, a job that ended in
    # between would leave the page out of date.
    progress = context.jobs.progress(CHECK_QUESTION, context.actor, question_id)
    probing = context.jobs.progress(PROBE_QUESTION, context.actor, question_id)
    view = show(context.workspace, context.actor, question_id, working=True)
    if view.author == NO_AUTHOR:
        go_to_screen("write", draft=question_id)
        st.rerun()
    if Action.WRITE not in view.may:
        go_to_screen("verify", q=question_id)
        st.rerun()
    context.switch_to_set(view.set.name)
    screen = WriteScreen(context, view, progress, probing)
    if not screen.state.step.get():
        screen.state.step.set(next_step(view).step)
    left, right = st.columns([9, 10], gap="medium")
    with left, st.container(gap="xsmall", key="trail"):
        toolbar.draw(screen)
        question.draw(screen)
    with right, st.container(key="step-frame"):
        _draw_step(screen)


@st.fragment(key="step")
def _draw_step(screen: WriteScreen) -> None:
    """Draw the row of steps, which ends with the co-author, and the open one.

    This is a fragment, so that a click that changes nothing on the left does not draw that again.
    """
    redraw_page_if_acted()
    step = screen.state.step.get() or "Anchor"
    with st.container(key="step", gap="xsmall"):
        with st.container(horizontal=True, gap=None, key="steps", wrap=False):
            for number, name in enumerate(_STEPS, 1):
                st.button(
                    f"{number} {name}",
                    key=f"step {name}",
                    type="primary" if name == step else "secondary",
                    on_click=partial(screen.state.step.set, name),
                    width="stretch",
                )
            st.button(
                "Co-author",
                key="step Co-author",
                icon=asking.ICON,
                type="primary" if step == "Co-author" else "secondary",
                on_click=partial(screen.state.step.set, "Co-author"),
                width="stretch",
            )
        _STEPS.get(step, pane.draw)(screen)


def _draw_lists(context: PageContext) -> None:
    st.title("Write")
    if not context.may(Action.WRITE):
        st.info("Writing takes the role of author, which a lead can give you in Settings.")
        return
    tabs = {"My questions": _draw_own_questions, INBOX_TAB: inbox.draw}
    if context.set.protocol.anchor != "video":
        tabs["Pool of subjects"] = subjects.draw_pool
    tabs[pick_tab(tabs, "list")](context)


def _draw_own_questions(context: PageContext) -> None:
    open_inbox = partial(set_state, list=INBOX_TAB)
    with st.container(horizontal=True, gap="xsmall"):
        new_question_button(context)
        st.button(request_form.TITLE, on_click=open_inbox)
        inbox_button(context, open_inbox)
    with without_waiting(context):
        own = find_questions(
            context.workspace, context.actor, context.set.name, Filter(author=context.actor.name)
        )
    draw_questions("My questions", own.questions, authors=False)
    if (more := own.total - len(own.questions)) > 0:
        note(f"And {more:,} more, under Questions.")
    elif not own.total:
        note("You have no questions yet. Start one from a fact, a document or a video.")
