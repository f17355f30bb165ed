"""This module draws the opening of practice: two ways to start, and the steps to a download."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.context import PageContext, switch_context
from app.screens.write.state import WriteState
from app.widgets.actions import run_action
from app.widgets.inbox_button import go_to_inbox, inbox_button
from app.widgets.text import heading, html
from app.widgets.to_do import ToDo, draw_to_do
from authoring.coauthor.tasks import WritingTask
from authoring.jobs.definitions import PROPOSE
from authoring.people.permissions import OWNER, Action, Actor
from authoring.practice.samples import SAMPLE_COUNT, SEEDS, SET, SOLVER, VERIFIER
from authoring.practice.walk import Walk, walk_so_far
from authoring.questions.editing import new_question
from authoring.questions.lists import count_questions

SAMPLES = "Your questions, and samples that show every stage and how each check can fail"
_WAY = '<div class="to-do"><b>{}</b>{}</div>'
_ABOUT_DRAFTED = (
    "The co-author picks an answer, follows its evidence and words the clues. You read each quote, "
    "and take the draft or leave it."
)
_ABOUT_OWN = (
    "Pick a person, and turn three facts about them into clues. Backtrail counts who else fits, "
    "until only one is left."
)
_STEPS: tuple[tuple[str, str, str, Actor, str], ...] = (
    ("Write", "Turn a trail of evidence into clues.", "Open my question", OWNER, "write"),
    ("Check", "Run the checks, and send it to review.", "Check it", OWNER, "write"),
    ("Verify", "Read each clue beside its source.", "Be the verifier", VERIFIER, "verify"),
    ("Solve", "Try it blind. Give up, and it passes.", "Be the solver", SOLVER, "solve"),
    ("Download", "Make a release, and take its file.", "Release it", OWNER, "release"),
)
"""Each step's title, what it is, its button, who does it, and on which screen."""


def draw(context: PageContext) -> None:
    walk = walk_so_far(context.workspace, OWNER)
    st.title("Write a question that is hard to answer and easy to verify")
    html('<div class="lead-in">{}</div>', _lead_in(walk))
    is_under_way = bool(walk.question_id) and walk.steps_done < len(_STEPS)
    drafted, own = st.columns(2, border=True, gap="xsmall")
    with drafted:
        html(_WAY, "See one made", _ABOUT_DRAFTED)
        with st.container(horizontal=True, gap="xsmall"):
            st.button(
                "Let the co-author draft one",
                type="secondary" if is_under_way else "primary",
                icon=":material/auto_awesome:",
                on_click=run_action,
                args=[partial(_have_one_drafted, context)],
            )
            if context.may(Action.WRITE):
                inbox_button(context, go_to_inbox)
    with own:
        html(_WAY, "Or write your own", _ABOUT_OWN)
        write = partial(_start_question, context)
        st.button("New question", icon=":material/add:", on_click=run_action, args=[write])
    heading("From there to a download")
    steps = []
    for number, (title, about, button, person, screen) in enumerate(_STEPS):
        go: Callable[[], None] | None = None
        if walk.question_id and number <= walk.steps_done:
            question_id = "" if screen == "release" else walk.question_id
            go = partial(switch_context, screen, question_id, person=person.name)
        steps.append(ToDo(title, about, button, go, is_done=number < walk.steps_done))
    draw_to_do(steps)


def _lead_in(walk: Walk) -> str:
    if walk.steps_done == len(_STEPS):
        return (
            "Your question is released, with its evidence. Write another, or choose Leave "
            "practice in the corner menu to start for real."
        )
    if walk.came_back:
        return "Your question failed a check. Open it to see why, and the co-author can harden it."
    return "It takes five minutes, in a small invented world. You play every role yourself."


def _start_question(context: PageContext) -> str:
    """Make an empty question and open it as its author, whoever is acting now."""
    question_id = new_question(context.workspace, OWNER, SET)
    switch_context("write", question_id, person=OWNER.name)
    return question_id


def _have_one_drafted(context: PageContext) -> None:
    # The subjects take turns, so that a second draft does not repeat the first.
    written = count_questions(context.workspace, OWNER, SET).total() - SAMPLE_COUNT
    task = WritingTask("draft", SEEDS[(written + 1) % len(SEEDS)])
    question_id = _start_question(context)
    context.jobs.enqueue(PROPOSE, OWNER, question_id, task)
    state = WriteState(question_id)
    state.asked.set(task)
    state.open_co_author(hardening=False)
