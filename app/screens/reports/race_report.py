"""The Reports tab: one report beside its reference, with the judge's scores on each criterion."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.screens.reports import fact
from app.screens.reports.article import draw_article, draw_prompt
from app.screens.reports.race_board import open_report, score_cell
from app.widgets.actions import forget_load, set_state
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note, readable_status
from authoring.reports.citations import strip_citations
from authoring.reports.human_ratings import record_unblinding
from authoring.reports.race import (
    MEASURES,
    OVERALL,
    Board,
    Entrant,
    TaskResult,
    criteria_of,
    points,
    title,
)
from schemas.race import MAX_SCORE
from schemas.reports import DIMENSIONS


def draw(context: PageContext, board: Board) -> None:
    systems = {
        entrant.system: entrant
        for entrant in sorted(board.entrants, key=lambda entrant: entrant.system)
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        system = st.selectbox(
            "System", list(systems), key="report system", width=260, persist_state="session"
        )
        written = {scored.task.id: scored for scored in systems[system].results if scored.report}
        if result := written.get(st.session_state.get("report task", -1)):
            back = partial(set_state, **{"report task": None})
            st.button("All reports", icon=":material/arrow_back:", on_click=back)
    if not (result and result.report):
        _draw_report_list(board, systems[system])
        return
    record_unblinding(context.workspace, context.actor, context.set.name, result.task.id)
    forget_load("rate")
    draw_prompt(result.task.prompt)
    part = st.segmented_control(
        "Part",
        ["Beside the reference", "Citations"],
        default="Beside the reference",
        required=True,
        label_visibility="collapsed",
        key="report reading",
        persist_state="session",
    )
    if part == "Citations":
        fact.draw_report(context, result.report)
        return
    _draw_totals(board, result)
    texts = {f"Report of {system}": result.report.article, "Reference": result.task.reference}
    for column, (name, text) in zip(st.columns(2), texts.items(), strict=True):
        with column:
            heading(name)
            draw_article(strip_citations(text) or "There is no text.", 380)
    if result.status == "scored":
        _draw_criteria(result)


def _draw_report_list(board: Board, entrant: Entrant) -> None:
    note(f"After you open a report, you can no longer rate its task blind. {board.scale}")
    rows = []
    for result in sorted(
        entrant.results, key=lambda result: (result.status != "failed", not result.report)
    ):
        text, id_ = result.task.prompt, result.task.id
        cell = Cell(readable_status(result.status), "bad" if result.status == "failed" else "warn")
        cell = score_cell(entrant.scores[id_][OVERALL]) if id_ in entrant.scores else cell
        read = partial(open_report, entrant.system, id_)
        text = f"{text[:160]}…" if len(text) > 160 else text
        rows.append(
            Row(text, result.reason, str(id_), [cell], {"Read": read} if result.report else {})
        )
    table("Reports", rows, ["Task", "Overall"])


def _draw_totals(board: Board, result: TaskResult) -> None:
    """Draw one report's overall and dimension scores, or why it has none."""
    if not (scores := result.scores):
        again = " Score it under Leaderboard." if result.status in ("stale", "not_run") else ""
        state = readable_status(result.status).capitalize()
        html('<div class="problem"><b>{}.</b> {}{}</div>', state, result.reason, again)
        return
    for column, name in zip(st.columns(len(MEASURES)), MEASURES, strict=True):
        with column:
            figure = '<div class="note">{}</div><div class="figure">{}</div>'
            html(figure, title(name), points(scores[name]))
    note(board.scale)
    if any(comparison.in_parts for comparison in result.comparisons):
        note("They were too long for the judge, so it scored its own notes on each part.")


def _draw_criteria(result: TaskResult) -> None:
    task, marks = result.task, result.marks
    heading("Each criterion")
    first = "the system's" if len(result.comparisons) == 1 else "whichever it read first"
    note(
        f"From 0 to {MAX_SCORE}; the higher is green. In the judge's reasons, report 1 is {first}."
    )
    for dimension in DIMENSIONS:
        rows, total = [], sum(criterion.weight for criterion in task.criteria[dimension])
        for place, (name, criterion) in enumerate(criteria_of(task)):
            if name == dimension:
                both = marks[place].report, marks[place].reference
                cells = [Cell(f"{criterion.weight / total:.0%}")]
                cells += [
                    Cell(f"{score:.1f}", "good" if score > min(both) else "") for score in both
                ]
                rows.append(Row(criterion.criterion, _judge_reasons(result, place), cells=cells))
        share = task.weights[dimension] / sum(task.weights.values())
        head = f"{title(dimension)}: {share:.0%} of the total"
        table(title(dimension), rows, [head, "Weight", "Report", "Reference"])


def _judge_reasons(result: TaskResult, place: int) -> str:
    """Return the judge's reason for the criterion at index `place`, for each order of reading."""
    if len(result.comparisons) == 1:
        return result.comparisons[0].marks[place].reason
    return " · ".join(
        f"{'Reference' if comparison.swapped else 'Report'} first "
        f"({mark.report:g} against {mark.reference:g}): {mark.reason}"
        for comparison in result.comparisons
        for mark in [comparison.marks[place]]
    )
