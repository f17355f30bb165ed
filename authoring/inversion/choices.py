"""The ways in which a node can be told, each counted before it is taken."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from authoring.inversion.funnel import NO_ANSWER_YET, PENDING
from authoring.outside.graph.asks import Answers, Ask
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.rules.text.names import find_names
from authoring.rules.trail.blur import blurs
from authoring.rules.trail.clues import change_node
from authoring.rules.trail.patterns import HUMAN, INSTANCE_OF, counted_node, pattern
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.graph import Item
from schemas.pattern import Count
from schemas.trail import Clue, Kind, Node

_PLAIN: dict[str, Any] = {"hidden": False, "blur": None, "kind": None, "called": "", "told": True}
_BROADER: dict[str, Literal["instance", "kind_of", "somewhere_in"]] = {
    INSTANCE_OF: "instance",
    "P279": "kind_of",
    "P131": "somewhere_in",
    "P17": "somewhere_in",
}
_WIDENED = "named, or anything within it"
_SAID = {"instance": "some {}", "kind_of": "a kind of {}", "somewhere_in": "somewhere in {}"}


@dataclass(frozen=True)
class Choice:
    label: str
    changes: dict[str, Any]
    """For `change_node`."""
    current: bool
    alone: Count | None
    """What the clues that pass through the node would leave by themselves."""
    left: Count | None


def choice_updates(
    workspace: Workspace, actor: Actor, set_name: str, draft: Draft, node_id: str
) -> Iterator[list[Choice]]:
    """Yield the choices at once, and again whenever counts arrive."""
    language = authorise(workspace, actor, Action.READ, set_name)
    node = draft.node(node_id)
    ways = {
        label: {**_PLAIN, **changes} for label, changes in _ways(workspace, draft, node, language)
    }
    through = [clue for clue in draft.clues if node in draft.nodes_of(clue)]
    trials = {label: change_node(draft, node_id, **changes) for label, changes in ways.items()}

    def asks(clues: Sequence[Clue]) -> dict[str, Ask]:
        asked = {label: pattern(trial, clues) for label, trial in trials.items()}
        return {label: Ask(one, effort="bound") for label, one in asked.items() if one}

    alone, left = asks(through), asks(draft.clues)

    def offered(answers: Answers) -> list[Choice]:
        def count(ask: Ask | None) -> Count | None:
            return answers.get(ask, NO_ANSWER_YET).count if ask else None

        found = [
            Choice(
                label,
                ways[label],
                (trial.node(node_id), trial.links) == (node, draft.links),
                count(alone.get(label)),
                count(left.get(label)),
            )
            for label, trial in trials.items()
        ]
        return _without_idle_widening(found)

    yield offered({})
    yield from map(offered, workspace.graph.answers(left.values(), alone.values()))


def _without_idle_widening(found: list[Choice]) -> list[Choice]:
    """Leave out "or anything within it" while it is pending, or known to add nothing."""
    named = next((choice.alone for choice in found if choice.label == "named"), None)
    may_differ = named and (named.capped or named.problem)
    return [
        one
        for one in found
        if one.current or may_differ or one.label != _WIDENED or one.alone not in (named, PENDING)
    ]


def how_told(draft: Draft, node: Node) -> str:
    if node not in draft.on_trail and not any(
        qualifier.told and qualifier.node == node.id
        for link in draft.links
        for qualifier in link.qualifiers
    ):
        return "not told"
    if node.blur:
        return node.blur.label
    if node.called:
        return node.called
    if node.kind and node.kind.item == node.item:
        return _WIDENED
    if node.kind:
        return _SAID[node.kind.how].format(node.kind.label)
    return "hidden" if node.hidden else "exact" if node.value else "named"


def _ways(
    workspace: Workspace, draft: Draft, node: Node, language: str
) -> Iterator[tuple[str, dict[str, Any]]]:
    def way(**changes: Any) -> tuple[str, dict[str, Any]]:
        trial = change_node(draft, node.id, **{**_PLAIN, **changes})
        return how_told(trial, trial.node(node.id)), changes

    is_answer = node.id == draft.answer_node
    if node not in draft.on_trail:
        yield way(told=False)
    if not is_answer:
        yield way()
        yield from (way(blur=blur) for blur in (*blurs(node), node.blur) if blur)
    kinds = list(_broader(workspace, node.item, language)) if node.item else []
    if not is_answer and node.item and node != counted_node(draft):
        for how in [kind.how for kind in kinds if kind.how != "instance"][:1]:
            yield way(kind=Kind(item=node.item, label=node.label, how=how))
    for text in dict.fromkeys((node.called, node.description)):
        if text and not is_answer and not find_names(text, node.names):
            yield way(
                hidden=True, kind=node.kind if node.called else next(iter(kinds), None), called=text
            )
    yield from (way(hidden=True, kind=kind) for kind in kinds)
    if node in draft.on_trail:
        yield way(hidden=True)


def _broader(workspace: Workspace, item: str, language: str) -> Iterator[Kind]:
    """Its classes and the places that hold it, and one step above the first class."""

    def above(item: str) -> list[Kind]:
        return [
            Kind(item=fact.value.id, label=fact.value.label, how=how)
            for fact in workspace.graph.statements(item, language=language)
            if (how := _BROADER.get(fact.property.id)) and isinstance(fact.value, Item)
        ]

    kinds = above(item)
    if any(kind.item == HUMAN for kind in kinds):
        yield Kind(item=HUMAN, label="person")
        return
    for how in dict.fromkeys(_BROADER.values()):
        mine = [kind for kind in kinds if kind.how == how and kind.item != item][:3]
        yield from mine
        for first in mine[: how != "somewhere_in"]:
            yield from [kind.but(how=how) for kind in above(first.item) if kind.how == "kind_of"][
                :1
            ]
