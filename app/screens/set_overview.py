"""The Delivery screen: a set's progress and, for leads, its quality and its team."""

from collections import Counter
from typing import get_args

import streamlit as st

from app.context import PageContext, go_to_screen
from app.screens import progress, quality, team_statistics
from app.widgets.catching_up import without_waiting
from app.widgets.lists import draw_stages
from app.widgets.sections import scroll_to_section
from app.widgets.tabs import pick_tab
from app.widgets.text import note
from authoring.people.permissions import Action
from authoring.questions.lists import ATTEMPTED, QuestionGroup, count_questions
from schemas.gate import Stage

_TABS = {"Progress": progress.draw, "Quality": quality.draw, "Team": team_statistics.draw}
_FORMER_TABS = {
    "Checks": "Quality",
    "Sources": "Quality",
    "Verification passes": "Quality",
    "Studies": "Quality",
    "People": "Team",
    "Audit log": "Team",
}
"""The tabs that old addresses name, each with the tab that now has it as a section."""


def draw(context: PageContext) -> None:
    if is_lead := context.may(Action.LEAD):
        _follow_old_address()
    header = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    tab = pick_tab(_TABS, "show") if is_lead else "Progress"
    with without_waiting(context):
        counts = count_questions(context.workspace, context.actor, context.set.name)
        with header:
            _draw_header(context, counts)
        _TABS[tab](context, counts)
    if section := st.session_state.pop("section to show", None):
        scroll_to_section(section)


def _follow_old_address() -> None:
    """Go to wherever the former tab that the address names is now, if it names one."""
    wanted = st.query_params.get("show", "")
    if wanted in _FORMER_TABS:
        st.session_state["section to show"] = wanted
        go_to_screen("set", show=_FORMER_TABS[wanted])
        st.rerun()


def _draw_header(context: PageContext, counts: Counter[QuestionGroup]) -> None:
    stages: Counter[str] = Counter()
    for group, number in counts.items():
        stages[group.stage] += number
    with st.container(gap=None):
        st.title("Delivery")
        note(f"{context.set.name} · Protocol: {context.set.protocol.name}")
        if stages[ATTEMPTED]:
            note("Questions that you answered blind are counted as attempted, and never as ready.")
    shown = (*get_args(Stage), *([ATTEMPTED] if stages[ATTEMPTED] else []))
    draw_stages({stage: stages[stage] for stage in shown})
