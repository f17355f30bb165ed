"""The screen that makes another set, which the corner menu opens."""

import streamlit as st

from app.context import PageContext, switch_context
from app.widgets.actions import text_form
from app.widgets.protocol import pick_preset
from authoring.sets.sets import create_set
from schemas.protocol import Protocol


def draw(context: PageContext) -> None:
    st.title("New set")
    if not context.leads_every_set:
        st.info("Only a lead of every set can make another.")
        return
    with st.container(width=820):
        _draw_form(context)


def _draw_form(context: PageContext) -> None:
    """Draw the form that makes another set and switches to it."""
    kinds = {"questions": "Questions", "reports": "Report tasks"}
    about = ["Each has one short answer.", "Each asks for a research report."]
    kind = st.radio(
        "What will it hold?", kinds, format_func=kinds.get, captions=about, horizontal=True
    )
    protocol = pick_preset() if kind == "questions" else Protocol()

    def create(name: str, language: str) -> None:
        made = create_set(
            context.workspace, context.actor, name, protocol, language.strip() or "en", kind
        )
        switch_context(set=made.name)

    text_form("set", "Make the set", {"Name": "", "Language code": "en"}, create)
