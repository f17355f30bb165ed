"""This module draws the panel in which a person reads one cell of a grid, searches and fills it."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from app.widgets.actions import (
    load_in_background,
    redraw_page_if_acted,
    run_action,
    text_form,
)
from app.widgets.grid.shown_grid import (
    OpenCell,
    ShownGrid,
    change_open_cell,
    close_cell,
    open_cell,
)
from app.widgets.reader import Mark, Offer, Selection, draw_reader
from app.widgets.table import Row, table
from app.widgets.text import escape_markdown, html, note
from authoring.evidence.proposals import ProposedPassage
from authoring.review.grid.cells import mark_cell, say_where_it_leads
from authoring.review.grid.searching import (
    open_page,
    passages_about,
    search_for_cell,
    suggested_query,
)
from authoring.review.rivals import rule_out
from authoring.rules.grid.contenders import is_same
from authoring.rules.grid.rows import CellState, GridRow
from authoring.rules.trail.stretches import words_of
from schemas.grid import Fit
from schemas.sources import Source
from schemas.trail import Clue

_VERDICTS: dict[str, Fit] = {"Fits": "fits", "Does not fit": "does not fit"}


def describe_cell(state: CellState) -> str:
    """Return words such as “fits, says vera”."""
    if state.fit == "unknown" and state.basis in ("nobody", "graph"):
        return "unknown"
    return "; ".join(f"{one.fit}, says {one.by}" for one in (state, *state.objections))


def draw_cell_panel(shown: ShownGrid, rows: Sequence[GridRow]) -> None:
    """Draw the panel of the cell that was clicked over the page, until it is dismissed."""
    cell = open_cell()
    if not cell or (cell.question_id, cell.node) != (shown.view.id, shown.grid.node):
        return
    row = next((row for row in rows if is_same(row.contender, cell.contender)), None)
    clue = next((clue for clue in shown.grid.clues if clue.id == cell.clue_id), None)
    if not row or (cell.clue_id and not clue):
        return

    @st.dialog(
        escape_markdown(row.contender.name), width=780, position="right", on_dismiss=close_cell
    )
    def draw_dialog() -> None:
        redraw_page_if_acted()
        with st.container(gap="xsmall"):
            if clue:
                _draw_cell(shown, row, clue, open_cell() or cell)
            else:
                _draw_destination_form(shown, row)

    draw_dialog()


def _draw_destination_form(shown: ShownGrid, row: GridRow) -> None:
    html(
        "<div>Suppose that {} is meant, and not {}. What is the answer then?</div>",
        row.contender.name,
        shown.grid.names[0],
    )
    note(shown.view.draft.question)
    work = partial(shown.record, say_where_it_leads, row.contender)
    text_form("grid leads", "Record it", {"The answer that it leads to": row.leads_to}, work)
    note("Any answer other than the intended one becomes a rival.")


def _draw_cell(shown: ShownGrid, row: GridRow, clue: Clue, cell: OpenCell) -> None:
    grid, state = shown.grid, row.cells[clue.id]
    words = words_of(grid.draft, clue)
    html("<div><b>{}. {}</b>: {}</div>", grid.number_of(clue), words, describe_cell(state))
    if not grid.is_direct(clue):
        note(f"This clue is about something that {row.contender.name} would be linked to.")
    _draw_grounds(state)
    for objection in state.objections:
        html("<div>{} disagrees:</div>", objection.by)
        _draw_grounds(objection)
    if shown.may_fill:
        _draw_ruling_button(shown, row, clue)
        if not cell.url:
            _draw_own_words_form(shown, row, clue)
        _draw_search_form(row, clue, words, cell)
    if cell.url:
        _draw_opened_page(shown, row, clue, cell)
    elif cell.query:
        _draw_hits(shown, cell.query)
    elif state.source:
        _draw_page(shown, row, clue, state.source, [Mark(state.quote, state.locator)])


def _draw_grounds(state: CellState) -> None:
    for line in state.quote.splitlines():
        html('<blockquote class="cited">{}</blockquote>', line)
    if remark := " ".join(filter(None, (state.note, state.source.url if state.source else ""))):
        note(remark)


def _draw_ruling_button(shown: ShownGrid, row: GridRow, clue: Clue) -> None:
    """Draw the ruling that a cell makes possible. A model's cell makes none possible."""
    state = row.cells[clue.id]
    if row.standing == "rival" and state.fit == "does not fit" and state.basis != "model":

        def rule() -> None:
            rule_out(*shown.arguments, row.leads_to, clue.id, "")
            close_cell()

        label = escape_markdown(f"Rule out “{row.leads_to}” by this clue")
        st.button(label, type="primary", on_click=run_action, args=[rule, "Ruled out."])


