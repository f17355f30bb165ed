"""This module lays out the Write screen: its header, the question, and the chosen step."""

from functools import partial
from typing import get_args

import streamlit as st

from app.context import PageContext, go_to_screen
from app.screens.write import anchor, check, evidence, invert, question
from app.screens.write.screen import WriteScreen
from app.widgets.actions import run_action, sync_widget
from app.widgets.lists import draw_questions, new_question_button
from app.widgets.table import Row, table
from app.widgets.text import html, note, status_tag
from authoring.checks.decisions import retire
from authoring.jobs.definitions import CHECK_QUESTION
from authoring.people.permissions import Action
from authoring.questions.editing import discard, save
from authoring.questions.guidance import WriteStep, next_step
from authoring.questions.lists import Filter, find_questions
from authoring.questions.views import has_seen, history, show
from authoring.rules.gate.code_aliases import codes_in, without_codes
from schemas.draft import Draft

_STEPS = dict(
    zip(get_args(WriteStep), (anchor.draw, evidence.draw, invert.draw, check.draw), strict=True)
)


def draw(context: PageContext) -> None:
    """Draw the question that the address names, or else the list of the person's own questions."""
    if not (question_id := st.query_params.get("q")):
        _draw_own_questions(context)
        return
    if not has_seen(context.workspace, context.actor, question_id):
        st.warning("Once you have seen this question's answer, you can never attempt it blind.")
        reveal = partial(show, context.workspace, context.actor, question_id)
        with st.container(horizontal=True, gap="xsmall"):
            st.button("Show it to me", on_click=run_action, args=[reveal])
            st.button("Back to Questions", on_click=go_to_screen, args=["questions"])
        return
    # The job's progress is read before the question. The other way round, a job that ended in
    # between would leave the page out of date.
    progress = context.jobs.progress(CHECK_QUESTION, context.actor, question_id)
    view = show(context.workspace, context.actor, question_id, working=True)
    if Action.WRITE not in view.may:
        go_to_screen("verify", q=question_id)
        st.rerun()
    context.switch_to_set(view.set.name)
    screen = WriteScreen(context, view, progress)
    _draw_header(screen)
    left, right = st.columns([11, 10], gap="medium")
    with left, st.container(gap="xsmall"):
        question.draw(screen)
    with right, st.container(border=True, gap="xsmall"):
        _STEPS[_pick_step(screen)](screen)


def _pick_step(screen: WriteScreen) -> WriteStep:
    """Draw the control that chooses among the four steps, and return the chosen step."""
    # When the app switches the step, it makes a new control, because a progress timer's run may
    # still send the old control's value.
    state = screen.state
    if (wanted := state.step_to_open.pop()) or not state.chosen_step().get():
        state.step_control_number.set(state.step_control_number.get() + 1)
        state.step_control_default.set(wanted or next_step(screen.view).step)
    step: WriteStep | None = st.segmented_control(
        "Step",
        list(_STEPS),
        default=state.step_control_default.get(),
        format_func=lambda name: f"{list(_STEPS).index(name) + 1} {name}",
        key=state.chosen_step().key,
        required=True,
        label_visibility="collapsed",
        width="stretch",
    )
    return step or "Anchor"


def _draw_own_questions(context: PageContext) -> None:
    st.title("Write")
    if not context.may(Action.WRITE):
        st.info("Writing takes the role of author, which a lead can give you in Settings.")
        return
    new_question_button(context)
    own = find_questions(
        context.workspace, context.actor, context.set.name, Filter(author=context.actor.name)
    )
    draw_questions("My questions", own.questions, authors=False)
    if (more := own.total - len(own.questions)) > 0:
        note(f"And {more:,} more, under Questions.")
    elif not own.total:
        note("You have no questions yet. Start one from any fact that interests you.")


def _draw_header(screen: WriteScreen) -> None:
    """Draw the answer, its aliases, the topic, History and the stage, and any conflict of edits."""
    view, draft = screen.view, screen.draft

    def save_field(field: str) -> None:
        run_action(
            screen.edit_callback(
                Draft.but, **{field: st.session_state.get(screen.state.key(field))}
            )
        )

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        key = sync_widget(screen.state.key("answer"), draft.answer)
        st.text_input("Answer", key=key, on_change=save_field, args=["answer"], live="500ms")
        st.multiselect(
            f"Other answers that count as right ({len(draft.aliases)})",
            draft.aliases,
            key=sync_widget(screen.state.key("aliases"), list(draft.aliases)),
            accept_new_options=True,
            placeholder="Type another spelling",
            wrap=False,
            on_change=save_field,
            args=["aliases"],
        )
        topics = dict.fromkeys((*view.set.topics, draft.topic))
        key = sync_widget(screen.state.key("topic"), draft.topic)
        st.selectbox("Topic", topics, key=key, on_change=save_field, args=["topic"], width=220)
        popover = st.popover("History", key=screen.state.key("more"), on_change="rerun")
        if popover.open:
            with popover:
                _draw_history(screen)
        with st.container(width=90):
            html(
                '<div style="padding-bottom: .5rem; text-align: right">{}</div>',
                status_tag(view.stage),
            )
    if codes_in(draft):
        st.button(
            "Remove the codes",
            on_click=run_action,
            args=[screen.edit_callback(without_codes)],
            help="Removes the codes that the warning below lists. As after any change to the "
            "answers, a question that was verified must be verified again.",
        )
    if view.conflict:
        st.warning("Somebody saved this question while you were editing. Your work is kept.")
        with st.container(horizontal=True):
            keep_mine = partial(save, *screen.arguments, overwrite=True)
            st.button("Keep my version", on_click=run_action, args=[keep_mine])
            st.button(
                "Take theirs", on_click=run_action, args=[partial(discard, *screen.arguments)]
            )


def _draw_history(screen: WriteScreen) -> None:
    """Draw the question's revisions, with buttons to restore one, save one, or retire it."""
    rows = [
        Row(
            revision.draft.question or "(not written yet)",
            f"{revision.draft.answer} · {revision.by}, {revision.at:%d %b %Y, %H:%M} UTC",
            lead=str(revision.number),
            actions={"Restore": screen.edit_callback(lambda _, old: old, revision.draft)},
        )
        for revision in reversed(history(*screen.arguments))
    ]
    with st.container(width=520):
        table("Revisions", rows, height=300)
        note("Your typing is always kept. Running checks or sending to review makes a revision.")
    retired = screen.view.stage == "retired"
    with st.container(horizontal=True):
        save_revision = partial(save, *screen.arguments)
        st.button(
            "Save a revision",
            on_click=run_action,
            args=[save_revision],
            disabled=not screen.view.unsaved,
        )
        st.button(
            "Bring it back" if retired else "Retire the question",
            on_click=run_action,
            args=[partial(retire, *screen.arguments, retired=not retired)],
        )
