"""The page of one report task, where its author edits it and a reviewer reads it and votes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from app.context import PageContext, go_to_screen
from app.screens.reports import criteria
from app.screens.reports.article import draw_article, draw_prompt
from app.widgets.actions import run_action, set_state, start_in_background
from app.widgets.stored_fields import stored_field
from app.widgets.text import escape_markdown, heading, html, note, status_tag
from authoring.people.permissions import Action
from authoring.reports.tasks import (
    TaskState,
    change_task,
    reference_from,
    retire_task,
    submit_tasks,
    vote_on_task,
)
from authoring.rules.text.words import pluralise
from schemas.records import Vote
from schemas.reports import Task


def draw(context: PageContext, state: TaskState, waiting: list[TaskState]) -> None:
    """Draw a task for editing or for review.

    `waiting` holds the tasks that await this person's vote.
    """
    task, me = state.task, context.actor.name
    may_edit = context.may(Action.WRITE if state.writers[0] == me else Action.LEAD)
    may_vote = context.may(Action.VERIFY) and me not in state.writers
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("All tasks", icon=":material/arrow_back:", on_click=partial(go_to_screen, "home"))
        html("<b>Task {}</b> by {} {}", task.id, state.writers[0], status_tag(state.stage))
        # Whoever edits a task can no longer approve it, so a lead must choose to.
        editing = may_edit and (not may_vote or st.toggle("Edit, and let somebody else review it"))
    editing = editing and not state.retired
    with st.container(key="task-votes"):
        blind = may_vote and state.waits_for(me)
        if blind and state.votes:
            note("Other votes show after yours.")
        for old, votes in ((False, {} if blind else state.votes), (True, state.earlier)):
            for person, vote in votes.items():
                _draw_vote(person, vote, old=old)
    change = partial(change_task, context.workspace, context.actor, context.set.name, task.id)
    left, right = st.columns([2, 3] if editing else 2, gap="large")
    with left:
        if editing:
            _draw_editor(context, task, change)
        else:
            _draw_read_only(task)
        if may_edit and (editing or state.retired):
            _draw_author_buttons(context, state)
        elif may_vote and not (state.lacking or state.retired):
            _draw_vote_form(
                context, state, [other for other in waiting if other.task.id != task.id]
            )
        elif state.lacking:
            note(f"Its author has yet to add {', '.join(state.lacking)}.")
    with right:
        if editing:
            criteria.edit(context, task, change)
        else:
            criteria.show(task)


def _draw_vote(person: str, vote: Vote, *, old: bool) -> None:
    """Draw one person's vote. `old` means that it was cast on an earlier version of the task."""
    did = f"{person} {'approved' if vote.approves else 'returned'} "
    words = did + ("an earlier version" if old else "it") + (": " if vote.comment else ".")
    if old:
        note(words + vote.comment)
    else:
        (st.success if vote.approves else st.warning)(escape_markdown(words + vote.comment))


def _draw_editor(
    context: PageContext, task: Task, change: Callable[[Callable[[Task], Task]], None]
) -> None:
    def draw_field(widget: Callable[..., object], label: str, field: str, **more: Any) -> None:
        stored_field(
            widget,
            label,
            getattr(task, field),
            lambda value: change(lambda current: current.but(**{field: value})),
            key=f"kept {context.set.name} {task.id} {field}",
            **more,
        )

    prompt_hint = (
        "What an expert would ask for: the subject, its limits, and what the report is for."
    )
    draw_field(st.text_area, "Prompt", "prompt", height=170, placeholder=prompt_hint)
    with st.container(horizontal=True):
        topics = dict.fromkeys((*context.set.topics, task.topic))
        draw_field(st.selectbox, "Topic", "topic", options=topics)
        draw_field(st.text_input, "Language code", "language", width=120)
    reference_hint = (
        "A good report on this prompt. It scores 50, and others are measured against it."
    )
    draw_field(
        st.text_area, "Reference report", "reference", height=150, placeholder=reference_hint
    )
    slot = f"reference file {task.id} {st.session_state.get('references', 0)}"

    def attach() -> None:
        if upload := st.session_state[slot]:
            set_state(references=st.session_state.get("references", 0) + 1)
            read = partial(reference_from, upload.name, upload.getvalue())
            start_in_background(
                "Reading…", read, lambda text: change(lambda current: current.but(reference=text))
            )

    st.file_uploader("Or attach it: Markdown, text, Word, HTML or PDF", key=slot, on_change=attach)


def _draw_read_only(task: Task) -> None:
    heading("Prompt")
    draw_prompt(task.prompt or "(not written yet)")
    note(f"{task.topic or 'No topic'} · {task.language}")
    if task.reference:
        heading("Reference report")
        with st.container(key=f"reference {task.id}"):  # the next task starts at its top
            draw_article(task.reference, 260)


def _draw_author_buttons(context: PageContext, state: TaskState) -> None:
    """Draw what a task still needs, and the buttons to send, retire or restore it."""
    scope, id_ = (context.workspace, context.actor, context.set.name), state.task.id
    if state.retired:
        st.button(
            "Bring it back",
            on_click=partial(run_action, partial(retire_task, *scope, id_, retired=False)),
        )
        return
    if state.lacking:
        note(f"It still needs {', '.join(state.lacking)}.")
    elif state.stage == "needs_work":
        note("Make the change that was asked for, and then send it again.")
    elif state.stage != "draft" and state.needed:
        approvals = f"{len(state.votes)} of {pluralise(state.needed, 'approval')}"
        note(f"It has {approvals}. After any edit it must be sent and approved again.")
    done = "Sent to review." if state.needed else "It is ready."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Send to review" if state.needed else "Mark as ready",
            type="primary",
            disabled=state.stage in ("in_review", "ready"),
            on_click=partial(run_action, partial(submit_tasks, *scope, [id_]), done),
        )
        st.button("Retire", on_click=partial(run_action, partial(retire_task, *scope, id_)))
        note("Each field is saved as you leave it.")


def _draw_vote_form(context: PageContext, state: TaskState, others: list[TaskState]) -> None:
    """Draw the form that approves or returns a task. A vote then opens the first of `others`."""
    key = f"task comment {context.set.name} {state.task.id}"

    def cast(*, approves: bool) -> None:
        vote = Vote(approves=approves, comment=st.session_state[key], revision=state.revision)
        vote_on_task(context.workspace, context.actor, context.set.name, state.task.id, vote)
        go_to_screen("home", **({"q": str(others[0].task.id)} if others else {}))

    note("Is the prompt clear, the reference good, and each criterion fair to any sound report?")
    with st.form("task ballot", border=False):
        st.text_area("Comment", height=68, key=key, placeholder="To return it, say what to change.")
        with st.container(horizontal=True):
            approve = partial(run_action, partial(cast, approves=True), "Approved.", (key,))
            st.form_submit_button("Approve", type="primary", on_click=approve)
            back = partial(run_action, partial(cast, approves=False), "Returned.", (key,))
            st.form_submit_button("Return to the author", on_click=back)
