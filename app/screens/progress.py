"""The Progress tab of the Set screen: quotas, why questions are held back, and who acts next."""

from collections import Counter
from datetime import UTC, datetime
from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.widgets.lists import draw_topics
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, note, readable_status
from authoring.people.permissions import Action
from authoring.questions.lists import count_questions
from authoring.rules.text.words import pluralise
from authoring.sets.progress import Wait, waiting, why_held
from authoring.sets.quotas import progress_by_topic


def draw(context: PageContext) -> None:
    scope, is_lead = (context.workspace, context.actor, context.set.name), context.may(Action.LEAD)
    if not (counts := count_questions(*scope)):
        st.info("No questions yet. Start one under Write, or import some under Questions.")
    left, right = st.columns([5, 6], gap="large")
    with left:
        heading("Topics")
        topics = progress_by_topic(context.set, counts)
        if wanted := sum(topic.wanted for topic in topics):
            ready = sum(min(topic.ready, topic.wanted) for topic in topics)
            short = sum(topic.short for topic in topics)
            note(f"{ready:,} of the {wanted:,} wanted are ready. {short:,} are still to write.")
        elif is_lead:
            note("Say how many you want of each under Quotas.")
        draw_topics("Topics", topics)
    if is_lead and counts:
        with right:
            _draw_unmet_checks(why_held(*scope))
            _draw_waits(waiting(*scope))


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
            check,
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


def _draw_waits(waits: list[Wait]) -> None:
    heading("Who is waiting on whom")
    if not waits:
        note("Nobody is waiting.")
        return
    rows = []
    for wait in waits:
        authors = ", ".join(f"{name} ({n:,})" for name, n in wait.authors.most_common(4))
        if len(wait.authors) > 4:
            authors += f" and {len(wait.authors) - 4} more"
        waits_on_author = wait.stages != ("in_review",)
        view = {"author": wait.on} if waits_on_author else {}
        if len(wait.stages) == 1:
            view["stage"] = readable_status(wait.stages[0])
        rows.append(
            Row(
                f"{wait.on}, to {wait.to}",
                "" if waits_on_author else f"For {authors}",
                cells=[Cell(f"{wait.authors.total():,}"), Cell(_since(wait.since))],
                actions={"List": partial(go_to_screen, "questions", **view)},
            )
        )
    table("Waiting", rows, ["Waiting on", "Questions", "Longest wait"], height=420)


def _since(moment: datetime) -> str:
    """Say in words how long ago a moment was."""
    hours = int((datetime.now(UTC) - moment).total_seconds() // 3600)
    if hours >= 24:
        return f"{pluralise(hours // 24, 'day')}, since {moment.day} {moment:%b}"
    return pluralise(hours, "hour") if hours > 0 else "under an hour"
