"""This module tests the services from Settings, and shows each step as it finishes."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import forget_load, load_in_background, set_state
from app.widgets.table import Cell, Row, table
from app.widgets.text import note
from authoring.rules.text.words import pluralise
from authoring.team.doctor import DoctorStep, diagnose

_EVERYTHING = "everything"
_TONES = {"running": "info", "ok": "good", "slow": "warn", "warning": "warn", "failed": "bad"}
_Steps = dict[tuple[str, str], DoctorStep]
"""The latest state of each step, by part and name. The test's thread writes to it."""


def draw_full_test(context: PageContext) -> None:
    """Draw the button that tests every part, and the steps of its latest run."""
    row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    is_running = draw_test(context, _EVERYTHING)
    row.button(
        "Test everything",
        type="primary",
        on_click=start_test,
        args=[_EVERYTHING],
        disabled=is_running,
    )
    with row:
        note(
            "This takes an example through the graph, a search, a saved page and each model, and "
            "times each step. It sends none of your questions, and adds nothing to your sets. "
            "Each model is paid for a few short replies."
        )


def start_test(part: str) -> None:
    """Have the next `draw_test` for this part start a new test."""
    forget_load(f"test {part}")
    set_state(**{f"steps of {part}": {}})


def forget_test(part: str) -> None:
    """Stop showing the latest test of this part."""
    st.session_state.pop(f"steps of {part}", None)


def draw_test(context: PageContext, *parts: str) -> bool:
    """Draw the tests that were started for these parts, and return whether one is running."""
    started = [part for part in parts if f"steps of {part}" in st.session_state]
    running = [_draw_one_test(context, part) for part in started]
    return any(running)


def _draw_one_test(context: PageContext, part: str) -> bool:
    steps: _Steps = st.session_state[f"steps of {part}"]

    def remember(step: DoctorStep) -> None:
        steps[step.part, step.name] = step

    only = None if part == _EVERYTHING else part
    work = partial(diagnose, context.workspace, context.actor, only, remember)
    with st.container():
        found = load_in_background(f"test {part}", part, work, f"Testing {part}…")
        if found:
            _summarise(list(steps.values()))
    if found:
        _draw_steps(part, steps)
    else:
        st.fragment(_draw_steps, run_every=0.5)(part, steps)
    return found is None


def _summarise(steps: list[DoctorStep]) -> None:
    failed = sum(step.status == "failed" for step in steps)
    doubtful = sum(step.status in ("slow", "warning") for step in steps)
    if failed:
        st.error(f"{pluralise(failed, 'step')} failed. The list below says what to do.")
    elif doubtful:
        st.warning(f"It works, but see {pluralise(doubtful, 'step')} below.")
    else:
        st.success("Every step works.")


def _draw_steps(part: str, steps: _Steps) -> None:
    rows = [
        Row(
            step.name,
            step.message,
            step.part,
            [Cell(step.duration), Cell(step.status, _TONES.get(step.status, ""))],
        )
        for step in steps.copy().values()
    ]
    table(f"Test of {part}", rows)
