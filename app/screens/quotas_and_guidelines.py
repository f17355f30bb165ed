"""The Quotas and Guidelines tabs, in which a lead says what is wanted of authors."""

from collections import Counter
from functools import partial

import streamlit as st

from app.context import PageContext
from app.screens.uploads import as_temporary_files
from app.widgets.actions import (
    background_button,
    load_in_background,
    run_action,
    show_success,
    text_form,
)
from app.widgets.stored_fields import stored_field
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, heading, note
from authoring.rules.statistics import apportion
from authoring.rules.text.words import pluralise
from authoring.sets.quotas import MAX_QUOTA, drop_unused_topics, set_quotas
from authoring.sets.sets import set_guidelines
from exports.incoming.topics import read_topics


def draw_guidelines(context: PageContext) -> None:
    stored_field(
        st.text_area,
        "Guidelines",
        context.set.guidelines,
        partial(set_guidelines, context.workspace, context.actor, context.set.name),
        key="guidelines text",
        message="Guidelines saved.",
        placeholder="What makes a good question here, which sources to avoid, whom to ask.",
        height=360,
    )
    st.button("Save", type="primary")  # leaving the box is what saves
    note("Everybody in this set can read them, solvers too, so quote no question or answer.")


def draw_quotas(context: PageContext) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        _draw_quota_fields(context)
    with right:
        _draw_quotas_from_file(context)


def draw_quota_field(context: PageContext, topic: str, width: int) -> None:
    """Draw the number that is wanted of one topic, which is saved as it is changed."""
    scope = (context.workspace, context.actor, context.set.name)
    stored_field(
        st.number_input,
        escape_markdown(topic),
        context.set.quotas.get(topic, 0),
        lambda quota: set_quotas(*scope, {topic: quota}),
        key=f"quota {topic}",
        min_value=0,
        max_value=MAX_QUOTA,
        width=width,
    )


def _draw_quota_fields(context: PageContext) -> None:
    scope = (context.workspace, context.actor, context.set.name)
    heading(f"Questions wanted: {sum(context.set.quotas.values()):,}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for topic in context.set.topics:
            draw_quota_field(context, topic, width=150)
    text_form(
        "new topic",
        "Add the topic",
        {"Another topic": "Its name"},
        lambda topic: set_quotas(*scope, {} if topic in context.set.topics else {topic: 0}),
    )
    st.button(
        "Remove topics with no quota and no question",
        on_click=run_action,
        args=[partial(drop_unused_topics, *scope)],
    )


def _draw_quotas_from_file(context: PageContext) -> None:
    """Offer quotas in proportion to the topics of an uploaded file of real queries."""
    heading("Or follow real queries")
    upload = st.file_uploader("Text with a topic on each line, or CSV or JSONL with a topic column")
    if not upload:
        return

    def read() -> Counter[str]:
        with as_temporary_files([upload]) as [path]:
            return read_topics(path)

    if not (queries := load_in_background("topics", upload.file_id, read, "Reading…")):
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = min(sum(context.set.quotas.values()), MAX_QUOTA) or 100
        quotas = apportion(queries, st.number_input("Questions in all", 1, MAX_QUOTA, wanted))
        use = partial(
            set_quotas, context.workspace, context.actor, context.set.name, quotas, replace=True
        )
        background_button(
            "Use these quotas", use, partial(show_success, "Quotas set."), type="primary"
        )
    note(
        f"{pluralise(queries.total(), 'query', 'queries')} in {pluralise(len(queries), 'topic')}. "
        "These quotas replace the present ones."
    )
    rows = [
        Row(topic, cells=[Cell(f"{number:,}"), Cell(f"{quotas[topic]:,}")])
        for topic, number in queries.most_common(200)
    ]
    table("Apportioned", rows, ["Topic", "Queries", "Quota"], height=300)
