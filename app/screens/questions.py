"""The Questions screen: the whole set in a table, with filters that are kept in the address."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import get_args

import streamlit as st

from app.context import PageContext
from app.screens import importing, selection
from app.widgets.catching_up import without_waiting
from app.widgets.lists import draw_questions
from app.widgets.text import note, readable_status
from authoring.people.permissions import Action
from authoring.questions.lists import (
    ATTEMPTED,
    PAGE,
    Filter,
    QuestionGroup,
    count_questions,
    find_ids,
    find_questions,
)
from authoring.rules.gate.gate import title_of
from authoring.rules.text.words import pluralise
from authoring.sets.difficulty import difficulties
from schemas.gate import CheckName, Stage


def draw(context: PageContext) -> None:
    st.title("Questions")
    if context.may(Action.LEAD):
        with st.container():
            importing.draw(context)
    with without_waiting(context):
        _draw_list(context)


def _draw_list(context: PageContext) -> None:
    scope, is_lead = (context.workspace, context.actor, context.set.name), context.may(Action.LEAD)
    if not (groups := count_questions(*scope)):
        or_import = ", or import some above" if is_lead else ""
        st.info(f"None yet. Start one under Write{or_import}.")
        return
    filters = _draw_filters(context, groups)
    # A change of filter clears the selection, so that no action reaches questions out of sight.
    if st.session_state.get("listed", filters) != filters:
        st.session_state.update(chosen=set(), page=1)
    st.session_state.listed = filters
    chosen: set[str] = st.session_state.setdefault("chosen", set())
    found = find_questions(*scope, filters, st.session_state.get("page", 1))
    if is_lead:
        with st.container():
            total = None if found.more else found.total
            selection.draw(context, chosen, total, partial(find_ids, *scope, filters))
    if not found.total:
        note("No question matches.")
        return
    how_hard = difficulties(*scope, [listed.id for listed in found.questions])
    draw_questions("Questions", found.questions, chosen if is_lead else None, how_hard=how_hard)
    if (pages := (found.total - 1) // PAGE + 1) > 1:
        st.pagination(pages, key="page")
    count = pluralise(found.total, "question")
    if found.more:
        count = f"More than {count}"
    note(f"{count}. Answers that you have not seen stay hidden.")
    if any(group.stage == ATTEMPTED for group in groups):
        note("A question that you answered blind hides its stage, and filters by stage omit it.")


def _draw_filters(context: PageContext, groups: Counter[QuestionGroup]) -> Filter:
    """Draw the search box and the filters, and return what they are set to."""
    topics = sorted({*context.set.topics, *(group.topic for group in groups)})
    authors = sorted({context.actor.name, *(group.author for group in groups)})
    with st.container(horizontal=True, gap="xsmall"):
        search = st.text_input(
            "Search",
            placeholder="Search",
            label_visibility="collapsed",
            live=True,
            key="search",
            bind="query-params",
        )
        stage = _filter_box("Stage", "stage", get_args(Stage), readable_status)
        return Filter(
            search,
            (stage,) if stage else (),
            _filter_box("Topic", "topic", topics),
            _filter_box("Author", "author", authors),
            _filter_box("Check not met", "unmet", get_args(CheckName), title_of),
        )


def _filter_box(
    label: str, key: str, options: Sequence[str], format_option: Callable[[str], str] = str
) -> str:
    """Draw one filter, kept in the address under `key`, and return its choice or ""."""
    chosen = st.selectbox(
        label,
        options,
        index=None,
        format_func=format_option,
        placeholder=label,
        label_visibility="collapsed",
        width=190,
        key=key,
        bind="query-params",
    )
    return chosen or ""
