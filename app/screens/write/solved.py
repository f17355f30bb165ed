"""This module draws the card under the question that says how it was solved."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from app.screens.write.history import saved_revisions
from app.screens.write.screen import WriteScreen
from app.widgets.table import Row, table
from app.widgets.text import escape_markdown, html
from authoring.questions.wordings import earlier_solves, present_solves
from authoring.rules.text.words import pluralise
from authoring.rules.tracing.solves import Solve
from authoring.rules.tracing.ways_in import WayIn
from authoring.rules.trail.clues import far_end
from schemas.trail import Clue


def draw(screen: WriteScreen) -> None:
    """Draw the first way in to this wording or, while it is untried, to the last one tried."""
    present = present_solves(screen.view)
    solves = present or earlier_solves(screen.view, partial(saved_revisions, screen))
    if not solves:
        return
    first = solves[0]
    way_in = first.steps[0] if first.steps else None
    with st.container(gap="xxsmall", key="solved" if present else "solved-earlier"):
        html(
            "<div>{}<b>{}</b> {}</div>",
            "" if present else "As of the last wording: ",
            first.headline,
            way_in.sentence if way_in else "",
        )
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if way_in and (clue := _clue_to_broaden(screen, way_in)):
                st.button(
                    f"Broaden {screen.label_of(clue.id)}",
                    size="small",
                    on_click=partial(_select, screen, clue),
                    help=escape_markdown(
                        f"Selects “{way_in.clues[0].words}”. Make it true of more things: "
                        "a synonym will not help."
                    ),
                )
            if present and first.kind == "model":
                st.button("Read its reply", size="small", on_click=screen.state.open_model_replies)
            if len(solves) > 1 or len(first.steps) > 1:
                _draw_every_step(screen, solves)


def _draw_every_step(screen: WriteScreen, solves: Sequence[Solve]) -> None:
    """Draw a button that lists every solve, and how each came by each node."""
    label = f"All {pluralise(len(solves), 'solve')}" if len(solves) > 1 else "Every step"
    popover = st.popover(label, key=screen.state.key("solves"), on_change="rerun", type="tertiary")
    if not popover.open:
        return
    with popover, st.container(width=620, gap="xxsmall"):
        for number, solve in enumerate(solves):
            html("<div><b>{}</b></div>", solve.headline)
            table(f"Ways in {number}", [_step_row(screen, step) for step in solve.steps])


def _step_row(screen: WriteScreen, step: WayIn) -> Row:
    row = Row(step.sentence, lead=step.node)
    if clue := _clue_to_broaden(screen, step):
        row.actions[f"Broaden {screen.label_of(clue.id)}"] = partial(_select, screen, clue)
    return row


def _clue_to_broaden(screen: WriteScreen, step: WayIn) -> Clue | None:
    """Return the first clue that a step's search used, if the question still has it."""
    wanted = step.clues[0].id if step.clues else None
    return next((clue for clue in screen.draft.clues if clue.id == wanted), None)


def _select(screen: WriteScreen, clue: Clue) -> None:
    """Select a clue on the trail, and open the ways to blur a fact, or a sentence's evidence."""
    screen.state.open_clue(clue.id)
    if clue.links:
        screen.state.open_blur_choices(far_end(screen.draft, clue).id)
