"""This module draws a grid of candidates by clues, with the ways to add a row and to fill it."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import load_in_background, run_action, text_form, watch_progress
from app.widgets.grid.cell_panel import describe_cell, draw_cell_panel
from app.widgets.grid.near_misses import choose_near_misses, draw_offered_clue
from app.widgets.grid.shown_grid import ShownGrid
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.checks.bulk import describe_failed_calls
from authoring.errors import InputError
from authoring.inversion.funnel import Funnel
from authoring.inversion.graph_cells import graph_rows
from authoring.jobs.definitions import FILL_GRID
from authoring.questions.views import QuestionView
from authoring.review.grid.cells import add_contender
from authoring.review.grid.model_fill import describe_cost, fill_progress, searching_member
from authoring.review.rivals import raise_rival
from authoring.rules.gate.keys import digest
from authoring.rules.grid.columns import Grid, grids_of
from authoring.rules.grid.contenders import gather_contenders
from authoring.rules.grid.rows import GridRow, row_for
from authoring.rules.trail.patterns import counted_node
from authoring.rules.trail.stretches import words_of
from schemas.trail import Clue

# Another candidate that fits is bad for the question, and one that is ruled out is good for it.
_SIGNS = {"fits": ("✓", "bad"), "does not fit": ("✗", "good"), "unknown": ("?", "")}
_ROW_TONES = {"rival": "bad", "fits all": "bad", "ruled out": "good"}


def draw_grid(context: PageContext, view: QuestionView, *, for_author: bool = False) -> None:
    """Draw one of a question's grids, after `live_funnel` has been called in this run.

    With `for_author`, the view is of the working copy, and a clue against near misses is offered.
    """
    if not (grids := grids_of(view.draft)):
        return
    heading("Could anything else fit?")
    counted = counted_node(view.draft)
    grid = _choose_grid(view, grids, counted.id if counted else "")
    shown, draft = ShownGrid(context, view, grid), view.draft
    counts = st.session_state.get("funnel")
    is_counted = counts and counted and counted.id == grid.node and counts[0].tally
    funnel: Funnel | None = counts[0] if counts and is_counted else None
    # Progress comes and goes in a container of its own, so that what follows is not drawn anew.
    with st.container(gap="xsmall"):
        near = choose_near_misses(context, view, funnel) if funnel else {}
        origins = gather_contenders(view.case, grid, near)
        work = partial(
            graph_rows, context.workspace, context.actor, view.set.name, grid, [*origins]
        )
        key = digest(view.id, grid.node, draft.nodes, draft.links, grid.clues, [*origins])
        graph = load_in_background("grid", key, work, "Asking the graph…") if origins else {}
    rows = [row_for(view.case, grid, one, (graph or {}).get(one)) for one in origins]
    rows.sort(key=lambda row: not row.fits_every_clue)
    heads = {str(grid.number_of(clue)): words_of(draft, clue) for clue in grid.clues}
    table(
        "Candidates",
        [_table_row(shown, row, origins[row.contender]) for row in rows],
        ["Candidate, by clue", *heads, ""],
        hints=heads,
    )
    note(
        "✓ fits too, ✗ does not fit, ? unknown. In brackets, it is only a model's word. "
        "Click a cell to read or fill it."
        if rows
        else "Nobody has named another candidate yet. Wrong answers appear here, or add one."
    )
    with st.container(gap="xsmall"):
        if shown.may_fill:
            _draw_filling(shown, rows, [one.item for one in near], working=for_author)
    if shown.may_fill:
        add = partial(shown.record, add_contender)
        text_form(f"contender {view.id}", "Add it", {"Another candidate": "A name"}, add)
    with st.container(gap="xsmall"):
        if for_author and funnel:
            draw_offered_clue(context, view, funnel)
    draw_cell_panel(shown, rows)


def _choose_grid(view: QuestionView, grids: Sequence[Grid], counted_id: str) -> Grid:
    """Draw the choice of a node, which starts at the one that has the near misses."""
    if len(grids) == 1:
        return grids[0]
    by_node = {grid.node: grid for grid in grids}
    labels = {
        grid.node: "In place of the answer" if grid.is_of_answer else f"In place of {grid.names[0]}"
        for grid in grids
    }
    chosen = st.selectbox(
        "In place of",
        labels,
        list(by_node).index(counted_id) if counted_id in by_node else 0,
        labels.__getitem__,
        key=f"grid {view.id}",
        label_visibility="collapsed",
    )
    return by_node.get(chosen, grids[0])


def _table_row(shown: ShownGrid, row: GridRow, origin: str) -> Row:
    grid, contender = shown.grid, row.contender

    def cell(clue: Clue) -> Cell:
        state = row.cells[clue.id]
        sign, tone = ("✓✗", "warn") if state.objections else _SIGNS[state.fit]
        words = words_of(grid.draft, clue)
        return Cell(
            f"({sign})" if state.basis == "model" else sign,
            tone,
            action=shown.opener(contender, clue.id),
            hint=f"{contender.name}, clue {grid.number_of(clue)} ({words}): {describe_cell(state)}",
        )

    actions: dict[str, Callable[[], object]] = {}
    if not row.standing and grid.is_of_answer:
        actions["Make it a rival"] = partial(raise_rival, *shown.arguments, contender.name)
    elif not row.standing and shown.may_fill:
        actions["Make it a rival"] = shown.opener(contender, None)
    remarks = (
        row.graph.description,
        origin,
        "fits each clue, but not together" if row.graph.fits_only_apart else "",
        "people disagree" if any(state.objections for state in row.cells.values()) else "",
        f"leads to {row.leads_to}" if row.leads_to and not grid.is_of_answer else "",
    )
    tag = row.standing or ("fits all" if row.fits_every_clue else "")
    return Row(
        contender.name,
        " · ".join(filter(None, remarks)),
        cells=[*map(cell, grid.clues), Cell(tag, _ROW_TONES.get(tag, ""))],
        actions=actions,
        id=contender.item or contender.name,
    )


def _draw_filling(
    shown: ShownGrid, rows: Sequence[GridRow], item_ids: list[str], *, working: bool
) -> None:
    """Draw the button that has a model fill the grid, with its cost, or else the job's progress."""
    context, case = shown.context, shown.view.case
    about = (FILL_GRID, context.actor, shown.view.id)
    # The queue is asked only about a question whose grid has been filled, to keep clicks quick.
    if last_run := fill_progress(*shown.arguments):
        progress = partial(context.jobs.progress, *about)
        if (job := progress()).running:
            with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
                stop = partial(context.jobs.request_stop, *about)
                st.button("Stop", key="stop grid", on_click=run_action, args=[stop])
                watch_progress(lambda: progress().running, lambda: progress().summary)
            return
        problems = (job.problem, last_run.stop_notice(""), *describe_failed_calls(last_run))
        for problem in filter(None, problems):
            html('<div class="problem advice">{}</div>', problem)
    if not (due := sum(bool(row.clues_due(shown.grid)) for row in rows)):
        return
    try:
        member = searching_member(case)
    except InputError as error:
        note(str(error))
        return
    start = partial(context.jobs.enqueue, *about, shown.grid.node, item_ids, working=working)
    st.button("Have a model fill it", on_click=run_action, args=[start])
    note(describe_cost(case, member, due, context.workspace.settings.spending_cap))
