"""The Quotas tab for report tasks, where a lead sets the topics and how many tasks each needs."""

from functools import partial

import streamlit as st

from app.desk import Desk
from app.screens.reports.criteria import pick_model
from app.screens.uploads import saved
from app.widgets.actions import act, eventually, mirror, press, put, start, tell, watch
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, md, note
from authoring.reports.topic_quotas import (
    BATCH,
    Sorting,
    allot,
    set_topics,
    sort_queries,
    sorting_of,
)
from authoring.rules.text.words import counted
from authoring.sets.quotas import MOST_WANTED, set_quotas
from exports.queries import read_queries

_SORTING = "Sorting queries…"


def draw(desk: Desk) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        _draw_topics(desk)
    with right:
        _draw_quotas_from_queries(desk)


def _draw_topics(desk: Desk) -> None:
    scope, quotas = (desk.workspace, desk.actor, desk.set.name), desk.set.quotas
    heading("Topics")
    st.text_area(
        "One on each line",
        key=mirror("task topics", "\n".join(desk.set.topics)),
        height=270,
        on_change=partial(
            act, lambda: set_topics(*scope, st.session_state["task topics"].split("\n"))
        ),
    )

    def save(topic: str) -> None:
        act(lambda: set_quotas(*scope, {topic: st.session_state[f"quota {topic}"]}))

    note(f"Tasks wanted: {sum(quotas.values()):,}")
    with st.expander("Set quotas by hand"), st.container(horizontal=True):
        for topic in desk.set.topics:
            key = mirror(f"quota {topic}", quotas.get(topic, 0))
            st.number_input(
                md(topic), 0, MOST_WANTED, key=key, on_change=save, args=[topic], width=180
            )


def _draw_quotas_from_queries(desk: Desk) -> None:
    """Have a model sort uploaded queries into the topics, and offer quotas in proportion."""
    heading("Quotas from real queries")
    if not desk.workspace.settings.models:
        st.info("A model sorts the queries. Add one in Settings, or set the quotas by hand.")
        return
    note(
        "A model drops the queries that need no research, and sorts the rest into the topics. "
        "Backtrail does not anonymise them: remove personal details first."
    )
    upload = st.file_uploader(
        "A .txt file with a query on each line, or a table with a query column"
    )
    if not upload:
        return

    def read() -> list[str]:
        with saved([upload]) as (path,):
            return read_queries(path)

    if not (queries := eventually("queries", upload.file_id, read, "Reading…")):
        return
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        asked = (desk.workspace, desk.actor, desk.set.name, queries, pick_model(desk) or "")
    if busy := [
        started[0] for started in st.session_state.get("started", ()) if started[1] == _SORTING
    ]:
        done = st.session_state["queries sorted"]
        watch(lambda: not busy[0].done(), lambda: done[-1])
        return
    sorting = sorting_of(*asked)
    if sorting.unsorted:
        steps = ["Waiting for the first reply…"]

        def begin() -> None:
            put(**{"queries sorted": steps})
            work = partial(sort_queries, *asked, lambda progress: steps.append(progress.summary))
            start(_SORTING, work, lambda _: None)

        label = f"Sort {counted(len(sorting.unsorted), 'query', 'queries')}"
        row.button(label, type="primary", on_click=begin)
        requests = counted(-(-len(set(sorting.unsorted)) // BATCH), "request")
        note(f"This sends them to the model, in {requests}. What is sorted is never asked again.")
        return
    if sorting.by_topic:
        with row:
            wanted = min(sum(desk.set.quotas.values()), MOST_WANTED) or 100
            total = st.number_input("Tasks in all", 1, MOST_WANTED, wanted, width=150)
            use = partial(allot, *asked, total)
            press("Use these quotas", use, partial(tell, "Quotas set."), type="primary")
        _draw_proposed_quotas(sorting, total)
    else:
        st.info("The model found no query that needs research. Try another file or model.")
    if sorting.dropped:
        with st.expander(f"Dropped as needing no research: {len(sorting.dropped):,}"):
            examples = list(dict.fromkeys(sorting.dropped))[:100]
            table("Dropped", [Row(query[:200], id=query) for query in examples], height=300)


def _draw_proposed_quotas(sorting: Sorting, total: int) -> None:
    quotas = sorting.quotas(total)
    rows = [
        Row(
            topic,
            f"Such as: {queries[0][:110]}",
            cells=[Cell(f"{len(queries):,}"), Cell(f"{quotas[topic]:,}")],
        )
        for topic, queries in sorted(sorting.by_topic.items(), key=lambda pair: -len(pair[1]))
    ]
    note("The topics are model-labelled. These quotas replace the present ones.")
    table("Apportioned", rows, ["Topic", "Queries", "Quota"], height=340)
