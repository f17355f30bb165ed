"""One run of the page: find the desk, draw the frame, and hand over to a screen."""

from functools import partial
from pathlib import Path

import streamlit as st

from app.desk import Desk, choose, recall, remember, workspace_at
from app.grants import set_viewer
from app.login import COOKIE
from app.routes import expire_old_content
from app.screens import SCREENS, Screen, welcome
from app.widgets.actions import finish_started
from app.widgets.text import html, md
from authoring.errors import BacktrailError
from authoring.people.logins import accounts_are_on, viewer_of
from authoring.people.permissions import OWNER, Actor
from authoring.sets.sets import list_sets
from authoring.team.members import roster
from schemas.sets import QuestionSet


def draw(root: Path) -> None:
    st.set_page_config(page_title="Backtrail", page_icon="🥾", layout="wide")
    try:
        _draw(root)
    except BacktrailError as error:
        st.error(md(str(error)))


def _draw(root: Path) -> None:
    choices, workspace = recall(root), workspace_at(root)
    if link := st.session_state.get("first_link"):
        _leave_for(link)
        return
    viewer = None
    if accounts_are_on(workspace.database):
        viewer = viewer_of(workspace.database, st.context.cookies.get(COOKIE, ""))
        if not viewer:
            _leave_for("/login")
            return
    set_viewer(viewer)
    expire_old_content()
    # In practice anybody can be the owner, who can read this machine's files and call other hosts.
    has_both = not (workspace.settings.practice or viewer)
    if has_both and choices.get("place") == "practice":
        if not welcome.practice_is_ready(root / "practice"):
            return
        workspace = workspace_at(root / "practice")
    people = [] if viewer else list(roster(workspace))
    picked = Actor(choices["person"]) if choices.get("person") in people else OWNER
    actor = viewer.actor if viewer else picked
    remember(root, actor)
    sets = list_sets(workspace, actor)
    if not sets:
        first = partial(welcome.draw_signed_in, workspace, actor)
        page = st.Page(first if viewer else partial(welcome.draw, workspace), title="Welcome")
        st.navigation([page]).run()
        return
    chosen = next((one for one in sets if one.name == choices.get("set")), sets[0])
    desk, screens = Desk(workspace, actor, chosen), SCREENS[chosen.kind]
    # A page that this kind of set lacks may be the one that is open, and then leads home.
    lacking = [name for name in SCREENS["questions"] if name not in screens]
    pages = {
        name: st.Page(
            partial(_open, screen, desk),
            title=screen.title,
            url_path=name,
            default=name == "home",
            visibility="visible" if name in screens and desk.may(screen.needs) else "hidden",
        )
        for name, screen in (screens | dict.fromkeys(lacking, screens["home"])).items()
    }
    page = st.navigation(list(pages.values()), position="top")
    if destination := st.session_state.pop("destination", None):
        st.switch_page(pages[destination[0]], query_params=destination[1])
    with st.container(key="corner", horizontal=True, vertical_alignment="center", gap="xsmall"):
        if workspace.settings.practice:
            html('<span class="tag warn">Practice: everything here is invented</span>')
        if desk.set.guidelines.strip():
            with st.popover("Guidelines", size="medium", key="guidelines"):
                html('<div class="guidelines">{}</div>', desk.set.guidelines)
        _picker(desk, people, sets, has_both=has_both)
    finish_started()
    page.run()


def _open(screen: Screen, desk: Desk) -> None:
    screen.load()(desk)


def _leave_for(path: str) -> None:
    st.html(f"<script>location.assign('{path}')</script>", unsafe_allow_javascript=True)


def _picked(key: str, current: str) -> None:
    # Streamlit may call back for the other box too, before or after the session is emptied.
    if (picked := st.session_state.get(f"{key} {current}", current)) != current:
        choose(**{key: picked})


def _picker(desk: Desk, people: list[str], sets: list[QuestionSet], *, has_both: bool) -> None:
    """With accounts there are no `people` to pick from."""
    name = desk.actor.name
    is_obvious = desk.workspace.settings.practice and len(sets) == 1
    label = name if is_obvious else f"{name} · {desk.set.name}"
    with st.popover(md(label), icon=":material/person:", size="medium", key=f"picker {label}"):
        for key, title, options, current in (
            ("person", "Acting as", people, name),
            ("set", "Set", [one.name for one in sets], desk.set.name),
        ):
            if not options:
                continue
            st.selectbox(
                title,
                options,
                options.index(current),
                key=f"{key} {current}",
                on_change=_picked,
                args=(key, current),
            )
        if people:
            st.caption("There is no login, so blind attempts rest on trust.")
        else:
            welcome.sign_out_button()
        if has_both and desk.workspace.settings.practice:
            st.button("Leave practice", on_click=partial(choose, place="real"))
        elif has_both:
            st.button("Go to practice", on_click=partial(choose, place="practice"))
