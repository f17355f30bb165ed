"""This module says which nodes of a draft have a grid, and which clues are its columns."""

from dataclasses import dataclass

from authoring.errors import InputError
from authoring.rules.gate.keys import digest
from authoring.rules.gate.unique import answer_item, ruling_key
from authoring.rules.trail.patterns import clue_path, paths_from
from schemas.draft import Draft
from schemas.sources import THE_ANSWER
from schemas.trail import Clue


@dataclass(frozen=True)
class Grid:
    """The grid of the answer or of one hidden node, without its rows."""

    draft: Draft
    node: str
    """The node's id, or `THE_ANSWER` if the answer has no node."""
    names: tuple[str, ...]
    """The names of the intended thing, which is no candidate."""
    clues: tuple[Clue, ...]

    @property
    def is_of_answer(self) -> bool:
        return self.node == (self.draft.answer_node or THE_ANSWER)

    def number_of(self, clue: Clue) -> int:
        """Return the number that a clue has in the whole question."""
        return self.draft.clues.index(clue) + 1

    def is_direct(self, clue: Clue) -> bool:
        """Tell whether a clue speaks of the node itself, and not only of something linked to it."""
        return self.node in (clue_path(self.draft, clue) or [self.node])

    def column_key(self, clue: Clue) -> str:
        """Return the key of a clue's cells. They lapse exactly when a ruling by that clue would."""
        return digest(self.node, ruling_key(self.draft, clue.id))

    @property
    def entry_key(self) -> str:
        """The key under which it holds that a candidate leads to some answer."""
        answer = self.draft.answer_node
        way = paths_from(answer, self.draft.connections).get(self.node, ()) if answer else ()
        return digest(self.node, answer, [(link.id, link.label) for link in way])

    def holds_for(self, draft: Draft) -> bool:
        """Tell whether a draft has this same grid: the same answer, node and clues."""

        def essentials(grid: Grid) -> tuple[str, str, str, set[str]]:
            columns = set(map(grid.column_key, grid.clues))
            return grid.draft.answer, answer_item(grid.draft), grid.entry_key, columns

        return essentials(self) in map(essentials, grids_of(draft))


def grids_of(draft: Draft) -> list[Grid]:
    """List the grids that have a column: the answer's, and then each hidden node's.

    Another answer must fit every clue, so the answer's grid has them all. A hidden node's has the
    clues that touch it, or a node that lies beyond it as seen from the answer. A worked step says
    nothing of a candidate, and is in no grid.
    """
    clues = tuple(clue for clue in draft.clues if clue.kind != "step")
    answer = draft.answer_node
    names = (*draft.answers, *(draft.node(answer).names if answer else ()))
    grids = [Grid(draft, answer or THE_ANSWER, names, clues)]
    ways = paths_from(answer, draft.connections) if answer else {}
    paths = {clue.id: clue_path(draft, clue) for clue in clues}
    shown_in_video = draft.video.node if draft.video else None
    for node in draft.trail_nodes:
        if node.hidden and not node.value and node.id not in (answer, shown_in_video):
            reach = {node.id} | {
                end
                for end, way in ways.items()
                if any(node.id in (link.subject, link.object) for link in way)
            }
            own = tuple(clue for clue in clues if reach.intersection(paths[clue.id]))
            grids.append(Grid(draft, node.id, node.names, own))
    return [grid for grid in grids if grid.clues]


def grid_of(draft: Draft, node_id: str) -> Grid:
    """Return one node's grid, or raise InputError if it has none."""
    for grid in grids_of(draft):
        if grid.node == node_id:
            return grid
    raise InputError("That node is no longer hidden, or has no clues. Choose another grid.")
