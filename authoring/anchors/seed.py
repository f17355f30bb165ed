"""Starts a question from a seed fact."""

from collections.abc import Iterable

from authoring.anchors.item_facts import facts_of
from authoring.errors import InputError
from authoring.people.permissions import Actor
from authoring.questions.editing import change
from authoring.rules.trail.anchoring import with_seed
from authoring.rules.trail.patterns import HUMAN, INSTANCE_OF
from authoring.workspace import Workspace
from schemas.graph import Item, Statement
from schemas.trail import Kind


def anchor_on(
    workspace: Workspace, actor: Actor, question_id: str, seed: str, choice: Item | str
) -> None:
    """Anchor a question on an item, or on a thing of this name that the graph lacks.

    The anchor starts out as the answer, unless the author has typed one. Whatever the author has
    written or cited stays.
    """
    if isinstance(choice, str) and not choice.strip():
        raise InputError("Give the name of the thing that the graph lacks.")
    kind = kind_of(workspace, actor, question_id, choice) if isinstance(choice, Item) else None
    change(workspace, actor, question_id, lambda draft: with_seed(draft, seed, choice, kind))


def kind_of(workspace: Workspace, actor: Actor, question_id: str, item: Item) -> Kind | None:
    """Return the kind "person" if an item is a human, and otherwise None."""
    return kind_from(facts_of(workspace, actor, question_id, item.id))


def kind_from(facts: Iterable[Statement]) -> Kind | None:
    """Return the kind "person" if an item's facts say that it is a human, and otherwise None."""
    is_person = any(
        fact.property.id == INSTANCE_OF and getattr(fact.value, "id", None) == HUMAN
        for fact in facts
    )
    return Kind(item=HUMAN, label="person") if is_person else None
