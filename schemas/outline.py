"""An outline: a question with its trail, in the plain form that a person or a model writes."""

from collections import Counter
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from schemas.base import ItemId, Model, PropertyId

Bound = int | Annotated[float, Field(allow_inf_nan=False)]
"""One end of a range: a year, with a minus for BCE, or an amount."""


class _OutlinePart(Model):
    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = cls.model_fields
        return {key: value for key, value in given.items() if value is not None or key not in known}


class OutlineEvidence(_OutlinePart):
    """Words that a source is said to hold."""

    source: str = Field(
        description="An address, in the corpus or on the web, or a file beneath the outline's "
        "folder."
    )
    quote: str = Field(
        default="", description="The source's own words. Without them, passages are proposed."
    )


class OutlineNode(_OutlinePart):
    """A person, place or thing on the trail."""

    name: str = Field(description="Its real name, by which the clues refer to it.")
    aliases: tuple[str, ...] = Field(default=(), description="Its other names.")
    item: ItemId | None = Field(default=None, description="Its id in the graph, such as Q42.")
    named: bool = Field(default=False, description="Whether the question may name it.")


class OutlineClue(_OutlinePart):
    """One thing that the question tells the solver."""

    words: str = Field(description="The stretch of the question that says it.")
    about: str = Field(default="", description="The name of the node that it is about.")
    to: str = Field(default="", description="The name of another node that it leads to.")
    property: PropertyId | None = Field(
        default=None,
        description="The graph's property that says it, such as P69. The statement is then looked "
        "up, cited and counted.",
    )
    between: tuple[Bound, Bound] | None = Field(
        default=None,
        description="With a property, the first and last year, or the least and greatest amount, "
        "that the words allow.",
    )
    working: str = Field(
        default="",
        description="The reasoning from the quotes to the words. With no evidence, property or "
        "`to`, it makes the clue a worked step.",
    )
    evidence: tuple[OutlineEvidence, ...] = ()
    needs_quote: bool = Field(
        default=False,
        description="Whether a clue that has working and no evidence still has to be cited, and so "
        "is no worked step.",
    )

    def is_step(self) -> bool:
        """Tell whether the clue is a worked step, which needs no citation."""
        claims = self.evidence or self.property or self.to.strip() or self.needs_quote
        return bool(self.working.strip()) and not claims

    @model_validator(mode="after")
    def _has_a_property_for_its_range(self) -> Self:
        if self.between and not self.property:
            raise ValueError("'between' needs a 'property'. Add one, or leave 'between' out")
        return self


class Outline(_OutlinePart):
    """A question with its trail. Nothing in it is trusted until it has been verified."""

    question: str
    answer: str
    aliases: tuple[str, ...] = Field(default=(), description="Other answers that count as right.")
    topic: str = ""
    nodes: tuple[OutlineNode, ...] = Field(default=(), description="The first is the anchor.")
    clues: tuple[OutlineClue, ...] = ()
    answer_of: str = Field(
        default="", description="If the answer is no node, the name of the node that it belongs to."
    )
    why_one: str = Field(default="", description="Why that node has only one such answer.")
    answer_evidence: tuple[OutlineEvidence, ...] = Field(
        default=(), description="Quotes that show the answer."
    )
    sources: tuple[str, ...] = Field(
        default=(), description="More sources to save, from which passages are proposed."
    )

    @model_validator(mode="after")
    def _names_each_node_once(self) -> Self:
        for name, count in Counter(node.name for node in self.nodes).items():
            if not name.strip():
                raise ValueError("a node has an empty name. Give it one")
            if count > 1:
                raise ValueError(
                    f"{count} nodes are named {name!r}. Tell them apart, as in '{name} (film)'"
                )
        return self

    def as_written(self) -> dict[str, Any]:
        """Return the outline as JSON values, without the optional keys that say nothing."""
        written = self.model_dump(mode="json", exclude_defaults=True)
        nodes = [{"name": node["name"], "aliases": [], **node} for node in written.pop("nodes", ())]
        written = {"aliases": [], "nodes": nodes, "clues": [], **written}
        return {key: written[key] for key in type(self).model_fields if key in written}
