"""Questions: the whole set in a table, whose filters are kept in the address."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import get_args

import streamlit as st

from app.desk import Desk
from app.screens import importing, selection
from app.widgets.lists import draw_questions
from app.widgets.text import note, said
from authoring.people.permissions import Action
from authoring.questions.lists import PAGE, Filter, Group, count_questions, find_ids, find_questions
from authoring.rules.text.words import counted
from schemas.gate import CheckName, Stage


def draw(desk: Desk) -> None:
    here, leads = (desk.workspace, desk.actor, desk.set.name), desk.may(Action.LEAD)
    st.title("Questions")
    if leads:
        with st.container():
            importing.draw(desk)
    if not (groups := count_questions(*here)):
        st.info(f"None yet. Start one under Write{', or import some above' * leads}.")
        return
    only = _filters(desk, groups)
    # A selection never outlives its view, so that no action reaches questions out of sight.
    if st.session_state.get("listed", only) != only:
        st.session_state.update(chosen=set(), page=1)
    st.session_state.listed = only
    chosen: set[str] = st.session_state.setdefault("chosen", set())
    found = find_questions(*here, only, st.session_state.get("page", 1))
    if leads:
        with st.container():
            total = None if found.more else found.total
            selection.draw(desk, chosen, total, partial(find_ids, *here, only))
    if not found.total:
        note("No question matches.")
        return
    draw_questions("Questions", found.questions, chosen if leads else None)
    if (pages := (found.total - 1) // PAGE + 1) > 1:
        st.pagination(pages, key="page")
    count = "More than " * found.more + counted(found.total, "question")
    note(f"{count}. Answers that you have not seen stay hidden.")


def _filters(desk: Desk, groups: Counter[Group]) -> Filter:
    topics = sorted({*desk.set.topics, *(group.topic for group in groups)})
    authors = sorted({desk.actor.name, *(group.author for group in groups)})
    with st.container(horizontal=True, gap="xsmall"):
        search = st.text_input(
            "Search",
            placeholder="Search",
            label_visibility="collapsed",
            live=True,
            key="search",
            bind="query-params",
        )
        stage = _choice("Stage", "stage", get_args(Stage), said)
        return Filter(
            search,
            (stage,) if stage else (),
            _choice("Topic", "topic", topics),
            _choice("Author", "author", authors),
            _choice("Check not met", "unmet", get_args(CheckName)),
        )


def _choice(label: str, key: str, options: Sequence[str], say: Callable[[str], str] = str) -> str:
    chosen = st.selectbox(
        label,
        options,
        index=None,
        format_func=say,
        placeholder=label,
        label_visibility="collapsed",
        width=190,
        key=key,
        bind="query-params",
    )
    return chosen or ""
