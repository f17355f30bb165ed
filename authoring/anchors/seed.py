"""Starts a question from a seed fact."""

from authoring.anchors.item_facts import facts_of
from authoring.errors import InputError
from authoring.people.permissions import Actor
from authoring.questions.editing import replace_trail
from authoring.rules.text.words import collapse_spaces
from authoring.rules.trail.clues import choose_answer
from authoring.rules.trail.links import node_for
from authoring.rules.trail.patterns import HUMAN, INSTANCE_OF
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.graph import Item
from schemas.trail import Kind, Node, SeedAnchor


def anchor_on(
    workspace: Workspace, actor: Actor, question_id: str, seed: str, choice: Item | str
) -> None:
    """Restart a question's trail at an item, or at a thing of this name that the graph lacks.

    The anchor starts out as the answer, unless the author has typed one.
    """
    if isinstance(choice, Item):
        node = anchor_node(workspace, actor, question_id, choice)
    elif name := collapse_spaces(choice):
        node = Node(label=name)
    else:
        raise InputError("Give the name of the thing that the graph lacks.")

    def start(old: Draft) -> Draft:
        answer_was_not_typed = not old.answer or any(
            old.answer in known.names for known in old.nodes
        )
        fresh = Draft(
            question=old.question,
            answer=old.answer,
            aliases=old.aliases,
            topic=old.topic,
            anchor=SeedAnchor(seed=seed, node=node.id),
            nodes=(node.but(hidden=True),),
            sources=old.sources,
            searches=old.searches,
        )
        if answer_was_not_typed or old.answer.strip() in node.names:
            return choose_answer(fresh, node.id)
        return fresh

    replace_trail(workspace, actor, question_id, start)


def anchor_node(workspace: Workspace, actor: Actor, question_id: str, item: Item) -> Node:
    """Return a hidden node for an item. If the item is a human, its kind is "person"."""
    is_person = any(
        fact.property.id == INSTANCE_OF and getattr(fact.value, "id", None) == HUMAN
        for fact in facts_of(workspace, actor, question_id, item.id)
    )
    return node_for(item).but(
        hidden=True, kind=Kind(item=HUMAN, label="person") if is_person else None
    )
