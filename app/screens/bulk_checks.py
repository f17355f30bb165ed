"""The panel that runs the automatic checks on a whole set, or on selected questions."""

from collections import Counter
from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.widgets.actions import reload_in_background, run_action, watch_progress
from app.widgets.lists import question_texts
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.checks import bulk
from authoring.checks.forecast import forecast
from authoring.jobs.definitions import CHECK_SET
from authoring.sets.privacy import blocked_by_limits
from authoring.settings import Settings

_MAX_ROWS = 20


def draw(context: PageContext, ids: frozenset[str] | None = None) -> None:
    """Draw the calls that are due and a button to run them, or the progress of a running job.

    `ids` limits the job to those questions. None means the whole set.
    """
    here = (context.workspace, context.actor, context.set.name)
    progress = partial(context.jobs.progress, CHECK_SET, context.actor, context.set.name)

    def so_far() -> str:
        run = bulk.progress_of_check(*here)
        return " ".join([bulk.summary_of(run) or "Starting.", *bulk.describe_failed_calls(run)])

    settings = context.workspace.settings
    heading("Check the whole set" if ids is None else f"Check {len(ids):,} selected")
    if (latest := progress()).running:
        message = "No new calls will start. Those under way are kept."
        st.button("Cancel", on_click=run_action, args=[partial(bulk.cancel, *here), message])
        watch_progress(lambda: progress().running, lambda: f"{so_far()} You may leave.")
        return
    blocked = blocked_by_limits(context.workspace, context.set)
    with st.container():
        for reason in blocked:
            html('<div class="problem advice">{}</div>', reason)
        work = partial(forecast, *here, ids)
        if found := reload_in_background(
            "due", (ids, context.set.name), work, "Counting the calls that are due…"
        ):
            _draw_calls_due(found.due, settings)
    st.button(
        "Run what is due",
        type="secondary" if found and not found.due else "primary",
        disabled=not found,
        key="run what is due",
        on_click=run_action,
        args=[partial(context.jobs.enqueue, CHECK_SET, context.actor, context.set.name, ids)],
    )
    if summary := bulk.summary_of(last_run := bulk.progress_of_check(*here)):
        note(f"Last run: {summary}")
        if failures := bulk.describe_failed_calls(last_run):
            _draw_failures(failures)
        elif ids is None and found and not (found.due or blocked):
            st.button("Go to Release", type="primary", on_click=go_to_screen, args=["release"])
    if latest.problem:
        html('<div class="problem">{}</div>', latest.problem)
    if found and found.fallen:
        _draw_solved_by_models(context, found.fallen)


def _draw_failures(failures: list[str]) -> None:
    for failure in failures:
        html('<div class="problem">{}</div>', failure)
    note(
        "A failed call proves nothing, and the next run makes it again. "
        "Settings › Services tests each service."
    )


def _draw_calls_due(due: Counter[str], settings: Settings) -> None:
    if not due:
        note("No search or model call is due.")
        return
    table("Calls due", [Row(name, cells=[Cell(f"{n:,} due")]) for name, n in due.items()])
    cap = settings.spending_cap
    note(
        f"Questions checked at a time: {settings.concurrency}. "
        + ("No spending cap is set." if cap is None else f"It stops at ${cap:,.2f}.")
        + (
            " The judge, if it may see answers, reads unclear replies."
            if settings.judge.model
            else ""
        )
    )


def _draw_solved_by_models(context: PageContext, fallen: dict[str, list[str]]) -> None:
    """List the questions that a model solved. `fallen` gives the models' names by question id."""
    heading(f"Solved by a model: {len(fallen):,}")
    note("They stay out of the next release. Past releases do not change.")
    texts = question_texts(context, list(fallen)[:_MAX_ROWS])
    rows = [
        Row(
            text,
            f"Fell to {', '.join(fallen[id_])}",
            actions={"Open the question": partial(go_to_screen, "verify", q=id_)},
            id=id_,
        )
        for id_, text in texts.items()
    ]
    table("Questions that fell", rows, height=400)
    if len(fallen) > _MAX_ROWS:
        st.button("List the rest", on_click=partial(go_to_screen, "questions", unmet="models"))
