"""The line that shows how far a set's job has got, with the button that stops it."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import run_action, watch_progress
from authoring.jobs.definitions import Job


def draw_running_job(context: PageContext, job: Job[...], remark: str = "You may leave.") -> None:
    """Draw the progress of a job about the chosen set, and rerun the page when the job ends."""
    about = (job, context.actor, context.set.name)
    progress = partial(context.jobs.progress, *about)
    stop = partial(context.jobs.request_stop, *about)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.button(
            "Stop",
            key=f"stop_{job.name}",
            on_click=run_action,
            args=[stop, "Nothing more will be started. What is done is kept."],
        )
        watch_progress(lambda: progress().running, lambda: f"{progress().summary} {remark}")
