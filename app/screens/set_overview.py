"""The Set screen, which shows a set's progress and gives leads the tabs for managing it."""

from collections import Counter
from collections.abc import Callable
from typing import get_args

import streamlit as st

from app.desk import Desk
from app.screens import (
    audit,
    bulk,
    passes,
    progress,
    quotas_and_guidelines,
    sources,
    studies,
    team_statistics,
)
from app.widgets.lists import draw_stages
from app.widgets.parts import pick_part
from app.widgets.text import md, note
from authoring.people.permissions import Action
from authoring.questions.lists import count_questions
from schemas.gate import Stage

_PARTS: dict[str, Callable[[Desk], None]] = {
    "Progress": progress.draw,
    "People": team_statistics.draw,
    "Quotas": quotas_and_guidelines.draw_quotas,
    "Guidelines": quotas_and_guidelines.draw_guidelines,
    "Checks": bulk.draw,
    "Sources": sources.draw,
    "Verification passes": passes.draw,
    "Studies": studies.draw,
    "Audit log": audit.draw,
}


def draw(desk: Desk) -> None:
    stages: Counter[str] = Counter()
    for group, number in count_questions(desk.workspace, desk.actor, desk.set.name).items():
        stages[group.stage] += number
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        with st.container(gap=None):
            st.title(md(desk.set.name))
            note(f"Protocol: {desk.set.protocol.name}")
        draw_stages({stage: stages[stage] for stage in get_args(Stage)})
    _PARTS[pick_part(_PARTS, "show") if desk.may(Action.LEAD) else "Progress"](desk)
