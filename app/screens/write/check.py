"""Step 4: the gate, and what lies behind each result."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from app.screens.write.sheet import Sheet
from app.screens.write.state import CheckTab
from app.widgets.actions import act, ask, mirror
from app.widgets.copy import to_copy
from app.widgets.download import download_button
from app.widgets.replies import draw_replies
from app.widgets.results import draw_answers, draw_decisions, draw_gate, draw_pages, draw_rival_form
from app.widgets.text import note
from authoring.anchors.cues import solvers_copy
from authoring.checks.decisions import carry_over, waive
from authoring.checks.pasted_results import paste_page, paste_reply
from authoring.checks.search_proposals import propose_searches
from authoring.people.permissions import Action
from authoring.questions.transfer import move
from authoring.rules.gate.queries import refusals
from authoring.sets.sets import list_sets
from authoring.solving.solver import prompt_for
from schemas.draft import Draft


def draw(sheet: Sheet) -> None:
    draw_gate(sheet.view)
    draw_decisions(sheet.desk, sheet.view)
    draw_answers(sheet.desk, sheet.view)
    tabs: dict[CheckTab, Callable[[Sheet], None]] = {
        "Searches": _searches,
        "Models": _models,
        "Rival": _rival,
    }
    if Action.LEAD in sheet.view.may:
        tabs["Waive"] = _waive
    key = sheet.state.check_tab.key
    if tab := st.pills("More", list(tabs), key=key, label_visibility="collapsed"):
        tabs[tab](sheet)


def _searches(sheet: Sheet) -> None:
    draft = sheet.draft
    draw_pages(sheet.view)
    for why in refusals(draft):
        note(f"Refused: {why}")
    key = mirror(sheet.state.key("searches"), list(draft.searches))
    st.multiselect(
        "Your own searches, run before ours",
        dict.fromkeys((*draft.searches, *propose_searches(draft))),
        key=key,
        accept_new_options=True,
        placeholder="What would a solver type?",
        on_change=lambda: act(sheet.edit(Draft.but, searches=st.session_state.get(key))),
    )
    with st.expander("Paste a first page", type="compact"):
        page = "The text of the whole first page"
        fields = {"Search engine": "Google", "What you searched for": "", page: ""}
        work = partial(paste_page, *sheet.who)
        ask(sheet.state.key("page"), "Record the page", fields, work, "Recorded.", long=page)


def _models(sheet: Sheet) -> None:
    draw_replies(sheet.view)
    others = [one.name for one in list_sets(*sheet.who[:2]) if one.name != sheet.view.set.name]
    if others and (result := sheet.view.gate.get("models")) and result.status == "failed":
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            easier = st.selectbox("Too easy for this set? Keep it in another", others)
            st.button("Move it", on_click=act, args=[partial(move, *sheet.who, easier), "Moved."])
    note("To try a chat product, give it this in a new chat, and paste what it replies.")
    to_copy(prompt_for(sheet.draft.question))
    searched = st.toggle("It could search the web")
    saw = bool(sheet.draft.video) and st.toggle("It was given the solvers' copy of the video")
    if sheet.draft.video:
        copy = partial(solvers_copy, *sheet.who, sheet.draft)
        download_button("The solvers' copy", "video.mp4", copy)

    def record(product: str, text: str) -> None:
        paste_reply(
            *sheet.who, product, "web-search" if searched else "closed-book", text, with_video=saw
        )

    fields = {"Chat product": "Its name and version", "Its whole reply": ""}
    ask(
        sheet.state.key("reply"),
        "Record the reply",
        fields,
        record,
        "Recorded.",
        long="Its whole reply",
    )


def _rival(sheet: Sheet) -> None:
    note("A rival holds the question back until a clue rules it out.")
    draw_rival_form(sheet.desk, sheet.view)


def _waive(sheet: Sheet) -> None:
    view = sheet.view
    seen: dict[str, Any] = {"seen_revision": view.revision}
    if view.unsaved:
        note("These decisions are about a saved revision. Run the checks, or save under History.")
        return
    if unmet := [name for name, result in view.gate.items() if not result.clears]:
        check = st.selectbox("Check to waive", unmet)
        fields = {"Why?": "Every export will name this waiver"}
        ask(sheet.state.key("waive"), "Waive", fields, partial(waive, *sheet.who, check, **seen))
    else:
        note("Nothing is holding this question back.")
    if any(result.status == "stale" for result in view.gate.values()):
        fields = {"Only a typo fixed, or information removed? Say what": ""}
        work = partial(carry_over, *sheet.who, **seen)
        ask(sheet.state.key("carry"), "Keep the earlier results", fields, work)
