"""The Settings screen: the set's protocol and people, and the workspace's services."""

from typing import Any, get_args

import streamlit as st

from app.desk import Desk, choose
from app.screens import people, privacy, services
from app.widgets.actions import act, ask
from app.widgets.parts import pick_part
from app.widgets.protocol import pick_preset
from app.widgets.text import md, note
from authoring.people.permissions import Action
from authoring.sets.protocols import copy_protocol
from authoring.sets.sets import change_protocol, create_set, what_is_lacking
from schemas.protocol import Protocol


def draw(desk: Desk) -> None:
    st.title("Settings")
    if not desk.may(Action.LEAD):
        st.info("Only a lead can change settings.")
        return
    if lacking := what_is_lacking(desk.workspace, desk.actor, desk.set.name):
        st.info(md(f"To release anything, {desk.set.name} still needs {', '.join(lacking)}."))
    parts = {"People": people.draw, "Protocol": _protocol, "Privacy": privacy.draw}
    if desk.leads_every_set:
        parts = {**services.PARTS, **parts, "New set": _new_set}
    part = pick_part(parts, "part")
    with st.container(width=820, key=f"settings {part}"):
        parts[part](desk)


def _protocol(desk: Desk) -> None:
    """Draw the Protocol tab, with a field for each requirement that applies to this kind of set."""
    protocol = desk.set.protocol
    fields = {name: field for name, field in Protocol.model_fields.items() if field.title}
    if desk.set.kind == "reports":
        fields = {"approvals": fields["approvals"]}
        note("A task needs this many approvals. With none, its author marks it as ready.")
    else:
        note(
            f"What a question must pass, now “{protocol.name}”. To turn a check off, set its "
            "publishers, searches, tries, approvals or attempts to 0."
        )

    def keep() -> None:
        changes = {name: st.session_state[f"protocol {name}"] for name in fields}
        change_protocol(desk.workspace, desk.actor, desk.set.name, copy_protocol(protocol, changes))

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
        st.form_submit_button("Save the protocol", on_click=act, args=[keep, "Saved."])


def _new_set(desk: Desk) -> None:
    """Draw the form that makes another set and switches to it."""
    kinds = {"questions": "Questions", "reports": "Report tasks"}
    about = ["Each has one short answer.", "Each asks for a research report."]
    kind = st.radio(
        "What will it hold?", kinds, format_func=kinds.get, captions=about, horizontal=True
    )
    protocol = pick_preset() if kind == "questions" else Protocol()

    def create(name: str, language: str) -> None:
        made = create_set(
            desk.workspace, desk.actor, name, protocol, language.strip() or "en", kind
        )
        choose(set=made.name)

    ask("set", "Make the set", {"Name": "", "Language code": "en"}, create)
