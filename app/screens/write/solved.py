"""This module draws the line under the question that says how it was solved."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from app.screens.write.history import saved_revisions
from app.screens.write.screen import WriteScreen
from app.widgets.text import escape_markdown, html, note
from authoring.questions.wordings import earlier_solves, present_solves
from authoring.rules.tracing.solves import Solve, tally_of_searches
from schemas.trail import Clue


def draw(screen: WriteScreen) -> None:
    """Draw who solved this wording or, while it is untried, the last one that was tried."""
    present = present_solves(screen.view)
    solves = present or earlier_solves(screen.view, partial(saved_revisions, screen))
    if not solves:
        return
    key = "solved" if present else "solved-earlier"
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False, key=key
    ):
        html("<div>{}<b>{}</b></div>", "" if present else "Last wording: ", solves[0].headline)
        if clue := _clue_to_broaden(screen, solves[0]):
            st.button(
                f"Broaden {screen.label_of(clue.id)}",
                key="broaden searched",
                size="small",
                on_click=partial(screen.open_to_broaden, clue),
                help=escape_markdown(
                    f"The search had the words “{solves[0].steps[0].clues[0].words}”. Make them "
                    "true of more things: a synonym will not help."
                ),
            )
        how = st.popover("How", key=screen.state.key("solves"), on_change="rerun", type="tertiary")
        if how.open:
            with how, st.container(width=560, gap="xxsmall"):
                _draw_details(screen, solves, is_present=bool(present))


def _draw_details(screen: WriteScreen, solves: Sequence[Solve], *, is_present: bool) -> None:
    """Draw how each solver came by each node. The searches are counted, with one as an example."""
    searches = [solve for solve in solves if solve.kind == "search"]
    for solve in solves:
        if solve in searches[1:]:
            continue
        headline = solve.headline
        if solve.kind == "search" and is_present:
            headline = tally_of_searches(screen.view.case)
        elif solve.kind == "search" and len(searches) > 1:
            headline = f"{len(searches)} searches showed the answer."
        html("<div><b>{}</b></div>", headline)
        for step in solve.steps:
            note(step.sentence)
    if is_present and solves[0].kind == "model":
        st.button("Read the replies", size="small", on_click=screen.state.open_model_replies)


def _clue_to_broaden(screen: WriteScreen, solve: Solve) -> Clue | None:
    """Return the first clue that a solve searched for, unless the probes have results to go by."""
    if any(result.is_answered for result in screen.probes):
        return None
    wanted = solve.steps[0].clues[0].id if solve.steps and solve.steps[0].clues else None
    return next((clue for clue in screen.draft.clues if clue.id == wanted), None)
