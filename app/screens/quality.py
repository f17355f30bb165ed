"""The Quality tab of Delivery: the checks, the sources, verification passes and studies."""

from collections import Counter
from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.screens import bulk_checks, passes, sources, studies
from app.widgets.sections import folded_section, section
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, note, readable_status
from authoring.questions.lists import QuestionGroup
from authoring.rules.gate.gate import title_of
from authoring.sets.progress import why_held


def draw(context: PageContext, _counts: Counter[QuestionGroup]) -> None:
    section("Checks")
    left, right = st.columns([5, 6], gap="large")
    with left:
        bulk_checks.draw(context)
    with right:
        _draw_unmet_checks(why_held(context.workspace, context.actor, context.set.name))
    label = "How varied they are, and whether they are still there"
    folded_section("Sources", label, partial(sources.draw, context))
    section("Verification passes")
    passes.draw(context)
    section("Studies")
    studies.draw(context)


def _draw_unmet_checks(held: dict[str, Counter[str]]) -> None:
    """Draw a table of the checks that hold questions back. `held` counts each check's statuses."""
    heading("Why questions are held back")
    if not held:
        note("No check holds a question back.")
        return
    largest = max(max(statuses.values()) for statuses in held.values())
    shown = ("failed", "inconclusive", "stale", "not_run")
    rows = [
        Row(
            title_of(check),
            cells=[
                Cell(f"{n:,}" if n else "", bar=n / largest) for n in (statuses[s] for s in shown)
            ],
            actions={"List": partial(go_to_screen, "questions", unmet=check)},
        )
        for check, statuses in held.items()
    ]
    table(
        "Checks not yet met",
        rows,
        ["Check", *(readable_status(status).capitalize() for status in shown)],
    )
