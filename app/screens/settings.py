"""The Settings screen: this set, its people, and the workspace's models and services."""

from typing import Any, get_args

import streamlit as st

from app.context import PageContext
from app.screens import models, people, privacy, quotas_and_guidelines, services
from app.widgets.actions import run_action
from app.widgets.tabs import pick_tab
from app.widgets.text import html, note
from authoring.people.permissions import Action
from authoring.sets.protocols import copy_protocol
from authoring.sets.sets import change_protocol, what_is_lacking
from schemas.protocol import Protocol

_WIDE = ("This set", "Services")


def draw(context: PageContext) -> None:
    st.title("Settings")
    if not context.may(Action.LEAD):
        st.info("Only a lead can change settings.")
        return
    if lacking := what_is_lacking(context.workspace, context.actor, context.set.name):
        text = f"To release anything, {context.set.name} still needs {', '.join(lacking)}."
        html('<div class="problem advice">{}</div>', text)
    parts = {"This set": _draw_this_set, "People": people.draw}
    if context.leads_every_set:
        parts |= {"Models": models.draw, "Services": services.draw}
    part = pick_tab(parts, "part")
    with st.container(width="stretch" if part in _WIDE else 820, key=f"settings {part}"):
        parts[part](context)


def _draw_this_set(context: PageContext) -> None:
    """Draw what is set for this set alone, one section at a time."""
    sections = {
        "Guidelines": quotas_and_guidelines.draw_guidelines,
        "Quotas": quotas_and_guidelines.draw_quotas,
        "Protocol": _protocol,
        "Privacy": privacy.draw,
    }
    if context.set.kind == "reports":  # Their quotas are under Tasks.
        del sections["Quotas"]
    left, right = st.columns([1, 7])
    section = left.radio(
        "Section", sections, label_visibility="collapsed", key="section", bind="query-params"
    )
    with right, st.container(width="stretch" if section == "Quotas" else 820):
        sections[section](context)


def _protocol(context: PageContext) -> None:
    """Draw a field for each requirement that applies to this kind of set."""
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
