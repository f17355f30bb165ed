"""Merges an outline's clues into a draft's, with the links that its graph facts need."""

from collections.abc import Callable, Sequence
from functools import cache

from authoring.errors import InputError, OutsideError
from authoring.evidence.graph_facts import cite_statement
from authoring.outlines.describing import DraftAsOutline
from authoring.outlines.facts import UnverifiedFactError, find_statement, is_said, range_for
from authoring.outlines.nodes import MergedNodes, OpenGraph
from authoring.outlines.problems import GRAPH_NOT_ASKED, Problem
from authoring.rules.trail.implied import implied_node_id
from authoring.rules.trail.links import node_for
from authoring.workspace import Workspace
from schemas.base import new_id
from schemas.graph import Item, Statement
from schemas.outline import OutlineClue
from schemas.sources import Citation, Source
from schemas.trail import Clue, Link

OldClue = tuple[Clue, OutlineClue]
"""A clue of the draft, with its entry in the draft's own outline."""


def match_clues(entries: Sequence[OutlineClue], before: DraftAsOutline) -> list[OldClue | None]:
    """Find the draft's clue that each entry of an outline stands for, or None if it is new."""

    def claim(entry: OutlineClue) -> object:
        return (entry.to or entry.property) and (entry.about, entry.to, entry.property)

    likenesses: tuple[Callable[[int, OutlineClue], object], ...] = (
        lambda _, entry: entry,
        lambda _, entry: (entry.words, entry.about),
        lambda _, entry: entry.words,
        lambda _, entry: entry.evidence,
        lambda _, entry: claim(entry),
        lambda place, entry: (place, entry.about, entry.to, entry.property),
    )
    free = dict(enumerate(zip(before.draft.clues, before.outline.clues, strict=True)))
    matches: list[OldClue | None] = [None for _ in entries]
    for likeness in likenesses:
        for place, entry in enumerate(entries):
            if not matches[place] and (wanted := likeness(place, entry)):
                same = (n for n, (_, own) in free.items() if likeness(n, own) == wanted)
                matches[place] = free.pop(next(same, -1), None)
    return matches


