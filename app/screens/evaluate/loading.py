"""Reading runs for a screen without holding it up."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st

from app.desk import Desk
from app.widgets.actions import eventually, forget
from app.widgets.text import note
from authoring.evaluation.runs import list_runs
from authoring.evaluation.standings import Standing
from authoring.evaluation.views import stamp_of, standing_of
from schemas.runs import Run

T = TypeVar("T")


def look_again(part: str) -> None:
    """Drop what was read, on a new visit to a part or when asked to."""
    # Streamlit drops a button's key when it leaves the page, so each visit looks afresh.
    if st.session_state.get(key := f"look again {part}", True):
        st.session_state["looked at"] = {}
        for slot in ("findings", "run"):
            forget(slot)
    st.button("Look again", key=key, type="tertiary", icon=":material/refresh:")


def held(desk: Desk, slot: str, runs: Sequence[Run], work: Callable[[], T]) -> T | None:
    """It stays for the whole visit, so that a run under way does not redraw it at every click."""
    ids = tuple(run.id for run in runs)
    now = tuple(stamp_of(desk.workspace, desk.actor, run_id) for run_id in ids)
    then = st.session_state["looked at"].setdefault((slot, ids), now)
    found = eventually(slot, then, work, "Scoring…")
    if found is not None and then != now:
        note("More replies or verdicts have come in. Choose Look again to count them.")
    return found


def release_title(release: int | None) -> str:
    return f"Release {release}" if release else "Unchecked drafts"


def load_standings(desk: Desk) -> list[Standing] | None:
    """Those of the chosen release, best first."""
    runs = list_runs(desk.workspace, desk.actor, desk.set.name)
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

    def work() -> list[Standing]:
        found = [standing_of(desk.workspace, desk.actor, run.id) for run in runs]
        return sorted(found, key=lambda one: -one.scores.accuracy)

    return held(desk, "standings", runs, work)
