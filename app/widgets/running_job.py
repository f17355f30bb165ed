"""The line that shows how far a set's job has got, with the button that stops it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import run_action, watch_progress
from authoring.jobs.definitions import Job


def draw_running_job(
    context: PageContext,
    job: Job[...],
    remark: str = "You may leave.",
    subject: str = "",
    is_page_current: Callable[[], bool] = lambda: True,
) -> None:
    """Draw the progress of a job about `subject`, or else about the chosen set.

    The page is run again when the job ends, or when `is_page_current` returns False.
    """
    about = (job, context.actor, subject or context.set.name)
    progress = partial(context.jobs.progress, *about)
    stop = partial(context.jobs.request_stop, *about)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.button(
            "Stop",
            key=f"stop_{job.name}{subject}",
            on_click=run_action,
            args=[stop, "Nothing more will be started. What is done is kept."],
        )
        watch_progress(
            lambda: progress().running and is_page_current(),
            lambda: f"{progress().summary} {remark}",
        )
