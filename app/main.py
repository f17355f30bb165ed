"""This module draws each run of the page: it finds who is acting, then the menu and the screen."""

from functools import partial
from pathlib import Path

import streamlit as st

from app.context import PageContext, load_choices, save_choices, workspace_at
from app.grants import set_viewer
from app.login import COOKIE
from app.menu import draw_bar, screens_in_menu
from app.old_addresses import new_address
from app.routes import expire_old_content
from app.screens import SCREENS, Screen, welcome
from app.widgets.actions import draw_messages, finish_background_actions
from app.widgets.text import escape_markdown
from authoring.errors import BacktrailError
from authoring.people.logins import accounts_are_on, viewer_of
from authoring.people.permissions import OWNER, Actor
from authoring.sets.sets import list_sets
from authoring.team.members import roster


def draw(root: Path) -> None:
    """Draw the whole page for the workspace in `root`. A refusal is shown as an error message."""
    st.set_page_config(page_title="Backtrail", layout="wide")
    try:
        _draw(root)
    except BacktrailError as error:
        st.error(escape_markdown(str(error)))
    draw_messages()


def _draw(root: Path) -> None:
    choices, workspace = load_choices(root), workspace_at(root)
    if link := st.session_state.get("first_link"):
        _redirect_to(link)
        return
    viewer = None
    if accounts_are_on(workspace.database):
        viewer = viewer_of(workspace.database, st.context.cookies.get(COOKIE, ""))
        if not viewer:
            _redirect_to("/login")
            return
    set_viewer(viewer)
    expire_old_content()
    # With accounts, practice is not offered: there anybody can act as the owner, who can read this
    # machine's files and call other hosts.
    can_switch_place = not (workspace.settings.practice or viewer)
    if can_switch_place and choices.get("place") == "practice":
        if not welcome.practice_is_ready(root / "practice"):
            return
        workspace = workspace_at(root / "practice")
    people = [] if viewer else list(roster(workspace))
    picked = Actor(choices["person"]) if choices.get("person") in people else OWNER
    actor = viewer.actor if viewer else picked
    save_choices(root, actor)
    sets = list_sets(workspace, actor)
    if not sets:
        signed_in = partial(welcome.draw_signed_in, workspace, actor)
        page = st.Page(signed_in if viewer else partial(welcome.draw, workspace), title="Welcome")
        st.navigation([page]).run()
        return
    chosen = next((option for option in sets if option.name == choices.get("set")), sets[0])
    context, screens = PageContext(workspace, actor, chosen), SCREENS[chosen.kind]
    menu = screens_in_menu(context)
    # After a change of set, the open address may be of a screen that this kind of set lacks. Such
    # addresses show the home screen.
    missing = [name for name in SCREENS["questions"] if name not in screens]
    pages = {
        name: st.Page(
            partial(_draw_screen, screen, context),
            title=screen.title,
            url_path=name,
            default=name == "home",
            visibility="visible" if name in menu else "hidden",
        )
        for name, screen in (screens | dict.fromkeys(missing, screens["home"])).items()
    }
    page = st.navigation(list(pages.values()), position="top")
    moved = new_address(page.url_path, st.query_params.to_dict())
    if destination := st.session_state.pop("destination", moved):
        st.switch_page(pages[destination[0]], query_params=destination[1])
    draw_bar(context, menu, people, sets, can_switch_place=can_switch_place)
    finish_background_actions()
    page.run()


def _draw_screen(screen: Screen, context: PageContext) -> None:
    screen.load()(context)


def _redirect_to(path: str) -> None:
    """Have the browser leave the Streamlit page and load `path`."""
    st.html(f"<script>location.assign('{path}')</script>", unsafe_allow_javascript=True)
