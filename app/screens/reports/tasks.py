"""Tasks: what a set of report tasks holds, what waits for whom, and where a new one starts."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Literal

import streamlit as st

from app.desk import Desk, go
from app.screens import planning
from app.screens.reports import allotting, importing, task
from app.widgets.actions import act
from app.widgets.lists import draw_stages
from app.widgets.parts import pick_part
from app.widgets.table import Cell, Row, status, table
from app.widgets.text import note, said
from authoring.people.permissions import Action
from authoring.reports.tasks import TaskState, list_tasks, new_task, submit_tasks, topic_progress
from authoring.rules.text.words import counted, fold, squeeze
from authoring.sets.quotas import TopicProgress

_MOST = 200
_STAGES = ("draft", "in_review", "needs_work", "ready", "retired")


def draw(desk: Desk) -> None:
    states = list_tasks(desk.workspace, desk.actor, desk.set.name)
    if state := {str(id_): one for id_, one in states.items()}.get(st.query_params.get("q", "")):
        task.draw(desk, state, [one for one in states.values() if one.waits_for(desk.actor.name)])
        return
    stages = Counter(one.stage for one in states.values())
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.title("Report tasks")
        if states:
            draw_stages({stage: stages[stage] for stage in _STAGES})
    parts: dict[str, Callable[[Desk], None]] = {
        "Tasks": partial(_overview, states=list(states.values())),
        "Import": importing.draw,
        "Quotas": allotting.draw,
        "Guidelines": planning.draw_guidelines,
    }
    parts[pick_part(parts, "show") if desk.may(Action.LEAD) else "Tasks"](desk)


def _overview(desk: Desk, states: list[TaskState]) -> None:
    topics = topic_progress(desk.set, states)
    _next_steps(desk, states, topics[0].topic if topics else "")
    left, right = st.columns([5, 2], gap="large")
    with right:
        _topics(topics)
    with left:
        if states:
            _list(desk, states)
        elif desk.may(Action.LEAD):
            st.info("There are no tasks yet. Write the first, or bring some in under Import.")
        elif desk.may(Action.WRITE):
            st.info("There are no tasks yet. Write the first.")
        else:
            st.info("There are no tasks yet. They appear here as authors write them.")


def _next_steps(desk: Desk, states: list[TaskState], topic: str) -> None:
    here, me = (desk.workspace, desk.actor, desk.set.name), desk.actor.name
    waiting = [one for one in states if one.waits_for(me)] if desk.may(Action.VERIFY) else []
    drafts = [one for one in states if one.writers[0] == me and one.stage == "draft"]

    def begin() -> None:
        go("home", q=str(new_task(*here, topic or desk.set.topics[0])))

    with st.container(horizontal=True, gap="xsmall"):
        if waiting:
            review = partial(go, "home", q=str(waiting[0].task.id))
            st.button(f"Review ({len(waiting):,} waiting)", type="primary", on_click=review)
        if desk.may(Action.WRITE):
            kind: Literal["primary", "secondary"] = "secondary" if waiting else "primary"
            st.button("New task", type=kind, icon=":material/add:", on_click=act, args=[begin])
        if whole := [one.task.id for one in drafts if not one.lacking]:
            label = f"Send my {counted(len(whole), 'complete draft')} to review"
            st.button(label, on_click=act, args=[partial(submit_tasks, *here, whole), "Sent."])


def _topics(topics: list[TopicProgress]) -> None:
    rows = [
        Row(
            one.topic or "No topic",
            cells=[
                Cell(f"{one.written:,} of {one.wanted:,}", bar=min(1, one.written / one.wanted))
                if one.wanted
                else Cell(f"{one.written:,}"),
                Cell(f"{one.ready:,}"),
            ],
        )
        for one in topics
    ]
    table("Topics", rows, ["Topic", "Written", "Ready"])


def _list(desk: Desk, states: list[TaskState]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        words = fold(st.text_input("Search", placeholder="Words of a prompt, a topic or an author"))
        stage = st.selectbox("Stage", ["any", *_STAGES], format_func=said, width=160)
    found = [
        one
        for one in states
        if stage in ("any", one.stage)
        and (not words or words in fold(f"{one.task.prompt} {one.task.topic} {one.writers[0]}"))
    ]
    mine = [one for one in states if one.writers[0] == desk.actor.name]
    to_do = {one.task.id for one in mine if one.stage in ("needs_work", "draft")}
    found.sort(key=lambda one: one.task.id not in to_do)
    if not found:
        st.info("No task matches. Search for other words, or choose another stage.")
        return
    table("Tasks", list(map(row, found[:_MOST])), ["Task", "Stage"])
    if found[_MOST:]:
        note(f"These are the first {_MOST} of {len(found):,}. Search to find the others.")


def row(state: TaskState) -> Row:
    one, prompt = state.task, squeeze(state.task.prompt)
    needs = f"needs {state.needs[0]}" if state.needs else ""
    return Row(
        prompt[:160] + "…" * bool(prompt[160:]) or "(not written yet)",
        " · ".join(filter(None, (one.topic, state.writers[0], needs))),
        lead=str(one.id),
        cells=[status(state.stage)],
        actions={"Open": partial(go, "home", q=str(one.id))},
    )
