"""This module draws the one form that asks for drafts, from the co-author or from the graph."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import run_action, start_in_background
from app.widgets.running_job import draw_running_job
from app.widgets.text import heading, html, note
from authoring.anchors.subject_pool import count_free_subjects
from authoring.coauthor.batches import PRACTICE_WORDS, plan_batch
from authoring.coauthor.model import has_co_author, is_stand_in
from authoring.drafting.batch_job import progress_of_drafts
from authoring.drafting.batches import STARTING_POINTS, TOO_FEW_FOUND
from authoring.errors import InputError
from authoring.jobs.definitions import ADD_DRAFTS, DRAFT_BATCH
from authoring.rules.text.words import pluralise
from schemas.sets import OTHER_TOPIC

TITLE = "Draft with the co-author"
_MOST_AT_ONCE, _USUAL_COUNT = 100, 3
_WORDS, _TOPIC, _POOL, _DOCUMENTS, _GRAPH = _STARTS = (
    "A few words",
    "A topic",
    "The pool",
    "My documents",
    "The graph alone",
)
_ABOUT_KEY, _TOPIC_KEY, _FILES_KEY, _COUNT_KEY = (
    f"drafts {name}" for name in ("about", "topic", "files", "wanted")
)


def draw(context: PageContext, *, is_busy: bool) -> None:
    """Draw the form. `is_busy` means that a batch which this person asked for is still running."""
    can_draft = has_co_author(context.workspace)
    heading(TITLE)
    default = _WORDS if can_draft else _GRAPH
    start = st.segmented_control(
        "Start from",
        _STARTS,
        default=default,
        required=True,
        key="drafts from",
        label_visibility="collapsed",
    )
    if start == _GRAPH:
        _draw_from_graph(context)
    elif can_draft:
        _draw_for_co_author(context, start or default, is_busy=is_busy)
    else:
        note("No model is the co-author yet. A lead can choose one in Settings.")


def _draw_for_co_author(context: PageContext, start: str, *, is_busy: bool) -> None:
    with (
        st.form("batch", border=False),
        st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False),
    ):
        if start == _WORDS:
            example = "lighthouse keepers, or the address of a page"
            example = PRACTICE_WORDS if context.workspace.settings.practice else example
            st.text_input("What about?", key=_ABOUT_KEY, placeholder=example)
        elif start == _TOPIC:
            topics = [topic for topic in context.set.topics if topic != OTHER_TOPIC]
            st.selectbox("Topic", topics, key=_TOPIC_KEY)
        elif start == _DOCUMENTS:
            st.file_uploader("Documents", accept_multiple_files=True, key=_FILES_KEY)
        else:
            free = count_free_subjects(context.workspace, context.actor, context.set.name)
            html(
                "<div>The pool has {}. After those come the topics that are short.</div>",
                pluralise(sum(free.values()), "free subject"),
            )
        st.number_input("How many", 1, _MOST_AT_ONCE, _USUAL_COUNT, key=_COUNT_KEY, width=140)
        st.form_submit_button(
            "Draft",
            type="primary",
            disabled=is_busy,
            on_click=run_action,
            args=[partial(_start_batch, context, start)],
        )
    stand_in = "In practice, simple rules stand in for a model. " * is_stand_in(context.workspace)
    note(
        f"{stand_in}Asking shows you no answer. But if you give the page, the document or the "
        "subject's name, you can never attempt that question blind."
    )


def _start_batch(context: PageContext, start: str) -> None:
    """Plan a batch from what the form holds, and hand it to a worker."""
    about, uploads = "", []
    if start == _DOCUMENTS:
        if not (uploads := [(file.name, file.getvalue()) for file in st.session_state[_FILES_KEY]]):
            raise InputError("Upload the documents that the questions are to be about.")
    elif start != _POOL:
        about = st.session_state[_ABOUT_KEY if start == _WORDS else _TOPIC_KEY] or ""
        if not about.strip():
            raise InputError("Say what the questions are to be about.")
    count, jobs = st.session_state[_COUNT_KEY], context.jobs
    scope = (context.workspace, context.actor, context.set.name)

    def begin() -> None:
        batch_id = plan_batch(*scope, count, about=about, uploads=uploads)
        jobs.enqueue(DRAFT_BATCH, context.actor, batch_id)

    start_in_background("Starting…", begin, lambda _: None)


def _draw_from_graph(context: PageContext) -> None:
    """Draw the form for drafts that no model writes, or its progress, and what it last added."""
    job = context.jobs.progress(ADD_DRAFTS, context.actor, context.set.name)

    def start() -> None:
        count = st.session_state[_COUNT_KEY]
        context.jobs.enqueue(ADD_DRAFTS, context.actor, context.set.name, count)

    note(f"These need no model, and go straight to My questions. {STARTING_POINTS}")
    if job.running:
        draw_running_job(context, ADD_DRAFTS, "They go to whoever asked. You may leave.")
        return
    with (
        st.form("drafts", border=False),
        st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"),
    ):
        st.number_input("How many", 1, _MOST_AT_ONCE, _USUAL_COUNT, key=_COUNT_KEY, width=140)
        st.form_submit_button("Add drafts", on_click=run_action, args=[start])
    last = progress_of_drafts(context.workspace, context.actor, context.set.name)
    if last.total:
        shortfall = TOO_FEW_FOUND if last.done < last.total and not job.problem else ""
        note(f"The set's last run added {last.done:,} of {last.total:,}. {shortfall}".strip())
    if job.problem:
        html('<div class="problem advice">{}</div>', job.problem)
