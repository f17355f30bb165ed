"""This module holds what the co-author's two kinds of work share on screen: Stop, and the cost."""

from functools import partial

import streamlit as st

from app.screens.write.screen import WriteScreen
from app.widgets.actions import run_action
from authoring.jobs.definitions import Job
from authoring.rules.text.words import pluralise


def draw_stop_button(screen: WriteScreen, job: Job[...]) -> None:
    stop = partial(screen.context.jobs.request_stop, job, screen.context.actor, screen.view.id)
    st.button(
        "Stop",
        key=f"stop {job.name}",
        on_click=run_action,
        args=[stop, "It stops after the call that is under way."],
    )


def spending_in_words(calls: int, cost: float | None, known: float = 0) -> str:
    """Return words such as “9 calls, $0.12”.

    `cost` is None if some model's price is unknown, and `known` is then what the others cost.
    """
    if cost is None:
        price = f"at least ${known:,.2f}" if known >= 0.01 else "price unknown"
        return f"{pluralise(calls, 'call')}, {price}"
    return pluralise(calls, "call") + (f", {dollars_in_words(cost)}" if cost else "")


def dollars_in_words(cost: float) -> str:
    return f"${cost:,.2f}" if cost >= 0.01 else "under $0.01"
