"""The frame of the Write screen."""

from functools import partial
from typing import get_args

import streamlit as st

from app.desk import Desk, go
from app.screens.write import anchor, check, evidence, invert, question
from app.screens.write.sheet import Sheet
from app.widgets.actions import act, mirror
from app.widgets.lists import draw_questions, new_question_button
from app.widgets.table import Row, table
from app.widgets.text import html, note, tag
from authoring.checks.decisions import retire
from authoring.jobs.definitions import CHECK_QUESTION
from authoring.people.permissions import Action
from authoring.questions.editing import discard, save
from authoring.questions.guidance import Step, next_step
from authoring.questions.lists import Filter, find_questions
from authoring.questions.views import has_seen, history, show
from authoring.rules.gate.code_aliases import codes_in, without_codes
from schemas.draft import Draft

_STEPS = dict(
    zip(get_args(Step), (anchor.draw, evidence.draw, invert.draw, check.draw), strict=True)
)


def draw(desk: Desk) -> None:
    if not (question_id := st.query_params.get("q")):
        _choose(desk)
        return
    if not has_seen(desk.workspace, desk.actor, question_id):
        st.warning("Once you have seen this question's answer, you can never attempt it blind.")
        reveal = partial(show, desk.workspace, desk.actor, question_id)
        with st.container(horizontal=True, gap="xsmall"):
            st.button("Show it to me", on_click=act, args=[reveal])
            st.button("Back to Questions", on_click=go, args=["questions"])
        return
    # Asked first: a job that ended just after the question was read would leave the page stale.
    progress = desk.jobs.progress(CHECK_QUESTION, desk.actor, question_id)
    view = show(desk.workspace, desk.actor, question_id, working=True)
    if Action.WRITE not in view.may:
        go("verify", q=question_id)
        st.rerun()
    desk.follow(view.set.name)
    sheet = Sheet(desk, view, progress)
    _header(sheet)
    left, right = st.columns([11, 10], gap="medium")
    with left, st.container(gap="xsmall"):
        question.draw(sheet)
    with right, st.container(border=True, gap="xsmall"):
        _STEPS[_step(sheet)](sheet)


def _step(sheet: Sheet) -> Step:
    # A step that the app opens gets a new control: a timer's run may still send the old value.
    state = sheet.state
    if (wanted := state.step_to_open.pop()) or not state.chosen_step().get():
        state.step_control_number.set(state.step_control_number.get() + 1)
        state.step_control_default.set(wanted or next_step(sheet.view).step)
    step: Step | None = st.segmented_control(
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


def _choose(desk: Desk) -> None:
    st.title("Write")
    if not desk.may(Action.WRITE):
        st.info("Writing takes the role of author, which a lead can give you in Settings.")
        return
    new_question_button(desk)
    mine = find_questions(desk.workspace, desk.actor, desk.set.name, Filter(author=desk.actor.name))
    draw_questions("My questions", mine.questions, authors=False)
    if (more := mine.total - len(mine.questions)) > 0:
        note(f"And {more:,} more, under Questions.")
    elif not mine.total:
        note("You have no questions yet. Start one from any fact that interests you.")


def _header(sheet: Sheet) -> None:
    view, draft = sheet.view, sheet.draft

    def keep(field: str) -> None:
        act(sheet.edit(Draft.but, **{field: st.session_state.get(sheet.state.key(field))}))

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        key = mirror(sheet.state.key("answer"), draft.answer)
        st.text_input("Answer", key=key, on_change=keep, args=["answer"], live="500ms")
        st.multiselect(
            f"Other answers that count as right ({len(draft.aliases)})",
            draft.aliases,
            key=mirror(sheet.state.key("aliases"), list(draft.aliases)),
            accept_new_options=True,
            placeholder="Type another spelling",
            wrap=False,
            on_change=keep,
            args=["aliases"],
        )
        topics = dict.fromkeys((*view.set.topics, draft.topic))
        key = mirror(sheet.state.key("topic"), draft.topic)
        st.selectbox("Topic", topics, key=key, on_change=keep, args=["topic"], width=220)
        more = st.popover("History", key=sheet.state.key("more"), on_change="rerun")
        if more.open:
            with more:
                _history(sheet)
        with st.container(width=90):
            html('<div style="padding-bottom: .5rem; text-align: right">{}</div>', tag(view.stage))
    if codes_in(draft):
        st.button(
            "Remove the codes",
            on_click=act,
            args=[sheet.edit(without_codes)],
            help="Removes the codes that the warning below lists. As after any change to the "
            "answers, a question that was verified must be verified again.",
        )
    if view.conflict:
        st.warning("Somebody saved this question while you were editing. Your work is kept.")
        with st.container(horizontal=True):
            mine = partial(save, *sheet.who, overwrite=True)
            st.button("Keep my version", on_click=act, args=[mine])
            st.button("Take theirs", on_click=act, args=[partial(discard, *sheet.who)])


def _history(sheet: Sheet) -> None:
    rows = [
        Row(
            revision.draft.question or "(not written yet)",
            f"{revision.draft.answer} · {revision.by}, {revision.at:%d %b %Y, %H:%M} UTC",
            lead=str(revision.number),
            actions={"Restore": sheet.edit(lambda _, old: old, revision.draft)},
        )
        for revision in reversed(history(*sheet.who))
    ]
    with st.container(width=520):
        table("Revisions", rows, height=300)
        note("Your typing is always kept. Running checks or sending to review makes a revision.")
    retired = sheet.view.stage == "retired"
    with st.container(horizontal=True):
        keep = partial(save, *sheet.who)
        st.button("Save a revision", on_click=act, args=[keep], disabled=not sheet.view.unsaved)
        st.button(
            "Bring it back" if retired else "Retire the question",
            on_click=act,
            args=[partial(retire, *sheet.who, retired=not retired)],
        )