class MergedClues:
    """Builds a draft's clues one by one. The graph is asked only about what has changed."""

    def __init__(
        self,
        workspace: Workspace,
        before: DraftAsOutline,
        nodes: MergedNodes,
        open_graph: OpenGraph,
        language: str,
    ) -> None:
        self._workspace, self._before, self._nodes = workspace, before, nodes
        self._statements_of = cache(lambda item: open_graph().statements(item, language=language))
        self.clues: list[Clue] = []
        self.links = {link.id: link for link in before.draft.links}
        """Every link, including those that turn out to be no longer needed."""
        self.cited_statements: list[tuple[Source, Citation]] = []
        self.problems: list[Problem] = []

    def add(
        self, entry: OutlineClue, about: str | None, to: str | None, old: OldClue | None
    ) -> None:
        """Add the clue for an entry, given the ids of the nodes that the entry names."""
        links = self._old_links(entry, about, to, old) if old else ()
        if entry.property and not links:
            links = self._verified_links(entry, about or self._nodes.answer_id(), to, old)
        if links:
            self.clues.append(self._fact(entry, about, links, old))
        else:
            self.clues.append(_prose_clue(entry, about, to, old))

    def _old_links(
        self, entry: OutlineClue, about: str | None, to: str | None, old: OldClue
    ) -> tuple[str, ...]:
        """Return a fact's links if the entry still claims them, applying any new range."""
        clue, own = old
        near, far = self._before.ends_of(clue)
        is_same = (about, to, entry.property) == (near, far if own.to else None, own.property)
        if not (is_same and far and clue.links and all(map(self._has_both_ends, clue.links))):
            return ()
        if entry.between != own.between:
            if not (entry.between and range_for(self._nodes.by_id[far], entry.between)):
                return ()
            self._blur(far, entry)
        return clue.links

    def _verified_links(
        self, entry: OutlineClue, about: str, to: str | None, old: OldClue | None
    ) -> tuple[str, ...]:
        """Return the links of a fact that the graph bears out, or else note a problem."""
        nodes, number = self._nodes.by_id, len(self.clues) + 1
        try:
            statement = find_statement(
                entry, nodes[about], nodes[to] if to else None, self._statements_of
            )
        except UnverifiedFactError as unverified:
            code, message = unverified.args
            self.problems.append(Problem(code, number, message))
            return ()
        except (OutsideError, InputError) as error:
            message = f"The graph could not be asked about {entry.property}. {error}"
            self.problems.append(Problem(GRAPH_NOT_ASKED, number, message))
            return ()
        leading_there: tuple[str, ...] = ()
        if old and self._before.ends_of(old[0])[0] == about:
            leading_there = old[0].links[:-1]
        if not all(map(self._has_both_ends, leading_there)):
            leading_there = ()
        return (*leading_there, self._link_for(entry, statement, about, to, old))

    def _link_for(
        self,
        entry: OutlineClue,
        statement: Statement,
        about: str,
        to: str | None,
        old: OldClue | None,
    ) -> str:
        """Return the id of a cited link for a statement, using the trail's own if that is free."""
        is_reversed = to and self._nodes.by_id[about].item != statement.subject.id
        subject, end = (to, about) if to and is_reversed else (about, to)
        taken = {link for clue in (*self._before.draft.clues, *self.clues) for link in clue.links}
        taken -= set(old[0].links if old else ())
        link = next(
            (
                link
                for link in self.links.values()
                if link.id not in taken
                and (link.subject, link.property) == (subject, statement.property.id)
                and end in (None, link.object)
                and self._is_value(link.object, statement)
                and self._has_both_ends(link.id)
            ),
            None,
        )
        if not link:
            link = Link(
                subject=subject,
                label=statement.property.label,
                object=end or self._node_for_value(statement),
                property=statement.property.id,
                references=statement.references,
            )
            self.links[link.id] = link
            self.cited_statements.append(cite_statement(self._workspace, statement, link.id))
        if not isinstance(statement.value, Item):
            self._nodes.change(link.object, value=statement.value)
        self._blur(link.object, entry)
        return link.id

    def _node_for_value(self, statement: Statement) -> str:
        """Return the id of a node for a value that the clue does not name with `to`."""
        if isinstance(statement.value, Item):
            for node_id in self._nodes.listed.values():
                if self._is_value(node_id, statement):
                    return node_id
        node = node_for(statement.value).but(id=implied_node_id())
        self._nodes.by_id[node.id] = node
        return node.id

    def _blur(self, node_id: str, entry: OutlineClue) -> None:
        """Give a fact's value the clue's range. With none, an unlisted value is hidden or said."""
        if node_id == self._nodes.answer:
            return
        node = self._nodes.by_id[node_id]
        blur = range_for(node, entry.between) if entry.between else None
        self._nodes.change(node_id, blur=blur)
        if node_id not in self._nodes.listed.values():
            self._nodes.change(node_id, hidden=not (blur or is_said(node, entry.words)))

    def _is_value(self, node_id: str, statement: Statement) -> bool:
        node, value = self._nodes.by_id[node_id], statement.value
        return node.item == value.id if isinstance(value, Item) else node.value == value

    def _has_both_ends(self, link_id: str) -> bool:
        link = self.links[link_id]
        return not any(map(self._nodes.is_dropped, (link.subject, link.object)))

    def _fact(
        self, entry: OutlineClue, about: str | None, links: tuple[str, ...], old: OldClue | None
    ) -> Clue:
        """Return a fact clue. Its generated text is written later, once the trail is whole."""
        answer, former_answer = self._nodes.answer, self._before.draft.answer_node
        if not (old and self._starts_as_before(old[0], about, links)):
            node = None if about == answer else about
            id_ = old[0].id if old else new_id()
            fact = Clue(id=id_, kind="fact", text="", stretch=entry.words, links=links, node=node)
            return fact.but(working=entry.working)
        clue, own = old
        if answer != former_answer:
            start = clue.node or former_answer or self.links[links[0]].subject
            clue = clue.but(node=None if start == answer else start)
        if entry.words != own.words:
            clue = clue.but(stretch=entry.words)
        return clue.but(links=links, working=entry.working)

    def _starts_as_before(self, clue: Clue, about: str | None, links: tuple[str, ...]) -> bool:
        """Tell whether a fact's links lead to `about` in the way that an old fact's did."""
        is_about_same = self._before.ends_of(clue)[0] == about
        return bool(clue.links) and is_about_same and clue.links[:-1] == links[:-1]


def _prose_clue(entry: OutlineClue, about: str | None, to: str | None, old: OldClue | None) -> Clue:
    """Return the sentence or worked step for an entry, with what is unchanged of its old clue."""
    clue = Clue(
        id=old[0].id if old else new_id(),
        kind="step" if entry.is_step() else "sentence",
        text=entry.words,
        node=about,
        to=to,
        working=entry.working,
    )
    if not old or old[0].links:
        return clue
    former, own = old
    if entry == own:
        return former.but(node=about, to=to)
    if entry.words == own.words:
        clue = clue.but(text=former.text, stretch=former.stretch)
        if entry.working == own.working and clue.kind == former.kind:
            clue = clue.but(working=former.working)
    return clue.but(narrower=former.narrower)
