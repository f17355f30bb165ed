"""One report beside its reference, with each criterion's scores."""

from functools import partial

import streamlit as st

from app.desk import Desk
from app.screens.reports import fact
from app.screens.reports.article import article, prompt
from app.screens.reports.race_board import open_report, score_cell
from app.widgets.actions import forget, put
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note, said
from authoring.reports.citations import strip_citations
from authoring.reports.human_ratings import give_up_blindness
from authoring.reports.race import (
    MEASURES,
    OVERALL,
    Board,
    Entrant,
    Result,
    criteria_of,
    points,
    title,
)
from schemas.race import TOP
from schemas.reports import DIMENSIONS


def draw(desk: Desk, board: Board) -> None:
    systems = {one.system: one for one in sorted(board.entrants, key=lambda one: one.system)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        system = st.selectbox(
            "System", list(systems), key="report system", width=260, persist_state="session"
        )
        written = {one.task.id: one for one in systems[system].results if one.report}
        if result := written.get(st.session_state.get("report task", -1)):
            back = partial(put, **{"report task": None})
            st.button("All reports", icon=":material/arrow_back:", on_click=back)
    if not (result and result.report):
        _list(board, systems[system])
        return
    give_up_blindness(desk.workspace, desk.actor, desk.set.name, result.task.id)
    forget("rate")
    prompt(result.task.prompt)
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
        fact.draw_report(desk, result.report)
        return
    _totals(board, result)
    texts = {f"Report of {system}": result.report.article, "Reference": result.task.reference}
    for column, (name, text) in zip(st.columns(2), texts.items(), strict=True):
        with column:
            heading(name)
            article(strip_citations(text) or "There is no text.", 380)
    if result.status == "scored":
        _criteria(result)


def _list(board: Board, entrant: Entrant) -> None:
    note(f"After you open a report, you can no longer rate its task blind. {board.scale}")
    rows = []
    for one in sorted(entrant.results, key=lambda one: (one.status != "failed", not one.report)):
        text, id_ = one.task.prompt, one.task.id
        cell = Cell(said(one.status), "bad" if one.status == "failed" else "warn")
        cell = score_cell(entrant.scores[id_][OVERALL]) if id_ in entrant.scores else cell
        read = partial(open_report, entrant.system, id_)
        text = text[:160] + "…" * bool(text[160:])
        rows.append(Row(text, one.reason, str(id_), [cell], {"Read": read} if one.report else {}))
    table("Reports", rows, ["Task", "Overall"])


def _totals(board: Board, result: Result) -> None:
    if not (scores := result.scores):
        again = " Score it under Leaderboard." * (result.status in ("stale", "not_run"))
        state = said(result.status).capitalize()
        html('<div class="problem"><b>{}.</b> {}{}</div>', state, result.reason, again)
        return
    for column, name in zip(st.columns(len(MEASURES)), MEASURES, strict=True):
        with column:
            figure = '<div class="note">{}</div><div class="figure">{}</div>'
            html(figure, title(name), points(scores[name]))
    note(board.scale)
    if any(one.in_parts for one in result.comparisons):
        note("They were too long for the judge, so it scored its own notes on each part.")


def _criteria(result: Result) -> None:
    task, marks = result.task, result.marks
    heading("Each criterion")
    first = "the system's" if len(result.comparisons) == 1 else "whichever it read first"
    note(f"From 0 to {TOP}; the higher is green. In the judge's reasons, report 1 is {first}.")
    for dimension in DIMENSIONS:
        rows, total = [], sum(one.weight for one in task.criteria[dimension])
        for place, (name, criterion) in enumerate(criteria_of(task)):
            if name == dimension:
                both = marks[place].report, marks[place].reference
                cells = [Cell(f"{criterion.weight / total:.0%}")]
                cells += [Cell(f"{score:.1f}", "good" * (score > min(both))) for score in both]
                rows.append(Row(criterion.criterion, _why(result, place), cells=cells))
        share = task.weights[dimension] / sum(task.weights.values())
        head = f"{title(dimension)}: {share:.0%} of the total"
        table(title(dimension), rows, [head, "Weight", "Report", "Reference"])


def _why(result: Result, place: int) -> str:
    if len(result.comparisons) == 1:
        return result.comparisons[0].marks[place].reason
    return " · ".join(
        f"{'Reference' if one.swapped else 'Report'} first "
        f"({mark.report:g} against {mark.reference:g}): {mark.reason}"
        for one in result.comparisons
        for mark in [one.marks[place]]
    )
