"""The kinds of record that fill a grid of candidates by clues."""

from typing import Literal

from pydantic import Field

from schemas.base import Model, PartId
from schemas.sources import Source

Fit = Literal["fits", "does not fit", "unknown"]


class Contender(Model):
    """Something that might take the place of the answer or of a hidden node: a row of a grid."""

    name: str
    item: str = Field(default="", description="Its id in the graph, if it was found there.")


class GridEntry(Model):
    """A candidate that was put into a node's grid, or the answer that it would lead to."""

    kind: Literal["grid entry"] = "grid entry"
    node: PartId = Field(description='The id of the node, or "answer" if the answer has none.')
    contender: Contender
    leads_to: str = Field(default="", description="The answer, if the candidate were the node.")
    model: str = Field(default="", description="The model that says so; empty for a person.")


class GridCell(Model):
    """Whether a candidate fits one clue. The record's key covers the node and the clue's words.

    No check reads it.
    """

    kind: Literal["grid cell"] = "grid cell"
    node: PartId = Field(description='The id of the node, or "answer" if the answer has none.')
    contender: Contender
    fit: Fit
    quote: str = Field(default="", description="Words that were found in the saved `source`.")
    locator: str = ""
    source: Source | None = None
    note: str = Field(default="", description="A person's reason, or why the fit is unknown.")
    model: str = Field(default="", description="The model that says so; empty for a person.")


class GridSearch(Model):
    """A search that a person ran to fill a cell of a grid."""

    kind: Literal["grid search"] = "grid search"
    query: str
    engine: str


GRID_RECORDS = (GridEntry, GridCell, GridSearch)
"""The kinds of record that are working notes, and stay out of releases and exports."""
