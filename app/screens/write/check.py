"""This module draws step 4, Check: each check's result, and the records behind it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from app.screens.write import probes
from app.screens.write.coauthor.asking import draw_offer_to_harden
from app.screens.write.screen import WriteScreen
from app.widgets.actions import run_action, text_form
from app.widgets.answers import draw_answers
from app.widgets.copy import copyable_text
from app.widgets.download import download_button
from app.widgets.replies import draw_replies
from app.widgets.results import (
    draw_decisions,
    draw_gate,
    draw_results_pages,
    draw_rival_form,
)
from app.widgets.stored_fields import stored_field
from app.widgets.text import note
from authoring.anchors.cues import clip_for_solvers
from authoring.checks.decisions import carry_over, waive
from authoring.checks.pasted_results import paste_page, paste_reply
from authoring.checks.search_proposals import propose_searches
from authoring.people.permissions import Action
from authoring.questions.moving import move
from authoring.rules.gate.gate import title_of
from authoring.rules.gate.queries import author_search_problems
from authoring.sets.sets import list_sets
from authoring.solving.solver import prompt_for
from schemas.draft import Draft


def draw(screen: WriteScreen) -> None:
    draw_gate(screen.view)
    draw_offer_to_harden(screen)
    draw_decisions(screen.context, screen.view)
    draw_answers(screen.context, screen.view)
    sections: dict[str, tuple[str, Callable[[WriteScreen], None]]] = {
        "searches": ("What the searches found", _draw_searches),
        "replies": ("What the models replied", _draw_models),
        "probes": ("What the probes asked", probes.draw_section),
        "rival": ("Put forward another answer", _draw_rival),
    }
    if Action.LEAD in screen.view.may:
        sections["waivers"] = ("Waive a check", _draw_waivers)
    for name, (title, draw_section) in sections.items():
        section = st.expander(title, key=screen.state.key(f"section {name}"), on_change="rerun")
        if section.open:
            with section:
                draw_section(screen)


def _draw_searches(screen: WriteScreen) -> None:
    """Draw the results of the searches, the author's own searches, and a form to paste a page."""
    draft = screen.draft
    draw_results_pages(screen.view)
    for reason in author_search_problems(draft):
        note(f"Refused: {reason}")
    stored_field(
        st.multiselect,
        "Your own searches, run before ours",
        list(draft.searches),
        lambda searches: screen.apply(Draft.but, searches=searches),
        key=screen.state.key("searches"),
        options=dict.fromkeys((*draft.searches, *propose_searches(draft))),
        accept_new_options=True,
        placeholder="What would a solver type?",
    )
    with st.expander("Paste a first page", type="compact"):
        page = "The text of the whole first page"
        fields = {"Search engine": "Google", "What you searched for": "", page: ""}
        work = partial(paste_page, *screen.arguments)
        text_form(screen.state.key("page"), "Record the page", fields, work, "Recorded.", long=page)


def _draw_models(screen: WriteScreen) -> None:
    """Draw the models' replies, and a form to paste the reply of a chat product."""
    draw_replies(screen.view)
    sets = list_sets(screen.context.workspace, screen.context.actor)
    others = [other.name for other in sets if other.name != screen.view.set.name]
    if others and (result := screen.view.gate.get("models")) and result.status == "failed":
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            easier_set = st.selectbox("Too easy for this set? Keep it in another", others)
            st.button(
                "Move it",
                on_click=run_action,
                args=[partial(move, *screen.arguments, easier_set), "Moved."],
            )
    note("To try a chat product, give it this in a new chat, and paste what it replies.")
    copyable_text(prompt_for(screen.draft.question))
    could_search = st.toggle("It could search the web")
    saw_video = bool(screen.draft.video) and st.toggle(
        "It was given the solvers' copy of the video"
    )
    if screen.draft.video:
        make_clip = partial(clip_for_solvers, *screen.arguments, screen.draft)
        download_button("The solvers' copy", "video.mp4", make_clip)

    def record(product: str, text: str) -> None:
        paste_reply(
            *screen.arguments,
            product,
            "web-search" if could_search else "closed-book",
            text,
            with_video=saw_video,
        )

    fields = {"Chat product": "Its name and version", "Its whole reply": ""}
    text_form(
        screen.state.key("reply"),
        "Record the reply",
        fields,
        record,
        "Recorded.",
        long="Its whole reply",
    )


def _draw_rival(screen: WriteScreen) -> None:
    note("A rival holds the question back until a clue rules it out.")
    draw_rival_form(screen.context, screen.view)


def _draw_waivers(screen: WriteScreen) -> None:
    """Draw a lead's forms to waive a check, and to keep earlier results after a harmless edit."""
    view = screen.view
    on_this_revision: dict[str, Any] = {"seen_revision": view.revision}
    if view.unsaved:
        note("These decisions are about a saved revision. Run the checks, or save under History.")
        return
    if unmet := [name for name, result in view.gate.items() if not result.allows_release]:
        note("Waiving a check lets the question be released without passing it.")
        check = st.selectbox("Check to waive", unmet, format_func=title_of)
        fields = {"Why?": "Every export will name this waiver"}
        text_form(
            screen.state.key("waive"),
            "Waive",
            fields,
            partial(waive, *screen.arguments, check, **on_this_revision),
        )
    else:
        note("Nothing is holding this question back.")
    if any(result.status == "stale" for result in view.gate.values()):
        fields = {"Only a typo fixed, or information removed? Say what": ""}
        work = partial(carry_over, *screen.arguments, **on_this_revision)
        text_form(screen.state.key("carry"), "Keep the earlier results", fields, work)
