"""The welcome screen of a workspace with no set, which offers practice or making a first set."""

from functools import partial
from pathlib import Path

import streamlit as st

from app.context import switch_context
from app.widgets.actions import load_in_background, run_action
from app.widgets.protocol import pick_preset
from app.widgets.text import escape_markdown, html
from authoring.people.permissions import OWNER, Action, Actor
from authoring.sets.sets import create_set
from authoring.settings import FILE_NAME
from authoring.team.members import abilities
from authoring.team.setup import set_contact
from authoring.workspace import Workspace


def draw(workspace: Workspace) -> None:
    _, middle, _ = st.columns([1, 4, 1])
    with middle:
        st.space("medium")
        html('<h1 class="brand">Backtrail</h1>')
        html(
            '<div class="lead-in">{}</div>',
            "Write questions that are hard to answer and easy to verify. Start from a fact, "
            "follow a trail of evidence, and read it backwards into a question.",
        )
        if st.session_state.choices.get("place") == "real":
            _draw_first_set_form(workspace, OWNER)
            st.button("Back", on_click=partial(switch_context, place=""))
            return
        for column, place, title, text in zip(
            st.columns(2, border=True),
            ("practice", "real"),
            ("Practice", "Start for real"),
            (
                "Take a question from seed to download in five minutes, in a small invented "
                "world. Nothing leaves this machine.",
                "Write about real things, with Wikidata and web search. It needs no account, "
                "key or server.",
            ),
            strict=True,
        ):
            column.subheader(title)
            column.write(text)
            kind = "primary" if place == "practice" else "secondary"
            column.button(title, type=kind, on_click=partial(switch_context, place=place))  # type: ignore[arg-type]


def draw_signed_in(workspace: Workspace, actor: Actor) -> None:
    """Draw the welcome for somebody who has an account but belongs to no set."""
    _, middle, _ = st.columns([1, 4, 1])
    with middle:
        st.space("medium")
        html('<h1 class="brand">Backtrail</h1>')
        if Action.LEAD in abilities(workspace, actor, None):
            _draw_first_set_form(workspace, actor)
        else:
            st.info(
                escape_markdown(
                    f"You are signed in as {actor.name}, but in no set. Ask a lead to add you."
                )
            )
            st.button("Look again", type="primary")
        sign_out_button()


def sign_out_button() -> None:
    html('<form class="sign-out" method="post" action="/logout"><button>Sign out</button></form>')


def practice_is_ready(root: Path) -> bool:
    """Tell whether the practice workspace exists. If not, start making it and show progress."""
    if (root / FILE_NAME).exists():
        return True
    from authoring.practice.workspace import make_practice

    back = partial(st.button, "Back", on_click=partial(switch_context, place=""))
    work = partial(make_practice, root)
    _, middle, _ = st.columns([1, 4, 1])
    with middle:
        introduction = st.empty()
        with introduction.container():
            st.space("medium")
            html('<h1 class="brand">Backtrail</h1>')
            html(
                '<div class="lead-in">{}</div>',
                "Backtrail is making the people, pages and sample questions that you will "
                "practise on. This can take half a minute, and happens only once.",
            )
        is_ready = bool(
            load_in_background("practice", root, work, "Inventing a small world…", back)
        )
    if is_ready:
        introduction.empty()
    return is_ready


def _draw_first_set_form(workspace: Workspace, actor: Actor) -> None:
    settings = workspace.settings
    needs_contact = settings.graph.kind == "wikidata" and not settings.contact
    with st.container(border=True):
        if needs_contact:
            st.text_input("Your e-mail address or web site", key="contact")
            st.caption("Wikimedia requires this with every request. Nobody else is sent it.")
        st.text_input("Name your first set of questions", "My questions", key="name")
        protocol = pick_preset()

        def start() -> None:
            if needs_contact:
                set_contact(workspace, actor, st.session_state.contact)
            create_set(workspace, actor, st.session_state.name, protocol)

        st.button("Start", type="primary", on_click=run_action, args=[start])
