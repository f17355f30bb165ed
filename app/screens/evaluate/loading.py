"""Loading the results of runs in the background, so that the Evaluate screen stays usable."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st

from app.context import PageContext
from app.widgets.actions import forget_load, load_in_background
from app.widgets.text import note
from authoring.evaluation.runs import list_runs
from authoring.evaluation.standings import RunStanding
from authoring.evaluation.views import stamp_of, standing_of
from schemas.runs import Run

T = TypeVar("T")


def draw_refresh_button(part: str) -> None:
    """Draw "Look again". Loaded results are dropped when it is pressed, or a tab is opened."""
    # Streamlit drops a button's key when it leaves the page, so each visit reloads.
    if st.session_state.get(key := f"look again {part}", True):
        drop_loaded_results()
    st.button("Look again", key=key, type="tertiary", icon=":material/refresh:")


def drop_loaded_results() -> None:
    """Have the results of runs loaded again when they are next drawn."""
    st.session_state["looked at"] = {}
    for slot in ("findings", "run"):
        forget_load(slot)


def load_once_per_visit(
    context: PageContext, slot: str, runs: Sequence[Run], work: Callable[[], T]
) -> T | None:
    """Return the result of `work`, or None while it is still loading.

    The result is kept until the user leaves the tab or asks to look again, so that a run under way
    does not change the page at every click. A note says when the runs have newer results.
    """
    ids = tuple(run.id for run in runs)
    current_stamps = tuple(stamp_of(context.workspace, context.actor, run_id) for run_id in ids)
    loaded_stamps = st.session_state["looked at"].setdefault((slot, ids), current_stamps)
    found = load_in_background(slot, loaded_stamps, work, "Scoring…")
    if found is not None and loaded_stamps != current_stamps:
        note("More replies or verdicts have come in. Choose Look again to count them.")
    return found


def release_title(release: int | None) -> str:
    return f"Release {release}" if release else "Unchecked drafts"


def load_standings(context: PageContext) -> list[RunStanding] | None:
    """Let the user choose a release, and return its runs' scores, best first.

    The result is None while the scores are still loading.
    """
    runs = list_runs(context.workspace, context.actor, context.set.name)
    releases = sorted({run.release or 0 for run in runs}, reverse=True)
    release = releases[0]
    if len(releases) > 1:
        release = st.selectbox(
            "Runs on",
            releases,
            format_func=release_title,
            key="runs on",
            persist_state="session",
            width=220,
        )
    runs = [run for run in runs if (run.release or 0) == release]

    def work() -> list[RunStanding]:
        found = [standing_of(context.workspace, context.actor, run.id) for run in runs]
        return sorted(found, key=lambda standing: -standing.scores.accuracy)

    return load_once_per_visit(context, "standings", runs, work)
