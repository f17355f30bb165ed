"""This module works out what a row of a grid says, from the records and the graph."""

from dataclasses import dataclass, field, replace
from typing import Literal

from authoring.rules.gate.case import Case
from authoring.rules.gate.unique import agreed_rivals, answer_item, open_rivals
from authoring.rules.grading.grader import normal_form
from authoring.rules.grid.columns import Grid
from authoring.rules.grid.contenders import is_same, raised_rivals
from schemas.grid import Contender, Fit, GridCell, GridEntry
from schemas.records import Ruling
from schemas.sources import Source
from schemas.trail import Clue

RivalStanding = Literal["", "rival", "ruled out", "same answer", "a namesake"]


@dataclass(frozen=True)
class CellState:
    """What counts for one candidate and one clue, and who says so."""

    fit: Fit = "unknown"
    basis: Literal["nobody", "model", "graph", "person"] = "nobody"
    by: str = ""
    """The name of the person, model or graph."""
    quote: str = ""
    """Words of the source, or the graph's statements."""
    note: str = ""
    source: Source | None = None
    locator: str = ""
    objections: tuple["CellState", ...] = ()
    """The marks of people who say that it does not fit, while another person says that it does."""


@dataclass(frozen=True)
class GraphRow:
    """What the graph says of one candidate."""

    description: str = ""
    cells: dict[str, CellState] = field(default_factory=dict)
    """By the clue's id."""
    fits_only_apart: bool = False
    """Whether it fits each counted clue alone, and not all of them together."""


@dataclass(frozen=True)
class GridRow:
    """One candidate with its cells, and the answer that the question would then have."""

    contender: Contender
    cells: dict[str, CellState]
    graph: GraphRow
    leads_to: str
    """Empty while nobody has said. In the answer's own grid, it is the candidate."""
    standing: RivalStanding

    @property
    def fits_every_clue(self) -> bool:
        all_fit = all(cell.fit == "fits" for cell in self.cells.values())
        return all_fit and not self.graph.fits_only_apart

    def clues_due(self, grid: Grid) -> list[Clue]:
        """List the clues to ask a model about. A candidate that is already out has none."""
        is_out = any(cell.fit == "does not fit" for cell in self.cells.values())
        if is_out or self.standing in ("ruled out", "same answer", "a namesake"):
            return []
        return [
            clue
            for clue in grid.clues
            if (cell := self.cells[clue.id]).fit == "unknown" and cell.basis != "model"
        ]


def row_for(case: Case, grid: Grid, contender: Contender, graph: GraphRow | None) -> GridRow:
    """Return a candidate's row. `graph` is None if the graph lacks it, or was not asked."""
    graph = graph or GraphRow()
    cells = {
        clue.id: _cell(case, grid.column_key(clue), contender, graph.cells.get(clue.id))
        for clue in grid.clues
    }
    leads_to = contender.name if grid.is_of_answer else _destination(case, grid, contender)
    standing = _standing(case, leads_to)
    is_another_item = contender.item not in ("", answer_item(case.draft))
    if standing == "same answer" and grid.is_of_answer and is_another_item:
        standing = "a namesake"
    return GridRow(contender, cells, graph, leads_to, standing)


def _cell(case: Case, key: str, contender: Contender, from_graph: CellState | None) -> CellState:
    """Return the word that counts: a person's, or else the graph's, or else a model's.

    Only each person's latest mark is read. Where people disagree, "fits" wins, so that nobody can
    hide a second answer that another has found. A person's "unknown" outranks no finding.
    """
    recorded = [
        CellState(
            cell.fit,
            "model" if cell.model else "person",
            cell.model or person,
            cell.quote,
            cell.note,
            cell.source,
            cell.locator,
        )
        for person, cell in reversed(case.signed(GridCell, [key]))
        if is_same(cell.contender, contender)
    ]
    by_person: dict[str, CellState] = {}
    for cell in recorded:
        if cell.basis == "person":
            by_person.setdefault(cell.by, cell)
    against = tuple(cell for cell in by_person.values() if cell.fit == "does not fit")
    if in_favour := next((cell for cell in by_person.values() if cell.fit == "fits"), None):
        return replace(in_favour, objections=against)
    by_models = [cell for cell in recorded if cell.basis == "model"]
    settled = [from_graph] if from_graph and from_graph.fit != "unknown" else []
    ranked = (*against, *settled, *by_models, *by_person.values())
    return next(iter(ranked), from_graph or CellState())


def _destination(case: Case, grid: Grid, contender: Contender) -> str:
    """Return the answer that a person, or else a model, last said that a candidate leads to."""
    entries = [
        entry
        for entry in reversed(case.bodies(GridEntry, [grid.entry_key]))
        if entry.leads_to and is_same(entry.contender, contender)
    ]
    return min(entries, key=lambda entry: bool(entry.model)).leads_to if entries else ""


def _standing(case: Case, answer: str) -> RivalStanding:
    if not answer:
        return ""
    form = normal_form(answer)
    if form in map(normal_form, case.draft.answers):
        return "same answer"
    if form in (normal_form(rival.answer) for rival in open_rivals(case)):
        return "rival"
    if form not in (normal_form(ruling.answer) for ruling in case.bodies(Ruling)):
        return ""
    former = (*raised_rivals(case), *agreed_rivals(case))
    return "ruled out" if form in (normal_form(rival.answer) for rival in former) else ""
