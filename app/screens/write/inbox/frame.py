"""This module lays out the Inbox tab: the form, the waiting drafts' topics, and the figures."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.screens.write.inbox import batch_progress, reading, request_form
from app.widgets.actions import run_action, watch_progress
from app.widgets.lists import draw_questions
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.coauthor.batch_figures import latest_batch, show_batch
from authoring.coauthor.inbox_claims import WaitingDraft, list_inbox
from authoring.jobs.definitions import CHECK_QUESTION, DRAFT_BATCH
from authoring.questions.lists import Filter, find_questions

_MOST_LISTED = 50


def draw(context: PageContext) -> None:
    scope = (context.workspace, context.actor, context.set.name)
    latest, own = latest_batch(*scope), latest_batch(*scope, person=context.actor.name)
    # The jobs are read before what they make. The other way round, one that ended in between would
    # leave the page out of date.
    jobs = {
        batch.id: context.jobs.progress(DRAFT_BATCH, context.actor, batch.id)
        for batch in (own, latest)
        if batch
    }
    batches = {
        batch_id: show_batch(context.workspace, context.actor, batch_id) for batch_id in jobs
    }
    with st.container(border=True, gap="xsmall"):
        request_form.draw(context, is_busy=bool(own and jobs[own.id].running))
        for batch_id, batch in batches.items():
            batch_progress.draw_batch(context, batch, jobs[batch_id])
    with st.container(gap="xsmall"):
        _draw_last_taken(context)
    left, right = st.columns([3, 2], gap="large")
    with left, st.container(gap="xsmall"):
        _draw_waiting(context, list_inbox(*scope))
    if latest:
        with right, st.container(gap="xsmall"):
            batch_progress.draw_figures(context, batches[latest.id])


def _draw_waiting(context: PageContext, waiting: list[WaitingDraft]) -> None:
    """Offer the next draft, and list each one's topic. Nothing is opened unasked."""
    heading(f"Inbox ({len(waiting):,})")
    if not waiting:
        note("No draft is waiting. Those that survive the co-author's tests will be listed here.")
        return
    if free := [draft for draft in waiting if draft.is_open_to(context.actor)]:
        offered = min(free, key=_turn_of)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button(
                "Open the next draft",
                type="primary",
                shortcut="n",
                on_click=run_action,
                args=[partial(reading.open_and_show, context, offered.id)],
            )
            note(reading.EXPOSURE_WARNING)
    rows = [_row_for(context, draft) for draft in waiting[:_MOST_LISTED]]
    table("Inbox", rows, ["Topic", "Came", "Being read by"])
    if len(waiting) > _MOST_LISTED:
        note(f"And {len(waiting) - _MOST_LISTED:,} more.")


def _turn_of(draft: WaitingDraft) -> tuple[bool, bool]:
    """Return a key that puts first a draft which is held, and last one just given back."""
    return not draft.held_by, draft.id in st.session_state.get(reading.GIVEN_BACK, ())


def _row_for(context: PageContext, draft: WaitingDraft) -> Row:
    open_it = partial(reading.open_and_show, context, draft.id)
    return Row(
        draft.topic,
        cells=[Cell(f"{draft.arrived_at:%d %b, %H:%M} UTC"), Cell(draft.held_by)],
        actions={"Open": open_it} if draft.is_open_to(context.actor) else {},
        id=draft.id,
    )


def _draw_last_taken(context: PageContext) -> None:
    """Show the question that the person has just taken, on its way through the checks."""
    if not (question_id := st.session_state.get(reading.LAST_TAKEN)):
        return
    progress = partial(context.jobs.progress, CHECK_QUESTION, context.actor, question_id)
    job, only = progress(), Filter(ids=(question_id,))
    found = find_questions(context.workspace, context.actor, context.set.name, only)
    heading("Just taken")
    draw_questions("Just taken", found.questions, authors=False)
    if job.running:
        watch_progress(lambda: progress().running, "Checking. If it passes, it goes to review.")
    elif job.problem:
        html('<div class="problem">{}</div>', job.problem)
