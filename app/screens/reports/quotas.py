"""The Quotas tab for report tasks, where a lead sets the topics and how many tasks each needs."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.screens.quotas_and_guidelines import draw_quota_field
from app.screens.reports.criteria import pick_model
from app.screens.uploads import as_temporary_files
from app.widgets.actions import (
    background_button,
    load_in_background,
    set_state,
    show_success,
    start_in_background,
    watch_progress,
)
from app.widgets.stored_fields import stored_field
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, note
from authoring.reports.topic_quotas import (
    BATCH,
    Sorting,
    allot_quotas,
    set_topics,
    sort_queries,
    sorting_of,
)
from authoring.rules.text.words import pluralise
from authoring.sets.quotas import MAX_QUOTA
from exports.queries import read_queries

_SORTING = "Sorting queries…"


def draw(context: PageContext) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        _draw_topics(context)
    with right:
        _draw_quotas_from_queries(context)


def _draw_topics(context: PageContext) -> None:
    scope, quotas = (context.workspace, context.actor, context.set.name), context.set.quotas
    heading("Topics")
    stored_field(
        st.text_area,
        "One on each line",
        "\n".join(context.set.topics),
        lambda lines: set_topics(*scope, lines.split("\n")),
        key="task topics",
        height=270,
    )
    note(f"Tasks wanted: {sum(quotas.values()):,}")
    with st.expander("Set quotas by hand"), st.container(horizontal=True):
        for topic in context.set.topics:
            draw_quota_field(context, topic, width=180)


def _draw_quotas_from_queries(context: PageContext) -> None:
    """Have a model sort uploaded queries into the topics, and offer quotas in proportion."""
    heading("Quotas from real queries")
    if not context.workspace.settings.models:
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
        with as_temporary_files([upload]) as (path,):
            return read_queries(path)

    if not (queries := load_in_background("queries", upload.file_id, read, "Reading…")):
        return
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        asked = (
            context.workspace,
            context.actor,
            context.set.name,
            queries,
            pick_model(context) or "",
        )
    if busy := [
        started[0] for started in st.session_state.get("started", ()) if started[1] == _SORTING
    ]:
        done = st.session_state["queries sorted"]
        watch_progress(lambda: not busy[0].done(), lambda: done[-1])
        return
    sorting = sorting_of(*asked)
    if sorting.unsorted:
        steps = ["Waiting for the first reply…"]

        def begin() -> None:
            set_state(**{"queries sorted": steps})
            work = partial(sort_queries, *asked, lambda progress: steps.append(progress.summary))
            start_in_background(_SORTING, work, lambda _: None)

        label = f"Sort {pluralise(len(sorting.unsorted), 'query', 'queries')}"
        row.button(label, type="primary", on_click=begin)
        requests = pluralise(-(-len(set(sorting.unsorted)) // BATCH), "request")
        note(f"This sends them to the model, in {requests}. What is sorted is never asked again.")
        return
    if sorting.by_topic:
        with row:
            wanted = min(sum(context.set.quotas.values()), MAX_QUOTA) or 100
            total = st.number_input("Tasks in all", 1, MAX_QUOTA, wanted, width=150)
            use = partial(allot_quotas, *asked, total)
            background_button(
                "Use these quotas", use, partial(show_success, "Quotas set."), type="primary"
            )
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
