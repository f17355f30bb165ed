"""This module models the invented items and their statements, before they are written as RDF."""

from dataclasses import dataclass, field
from typing import Literal

Rank = Literal["Preferred", "Normal", "Deprecated"]

# strftime would name the months in the machine's language.
_MONTHS = "January February March April May June July August September October November December"


@dataclass(frozen=True)
class Time:
    """A date. It is only a year when `month` and `day` are 0."""

    year: int
    month: int = 0
    day: int = 0

    @property
    def phrase(self) -> str:
        """Word the date to follow a verb: "on 3 May 1901" or "in 1901"."""
        if not self.day:
            return f"in {self.year}"
        return f"on {self.day} {_MONTHS.split()[self.month - 1]} {self.year}"


@dataclass(frozen=True)
class Quantity:
    amount: int
    unit: "InventedItem | None" = None


@dataclass(frozen=True)
class InventedStatement:
    property: str
    value: "Value"
    rank: Rank
    qualifiers: dict[str, "Value"]
    references: list[str]


@dataclass(eq=False)
class InventedItem:
    id: str
    label: str
    description: str
    language: str = "en"
    aliases: list[str] = field(default_factory=list)
    sitelinks: dict[str, str] = field(default_factory=dict)  # language to address
    statements: list[InventedStatement] = field(default_factory=list, repr=False)

    def __str__(self) -> str:
        return self.label

    def state(
        self,
        property_id: str,
        value: "Value",
        *references: str,
        rank: Rank = "Normal",
        **qualifiers: "Value",
    ) -> None:
        """Add a statement. References are addresses; qualifiers are keyed by property id."""
        self.statements.append(
            InventedStatement(property_id, value, rank, qualifiers, list(references))
        )


Value = InventedItem | Time | Quantity | str
