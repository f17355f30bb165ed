"""A question with its trail of evidence, as stored in working copies and revisions."""

from typing import TypeVar

from pydantic import Field

from schemas.base import Model, PartId
from schemas.sources import THE_ANSWER, Apart, Citation, Source
from schemas.trail import Anchor, Clue, Link, Node, VideoAnchor

P = TypeVar("P", Node, Link, Clue, Source)


def _find(parts: tuple[P, ...], part_id: str) -> P:
    for part in parts:
        if part.id == part_id:
            return part
    raise KeyError(part_id)


class Draft(Model):
    """A question with its answer, trail, clues and sources.

    A draft may be incomplete, but it never refers to a node, link, clue or source that it lacks.
    """

    question: str = ""
    answer: str = ""
    aliases: tuple[str, ...] = Field(default=(), description="Other answers that count as right.")
    topic: str = ""
    anchor: Anchor | None = Field(
        default=None, description="Where the author started: a seed fact or a video."
    )
    nodes: tuple[Node, ...] = ()
    links: tuple[Link, ...] = ()
    answer_node: PartId | None = Field(
        default=None, description="The id of the node that is the answer."
    )
    why_one: str = Field(
        default="",
        description="If the answer is not an item of the graph, the author's reason why the "
        "nearest item has only one such thing, such as only one ship in a novel.",
    )
    clues: tuple[Clue, ...] = ()
    sources: tuple[Source, ...] = ()
    citations: tuple[Citation, ...] = ()
    addresses: tuple[str, ...] = Field(
        default=(), description="The addresses of sources that an imported file listed."
    )
    apart: tuple[Apart, ...] = Field(
        default=(), description="Pairs of sources that a person declared to be independent."
    )
    searches: tuple[str, ...] = Field(
        default=(), description="Queries that the author wrote for the search check."
    )
    machine_drafted: bool = Field(
        default=False, description="Whether the question began as a machine's suggestion."
    )
    co_authors: tuple[str, ...] = Field(
        default=(), description="Every model that wrote some of the question or its trail."
    )

    def model_post_init(self, _: object, /) -> None:
        """Refuse a draft whose parts share an id, or that refers to a part that it lacks.

        This is not a validator, because one would run again for each model that a draft is put
        into.
        """
        nodes = {node.id for node in self.nodes}
        links = {link.id for link in self.links}
        cited = links | {clue.id for clue in self.clues}
        sources = {source.id for source in self.sources}
        parts = (self.nodes, self.links, self.clues, self.sources)
        if len(nodes | cited | sources) < sum(map(len, parts)):
            raise ValueError("two parts of the trail share an id")
        needed_nodes = {end for clue in self.clues for end in (clue.node, clue.to)}
        needed_nodes |= {self.answer_node, self.anchor.node if self.anchor else None}
        for link in self.links:
            needed_nodes |= {
                link.subject,
                link.object,
                *[qualifier.node for qualifier in link.qualifiers],
            }
        if missing := (
            needed_nodes - nodes - {None}
            or {link for clue in self.clues for link in clue.links} - links
            or {citation.source for citation in self.citations} - sources
            or {citation.supports for citation in self.citations} - cited - {THE_ANSWER}
        ):
            raise ValueError(f"the trail refers to {min(map(str, missing))!r}, which it lacks")

    @property
    def answers(self) -> tuple[str, ...]:
        """Every accepted answer: the answer and its aliases, leaving out blank ones."""
        return tuple(filter(str.strip, (self.answer, *self.aliases)))

    @property
    def anchor_node(self) -> Node | None:
        """The node that the anchor was resolved to, or None if there is none yet."""
        return self.node(self.anchor.node) if self.anchor and self.anchor.node else None

    @property
    def video(self) -> VideoAnchor | None:
        """The anchor if it is a video, and otherwise None."""
        return self.anchor if isinstance(self.anchor, VideoAnchor) else None

    @property
    def trail_nodes(self) -> list[Node]:
        """Every node but those that only qualify a link, such as the year of an award."""
        qualifying = {qualifier.node for link in self.links for qualifier in link.qualifiers}
        qualifying -= {end for link in self.connections for end in (link.subject, link.object)}
        return [node for n, node in enumerate(self.nodes) if node.id not in qualifying or not n]

    @property
    def connections(self) -> tuple[Link, ...]:
        """The links, and one more for each sentence that leads to a node, under that clue's id."""
        sentences = (
            Link(id=clue.id, subject=clue.node, label=clue.text, object=clue.to)
            for clue in self.clues
            if clue.kind == "sentence" and clue.node and clue.to
        )
        return (*self.links, *sentences)

    def nodes_of(self, clue: Clue) -> list[Node]:
        """Return the nodes that a fact clue passes through, and those that qualify its links."""
        return [
            self.node(node_id)
            for link in map(self.link, clue.links)
            for node_id in (link.subject, link.object, *(q.node for q in link.qualifiers))
        ]

    def is_narrower(self, clue: Clue) -> bool:
        """Tell whether a clue says more than the query that counts its candidates.

        That is so if the author marked it, or if it describes in free words a node other than a
        video's anchor.
        """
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
        """Return the citations that support any of the links or clues with these ids."""
        return [citation for citation in self.citations if citation.supports in supported]

    @property
    def clue_citations(self) -> list[Citation]:
        """The citations that some clue depends on, leaving out those of unused links."""
        return self.citations_of(*[part for clue in self.clues for part in clue.needs_citing])

    @property
    def used_citations(self) -> list[Citation]:
        """The citations of the clues, and those of the answer itself."""
        return list(dict.fromkeys((*self.clue_citations, *self.citations_of(THE_ANSWER))))

    @property
    def source_addresses(self) -> list[str]:
        """The addresses of the saved sources, and those that an imported file listed."""
        saved = (url for source in self.sources for url in (source.url, source.final_url))
        return list(filter(None, dict.fromkeys((*saved, *self.addresses))))

    def claim(self, part: str) -> str:
        """Return, in words, what a citation of this link, sentence clue or the answer must show."""
        if link := next((link for link in self.links if link.id == part), None):
            return self.says(link)
        if part == THE_ANSWER and all(clue.id != part for clue in self.clues):
            return self.answer
        clue = self.clue(part)
        if clue.node and clue.to:
            return f"{self.node(clue.node).label} · {clue.text} · {self.node(clue.to).label}"
        return f"{self.node(clue.node).label}: {clue.text}" if clue.node else clue.text

    def says(self, link: Link) -> str:
        """Return a link as "subject · label · object", naming hidden nodes too."""
        label = link.label or "leads to"  # The link that the closing question asks for has none.
        return f"{self.node(link.subject).label} · {label} · {self.node(link.object).label}"
