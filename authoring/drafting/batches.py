"""Filling a set with varied suggestions."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from sqlmodel import Session, col, select

from authoring.drafting.adoption import in_topics
from authoring.drafting.facts import ANSWER
from authoring.drafting.traits import suggest
from authoring.errors import InputError, NotFoundError, TooSlowError
from authoring.outside.graph.asks import Ask
from authoring.outside.graph.batch_work import batch_work
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set
from authoring.questions.editing import add_question
from authoring.store.tables import QuestionRow, RevisionRow, WorkingCopyRow
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.pattern import Pattern, Triple, Variable

_TRIES_FOR_EACH = 30
_SAMPLE = 4_000  # the most subjects taken from each property
_PATIENCE = 6  # drafts put aside for variety before the least repetitive of them is taken


def fill(
    workspace: Workspace, actor: Actor, set_name: str, count: int, *, floor: int = 20
) -> Iterator[tuple[str, Draft]]:
    """Add up to `count` drafts, giving each with its id as soon as it is stored."""
    with workspace.database.transaction(writes=False) as db:
        topics = find_set(db, actor, set_name, Action.WRITE).topics
        existing = _drafts_in(db, set_name)
    if count < 1:
        raise InputError(f"Cannot add {count} drafts. Give 1 or more.")
    used = Counter(trait for draft in existing for trait in _traits(draft))
    taken = set(map(_anchor, existing))
    subjects = _subjects(workspace, f"{set_name} {len(existing)}")
    subjects = [item for item in subjects if item not in taken][: _TRIES_FOR_EACH * (count + 1)]
    waiting: list[list[Draft]] = []

    def repeats(draft: Draft) -> int:
        return sum(used[trait] for trait in _traits(draft))

    while count and (subjects or waiting):
        if subjects and len(waiting) < _PATIENCE:
            try:
                with batch_work():
                    item = subjects.pop(0)
                    found = suggest(workspace, actor, item, set_name=set_name, floor=floor)
            except (NotFoundError, TooSlowError):  # The query service may list a deleted item.
                continue
            if found:
                waiting.append([in_topics(one.draft, topics) for one in found])
            if not found or min(map(repeats, waiting[-1])):
                continue
        draft = min((draft for drafts in waiting for draft in drafts), key=repeats)
        waiting = [drafts for drafts in waiting if draft not in drafts]
        with workspace.database.transaction() as db:
            question_set = find_set(db, actor, set_name, Action.WRITE)
            question = add_question(workspace, db, actor, question_set, draft)
            question.reindex()
            question_id = question.row.id
        used.update(_traits(draft))
        count -= 1
        yield question_id, draft


def _subjects(workspace: Workspace, seed: str) -> list[str]:
    """Items that have many allowed properties, taken from each area in turn."""
    table = {p: rule for p, rule in workspace.property_table.items() if rule.allow}
    anything = Variable(name="value")
    triples = [Triple(subject=ANSWER, property=p, object=anything) for p in table]
    asks = [Ask(Pattern(target=ANSWER, triples=(t,)), _SAMPLE, effort="bound") for t in triples]
    replies = workspace.graph.lists(asks)
    areas: dict[str, set[str]] = {}
    for rule, members in zip(table.values(), replies, strict=True):
        areas.setdefault(rule.area, set()).update(members.ids)
    richness = Counter(item for items in areas.values() for item in items)
    chance = Random(seed)
    places = [
        (place, chance.random(), item)
        for items in areas.values()
        for place, item in enumerate(
            sorted(sorted(items), key=lambda item: (-min(richness[item], 4), chance.random()))
        )
    ]
    return list(dict.fromkeys(item for *_, item in sorted(places)))


def _drafts_in(db: Session, set_name: str) -> list[Draft]:
    """The latest revisions, and what people are still working on."""
    in_set = QuestionRow.set_name == set_name
    latest = col(RevisionRow.number) == QuestionRow.revision
    revisions = db.exec(select(RevisionRow.document).join(QuestionRow).where(in_set, latest)).all()
    copies = db.exec(select(WorkingCopyRow.document).join(QuestionRow).where(in_set)).all()
    return [Draft.model_validate_json(document) for document in (*revisions, *copies)]


def _anchor(draft: Draft) -> str | None:
    return draft.anchor_node.item if draft.anchor_node else None


def _traits(draft: Draft) -> list[object]:
    """What should vary across a set: topic, kind of subject and the shape of the clues."""
    kind = draft.node(draft.answer_node).kind if draft.answer_node else None
    return [draft.topic, kind and kind.item, frozenset(link.property for link in draft.links)]
