"""The People tab of Settings, where a lead gives roles and manages accounts."""

from functools import partial
from typing import get_args
from urllib.parse import urljoin

import streamlit as st

from app.context import PageContext
from app.widgets.actions import run_action, set_state, show_success, text_form
from app.widgets.copy import copyable_text
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, heading, note
from authoring.errors import BacktrailError
from authoring.people.logins import LINK_LASTS, accounts_are_on, is_link_unused
from authoring.people.permissions import OWNER, HeldRole
from authoring.team.accounts import Member, invite, list_members, remove_role, set_active
from authoring.team.members import add_person
from schemas.sets import Role

_TONES = {"joined": "good", "invited": "info", "needs a link": "warn", "deactivated": ""}


def draw(context: PageContext) -> None:
    who = (context.workspace, context.actor)
    accounts, leads_all = accounts_are_on(context.workspace.database), context.leads_every_set
    heading("Add somebody, or give another role")
    role = st.radio(
        "Role",
        get_args(Role)[::-1],
        captions=["Verifies and solves.", "Writes and solves.", "Does everything."],
        horizontal=True,
    )
    everywhere = leads_all and st.checkbox("In every set")

    def add(name: str) -> None:
        # What was shown for the last person must not seem to be about this one.
        set_state(link=None, deactivated=None)
        added = add_person(*who, name, role, None if everywhere else context.set.name)
        set_state(deactivated=None if added.is_active else added.name)
        _invite_if_needed(context, added.name)
        if added.is_new:
            show_success("Added.")
        elif added.is_active:
            show_success(f"{added.name} was already here, and has the role of {role}.")

    button = "Add to every set" if everywhere else "Add to this set"
    text_form("person", button, {"Name": ""}, add)
    members = list_members(*who, context.set.name)
    for member in members:
        if member.name == st.session_state.get("deactivated") and member.state == "deactivated":
            _offer_reactivation(context, member)
    _draw_link(context)
    rows = [_row(context, member, accounts=accounts) for member in members]
    table("People", rows, height=420)  # it scrolls, so that a new link stays in sight
    for member in members:
        if member.name == st.session_state.get("managed"):
            _manage_dialog(context, member, accounts=accounts, leads_all=leads_all)
    if leads_all and not accounts:
        heading("Accounts")
        if st.session_state.choices.get("place") == "practice":
            note("Practice has no accounts. Leave it, under your name above, to set up a team.")
            return
        note(
            "Now anybody at this machine can act as anybody. With accounts, each person joins by "
            f"a link and signs in. You choose the password of {context.actor.name} next. "
            "Accounts cannot be turned off again."
        )
        turn_on = partial(
            run_action, lambda: set_state(first_link=invite(*who, context.actor.name))
        )
        st.button("Turn accounts on", on_click=turn_on)


def _invite(context: PageContext, name: str) -> None:
    """Make a link at which a person chooses a password, and keep it for the page to show."""
    set_state(link=(name, invite(context.workspace, context.actor, name)))


def _invite_if_needed(context: PageContext, name: str) -> None:
    """Invite a person who has neither a password nor a link, if accounts are on."""
    members = list_members(context.workspace, context.actor, context.set.name)
    needs_link = any(m.name == name and m.managed and m.state == "needs a link" for m in members)
    if needs_link and accounts_are_on(context.workspace.database):
        _invite(context, name)


def _draw_link(context: PageContext) -> None:
    """Show the link that was last made here, for as long as it can be used."""
    name, path = st.session_state.get("link") or ("", "")
    if path and is_link_unused(context.workspace.database, path):
        text = f"Send this link to {name}. It works once, for {LINK_LASTS.days} days."
        st.success(escape_markdown(text))
        copyable_text(urljoin(context.workspace.settings.server.url or st.context.url or "", path))


def _reactivate(context: PageContext, name: str) -> None:
    set_active(context.workspace, context.actor, name, active=True)
    set_state(deactivated=None)
    _invite_if_needed(context, name)


def _offer_reactivation(context: PageContext, member: Member) -> None:
    """Say that the person who was just added is deactivated, and how to bring them back."""
    way_back = "Reactivate them" if member.managed else "Ask a lead of every set to reactivate them"
    st.warning(
        escape_markdown(
            f"{member.name} is deactivated, and cannot use the role. {way_back} or, if you mean "
            "somebody else, use another name."
        )
    )
    if member.managed:
        reactivate = partial(_reactivate, context, member.name)
        label = escape_markdown(f"Reactivate {member.name}")
        st.button(label, on_click=run_action, args=[reactivate, "Reactivated."])


def _role_in_words(role: HeldRole) -> str:
    return f"{role[0]} in {role[1] or 'every set'}"


def _row(context: PageContext, member: Member, *, accounts: bool) -> Row:
    shows_state = accounts or member.state == "deactivated"
    actions = {}
    if accounts and member.managed and member.state in ("invited", "needs a link"):
        actions["New link"] = partial(_invite, context, member.name)
    return Row(
        member.name,
        ", ".join(map(_role_in_words, member.roles)) or "no role",
        cells=[Cell(member.state, _TONES[member.state]) if shows_state else Cell("")],
        actions={**actions, "Manage": partial(set_state, managed=member.name)},
    )


def _close_dialog() -> None:
    set_state(managed=None)


@st.dialog("Roles and account", on_dismiss=_close_dialog)
def _manage_dialog(
    context: PageContext, member: Member, *, accounts: bool, leads_all: bool
) -> None:
    """Draw the dialog that removes a member's roles, resets their password or deactivates them.

    `accounts` says whether accounts are on, and `leads_all` whether the actor leads every set.
    """
    who = (context.workspace, context.actor, member.name)
    heading(member.name)
    choices = {
        f"Remove the role of {_role_in_words(role)}": partial(remove_role, *who, *role)
        for role in member.roles
        if (leads_all or role[1]) and (member.name, role) != (OWNER.name, ("lead", None))
    }
    if not member.managed:
        note("They have a role beyond your sets, so a lead of every set looks after their account.")
    elif member.state == "deactivated":
        choices["Reactivate"] = partial(_reactivate, context, member.name)
    else:
        if accounts and member.state == "joined":
            choices["Reset the password"] = partial(_invite, context, member.name)
        if member.name != OWNER.name:
            choices["Deactivate"] = partial(set_active, *who, active=False)
        note(
            "A reset or deactivation ends their logins and their password. Their work stays."
            if member.name != OWNER.name
            else f"Commands act as {OWNER.name}, who is always a lead."
        )
    for label, work in choices.items():
        if st.button(escape_markdown(label), width="stretch"):
            try:
                work()
            except BacktrailError as error:
                st.error(escape_markdown(str(error)))
            else:
                _close_dialog()
                st.rerun()
