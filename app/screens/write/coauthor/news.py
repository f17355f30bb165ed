"""This module says, beside the next task, that the co-author is at work or has a result."""

from functools import partial

import streamlit as st

from app.screens.write.screen import WriteScreen
from app.widgets.actions import watch_progress
from app.widgets.text import html
from authoring.coauthor.proposals import proposal_stage
from authoring.jobs.definitions import HARDEN_QUESTION, PROPOSE, Job
from authoring.rules.coauthor.rounds import latest_hardening


def draw(screen: WriteScreen) -> None:
    """Draw a line for each kind of work. The queue is asked only about work that has not ended."""
    run = latest_hardening(screen.view.case, screen.context.actor.name)
    if run and run.is_awaited:
        if not run.outcome and _is_running(screen, HARDEN_QUESTION):
            _draw_line(screen, HARDEN_QUESTION, "Hardening is under way", is_running=True)
        else:
            _draw_line(screen, HARDEN_QUESTION, "Hardening has ended, and its result is waiting.")
    is_asked, is_waiting = proposal_stage(*screen.arguments)
    if is_asked:
        if _is_running(screen, PROPOSE):
            _draw_line(screen, PROPOSE, "The co-author is at work", is_running=True)
            return
        is_asked, is_waiting = proposal_stage(*screen.arguments)  # It may have ended just now.
    if is_waiting:
        _draw_line(screen, PROPOSE, "The co-author's proposal is waiting.")
    elif is_asked and screen.state.asked.get():
        _draw_line(screen, PROPOSE, "The co-author stopped without a proposal.")


def next_task(screen: WriteScreen) -> str:
    """Return what to do about a proposal that is being drafted or is waiting, or "" if none is."""
    is_asked, is_waiting = proposal_stage(*screen.arguments)
    if is_asked and _is_running(screen, PROPOSE):
        return "Wait for the co-author's proposal."
    return "Read the co-author's proposal, then take it or leave it." if is_waiting else ""


def _is_running(screen: WriteScreen, job: Job[...]) -> bool:
    return screen.context.jobs.progress(job, screen.context.actor, screen.view.id).running


def _draw_line(screen: WriteScreen, job: Job[...], text: str, *, is_running: bool = False) -> None:
    def show() -> None:
        if job is PROPOSE and not is_running:
            screen.state.asked.set(None)
        screen.state.open_co_author(hardening=job is HARDEN_QUESTION)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        with st.container():
            if is_running:
                watch_progress(partial(_is_running, screen, job), text)
            else:
                html('<div role="status">{}</div>', text)
        st.button("Show", key=f"co-author-show-{job.name}", size="small", on_click=show)
