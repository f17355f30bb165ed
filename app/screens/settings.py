"""The Settings screen: the set's protocol and people, and the workspace's services."""

from typing import Any, get_args

import streamlit as st

from app.context import PageContext, switch_context
from app.screens import doctor, models, people, privacy, services
from app.widgets.actions import run_action, text_form
from app.widgets.protocol import pick_preset
from app.widgets.tabs import pick_tab
from app.widgets.text import escape_markdown, note
from authoring.people.permissions import Action
from authoring.sets.protocols import copy_protocol
from authoring.sets.sets import change_protocol, create_set, what_is_lacking
from schemas.protocol import Protocol


def draw(context: PageContext) -> None:
    st.title("Settings")
    if not context.may(Action.LEAD):
        st.info("Only a lead can change settings.")
        return
    if lacking := what_is_lacking(context.workspace, context.actor, context.set.name):
        st.info(
            escape_markdown(
                f"To release anything, {context.set.name} still needs {', '.join(lacking)}."
            )
        )
    parts = {"People": people.draw, "Protocol": _protocol, "Privacy": privacy.draw}
    if context.leads_every_set:
        parts = {
            "Models": models.draw,
            "Search": services.draw_search,
            "Graph": services.draw_graph,
            "Doctor": doctor.draw_full_test,
            **parts,
            "New set": _new_set,
        }
    part = pick_tab(parts, "part")
    with st.container(width=820, key=f"settings {part}"):
        parts[part](context)


def _protocol(context: PageContext) -> None:
    """Draw the Protocol tab, with a field for each requirement that applies to this kind of set."""
    protocol = context.set.protocol
    fields = {name: field for name, field in Protocol.model_fields.items() if field.title}
    if context.set.kind == "reports":
        fields = {"approvals": fields["approvals"]}
        note("A task needs this many approvals. With none, its author marks it as ready.")
    else:
        note(
            f"What a question must pass, now “{protocol.name}”. To turn a check off, set its "
            "publishers, searches, tries, approvals or attempts to 0."
        )

    def keep() -> None:
        changes = {name: st.session_state[f"protocol {name}"] for name in fields}
        change_protocol(
            context.workspace, context.actor, context.set.name, copy_protocol(protocol, changes)
        )

    with st.form("protocol", border=False):
        columns = st.columns(2)
        for place, (name, field) in enumerate(fields.items()):
            column, key = columns[place * 2 // len(fields)], f"protocol {name}"
            value: Any = getattr(protocol, name)
            if isinstance(value, bool):
                column.checkbox(str(field.title), value, key=key)
            elif options := get_args(field.annotation):
                column.selectbox(str(field.title), options, options.index(value), key=key)
            else:
                number = float(value) if field.annotation is float else value
                column.number_input(str(field.title), value=number, key=key)
        st.form_submit_button("Save the protocol", on_click=run_action, args=[keep, "Saved."])


def _new_set(context: PageContext) -> None:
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
