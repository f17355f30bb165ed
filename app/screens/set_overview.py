"""The Set screen, which shows a set's progress and gives leads the tabs for managing it."""

from collections import Counter
from collections.abc import Callable
from typing import get_args

import streamlit as st

from app.context import PageContext
from app.screens import (
    audit,
    bulk_checks,
    passes,
    progress,
    quotas_and_guidelines,
    sources,
    studies,
    team_statistics,
)
from app.widgets.lists import draw_stages
from app.widgets.tabs import pick_tab
from app.widgets.text import escape_markdown, note
from authoring.people.permissions import Action
from authoring.questions.lists import ATTEMPTED, count_questions
from schemas.gate import Stage

_PARTS: dict[str, Callable[[PageContext], None]] = {
    "Progress": progress.draw,
    "People": team_statistics.draw,
    "Quotas": quotas_and_guidelines.draw_quotas,
    "Guidelines": quotas_and_guidelines.draw_guidelines,
    "Checks": bulk_checks.draw,
    "Sources": sources.draw,
    "Verification passes": passes.draw,
    "Studies": studies.draw,
    "Audit log": audit.draw,
}


def draw(context: PageContext) -> None:
    stages: Counter[str] = Counter()
    for group, number in count_questions(
        context.workspace, context.actor, context.set.name
    ).items():
        stages[group.stage] += number
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        with st.container(gap=None):
            st.title(escape_markdown(context.set.name))
            note(f"Protocol: {context.set.protocol.name}")
        shown = (*get_args(Stage), *([ATTEMPTED] if stages[ATTEMPTED] else []))
        draw_stages({stage: stages[stage] for stage in shown})
    if stages[ATTEMPTED]:
        note("The questions that you answered blind are counted as attempted, and never as ready.")
    _PARTS[pick_tab(_PARTS, "show") if context.may(Action.LEAD) else "Progress"](context)
