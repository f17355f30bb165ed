"""This module draws Write's ways to a subject: finding one, and the set's pool of them."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.screens.write.screen import WriteScreen
from app.widgets.actions import forget_load, run_action, show_success
from app.widgets.pool import draw_entries
from app.widgets.subject_search import draw_subject_search, subject_cells
from app.widgets.table import Row, table
from app.widgets.text import escape_markdown, heading, note
from app.widgets.waiting_subjects import draw_waiting_subjects
from authoring.anchors.subject_pool import add_subjects, claim_subject, list_subjects
from authoring.anchors.subjects import MAX_SUBJECTS, FoundSubject, choose_subject
from authoring.people.permissions import Action
from authoring.questions.pool_claims import SUBJECTS
from authoring.rules.text.words import pluralise

_SUBJECTS_OFFERED = 20
_EXAMPLE_REASON = "Nothing is written about it beyond Wikipedia"


def draw_finder(screen: WriteScreen) -> None:
    """Draw the search for a subject, with a button on each that anchors the question."""

    def choose(subject: FoundSubject) -> None:
        forget_load("subjects")  # Whether or not it is still free, the list is now out of date.
        choose_subject(*screen.arguments, subject)
        _open_facts(screen)

    note("The least known come first. Models know Wikipedia, so look for sources beyond it.")
    subjects = draw_subject_search(screen.context, screen.view.id, _SUBJECTS_OFFERED)
    _draw_subjects(subjects, lambda subject: {"Choose": partial(choose, subject)})


def draw_claims(screen: WriteScreen) -> None:
    """Draw the pool's subject that the question has, or else the topics with subjects to claim."""
    context = screen.context
    scope = (context.workspace, context.actor, context.set.name)

    def claim(topic: str) -> None:
        claim_subject(*scope, topic, screen.view.id)
        _open_facts(screen)

    if not screen.draft.anchor_node:
        draw_waiting_subjects(context, "Or from the set's pool of subjects", claim)
    elif held := list_subjects(*scope, only_for=screen.view.id):
        heading("Its subject is from the set's pool")
        draw_entries(context, SUBJECTS, held, _EXAMPLE_REASON)


def draw_pool(context: PageContext) -> None:
    """Draw the set's pool of subjects, and for a lead the means to fill it."""
    scope = (context.workspace, context.actor, context.set.name)
    left, right = st.columns(2, gap="large")
    if context.may(Action.LEAD):
        with right, st.container(gap="xsmall"):
            _draw_filling(context)
    with left, st.container(gap="xsmall"):

        def claim(topic: str) -> None:
            go_to_screen("write", q=claim_subject(*scope, topic))

        if not draw_waiting_subjects(context, "Waiting for an author", claim):
            note("No subject is waiting. A lead can add some here, by topic.")
        if not (entries := list_subjects(*scope)):
            return
        heading("In the pool" if context.may(Action.LEAD) else "Those that you have had")
        shown = None
        if len(topics := sorted({entry.topic for entry in entries})) > 1:
            shown = st.pills(
                "Topic", topics, format_func=escape_markdown, label_visibility="collapsed"
            )
        of_topic = [entry for entry in entries if shown in (None, entry.topic)]
        draw_entries(context, SUBJECTS, of_topic, _EXAMPLE_REASON)


def _draw_filling(context: PageContext) -> None:
    heading("Fill the pool")
    search = st.container(gap="xsmall")
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        topic = st.selectbox(
            "Add them under", context.set.topics, None, placeholder="Choose a topic"
        )
        count = st.number_input("How many", 1, MAX_SUBJECTS, _SUBJECTS_OFFERED)
        button = st.container(width="content")
    with search:
        subjects = draw_subject_search(context, "pool", count)

    def add(topic: str) -> None:
        added = add_subjects(context.workspace, context.actor, context.set.name, topic, subjects)
        forget_load("subjects")
        show_success(f"Added {pluralise(added, 'subject')} under {topic}.")

    if button.button("Add these", type="primary", disabled=not (subjects and topic)) and topic:
        run_action(partial(add, topic))
        st.rerun()
    note("You will have seen their answers, so you cannot attempt their questions blind.")
    _draw_subjects(subjects, lambda _: {})


def _draw_subjects(
    subjects: list[FoundSubject],
    actions_for: Callable[[FoundSubject], dict[str, Callable[[], object]]],
) -> None:
    rows = [
        Row(
            subject.item.label,
            subject.item.description,
            cells=subject_cells(subject),
            actions=actions_for(subject),
            id=subject.item.id,
        )
        for subject in subjects
    ]
    table("Subjects found", rows)


def _open_facts(screen: WriteScreen) -> None:
    screen.state.start.set("fact")
    screen.state.open_facts(None)
