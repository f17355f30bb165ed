"""The Tasks screen, which lists a set's report tasks and starts or opens one."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Literal

import streamlit as st

from app.context import PageContext, go_to_screen
from app.screens import quotas_and_guidelines
from app.screens.reports import importing, quotas, task
from app.widgets.actions import run_action
from app.widgets.lists import draw_stages
from app.widgets.lost_passes import draw_lost_passes
from app.widgets.table import Cell, Row, status_cell, table
from app.widgets.tabs import pick_tab
from app.widgets.text import note, readable_status
from authoring.people.permissions import Action
from authoring.reports.tasks import TaskState, list_tasks, new_task, submit_tasks, topic_progress
from authoring.rules.text.words import collapse_spaces, fold, pluralise
from authoring.sets.quotas import TopicProgress

_MAX_ROWS = 200
_STAGES = ("draft", "in_review", "needs_work", "ready", "retired")


def draw(context: PageContext) -> None:
    states = list_tasks(context.workspace, context.actor, context.set.name)
    if state := {str(id_): other for id_, other in states.items()}.get(
        st.query_params.get("q", "")
    ):
        task.draw(
            context,
            state,
            [other for other in states.values() if other.waits_for(context.actor.name)],
        )
        return
    with st.container():
        draw_lost_passes(context)
    stages = Counter(other.stage for other in states.values())
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.title("Report tasks")
        if states:
            draw_stages({stage: stages[stage] for stage in _STAGES})
    parts: dict[str, Callable[[PageContext], None]] = {
        "Tasks": partial(_draw_overview, states=list(states.values())),
        "Import": importing.draw,
        "Quotas": quotas.draw,
        "Guidelines": quotas_and_guidelines.draw_guidelines,
    }
    parts[pick_tab(parts, "show") if context.may(Action.LEAD) else "Tasks"](context)


def _draw_overview(context: PageContext, states: list[TaskState]) -> None:
    topics = topic_progress(context.set, states)
    _draw_next_steps(context, states, topics[0].topic if topics else "")
    left, right = st.columns([5, 2], gap="large")
    with right:
        _draw_topics(topics)
    with left:
        if states:
            _draw_task_list(context, states)
        elif context.may(Action.LEAD):
            st.info("There are no tasks yet. Write the first, or bring some in under Import.")
        elif context.may(Action.WRITE):
            st.info("There are no tasks yet. Write the first.")
        else:
            st.info("There are no tasks yet. They appear here as authors write them.")


def _draw_next_steps(context: PageContext, states: list[TaskState], topic: str) -> None:
    """Draw the buttons to review, start and send tasks. A new task starts under `topic`."""
    scope, me = (context.workspace, context.actor, context.set.name), context.actor.name
    waiting = (
        [state for state in states if state.waits_for(me)] if context.may(Action.VERIFY) else []
    )
    drafts = [state for state in states if state.writers[0] == me and state.stage == "draft"]

    def begin() -> None:
        go_to_screen("home", q=str(new_task(*scope, topic or context.set.topics[0])))

    with st.container(horizontal=True, gap="xsmall"):
        if waiting:
            review = partial(go_to_screen, "home", q=str(waiting[0].task.id))
            st.button(f"Review ({len(waiting):,} waiting)", type="primary", on_click=review)
        if context.may(Action.WRITE):
            kind: Literal["primary", "secondary"] = "secondary" if waiting else "primary"
            st.button(
                "New task", type=kind, icon=":material/add:", on_click=run_action, args=[begin]
            )
        if complete := [state.task.id for state in drafts if not state.lacking]:
            label = f"Send my {pluralise(len(complete), 'complete draft')} to review"
            st.button(
                label, on_click=run_action, args=[partial(submit_tasks, *scope, complete), "Sent."]
            )


def _draw_topics(topics: list[TopicProgress]) -> None:
    rows = [
        Row(
            progress.topic or "No topic",
            cells=[
                Cell(
                    f"{progress.written:,} of {progress.wanted:,}",
                    bar=min(1, progress.written / progress.wanted),
                )
                if progress.wanted
                else Cell(f"{progress.written:,}"),
                Cell(f"{progress.ready:,}"),
            ],
        )
        for progress in topics
    ]
    table("Topics", rows, ["Topic", "Written", "Ready"])


def _draw_task_list(context: PageContext, states: list[TaskState]) -> None:
    """Draw the tasks that match the search, with the person's own unfinished ones first."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        words = fold(st.text_input("Search", placeholder="Words of a prompt, a topic or an author"))
        stage = st.selectbox("Stage", ["any", *_STAGES], format_func=readable_status, width=160)
    found = [
        state
        for state in states
        if stage in ("any", state.stage)
        and (
            not words or words in fold(f"{state.task.prompt} {state.task.topic} {state.writers[0]}")
        )
    ]
    own_tasks = [state for state in states if state.writers[0] == context.actor.name]
    to_do = {state.task.id for state in own_tasks if state.stage in ("needs_work", "draft")}
    found.sort(key=lambda state: state.task.id not in to_do)
    if not found:
        st.info("No task matches. Search for other words, or choose another stage.")
        return
    table("Tasks", list(map(task_row, found[:_MAX_ROWS])), ["Task", "Stage"])
    if found[_MAX_ROWS:]:
        note(f"These are the first {_MAX_ROWS} of {len(found):,}. Search to find the others.")


def task_row(state: TaskState) -> Row:
    """Return a task's row for a table, with its stage and a button that opens it."""
    prompt = collapse_spaces(state.task.prompt)
    if len(prompt) > 160:
        prompt = f"{prompt[:160]}…"
    needs = f"needs {state.needs[0]}" if state.needs else ""
    return Row(
        prompt or "(not written yet)",
        " · ".join(filter(None, (state.task.topic, state.writers[0], needs))),
        lead=str(state.task.id),
        cells=[status_cell(state.stage)],
        actions={"Open": partial(go_to_screen, "home", q=str(state.task.id))},
    )
