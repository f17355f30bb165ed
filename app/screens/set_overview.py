"""The Delivery screen: a set's progress and, for leads, its quality and its team."""

from collections import Counter
from typing import get_args

import streamlit as st

from app.context import PageContext
from app.old_addresses import DELIVERY_SECTIONS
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


def draw(context: PageContext) -> None:
    header = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    tab = pick_tab(_TABS, "show") if context.may(Action.LEAD) else "Progress"
    with without_waiting(context):
        counts = count_questions(context.workspace, context.actor, context.set.name)
        with header:
            _draw_header(context, counts)
        _TABS[tab](context, counts)
    if (section := st.query_params.pop("scroll", "")) in DELIVERY_SECTIONS:
        scroll_to_section(section)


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
