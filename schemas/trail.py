"""The nodes and links that lead from an anchor to an answer, and the clues made of them."""

from typing import Annotated, Literal

from pydantic import Field

from schemas.base import ItemId, Model, PartId, PropertyId, new_id
from schemas.values import Range, Value
from schemas.video import Cue, Seconds, Video


class Kind(Model):
    """A class or place by which a question refers to a hidden node.

    Examples are "a college", "a kind of artist" and "somewhere in Peru".
    """

    item: ItemId
    label: str
    how: Literal["instance", "kind_of", "somewhere_in"] = "instance"


class Node(Model):
    """One thing on the trail: an item of the graph, a value, or something that the graph lacks.

    A node that the graph lacks has neither `item` nor `value`.
    """

    id: PartId = Field(default_factory=new_id)
    label: str
    description: str = ""
    aliases: tuple[str, ...] = ()
    item: ItemId | None = None
    graph_names: tuple[str, ...] = Field(
        default=(),
        description="The graph's label and aliases for `item`, if an author gave the node others. "
        "If this is empty, `label` and `aliases` are the graph's.",
    )
    article: str | None = None
    value: Value | None = None
    hidden: bool = Field(default=False, description="Whether the question must not name it.")
    kind: Kind | None = None
    called: str = Field(default="", description="A description to give in place of its name.")
    blur: Range | None = Field(default=None, description="The range shown in place of `value`.")

    @property
    def names(self) -> tuple[str, ...]:
        """Every name that the node goes by, starting with its label."""
        own = (self.label, *self.aliases)
        return (*own, *(name for name in self.graph_names if name not in own))

    @property
    def trusted_names(self) -> tuple[str, ...]:
        """The node's names, without any that an author gave to an item of the graph."""
        return self.graph_names or self.names


class LinkQualifier(Model):
    """A detail of a link, such as the year of an award."""

    property: PropertyId
    label: str
    node: PartId
    told: bool = Field(
        default=False,
        description="Whether the question states it. Only then is it used to count candidates.",
    )


class Link(Model):
    """One fact that joins two nodes. A link is "on the graph" when it has a `property`."""

    id: PartId = Field(default_factory=new_id)
    subject: PartId
    label: str
    object: PartId
    property: PropertyId | None = None
    qualifiers: tuple[LinkQualifier, ...] = ()
    references: tuple[str, ...] = Field(
        default=(), description="The addresses of the evidence that the graph gives for it."
    )


class Clue(Model):
    """One thing that the question tells the solver.

    A `fact` is a branch of the trail's links. A `sentence` comes from prose, is said of one node,
    and may lead to another. A `step` is a piece of working, such as "in his fourth year", which
    needs no citation.
    """

    id: PartId = Field(default_factory=new_id)
    kind: Literal["fact", "sentence", "step"]
    text: str
    stretch: str = Field(
        default="",
        description="The words of the question that state the clue, if they differ from `text`.",
    )
    links: tuple[PartId, ...] = Field(default=(), description="For a fact, the ids of its links.")
    node: PartId | None = Field(
        default=None,
        description="The id of the node that it is about. For a fact, that is where its links "
        "start, and null means the answer.",
    )
    to: PartId | None = Field(
        default=None, description="For a sentence, the id of another node that it leads to."
    )
    working: str = Field(
        default="", description="The reasoning from the quotes or the other clues to its words."
    )
    narrower: bool = Field(
        default=False,
        description="Whether the clue says more than the query that counts its candidates.",
    )
    written_by: str = Field(
        default="",
        description="The last model that worded the clue, if any. A person's edits keep it.",
    )

    @property
    def needs_citing(self) -> tuple[str, ...]:
        """The ids that citations must support: a fact's links, or a sentence itself."""
        return (self.id,) if self.kind == "sentence" else self.links


class SeedAnchor(Model):
    """The fact that an author started a question from, and the node that it was resolved to."""

    kind: Literal["seed"] = "seed"
    seed: str
    node: PartId


class VideoAnchor(Model):
    """The video clip that a question starts from.

    Its two cues, one `seen` and one `heard`, together identify the anchor's `node`.
    """

    kind: Literal["video"] = "video"
    video: Video
    start: Seconds = 0
    end: Seconds = Field(description="Solvers get the clip from `start` to here.")
    node: PartId | None = None
    seen: Cue | None = None
    heard: Cue | None = None


Anchor = Annotated[SeedAnchor | VideoAnchor, Field(discriminator="kind")]
