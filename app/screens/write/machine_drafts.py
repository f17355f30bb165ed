"""This module draws the part of Write's list of questions that asks for machine drafts."""

import streamlit as st

from app.context import PageContext
from app.widgets.actions import run_action, set_state
from app.widgets.running_job import draw_running_job
from app.widgets.text import html, note
from authoring.drafting.batch_job import progress_of_drafts
from authoring.drafting.batches import STARTING_POINTS, TOO_FEW_FOUND
from authoring.jobs.definitions import ADD_DRAFTS

_MOST_AT_ONCE = 100


def draw(context: PageContext) -> None:
    """Draw the form that asks for drafts, or the progress of the job, and what it last added.

    Call this before reading the list of questions, which then has whatever an ended job added.
    """
    job = context.jobs.progress(ADD_DRAFTS, context.actor, context.set.name)
    if job.running:
        set_state(watched_drafts=True)  # The fold then stays open, and shows how the job ended.
    with st.expander("Draft questions from the graph", "watched_drafts" in st.session_state):
        note(f"Backtrail tries little-known subjects first. {STARTING_POINTS}")
        if job.running:
            draw_running_job(context, ADD_DRAFTS, "They go to whoever asked. You may leave.")
            return
        _draw_form(context)
        last = progress_of_drafts(context.workspace, context.actor, context.set.name)
        if last.total:
            shortfall = TOO_FEW_FOUND if last.done < last.total and not job.problem else ""
            note(f"The set's last run added {last.done:,} of {last.total:,}. {shortfall}".strip())
        if job.problem:
            html('<div class="problem advice">{}</div>', job.problem)


def _draw_form(context: PageContext) -> None:
    def start() -> None:
        count = st.session_state["drafts wanted"]
        context.jobs.enqueue(ADD_DRAFTS, context.actor, context.set.name, count)

    with (
        st.form("drafts", border=False),
        st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"),
    ):
        st.number_input("How many", 1, _MOST_AT_ONCE, 5, key="drafts wanted", width=140)
        st.form_submit_button("Add drafts", on_click=run_action, args=[start])
