"""This module draws how the co-author's batches are going. It never names a subject."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import run_action
from app.widgets.running_job import draw_running_job
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.coauthor.batch_figures import (
    STEPS,
    BatchFigures,
    BatchView,
    figures_of_set,
    show_batch,
)
from authoring.coauthor.batch_records import Step
from authoring.jobs.definitions import DRAFT_BATCH
from authoring.jobs.jobs import JobProgress

_FALLS: dict[Step, str] = {
    "subject": "Dropped as a poor subject",
    "writing": "Dropped in writing",
    "checking the outline": "Dropped when its first draft was checked",
    "probes": "Dropped after the probes",
    "closed-book": "Dropped after a try from memory",
    "searching": "Dropped after a try with search",
    "second answer": "Dropped in the hunt for a second answer",
    "unusable reply": "Set aside, because a model's reply could not be used",
    "rejected by an author": "Rejected by an author",
}


def draw_batch(context: PageContext, batch: BatchView, job: JobProgress) -> None:
    """Draw a running batch's progress and its Stop, or else how the person's own batch ended."""
    is_own = batch.person == context.actor.name
    if job.running:

        def has_same_drafts() -> bool:
            latest = show_batch(context.workspace, context.actor, batch.id)
            return latest.question_ids == batch.question_ids

        remark = "You may leave." if is_own else f"{batch.person} asked for these."
        draw_running_job(context, DRAFT_BATCH, remark, batch.id, has_same_drafts)
    elif is_own:
        delivered = f"Your last batch gave {batch.figures.delivered:,} of {batch.wanted:,} drafts."
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            if not batch.is_finished:
                go_on = partial(context.jobs.enqueue, DRAFT_BATCH, context.actor, batch.id)
                st.button("Go on", on_click=run_action, args=[go_on])
            if why := batch.notice or job.problem:
                html('<div class="problem advice">{} {}</div>', delivered, why)
            else:
                note(delivered)


def draw_figures(context: PageContext, latest: BatchView) -> None:
    """Draw how many subjects fell at each step and what was spent, for one batch and for all."""
    whole = figures_of_set(context.workspace, context.actor, context.set.name)
    columns = {"Latest batch": latest.figures}
    if whole != latest.figures:
        columns["All batches"] = whole

    def row(title: str, count: Callable[[BatchFigures], int]) -> Row:
        return Row(title, cells=[Cell(f"{count(figures):,}") for figures in columns.values()])

    def fell_at(step: Step) -> Row:
        return row(_FALLS[step], lambda figures: figures.fell[step])

    rows = [
        row("Subjects tried", lambda figures: figures.subjects),
        *(fell_at(step) for step in STEPS if whole.fell[step]),
        *([row("Not finished yet", lambda figures: figures.under_way)] if whole.under_way else []),
        row("Waiting in the inbox", lambda figures: figures.waiting),
        row("Accepted", lambda figures: figures.accepted),
    ]
    heading("What became of the subjects")
    table("What became of the subjects", rows, ["", *columns])
    each = whole.cost_per_accepted
    html("<div><b>Each accepted question:</b> {}</div>", each.label if each else "none yet")
    note(f"Spent on all of this set's batches: {whole.cost.label}.")
