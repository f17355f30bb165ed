"""The Quotas and Guidelines tabs, in which a lead says what is wanted of authors."""

from collections import Counter
from functools import partial

import streamlit as st

from app.desk import Desk
from app.screens.uploads import saved
from app.widgets.actions import act, ask, eventually, mirror, press, tell
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, md, note
from authoring.rules.statistics import apportion
from authoring.rules.text.words import counted
from authoring.sets.quotas import MOST_WANTED, drop_unused_topics, set_quotas
from authoring.sets.sets import set_guidelines
from exports.incoming.topics import read_topics


def draw_guidelines(desk: Desk) -> None:
    save = partial(set_guidelines, desk.workspace, desk.actor, desk.set.name)
    st.text_area(
        "Guidelines",
        key=mirror("guidelines text", desk.set.guidelines),
        placeholder="What makes a good question here, which sources to avoid, whom to ask.",
        height=360,
        on_change=act,
        args=[lambda: save(st.session_state["guidelines text"]), "Guidelines saved."],
    )
    st.button("Save", type="primary")  # leaving the box is what saves
    note("Everybody in this set can read them, solvers too, so quote no question or answer.")


def draw_quotas(desk: Desk) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        _draw_quota_fields(desk)
    with right:
        _draw_quotas_from_file(desk)


def _draw_quota_fields(desk: Desk) -> None:
    scope, quotas = (desk.workspace, desk.actor, desk.set.name), desk.set.quotas

    def save(topic: str) -> None:
        act(lambda: set_quotas(*scope, {topic: st.session_state[f"quota {topic}"]}))

    heading(f"Questions wanted: {sum(quotas.values()):,}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for topic in desk.set.topics:
            key = mirror(f"quota {topic}", quotas.get(topic, 0))
            st.number_input(
                md(topic), 0, MOST_WANTED, key=key, on_change=save, args=[topic], width=150
            )
    ask(
        "new topic",
        "Add the topic",
        {"Another topic": "Its name"},
        lambda topic: set_quotas(*scope, {} if topic in desk.set.topics else {topic: 0}),
    )
    st.button(
        "Remove topics with no quota and no question",
        on_click=act,
        args=[partial(drop_unused_topics, *scope)],
    )


def _draw_quotas_from_file(desk: Desk) -> None:
    """Offer quotas in proportion to the topics of an uploaded file of real queries."""
    heading("Or follow real queries")
    upload = st.file_uploader("Text with a topic on each line, or CSV or JSONL with a topic column")
    if not upload:
        return

    def read() -> Counter[str]:
        with saved([upload]) as [path]:
            return read_topics(path)

    if not (queries := eventually("topics", upload.file_id, read, "Reading…")):
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = min(sum(desk.set.quotas.values()), MOST_WANTED) or 100
        quotas = apportion(queries, st.number_input("Questions in all", 1, MOST_WANTED, wanted))
        use = partial(set_quotas, desk.workspace, desk.actor, desk.set.name, quotas, replace=True)
        press("Use these quotas", use, partial(tell, "Quotas set."), type="primary")
    note(
        f"{counted(queries.total(), 'query', 'queries')} in {counted(len(queries), 'topic')}. "
        "These quotas replace the present ones."
    )
    rows = [
        Row(topic, cells=[Cell(f"{number:,}"), Cell(f"{quotas[topic]:,}")])
        for topic, number in queries.most_common(200)
    ]
    table("Apportioned", rows, ["Topic", "Queries", "Quota"], height=300)
