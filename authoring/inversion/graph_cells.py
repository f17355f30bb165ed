"""Fills the cells of a grid's facts from the graph, with no model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from authoring.evidence.graph_facts import statement_text
from authoring.inversion.near_misses import contradiction_test
from authoring.outside.graph.asks import GraphAsk
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.rules.grid.columns import Grid
from authoring.rules.grid.rows import CellState, GraphRow
from authoring.rules.text.words import fold
from authoring.rules.trail.patterns import (
    pattern,
    uncounted_clues,
    with_leading_links,
)
from authoring.workspace import Workspace
from schemas.graph import Statement
from schemas.grid import Contender, Fit
from schemas.pattern import Constant, Pattern

_MOST_NAMESAKES = 20
_MOST_STATEMENTS = 6
_ONLY_IN_PART = "The graph shows a part of this clue, but the clue says more."
_NOT_SHOWN = "The graph does not show it. Its facts may be incomplete, so that proves nothing."
_NOT_ANSWERED = "The graph did not answer in time."


@dataclass(frozen=True)
class _Column:
    """What the graph found for one clue."""

    pattern: Pattern
    fitting: Collection[str]
    contradicted: Collection[str]
    is_answered: bool
    is_whole: bool
    """Whether the pattern says all that the clue does."""

    def verdict(self, item: str) -> tuple[Fit, str]:
        """Return an item's fit, and why it is unknown if it is."""
        if item in self.contradicted:
            return "does not fit", ""
        if item in self.fitting:
            return ("fits", "") if self.is_whole else ("unknown", _ONLY_IN_PART)
        return "unknown", _NOT_SHOWN if self.is_answered else _NOT_ANSWERED


def graph_rows(
    workspace: Workspace, actor: Actor, set_name: str, grid: Grid, contenders: Sequence[Contender]
) -> dict[Contender, GraphRow]:
    """Return what the graph says of each candidate that it has.

    A candidate with only a name is taken for the namesake that comes closest to fitting.
    """
    language, graph = authorise(workspace, actor, Action.READ, set_name), workspace.graph
    if not (patterns := _patterns(grid)):
        return {}
    intended = grid.draft.node(grid.node).item
    namesakes = {
        one: [item for item in _items_for(workspace, one, language) if item != intended]
        for one in contenders
    }
    if not (among := tuple(sorted({item for items in namesakes.values() for item in items}))):
        return {}
    columns, together = _test(workspace, grid, patterns, among)

    def closeness(item: str) -> tuple[bool, int]:
        is_out = any(item in column.contradicted for column in columns.values())
        return not is_out, sum(item in column.fitting for column in columns.values())

    chosen = {one: max(items, key=closeness) for one, items in namesakes.items() if items}
    items = graph.items(list(chosen.values()), language=language)
    properties = {triple.property for one in patterns.values() for triple in one.triples}
    claims = [c for c in graph.claims(list(items)) if c.property in properties]
    statements = graph.named(claims, language=language)

    def cell(column: _Column, item: str) -> CellState:
        fit, note = column.verdict(item)
        own = [statement for statement in statements if statement.subject.id == item]
        quote = _quoted(column.pattern, own, fits=item in column.fitting)
        if fit != "unknown" and (not quote or len(column.pattern.triples) > 1):
            note = "The graph was asked about the whole clue."
        return CellState(fit, "graph", graph.name, quote, note)

    return {
        one: GraphRow(
            items[item].description if item in items else "",
            {clue_id: cell(column, item) for clue_id, column in columns.items()},
            item not in together and all(item in column.fitting for column in columns.values()),
        )
        for one, item in chosen.items()
    }


def _patterns(grid: Grid) -> dict[str, Pattern]:
    """Return the pattern that each clue gives the grid's node, for the clues that give it one."""
    if not any(node.id == grid.node and node.item for node in grid.draft.nodes):
        return {}
    draft = grid.draft.but(answer_node=grid.node)
    return {
        clue.id: found
        for clue in grid.clues
        if (found := pattern(draft, with_leading_links(draft, [clue])))
    }


def _items_for(workspace: Workspace, contender: Contender, language: str) -> list[str]:
    if contender.item:
        return [contender.item]
    found = workspace.graph.search(contender.name, language=language, limit=_MOST_NAMESAKES)
    return [item.id for item in found if fold(contender.name) in map(fold, item.known_as)]


def _test(
    workspace: Workspace, grid: Grid, patterns: dict[str, Pattern], among: tuple[str, ...]
) -> tuple[dict[str, _Column], Collection[str]]:
    """Test items against each clue, and return that with the items that fit all together."""
    draft = grid.draft.but(answer_node=grid.node)
    tests = {key: contradiction_test(workspace, one, among) for key, one in patterns.items()}
    whole = pattern(draft, with_leading_links(draft, grid.clues))
    assert whole
    together = GraphAsk(whole, among=among)
    found = workspace.graph.ask_all([together, *(a for test in tests.values() for a in test.asks)])
    partly_counted = uncounted_clues(draft)
    columns = {
        clue_id: _Column(
            patterns[clue_id],
            found[test.fits].ids,
            test.contradicted(found),
            found[test.fits].is_known,
            clue_id not in partly_counted and not draft.is_narrower(draft.clue(clue_id)),
        )
        for clue_id, test in tests.items()
    }
    return columns, found[together].ids


def _quoted(clue: Pattern, statements: Sequence[Statement], *, fits: bool) -> str:
    """Return an item's statements on the property that a clue starts with, one on each line."""
    first = clue.triples[0]
    own = [one for one in statements if one.property.id == first.property]
    if first.subject != clue.target:
        return ""
    if fits and isinstance(first.object, Constant):
        own = [one for one in own if getattr(one.value, "id", "") == first.object.item] or own
    return "\n".join(list(dict.fromkeys(map(statement_text, own)))[:_MOST_STATEMENTS])
