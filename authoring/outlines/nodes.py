"""Merges an outline's nodes into a draft's, and decides which are the anchor and the answer."""

import difflib
from collections.abc import Callable
from typing import Any

from authoring.errors import InputError, OutsideError
from authoring.outlines.describing import DraftAsOutline
from authoring.outlines.problems import GRAPH_NOT_ASKED, Problem
from authoring.outside.graph.base import Graph
from authoring.rules.text.words import fold
from authoring.rules.trail.implied import has_implied_anchor, implied_node_id
from authoring.rules.trail.item_names import with_names
from schemas.graph import Item
from schemas.outline import Outline, OutlineNode
from schemas.trail import Anchor, Node, SeedAnchor

OpenGraph = Callable[[], Graph]
"""A function that returns the graph, or raises an error that says why it may not be asked."""


class MergedNodes:
    """The nodes that a draft has once an outline is merged into it.

    A node that the outline still lists keeps its id, and whatever the outline does not change.
    """

    def __init__(
        self, outline: Outline, before: DraftAsOutline, open_graph: OpenGraph, language: str
    ) -> None:
        self._outline, self._before = outline, before
        self.problems: list[Problem] = []
        self.by_id = {node.id: node for node in before.draft.nodes}
        """Every node, including those that turn out to be no longer needed."""
        self.listed: dict[str, str] = {}
        """The id of each node that the outline lists, by its name there."""
        self._items: dict[str, Item] = {}
        entries = self._with_verified_items(open_graph, language)
        for entry, old in zip(entries, self._match(entries), strict=True):
            self._list(entry, old)
        self.answer = self._choose_answer()
        """The id of the answer's node."""

    def find(self, name: str, clue: int | None) -> str:
        """Return the id of the node of a name. An unknown name becomes a node, and a problem."""
        if name in self.listed:
            return self.listed[name]
        if name == self._outline.answer:
            return self.answer_id()
        if found := self._listed_as(name):
            return found
        if fold(name) in map(fold, (self._outline.answer, *self._outline.aliases)):
            return self.answer_id()
        near = difflib.get_close_matches(name, self.listed, n=1)
        advice = f"Did you mean “{near[0]}”?" if near else "List it under nodes."
        message = f"No node is named “{name}”, so a hidden one was added. {advice}"
        self.problems.append(Problem("unknown_node", clue, message))
        names = self._before.node_names
        old = next((node for node in self._before.listed_nodes if names[node.id] == name), None)
        self._list(self._before.node_entry(old) if old else OutlineNode(name=name), old)
        return self.listed[name]

    def answer_id(self) -> str:
        """Return the id of the answer's node, adding one if the draft has none."""
        self.answer = self.answer or self._implied_answer()
        return self.answer

    def change(self, node_id: str, **changes: Any) -> None:
        self.by_id[node_id] = self.by_id[node_id].but(**changes)

    def is_dropped(self, node_id: str) -> bool:
        """Tell whether the draft's own outline listed a node, and the new one has no use for it."""
        was_listed = any(node.id == node_id for node in self._before.listed_nodes)
        was_answer = node_id == self._before.draft.answer_node
        is_wanted = node_id == self.answer or node_id in self.listed.values()
        return (was_listed or was_answer) and not is_wanted

    def in_order(self, needed: set[str | None]) -> list[Node]:
        """Return the listed and the `needed` nodes, in their old order if the list is unchanged."""
        listed = list(self.listed.values())
        is_unchanged = listed == [node.id for node in self._before.listed_nodes]
        order = dict.fromkeys((*([] if is_unchanged else listed), *self.by_id))
        return [self.by_id[id_] for id_ in order if id_ in needed or id_ in listed]

    def anchor(self) -> Anchor | None:
        """Return the anchor, which moves only if the outline starts with another node."""
        draft = self._before.draft
        first = next(iter(self.listed.values()), self.answer)
        former = next((node.id for node in self._before.listed_nodes), draft.answer_node)
        is_renamed = has_implied_anchor(draft) and self._outline.answer != draft.answer
        if first == former and not is_renamed:
            return draft.anchor
        if draft.video:  # An answer that is only implied is not what a video shows.
            return draft.video.but(node=first if self.listed else None)
        return SeedAnchor(seed=self.by_id[first].label, node=first) if first else None

    def _with_verified_items(self, open_graph: OpenGraph, language: str) -> list[OutlineNode]:
        """Look up the items that are new to the draft. One that is not confirmed is left out."""
        entries = self._outline.nodes
        known = {node.item for node in self._before.draft.nodes}
        new = [entry.item for entry in entries if entry.item and entry.item not in known]
        code, reason = "not_in_graph", "The graph has no such item. Find its id by its name."
        try:
            found = open_graph().items(new, language=language) if new else {}
        except (OutsideError, InputError) as error:
            found, code, reason = {}, GRAPH_NOT_ASKED, f"The graph could not be asked. {error}"
        verified = []
        for entry in entries:
            if entry.item not in new:
                verified.append(entry)
            elif item := found.get(entry.item or ""):
                self._items[item.id] = item
                verified.append(entry.but(item=item.id))
            else:
                message = f"“{entry.name}” is kept without its item {entry.item}. {reason}"
                self.problems.append(Problem(code, None, message))
                verified.append(entry.but(item=None))
        return verified

    def _match(self, entries: list[OutlineNode]) -> list[Node | None]:
        """Find the draft's node that each entry stands for: by name, by item, or by an alias."""
        names, draft = self._before.node_names, self._before.draft

        def shares_a_name(entry: OutlineNode, node: Node) -> bool:
            return fold(entry.name) in map(fold, node.names) or node.label in entry.aliases

        tests: tuple[Callable[[OutlineNode, Node], bool], ...] = (
            lambda entry, node: entry.name == names[node.id] and node.item in (None, entry.item),
            lambda entry, node: bool(entry.item) and entry.item == node.item,
            lambda entry, node: not node.item and shares_a_name(entry, node),
        )
        free = list(self._before.listed_nodes)
        free += [node for node in draft.nodes if node.id == draft.answer_node and node not in free]
        matches: list[Node | None] = [None for _ in entries]
        for test in tests:
            for place, entry in enumerate(entries):
                if not matches[place] and (node := next((n for n in free if test(entry, n)), None)):
                    matches[place] = node
                    free.remove(node)
        return matches

    def _list(self, entry: OutlineNode, old: Node | None) -> None:
        node = old or Node(label=entry.name)
        if old and entry.name != self._before.node_names[old.id]:
            node = node.but(label=entry.name)
        if item := self._items.get(entry.item or ""):
            node = node.but(description=item.description, article=item.article)
        if not old or (old.label, old.aliases, old.item) != (node.label, entry.aliases, entry.item):
            node = with_names(node, node.label, entry.aliases, self._graph_names(entry.item))
        node = node.but(item=entry.item, hidden=not entry.named)
        self.by_id[node.id], self.listed[entry.name] = node, node.id

    def _graph_names(self, item_id: str | None) -> tuple[str, ...]:
        """Return the graph's names for an item that was just looked up, or that the draft has."""
        if item := self._items.get(item_id or ""):
            return (item.label, *item.aliases)
        same = (node for node in self._before.draft.nodes if item_id and node.item == item_id)
        return next((node.trusted_names for node in same), ())

    def _listed_as(self, *names: str) -> str | None:
        """Return the id of the one listed node that has any of these names or aliases."""
        wanted = set(map(fold, names)) - {""}
        found = [
            id_
            for id_ in self.listed.values()
            if not wanted.isdisjoint(map(fold, self.by_id[id_].names))
        ]
        return found[0] if len(found) == 1 else None

    def _choose_answer(self) -> str | None:
        outline, own, old = self._outline, self._before.outline, self._before.draft.answer_node
        if outline.answer == own.answer:
            if old and old in self.listed.values():
                self.change(
                    old, hidden=self.by_id[old].hidden or self._before.draft.node(old).hidden
                )
                return old
            is_same_trail = [node.name for node in own.nodes] == list(self.listed)
            starts_trail = len(outline.clues) > len(own.clues) and not own.nodes
            if is_same_trail and not old and not starts_trail:
                return None
            if is_same_trail and old and self.by_id[old] not in self._before.listed_nodes:
                return old
        chosen = (
            self.listed.get(outline.answer)
            or self._listed_as(outline.answer)
            or self._listed_as(*outline.aliases)
        )
        if not chosen:
            return self._implied_answer()
        self.change(chosen, hidden=True, blur=None)
        return chosen

    def _implied_answer(self) -> str:
        """Return the id of a node for an answer that no listed node is."""
        before, answer = self._before, self._outline.answer
        old = before.draft.node(before.draft.answer_node) if before.draft.answer_node else None
        is_free = old and old not in before.listed_nodes and old.id not in self.listed.values()
        if old and is_free and (old.label == answer or not old.value):
            self.change(old.id, label=answer)
            return old.id
        node = Node(id=implied_node_id(), label=answer, hidden=True)
        self.by_id[node.id] = node
        return node.id
