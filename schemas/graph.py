"""What a graph says: items, and statements about them."""

from typing import Literal

from pydantic import Field

from schemas.base import ItemId, Model, PropertyId
from schemas.values import Date, Number, Text


class Item(Model):
    kind: Literal["item"] = "item"
    id: ItemId
    label: str = Field(description="In the language asked for, else `mul`, English, any, the id.")
    description: str = ""
    aliases: tuple[str, ...] = Field(
        default=(),
        description="Its other names in the language asked for, `mul` and English, without codes.",
    )
    sitelinks: int = Field(
        default=0,
        description="How many Wikipedias have an article on it. Inside a statement from a remote "
        "graph, only those in the language asked for and in English are counted.",
    )
    article: str | None = Field(default=None, description="The address of one such article.")
    found_as: str = Field(
        default="",
        exclude=True,
        description="The name by which a search found it, which may be foreign or a code.",
    )

    @property
    def known_as(self) -> tuple[str, ...]:
        """The names to compare with the text of a search. They are not all accepted answers."""
        return tuple(filter(None, (self.label, *self.aliases, self.found_as)))


class Property(Model):
    id: PropertyId
    label: str


class Qualifier(Model):
    property: Property
    value: Item | Date | Number | Text = Field(discriminator="kind")


class Statement(Model):
    """One fact. Deprecated statements, and those with an unknown value or none, are left out."""

    subject: Item
    property: Property
    value: Item | Date | Number | Text = Field(discriminator="kind")
    preferred: bool = False
    qualifiers: tuple[Qualifier, ...] = ()
    references: tuple[str, ...] = Field(default=(), description="Addresses of outside evidence.")
