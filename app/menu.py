"""This module draws the bar at the top of every screen: the name, the menu and the corner menu."""

from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen, switch_context
from app.screens import SCREENS, Screen, welcome
from app.widgets.text import escape_markdown, html
from authoring.anchors.pool import uses_videos
from schemas.sets import QuestionSet

_NAME = '<div class="name brand">Backtrail</div>'
_INVENTED = '<div class="invented"><b>Practice:</b> everything here is invented</div>'
_START_OF_GROUP = (
    '[data-testid="stTopNav"] > :nth-child({0}) {{ margin-left: 0.9rem; }}'
    '[data-testid="stTopNav"] > :nth-child({0})::before {{ content: "{1}"; }}'
)


def screens_in_menu(context: PageContext) -> dict[str, Screen]:
    """Return the screens that the menu offers to this person in this set, by their paths."""
    offered = {
        path: screen
        for path, screen in SCREENS[context.set.kind].items()
        if screen.group is not None and context.may(screen.needs)
    }
    if "videos" in offered and not uses_videos(context.workspace, context.actor, context.set.name):
        del offered["videos"]
    return offered


def draw_bar(
    context: PageContext,
    menu: dict[str, Screen],
    people: list[str],
    sets: list[QuestionSet],
    *,
    can_switch_place: bool,
) -> None:
    """Draw all of the bar except the menu's links, which Streamlit draws from `menu`."""
    with st.container(key="corner", horizontal=True, vertical_alignment="center", gap="xsmall"):
        warning = _INVENTED if context.workspace.settings.practice else ""
        st.html(f"{_NAME}{warning}<style>{_group_style(menu)}</style>")
        if context.set.guidelines.strip():
            with st.popover("Guidelines", size="medium", key="guidelines"):
                html('<div class="guidelines">{}</div>', context.set.guidelines)
        _draw_picker(context, people, sets, can_switch_place=can_switch_place)


def _group_style(menu: dict[str, Screen]) -> str:
    """Return the style that names each group above its first link.

    Streamlit's own groups are drop-down menus, which would put every screen two clicks away.
    """
    groups = [screen.group for screen in menu.values()]
    if [screen.title for screen in menu.values() if screen.group == groups[0]] == ["Home"]:
        groups[0] = ""  # Somebody who does not write has nothing else under Write.
    return "".join(
        _START_OF_GROUP.format(number + 1, group)
        for number, group in enumerate(groups)
        if number == 0 or group != groups[number - 1]
    )


def _apply_choice(key: str, current: str) -> None:
    """Switch to the person or set in the picker's box for `key`, if it is not `current`."""
    # Streamlit may also call this for the box that did not change, before or after the session is
    # emptied.
    if (picked := st.session_state.get(f"{key} {current}", current)) != current:
        switch_context(**{key: picked})


def _draw_picker(
    context: PageContext, people: list[str], sets: list[QuestionSet], *, can_switch_place: bool
) -> None:
    """Draw the corner menu that changes the person or the set, and enters or leaves practice.

    With accounts, `people` is empty, and the menu offers to sign out instead.
    """
    name = context.actor.name
    is_only_set = context.workspace.settings.practice and len(sets) == 1
    label = name if is_only_set else f"{name} · {context.set.name}"
    closed = st.session_state.get("picker_closed", 0)  # A new key closes the menu.

    def open_new_set() -> None:
        st.session_state.picker_closed = closed + 1
        go_to_screen("new_set")

    with st.popover(
        escape_markdown(label),
        icon=":material/person:",
        size="medium",
        key=f"picker {label} {closed}",
    ):
        for key, title, options, current in (
            ("person", "Acting as", people, name),
            ("set", "Set", [question_set.name for question_set in sets], context.set.name),
        ):
            if not options:
                continue
            st.selectbox(
                title,
                options,
                options.index(current),
                key=f"{key} {current}",
                on_change=_apply_choice,
                args=(key, current),
            )
        if context.leads_every_set:
            st.button("New set", icon=":material/add:", on_click=open_new_set)
        if people:
            st.caption("There is no login, so blind attempts rest on trust.")
        else:
            welcome.sign_out_button()
        if can_switch_place and context.workspace.settings.practice:
            st.button("Leave practice", on_click=partial(switch_context, place="real"))
        elif can_switch_place:
            st.button("Go to practice", on_click=partial(switch_context, place="practice"))
