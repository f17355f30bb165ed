"""The Home screen, which says what to do next: in practice, for a new lead, and every day."""

from collections import Counter

import streamlit as st

from app.context import PageContext
from app.screens.home import checklist, invitation, work
from app.widgets.catching_up import without_waiting
from app.widgets.lists import new_question_button
from app.widgets.lost_passes import draw_lost_passes
from app.widgets.practice import plays_every_role
from authoring.people.permissions import Action
from authoring.practice.samples import SET


def draw(context: PageContext) -> None:
    with without_waiting(context):
        _draw(context)


def _draw(context: PageContext) -> None:
    if plays_every_role(context) and context.set.name == SET:
        invitation.draw(context)
        draw_lost_passes(context)
        if not context.may(Action.WRITE):
            work.draw_tiles(context, Counter())
        elif (fold := st.expander(invitation.SAMPLES, key="samples", on_change="rerun")).open:
            with fold:
                work.draw(context)
        return
    with st.container(horizontal=True, vertical_alignment="center", key="home-title"):
        st.title("Home")
        if context.may(Action.WRITE):
            new_question_button(context)
    if context.may(Action.LEAD):
        with st.container():
            checklist.draw(context)
            draw_lost_passes(context)
    work.draw(context)
