"""A question with its trail attached: the one document that working copies and revisions hold."""

from typing import TypeVar

from pydantic import Field

from schemas.base import Model, PartId
from schemas.sources import Apart, Citation, Source
from schemas.trail import Anchor, Clue, Link, Node, VideoAnchor

P = TypeVar("P", Node, Link, Clue, Source)


def _find(parts: tuple[P, ...], part_id: str) -> P:
    for part in parts:
        if part.id == part_id:
            return part
    raise KeyError(part_id)


class Draft(Model):
    """It may be incomplete, but it never refers to a part that it lacks."""

    question: str = ""
    answer: str = ""
    aliases: tuple[str, ...] = Field(default=(), description="Other answers that count as right.")
    topic: str = ""
    anchor: Anchor | None = None
    nodes: tuple[Node, ...] = ()
    links: tuple[Link, ...] = ()
    answer_node: PartId | None = None
    why_one: str = Field(
        default="", description="Where the answer is not an item: why its item has only one such."
    )
    clues: tuple[Clue, ...] = ()
    sources: tuple[Source, ...] = ()
    citations: tuple[Citation, ...] = ()
    addresses: tuple[str, ...] = Field(default=(), description="Sources that an import listed.")
    apart: tuple[Apart, ...] = ()
    searches: tuple[str, ...] = Field(default=(), description="The author's own, for the check.")
    machine_drafted: bool = Field(default=False, description="It began as a suggestion.")

    def model_post_init(self, _: object, /) -> None:
        """Not a validator, which would run again for each model that a draft is put into."""
        nodes = {node.id for node in self.nodes}
        links = {link.id for link in self.links}
        cited = links | {clue.id for clue in self.clues}
        sources = {source.id for source in self.sources}
        parts = (self.nodes, self.links, self.clues, self.sources)
        if len(nodes | cited | sources) < sum(map(len, parts)):
            raise ValueError("two parts of the trail share an id")
        needed_nodes = {clue.node for clue in self.clues}
        needed_nodes |= {self.answer_node, self.anchor.node if self.anchor else None}
        for link in self.links:
            needed_nodes |= {link.subject, link.object, *[one.node for one in link.qualifiers]}
        if missing := (
            needed_nodes - nodes - {None}
            or {link for clue in self.clues for link in clue.links} - links
            or {citation.source for citation in self.citations} - sources
            or {citation.supports for citation in self.citations} - cited
        ):
            raise ValueError(f"the trail refers to {min(map(str, missing))!r}, which it lacks")

    @property
    def answers(self) -> tuple[str, ...]:
        """The answer and its aliases."""
        return tuple(filter(str.strip, (self.answer, *self.aliases)))

    @property
    def anchor_node(self) -> Node | None:
        return self.node(self.anchor.node) if self.anchor and self.anchor.node else None

    @property
    def video(self) -> VideoAnchor | None:
        return self.anchor if isinstance(self.anchor, VideoAnchor) else None

    @property
    def on_trail(self) -> list[Node]:
        """The nodes, but for those that only qualify a link."""
        ends = {end for link in self.links for end in (link.subject, link.object)}
        return [node for n, node in enumerate(self.nodes) if node.id in ends or not n]

    def nodes_of(self, clue: Clue) -> list[Node]:
        """Those that a fact passes through, or that qualify its links."""
        return [
            self.node(node_id)
            for link in map(self.link, clue.links)
            for node_id in (link.subject, link.object, *(q.node for q in link.qualifiers))
        ]

    def is_narrower(self, clue: Clue) -> bool:
        """It says more than is counted: the author said so, or it describes a node in words."""
        return clue.narrower or any(
            node.called and not (self.video and node == self.anchor_node)
            for node in self.nodes_of(clue)
        )

    def node(self, node_id: str) -> Node:
        return _find(self.nodes, node_id)

    def link(self, link_id: str) -> Link:
        return _find(self.links, link_id)

    def clue(self, clue_id: str) -> Clue:
        return _find(self.clues, clue_id)

    def source(self, source_id: str) -> Source:
        return _find(self.sources, source_id)

    def citations_of(self, *supported: str) -> list[Citation]:
        return [citation for citation in self.citations if citation.supports in supported]

    @property
    def kept_citations(self) -> list[Citation]:
        """Those that a clue rests on."""
        return self.citations_of(*[part for clue in self.clues for part in clue.needs_citing])

    def claim(self, part: str) -> str:
        """What a citation of this link or sentence has to support."""
        if link := next((link for link in self.links if link.id == part), None):
            return self.says(link)
        clue = self.clue(part)
        return f"{self.node(clue.node).label}: {clue.text}" if clue.node else clue.text

    def says(self, link: Link) -> str:
        """A link in words, with nothing hidden."""
        return f"{self.node(link.subject).label} · {link.label} · {self.node(link.object).label}"