def _draw_search_form(row: GridRow, clue: Clue, words: str, cell: OpenCell) -> None:
    key = f"grid query {row.contender.name} {clue.id}"

    def submit() -> None:
        typed = st.session_state[key].strip()
        is_address = typed.lower().startswith(("http://", "https://"))
        change_open_cell(query=cell.query if is_address else typed, url=typed if is_address else "")

    with (
        st.form("grid search", border=False),
        st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"),
    ):
        st.text_input(
            "Search, or paste an address", suggested_query(row.contender.name, words), key=key
        )
        st.form_submit_button("Search", on_click=submit)


def _draw_hits(shown: ShownGrid, query: str) -> None:
    work = partial(search_for_cell, *shown.arguments, query)
    if not (page := load_in_background("grid hits", (shown.view.id, query), work, "Searching…")):
        return
    rows = [
        Row(
            hit.title or hit.url,
            f"{hit.snippet} {hit.url}",
            actions={"Read": partial(change_open_cell, url=hit.url)},
        )
        for hit in page.hits
    ]
    table("Results", rows)
    if not rows:
        note("Nothing was found. Try fewer words.")


def _draw_opened_page(shown: ShownGrid, row: GridRow, clue: Clue, cell: OpenCell) -> None:
    """Draw a page's proposed passages, each with its two verdicts, and then the whole page."""
    name, words = row.contender.name, words_of(shown.grid.draft, clue)

    def work() -> tuple[Source, list[ProposedPassage]]:
        source = open_page(*shown.arguments, cell.url)
        return source, passages_about(shown.context.workspace, source, name, words)

    back = partial(change_open_cell, url="")
    st.button("Back", type="tertiary", icon=":material/arrow_back:", on_click=back)
    if not (opened := load_in_background("grid page", (cell.url, name, words), work, "Opening…")):
        return
    source, proposals = opened
    rows = [
        Row(
            proposal.quote,
            marks=proposal.marks,
            actions={
                label: partial(
                    _marker(shown, row, clue, fit),
                    source=source,
                    quote=proposal.quote,
                    locator=proposal.locator,
                )
                for label, fit in _VERDICTS.items()
            },
        )
        for proposal in proposals
    ]
    table("Proposed passages", rows)
    marks = [Mark(proposal.quote, proposal.locator, kind="best") for proposal in proposals]
    _draw_page(shown, row, clue, source, marks)


def _draw_page(
    shown: ShownGrid, row: GridRow, clue: Clue, source: Source, marks: Sequence[Mark]
) -> None:
    def take(fit: Fit, selection: Selection) -> None:
        mark = _marker(shown, row, clue, fit)
        mark(source=source, quote=selection.words, locator=selection.locator)

    offers = [Offer(label, partial(take, fit), key=label[0]) for label, fit in _VERDICTS.items()]
    if shown.may_fill:
        note("Select words in the page to say whether it fits.")
    draw_reader(
        shown.context,
        shown.view.id,
        source,
        marks=marks,
        go_to=next(iter(marks), None),
        offers=offers if shown.may_fill else (),
        height="max(18rem, 100vh - 27rem)",
    )


def _draw_own_words_form(shown: ShownGrid, row: GridRow, clue: Clue) -> None:
    key = f"grid reason {row.contender.name} {clue.id}"

    def submit(fit: Fit) -> None:
        _marker(shown, row, clue, fit)(note=st.session_state[key])

    with (
        st.form("grid reason", border=False, enter_to_submit=False),
        st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"),
    ):
        st.text_input("If you know already, say how", key=key, persist_state="session")
        for label, fit in (*_VERDICTS.items(), ("Unknown", "unknown")):
            st.form_submit_button(label, on_click=submit, args=[fit])


def _marker(shown: ShownGrid, row: GridRow, clue: Clue, fit: Fit) -> Callable[..., None]:
    """Return the function that fills the cell. The panel stays open if it then offers a ruling."""
    offers_ruling = fit == "does not fit" and row.standing == "rival"
    return partial(shown.record, mark_cell, row.contender, clue, fit, closes=not offers_ruling)
