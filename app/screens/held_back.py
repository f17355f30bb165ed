"""This module draws the part of Release that says what is held back, why, and what to do."""

from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.widgets.actions import set_state
from app.widgets.lists import question_texts
from app.widgets.obstacles import OBSTACLES
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, note
from authoring.releases.held_back import Obstacle, held_back_by
from authoring.rules.text.words import pluralise

_MAX_LISTED = 20
_WAITS = {
    "unchecked": (
        "Its checks have not all been run",
        "Run what is due under Delivery, Quality, or open one to see what it lacks.",
        Cell("not run yet", ""),
    ),
    "unsent": (
        "It has not been sent to review",
        "The author presses Send to review, on Write.",
        Cell("not sent", "warn"),
    ),
    "for verifiers": (
        "It waits for a verifier",
        "Somebody other than its author opens Verify.",
        Cell("in review", "info"),
    ),
    "for solvers": (
        "It waits for blind attempts",
        "People who have not seen its answer open Solve.",
        Cell("in review", "info"),
    ),
}


def draw(context: PageContext, held: dict[Obstacle, int]) -> None:
    """Draw a row for each obstacle, and beside them the questions of the one that was chosen."""
    heading(f"Held back: {pluralise(sum(held.values()), 'question')}")
    chosen = st.session_state.get("obstacle")
    reasons, questions = st.columns([3, 2], gap="large")
    with reasons:
        table("Held back", [_row(obstacle, count) for obstacle, count in held.items()])
    with questions:
        if chosen in held:
            _draw_questions(context, chosen, held[chosen])
        else:
            note(
                "Each is counted once, under the first thing in its way. It goes into a later "
                "release once it passes, or once you waive the check on its Write screen."
            )


def _describe(obstacle: Obstacle) -> tuple[str, str, Cell]:
    """Return what an obstacle is, what to do about it, and its tag."""
    if obstacle.kind == "failed":
        words = OBSTACLES[obstacle.check]
        return words.failed, words.after_failure, Cell("needs work", "bad")
    if obstacle.kind == "undecided":
        what = OBSTACLES[obstacle.check].pending
        return what, "Open one to see what it lacks.", Cell("undecided", "warn")
    return _WAITS[obstacle.kind]


def _row(obstacle: Obstacle, count: int) -> Row:
    what, next_move, tag = _describe(obstacle)
    return Row(
        what,
        f"Next: {next_move[0].lower()}{next_move[1:]}",
        f"{count:,}",
        [tag],
        {"Show": partial(set_state, obstacle=obstacle)},
        id=" ".join(obstacle),
    )


def _draw_questions(context: PageContext, obstacle: Obstacle, count: int) -> None:
    ids = held_back_by(context.workspace, context.actor, context.set.name, obstacle, _MAX_LISTED)
    rows = [
        Row(
            text or "(not written yet)",
            actions={"See why": partial(go_to_screen, "write", q=question_id)},
            id=question_id,
        )
        for question_id, text in question_texts(context, ids).items()
    ]
    table("Held questions", rows, [_describe(obstacle)[0]])
    if count > len(ids):
        note(f"These {len(ids)} of {count:,} have waited the longest. Questions lists them all.")
