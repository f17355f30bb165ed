"""The one rule for how well known an item is, which drafting and the warnings share."""

from dataclasses import dataclass

from schemas.draft import Draft
from schemas.trail import Node

FAMOUS_SITELINKS = 15
FAMOUS_STATEMENTS = 25
VERY_FAMOUS_SITELINKS = 40
VERY_FAMOUS_STATEMENTS = 60
FEW_SITELINKS = 2
"""A copy of a graph may keep only this many sitelinks of an item, however famous it is."""


@dataclass(frozen=True)
class Fame:
    """How well known an item is."""

    sitelinks: int
    """How many Wikipedias have an article on it."""
    statements: int = 0
    """How many statements it has, or 0 if they were not counted because its sitelinks suffice."""

    @property
    def is_famous(self) -> bool:
        if self.sitelinks <= FEW_SITELINKS:
            return self.statements >= FAMOUS_STATEMENTS
        return self.sitelinks >= FAMOUS_SITELINKS

    @property
    def is_very_famous(self) -> bool:
        """Whether merely naming one of the item's neighbours would give it away."""
        if self.sitelinks <= FEW_SITELINKS:
            return self.statements >= VERY_FAMOUS_STATEMENTS
        return self.sitelinks >= VERY_FAMOUS_SITELINKS

    @property
    def rank(self) -> tuple[int, int, int]:
        """A sort key that puts the least famous first. Statements decide if sitelinks are few."""
        return max(self.sitelinks, FEW_SITELINKS), self.statements, self.sitelinks

    @property
    def label(self) -> str:
        """The figure that decides whether the item is famous, such as "in 40 encyclopedias"."""
        if self.sitelinks <= FEW_SITELINKS:
            return f"{self.statements:,} statements in the graph"
        return f"in {self.sitelinks:,} encyclopedias"


def sought_items(draft: Draft) -> dict[str, Node]:
    """Return the nodes that a solver must find, the answer and the hidden ones, by their items."""
    return {
        node.item: node
        for node in draft.trail_nodes
        if node.item and (node.hidden or node.id == draft.answer_node)
    }
