"""Set: how far it has got and, for leads, the parts that they steer it with."""

from collections import Counter
from collections.abc import Callable
from typing import get_args

import streamlit as st

from app.desk import Desk
from app.screens import audit, bulk, passes, planning, progress, studies, team, upkeep
from app.widgets.lists import draw_stages
from app.widgets.parts import pick_part
from app.widgets.text import md, note
from authoring.people.permissions import Action
from authoring.questions.lists import count_questions
from schemas.gate import Stage

_PARTS: dict[str, Callable[[Desk], None]] = {
    "Progress": progress.draw,
    "People": team.draw,
    "Quotas": planning.draw_quotas,
    "Guidelines": planning.draw_guidelines,
    "Checks": bulk.draw,
    "Sources": upkeep.draw,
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
