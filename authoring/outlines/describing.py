"""Writes a draft as its outline. Nothing here does any input or output."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from authoring.rules.text.quotes import find_phrase
from authoring.rules.trail.implied import is_implied
from authoring.rules.trail.stretches import stretch_of, words_of
from schemas.draft import Draft
from schemas.outline import Outline, OutlineClue, OutlineEvidence, OutlineNode
from schemas.sources import GRAPH_STATEMENT, THE_ANSWER, Citation, Source
from schemas.trail import Clue, Link, Node
from schemas.values import DateRange, NumberRange


def outline_of(draft: Draft) -> Outline:
    """Return a draft's outline. Merging that outline into the draft changes nothing."""
    return DraftAsOutline(draft).outline


@dataclass(frozen=True)
class DraftAsOutline:
    """A draft's outline, together with the part of the draft that each entry stands for."""

    draft: Draft

    @cached_property
    def outline(self) -> Outline:
        draft = self.draft
        quoted = {
            citation.source
            for parts in (*(clue.needs_citing for clue in draft.clues), (THE_ANSWER,))
            for citation in self.quotes_of(parts)
        }
        return Outline(
            question=draft.question,
            answer=draft.answer,
            aliases=draft.aliases,
            topic=draft.topic,
            nodes=tuple(map(self.node_entry, self.listed_nodes)),
            clues=tuple(map(self._clue_entry, draft.clues)),
            answer_of=self.node_names[self.answer_link.subject] if self.answer_link else "",
            why_one=draft.why_one,
            answer_evidence=self._evidence((THE_ANSWER,)),
            sources=tuple(name for id_, name in self.source_names.items() if id_ not in quoted),
        )

    @cached_property
    def listed_nodes(self) -> list[Node]:
        """The nodes that the outline lists, starting with the anchor."""
        draft = self.draft
        on_trail = self._spoken_of | {node.id for node in draft.trail_nodes}
        nodes = [n for n in draft.nodes if n.id in on_trail and not self._is_implied_value(n)]
        nodes.sort(key=lambda node: node != draft.anchor_node)
        # Beside other nodes, an answer that is the anchor must be listed to come first.
        return [
            node
            for node in nodes
            if not self._is_implied_answer(node) or (node == draft.anchor_node and len(nodes) > 1)
        ]

    @cached_property
    def node_names(self) -> dict[str, str]:
        """The name by which the outline refers to each node, by the node's id."""
        nodes = (*self.listed_nodes, *self.draft.nodes)
        return _distinct_names((node.id, node.label) for node in nodes)

    @cached_property
    def source_names(self) -> dict[str, str]:
        """The address or file name by which the outline refers to each saved page or file."""
        return _distinct_names(
            (source.id, _name_of(source))
            for source in self.draft.sources
            if source.format != GRAPH_STATEMENT
        )

    @cached_property
    def answer_link(self) -> Link | None:
        """The link that `answer_of` stands for, which has no label and is in no clue."""
        in_clues = {link for clue in self.draft.clues for link in clue.links}
        for link in self.draft.links:
            is_bare = not (link.label or link.property or link.id in in_clues)
            if is_bare and link.object == self.draft.answer_node:
                return link
        return None

    def node_entry(self, node: Node) -> OutlineNode:
        name = self.node_names[node.id]
        return OutlineNode(name=name, aliases=node.aliases, item=node.item, named=not node.hidden)

    def ends_of(self, clue: Clue) -> tuple[str | None, str | None]:
        """Return the ids of the node that a clue is about, and of the node that it leads to.

        A fact of several links is given by its last one.
        """
        near, far = clue.node, clue.to
        if clue.links:
            far = clue.node or self.draft.answer_node
        for link in map(self.draft.link, clue.links):
            is_forward = far != link.object
            near, far = (link.subject, link.object) if is_forward else (link.object, link.subject)
        return near, far

    def quotes_of(self, parts: Iterable[str]) -> list[Citation]:
        """Return the citations of these parts that an outline can say: quotes from its sources."""
        return [
            citation
            for citation in self.draft.citations_of(*parts)
            if not citation.described and citation.source in self.source_names
        ]

    def evidence_entry(self, citation: Citation) -> OutlineEvidence:
        return OutlineEvidence(source=self.source_names[citation.source], quote=citation.quote)

    def _evidence(self, parts: Iterable[str]) -> tuple[OutlineEvidence, ...]:
        return tuple(dict.fromkeys(map(self.evidence_entry, self.quotes_of(parts))))

    def _clue_entry(self, clue: Clue) -> OutlineClue:
        near, far = self.ends_of(clue)
        end = self.draft.node(far) if far else None
        property_id = self.draft.link(clue.links[-1]).property if clue.links else None
        entry = OutlineClue(
            words=self._words(clue),
            about=self.node_names[near] if near else "",
            to=self.node_names[end.id] if end and not self._is_implied_value(end) else "",
            property=property_id,
            between=_bounds(end.blur) if end and property_id else None,
            working=clue.working or (clue.text if clue.kind == "step" else ""),
            evidence=self._evidence(clue.needs_citing),
        )
        # A sentence whose quote failed has working and no evidence, and must not be read as a step.
        return entry.but(needs_quote=clue.kind != "step" and entry.is_step())

    def _words(self, clue: Clue) -> str:
        if clue.stretch or not clue.links or find_phrase(self.draft.question, clue.text):
            return clue.stretch or clue.text
        span = stretch_of(self.draft, clue)
        return self.draft.question[slice(*span)] if span else words_of(self.draft, clue)

    def _is_implied_answer(self, node: Node) -> bool:
        """Tell whether a node was made for the answer, and still says no more than the answer."""
        return (
            node.id == self.draft.answer_node
            and is_implied(node)
            and (node.names, node.item, node.hidden) == ((self.draft.answer,), None, True)
            and [other.label for other in self.draft.nodes].count(node.label) == 1
        )

    def _is_implied_value(self, node: Node) -> bool:
        """Tell whether a node is only the value of one graph fact, which its property implies."""
        if not (node.value or is_implied(node)) or node.id in self._spoken_of:
            return False
        links = [link for link in self.draft.links if node.id in (link.subject, link.object)]
        return len(links) == 1 and links[0].property is not None and links[0].object == node.id

    @cached_property
    def _spoken_of(self) -> set[str | None]:
        """The ids of the anchor, the answer, and the nodes that the clues must refer to by name."""
        draft = self.draft
        ends = (end for clue in draft.clues for end in (clue.node, clue.to, self.ends_of(clue)[0]))
        return {draft.answer_node, draft.anchor.node if draft.anchor else None, *ends}


def _name_of(source: Source) -> str:
    return source.name or source.url or source.title


def _distinct_names(wanted: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Give each id the name that it wants, with "(2)" and so on after a name that is taken."""
    names: dict[str, str] = {}
    for id_, label in wanted:
        name = label = label if label.strip() else "unnamed"
        number = 1
        while id_ not in names and name in names.values():
            name = f"{label} ({(number := number + 1)})"
        names.setdefault(id_, name)
    return names


def _bounds(blur: DateRange | NumberRange | None) -> tuple[float, float] | None:
    """Return a range as `between` gives it, or None if it is not a range of amounts or years."""
    if isinstance(blur, NumberRange):
        return _plain(blur.low), _plain(blur.high)
    if not blur or not blur.start[1:] == blur.end[1:] == (1, 1):
        return None
    # Year 0 is 1 BCE, which people write as -1.
    first, last = (year if year > 0 else year - 1 for year in (blur.start[0], blur.end[0] - 1))
    return first, last


def _plain(amount: Decimal) -> float:
    return int(amount) if amount == amount.to_integral_value() else float(amount)
