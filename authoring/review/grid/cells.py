"""A person's changes to a grid, and raising the rival that a full row shows.

No cell changes the draft, so no vote is voided. A `Grid` holds the draft that the person was
looking at, which may be their working copy, so a cell is always about the words that they read.
A rival is always about the saved question.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from authoring.checks.decisions import save_working_copy
from authoring.errors import InputError, NotAllowedError, OutsideError
from authoring.inversion.graph_cells import graph_rows
from authoring.people.exposure import expose
from authoring.people.permissions import Action, Actor, allowed, require
from authoring.questions.access import OpenQuestion, open_question
from authoring.questions.held_texts import HeldTexts
from authoring.rules.gate.quotes import find_cited_quote
from authoring.rules.gate.separation import why_barred
from authoring.rules.gate.unique import answer_item, is_an_answer
from authoring.rules.grid.columns import Grid
from authoring.rules.grid.contenders import is_intended
from authoring.rules.grid.rows import GraphRow, row_for
from authoring.rules.text.words import collapse_spaces
from authoring.workspace import Workspace
from schemas.grid import Contender, Fit, GridCell, GridEntry
from schemas.records import Rival
from schemas.sources import Passage, Source
from schemas.trail import Clue

_FILL = "fill in its grid"


@contextmanager
def open_grid(
    workspace: Workspace, actor: Actor, question_id: str, *, writes: bool = True
) -> Iterator[OpenQuestion]:
    """Open a question for somebody who may write or verify it, and who did not attempt it."""
    with open_question(workspace, actor, question_id, Action.READ, writes=writes) as question:
        if not allowed(question.db, actor, Action.WRITE, question.row):
            require(question.db, actor, Action.VERIFY, question.row)
        if refusal := why_barred(question.case, actor.name, _FILL):
            raise NotAllowedError(refusal)
        if writes:
            expose(question.db, actor, question_id)
        yield question


def add_contender(
    workspace: Workspace, actor: Actor, question_id: str, grid: Grid, name: str
) -> str:
    """Give a name a row of a grid. Returns the rival that this raised, if any."""
    contender = Contender(name=collapse_spaces(name))
    graph = _graph_row(workspace, actor, question_id, grid, contender)
    with open_grid(workspace, actor, question_id) as question:
        if not is_an_answer(contender.name):
            raise InputError("Type the name of one candidate, in at most 120 characters.")
        if is_intended(grid, contender.name):
            raise InputError(f"{contender.name} is the one that is meant. Name another candidate.")
        question.add(GridEntry(node=grid.node, contender=contender), grid.entry_key)
        return raise_if_it_fits(question, grid, contender, graph, may_reopen=False)


def mark_cell(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    grid: Grid,
    contender: Contender,
    clue: Clue,
    fit: Fit,
    *,
    source: Source | None = None,
    quote: str = "",
    locator: str = "",
    note: str = "",
) -> str:
    """Record whether a candidate fits a clue. Returns the rival that this raised, if any.

    Unless the fit is unknown, it needs a quote that is in the saved source, or the person's reason.
    """
    graph = _graph_row(workspace, actor, question_id, grid, contender)
    found = Passage(text="", locator="")
    if source:
        found = _found_in(workspace, source, quote, locator)
    elif fit != "unknown" and not note.strip():
        raise InputError("Select the words of a page that show it, or type how you know.")
    cell = GridCell(
        node=grid.node,
        contender=contender,
        fit=fit,
        quote=found.text,
        locator=found.locator,
        source=source,
        note=collapse_spaces(note),
    )
    with open_grid(workspace, actor, question_id) as question:
        question.add(cell, grid.column_key(clue))
        return raise_if_it_fits(question, grid, contender, graph, may_reopen=fit == "fits")


def say_where_it_leads(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    grid: Grid,
    contender: Contender,
    answer: str,
) -> str:
    """Record the answer that a candidate for a hidden node leads to, and make that a rival.

    The actor's working copy is saved first. Returns the rival, or "" if it is the intended answer
    or is already open.
    """
    with open_grid(workspace, actor, question_id, writes=False):
        if not is_an_answer(answer := collapse_spaces(answer)):
            raise InputError(f"Type the answer that the question has if {contender.name} is meant.")
    save_working_copy(workspace, actor, question_id)
    with open_grid(workspace, actor, question_id) as question:
        entry = GridEntry(node=grid.node, contender=contender, leads_to=answer)
        question.add(entry, grid.entry_key)
        row = row_for(replace(question.case, draft=grid.draft), grid, contender, None)
        if row.standing in ("rival", "same answer"):
            return ""
        note = f"It follows if {contender.name} takes the place of {grid.names[0]}."
        question.add(Rival(answer=answer, note=note), answer_item(grid.draft))
        return answer


def raise_if_it_fits(
    question: OpenQuestion,
    grid: Grid,
    contender: Contender,
    graph: GraphRow | None,
    *,
    may_reopen: bool,
) -> str:
    """Raise a rival if a candidate fits every clue and leads to another answer, and return it.

    A model's verified cells count here, because a rival can only hold a question back. Only a
    person's "fits" may reopen a rival that was ruled out. A grid that differs from the saved
    question's raises none.
    """
    if not grid.holds_for(question.case.draft):
        return ""
    row = row_for(question.case, grid, contender, graph)
    is_new = not row.standing or (may_reopen and row.standing == "ruled out")
    if not (row.fits_every_clue and row.leads_to and is_new):
        return ""
    note = "It fits every clue in the grid."
    if not grid.is_of_answer:
        note = f"{contender.name} fits every clue in place of {grid.names[0]}, and leads to it."
    if any(cell.basis == "model" for cell in row.cells.values()):
        note += " A model found some of the quotes: read them."
    question.add(Rival(answer=row.leads_to, note=note), answer_item(grid.draft))
    return row.leads_to


def _graph_row(
    workspace: Workspace, actor: Actor, question_id: str, grid: Grid, contender: Contender
) -> GraphRow | None:
    """Check permission, and ask the graph about a candidate. An outage must not lose a cell."""
    with open_grid(workspace, actor, question_id, writes=False) as question:
        set_name = question.set.name
    with suppress(OutsideError):
        return graph_rows(workspace, actor, set_name, grid, [contender]).get(contender)
    return None


def _found_in(workspace: Workspace, source: Source, quote: str, locator: str) -> Passage:
    reading = HeldTexts(workspace.root, workspace.files).reading(source)
    if reading and quote.strip() and (found := find_cited_quote(reading.passages, quote, locator)):
        return found
    raise InputError(f"Those words are not in the saved copy of {source.title}. Select them again.")
