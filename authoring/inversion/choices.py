"""The ways in which a question can present a node, with the candidates that each would leave."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from authoring.inversion.funnel import NO_ANSWER_YET, PENDING
from authoring.outside.graph.asks import Answers, GraphAsk
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.rules.text.names import find_names
from authoring.rules.trail.blur import blur_choices
from authoring.rules.trail.clues import change_node
from authoring.rules.trail.patterns import (
    HUMAN,
    INSTANCE_OF,
    counted_node,
    pattern,
    with_leading_links,
)
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.graph import Item
from schemas.pattern import Count
from schemas.trail import Clue, Kind, Node

_PLAINLY_NAMED: dict[str, Any] = {
    "hidden": False,
    "blur": None,
    "kind": None,
    "called": "",
    "told": True,
}
_BROADER_BY_PROPERTY: dict[str, Literal["instance", "kind_of", "somewhere_in"]] = {
    INSTANCE_OF: "instance",
    "P279": "kind_of",
    "P131": "somewhere_in",
    "P17": "somewhere_in",
}
_WIDENED = "named, or anything within it"
_KIND_LABELS = {"instance": "some {}", "kind_of": "a kind of {}", "somewhere_in": "somewhere in {}"}


@dataclass(frozen=True)
class NodeChoice:
    """One way to present a node in the question, such as named, hidden or blurred to a decade."""

    label: str
    changes: dict[str, Any]
    """The keyword arguments with which `change_node` applies this choice."""
    current: bool
    """Whether the draft already presents the node in this way."""
    alone: Count | None
    """How many candidates the clues that pass through the node would leave by themselves."""
    left: Count | None
    """How many candidates all the clues together would leave."""


def choice_updates(
    workspace: Workspace, actor: Actor, set_name: str, draft: Draft, node_id: str
) -> Iterator[list[NodeChoice]]:
    """Yield the ways to present a node: at once with pending counts, and again as counts arrive."""
    language = authorise(workspace, actor, Action.READ, set_name)
    node = draft.node(node_id)
    ways = {
        label: {**_PLAINLY_NAMED, **changes}
        for label, changes in _presentations(workspace, draft, node, language)
    }
    clues_through_node = [clue for clue in draft.clues if node in draft.nodes_of(clue)]
    trials = {label: change_node(draft, node_id, **changes) for label, changes in ways.items()}

    def asks(clues: Sequence[Clue]) -> dict[str, GraphAsk]:
        patterns = {label: pattern(trial, clues) for label, trial in trials.items()}
        return {
            label: GraphAsk(trial_pattern, effort="bound")
            for label, trial_pattern in patterns.items()
            if trial_pattern
        }

    alone, left = asks(with_leading_links(draft, clues_through_node)), asks(draft.clues)

    def choices_with(answers: Answers) -> list[NodeChoice]:
        def count(ask: GraphAsk | None) -> Count | None:
            return answers.get(ask, NO_ANSWER_YET).count if ask else None

        choices = [
            NodeChoice(
                label,
                ways[label],
                (trial.node(node_id), trial.links) == (node, draft.links),
                count(alone.get(label)),
                count(left.get(label)),
            )
            for label, trial in trials.items()
        ]
        return _without_useless_widening(choices)

    yield choices_with({})
    yield from map(choices_with, workspace.graph.answers(left.values(), alone.values()))


def _without_useless_widening(choices: list[NodeChoice]) -> list[NodeChoice]:
    """Drop the choice "or anything within it" if its count is pending, or equals that of "named".

    The choice stays if it is the current one, or if the count of "named" failed or is only a bound.
    """
    named = next((choice.alone for choice in choices if choice.label == "named"), None)
    may_differ = named and (named.capped or named.problem)
    return [
        choice
        for choice in choices
        if choice.current
        or may_differ
        or choice.label != _WIDENED
        or choice.alone not in (named, PENDING)
    ]


def presentation_label(draft: Draft, node: Node) -> str:
    """Return a short label for how the question presents a node, such as "hidden" or "named"."""
    if node not in draft.trail_nodes and not any(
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
        return _KIND_LABELS[node.kind.how].format(node.kind.label)
    if node.hidden:
        return "hidden"
    return "exact" if node.value else "named"


def _presentations(
    workspace: Workspace, draft: Draft, node: Node, language: str
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each way to present a node, as its label and the changes that it makes to the node."""

    def way(**changes: Any) -> tuple[str, dict[str, Any]]:
        trial = change_node(draft, node.id, **{**_PLAINLY_NAMED, **changes})
        return presentation_label(trial, trial.node(node.id)), changes

    is_answer = node.id == draft.answer_node
    if node not in draft.trail_nodes:
        yield way(told=False)
    if not is_answer:
        yield way()
        yield from (way(blur=blur) for blur in (*blur_choices(node), node.blur) if blur)
    kinds = list(_broader_kinds(workspace, node.item, language)) if node.item else []
    how = next((kind.how for kind in kinds if kind.how != "instance"), None)
    if how and not is_answer and node.item and node != counted_node(draft):
        yield way(kind=Kind(item=node.item, label=node.label, how=how))
    for text in dict.fromkeys((node.called, node.description)):
        if text and not is_answer and not find_names(text, node.names):
            yield way(
                hidden=True, kind=node.kind if node.called else next(iter(kinds), None), called=text
            )
    yield from (way(hidden=True, kind=kind) for kind in kinds)
    if node in draft.trail_nodes:
        yield way(hidden=True)


def _broader_kinds(workspace: Workspace, item: str, language: str) -> Iterator[Kind]:
    """Yield the kinds by which a hidden item can be described: "some museum", "somewhere in Peru".

    These are up to three each of its classes, its superclasses and the places that contain it. The
    first class and the first superclass are each followed by a superclass of their own. A human is
    only ever a "person".
    """

    def kinds_above(item: str) -> list[Kind]:
        return [
            Kind(item=fact.value.id, label=fact.value.label, how=how)
            for fact in workspace.graph.statements(item, language=language)
            if (how := _BROADER_BY_PROPERTY.get(fact.property.id)) and isinstance(fact.value, Item)
        ]

    kinds = kinds_above(item)
    if any(kind.item == HUMAN for kind in kinds):
        yield Kind(item=HUMAN, label="person")
        return
    for how in dict.fromkeys(_BROADER_BY_PROPERTY.values()):
        direct = [kind for kind in kinds if kind.how == how and kind.item != item][:3]
        yield from direct
        if direct and how != "somewhere_in":
            superclasses = [kind for kind in kinds_above(direct[0].item) if kind.how == "kind_of"]
            if superclasses:
                yield superclasses[0].but(how=how)
