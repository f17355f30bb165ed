"""The items and statements that are read from a knowledge graph, such as Wikidata."""

from typing import Literal

from pydantic import Field

from schemas.base import ItemId, Model, PropertyId
from schemas.values import Date, Number, Text


class Item(Model):
    """A thing in the graph, such as a person or a place, with its names."""

    kind: Literal["item"] = "item"
    id: ItemId
    label: str = Field(
        description="Its name in the language asked for, or else in `mul` (Wikidata's default for"
        " all languages), in English or in any language, or else its id."
    )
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
        """The names to compare with the text of a search. Not all of them are accepted answers."""
        return tuple(filter(None, (self.label, *self.aliases, self.found_as)))


class Property(Model):
    """A kind of relation in the graph, such as "educated at"."""

    id: PropertyId
    label: str


class Qualifier(Model):
    """A detail of a statement, such as the year in which an award was given."""

    property: Property
    value: Item | Date | Number | Text = Field(discriminator="kind")


class Statement(Model):
    """One fact in the graph: a subject, a property and a value.

    Deprecated statements, and those with an unknown value or no value, are never loaded.
    """

    subject: Item
    property: Property
    value: Item | Date | Number | Text = Field(discriminator="kind")
    preferred: bool = False
    qualifiers: tuple[Qualifier, ...] = ()
    references: tuple[str, ...] = Field(default=(), description="Addresses of outside evidence.")
