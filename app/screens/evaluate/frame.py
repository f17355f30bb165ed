"""The Evaluate screen's title and tabs. Only the tab that is open is drawn."""

from collections.abc import Callable

import streamlit as st

from app.context import PageContext
from app.screens.evaluate.behaviour import draw as draw_behaviour
from app.screens.evaluate.findings import draw as draw_findings
from app.screens.evaluate.leaderboard import draw as draw_leaderboard
from app.screens.evaluate.loading import draw_refresh_button
from app.screens.evaluate.run_form import draw_first
from app.screens.evaluate.runs import draw as draw_runs
from app.screens.evaluate.traces import draw as draw_traces
from app.widgets.tabs import pick_tab
from authoring.evaluation.runs import list_runs
from authoring.people.permissions import Action

_PARTS: dict[str, Callable[[PageContext], None]] = {
    "Leaderboard": draw_leaderboard,
    "Runs": draw_runs,
    "Behaviour": draw_behaviour,
    "Traces": draw_traces,
    "Findings": draw_findings,
}


def draw(context: PageContext) -> None:
    st.title("Evaluate")
    if not context.may(Action.LEAD):
        st.info("Only a lead can run solvers and see their results. Your own work is under Home.")
        return
    runs = list_runs(context.workspace, context.actor, context.set.name, with_hidden=True)
    if not runs:
        st.session_state.view = "Runs"  # the tab that will show the first run's progress
        draw_first(context)
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        draw_refresh_button(part := pick_tab(_PARTS, "view"))
    if part != "Runs" and all(run.hidden for run in runs):
        st.info("Every run is hidden. Under Runs, show one again or start another.")
        return
    _PARTS[part](context)
