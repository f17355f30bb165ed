"""Queries of a graph, in a form that has no labels and is independent of any SPARQL dialect."""

from typing import Annotated, Literal

from pydantic import Field

from schemas.base import ItemId, Model, PartId, PropertyId
from schemas.values import DateRange, NumberRange, Text

Reach = Literal["direct", "kind_of", "somewhere_in"]
"""How a triple may match its object: directly, through subclasses, or through places inside it."""


class Variable(Model):
    """An unknown in a query, which stands for a node that the question hides."""

    kind: Literal["variable"] = "variable"
    name: PartId


class Constant(Model):
    """A fixed item in a query, which stands for a node that the question names."""

    kind: Literal["constant"] = "constant"
    item: ItemId


Term = Annotated[Variable | Constant | DateRange | NumberRange | Text, Field(discriminator="kind")]


class Triple(Model):
    """One condition of a query: the subject has this property, and its value fits `object`."""

    subject: Variable | Constant = Field(discriminator="kind")
    property: PropertyId | None = Field(
        description="If None, the subject itself must match the object, in the way that `reach` "
        "says."
    )
    object: Term
    reach: Reach = "direct"
    qualifiers: tuple[tuple[PropertyId, Term], ...] = ()


class Pattern(Model):
    """A query for the items that `target` can stand for when every triple holds."""

    target: Variable
    triples: tuple[Triple, ...] = Field(min_length=1)
    distinct: tuple[tuple[Variable, Variable], ...] = Field(
        default=(), description="Pairs of variables that must stand for different things."
    )


class Count(Model):
    """The number of items that fit a pattern. A count that failed is None, never zero."""

    number: int | None
    capped: bool = Field(
        default=False,
        description="Whether counting stopped early, so that there are more than `number`.",
    )
    problem: str = Field(default="", description="Why `number` is unknown.")

    @property
    def label(self) -> str:
        if self.number is None:
            return "unknown"
        return f"over {self.number:,}" if self.capped else f"{self.number:,}"
