"""On the Set screen: topics against their quotas, why questions are held, and who has the move."""

from collections import Counter
from datetime import UTC, datetime
from functools import partial

import streamlit as st

from app.desk import Desk, go
from app.widgets.lists import draw_topics
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, note, said
from authoring.people.permissions import Action
from authoring.questions.lists import count_questions
from authoring.rules.text.words import counted
from authoring.sets.progress import Wait, waiting, why_held
from authoring.sets.quotas import by_topic


def draw(desk: Desk) -> None:
    here, leads = (desk.workspace, desk.actor, desk.set.name), desk.may(Action.LEAD)
    if not (counts := count_questions(*here)):
        st.info("No questions yet. Start one under Write, or import some under Questions.")
    left, right = st.columns([5, 6], gap="large")
    with left:
        heading("Topics")
        topics = by_topic(desk.set, counts)
        if wanted := sum(one.wanted for one in topics):
            ready = sum(min(one.ready, one.wanted) for one in topics)
            short = sum(one.short for one in topics)
            note(f"{ready:,} of the {wanted:,} wanted are ready. {short:,} are still to write.")
        elif leads:
            note("Say how many you want of each under Quotas.")
        draw_topics("Topics", topics)
    if leads and counts:
        with right:
            _held(why_held(*here))
            _waiting(waiting(*here))


def _held(held: dict[str, Counter[str]]) -> None:
    heading("Why questions are held back")
    if not held:
        note("No check holds a question back.")
        return
    most = max(max(statuses.values()) for statuses in held.values())
    shown = ("failed", "inconclusive", "stale", "not_run")
    rows = [
        Row(
            check,
            cells=[Cell(f"{n:,}" * bool(n), bar=n / most) for n in (statuses[s] for s in shown)],
            actions={"List": partial(go, "questions", unmet=check)},
        )
        for check, statuses in held.items()
    ]
    table("Checks not yet met", rows, ["Check", *(said(one).capitalize() for one in shown)])


def _waiting(waits: list[Wait]) -> None:
    heading("Who is waiting on whom")
    if not waits:
        note("Nobody is waiting.")
        return
    rows = []
    for wait in waits:
        whose = ", ".join(f"{name} ({n:,})" for name, n in wait.authors.most_common(4))
        whose += f" and {len(wait.authors) - 4} more" * (len(wait.authors) > 4)
        own = wait.stages != ("in_review",)
        view = {"author": wait.on} if own else {}
        if len(wait.stages) == 1:
            view["stage"] = said(wait.stages[0])
        rows.append(
            Row(
                f"{wait.on}, to {wait.to}",
                "" if own else f"For {whose}",
                cells=[Cell(f"{wait.authors.total():,}"), Cell(_since(wait.since))],
                actions={"List": partial(go, "questions", **view)},
            )
        )
    table("Waiting", rows, ["Waiting on", "Questions", "Longest wait"], height=420)


def _since(moment: datetime) -> str:
    hours = int((datetime.now(UTC) - moment).total_seconds() // 3600)
    if hours >= 24:
        return f"{counted(hours // 24, 'day')}, since {moment.day} {moment:%b}"
    return counted(hours, "hour") if hours > 0 else "under an hour"
