"""Fills a set with suggested questions on little-known subjects, varied in topic and in shape."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random

from sqlmodel import Session, col, select

from authoring.anchors.subject_pool import pooled_items
from authoring.drafting.about import items_about, phrases_for, topic_named
from authoring.drafting.adoption import in_topics
from authoring.drafting.facts import ANSWER
from authoring.drafting.traits import suggest
from authoring.errors import InputError, NotFoundError, TooSlowError
from authoring.outside.graph.asks import GraphAsk
from authoring.outside.graph.batch_work import batch_work
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set
from authoring.questions.editing import add_question
from authoring.questions.fame import fame_of
from authoring.rules.trail.fame import sought_items
from authoring.store.tables import QuestionRow, RevisionRow, WorkingCopyRow
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.pattern import Pattern, Triple, Variable
from schemas.sets import QuestionSet

STARTING_POINTS = (
    "Machine drafts are starting points: a model will probably solve them from memory until a "
    "clue rests on a source beyond Wikipedia."
)
TOO_FEW_FOUND = "Famous subjects are left out, and few of the others have enough facts for a draft."

_SAMPLED_PER_DRAFT, _SMALLEST_SAMPLE = 60, 300
_ENOUGH_FACTS = 6
"""An item that has fewer statements almost never gives a draft, so it is tried last."""
_MAX_SUBJECTS_PER_PROPERTY = 4_000
_MAX_ITEMS_PUT_ASIDE = 6
"""Items whose drafts all repeat something in the set are put aside, in the hope of better ones.

Once this many are waiting, the least repetitive of their drafts is taken.
"""


def fill(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    count: int,
    *,
    floor: int = 20,
    about: str = "",
    before_subject: Callable[[], object] = lambda: None,
) -> Iterator[tuple[str, Draft]]:
    """Add up to `count` suggested questions to a set, yielding each id and draft once it is stored.

    A sample of the graph's items is tried, the least famous first. No draft has a famous answer or
    hidden node. Each clue must leave at least `floor` candidates by itself. `before_subject` is
    called before each item is tried, and may raise an error to stop the work. Subjects in the
    set's pool are left for its authors. `about` limits the items to those of a topic or of a name.
    """
    with workspace.database.transaction(writes=False) as db:
        question_set = find_set(db, actor, set_name, Action.WRITE)
        existing, pooled = _drafts_in(db, set_name), pooled_items(db, set_name)
    require_count(count)
    used = Counter(trait for draft in existing for trait in _traits(draft))
    taken = {*map(_anchor_item, existing), *pooled}
    topics, seed = question_set.topics, f"{set_name} {len(existing)}"
    if about.strip():
        subjects = _subjects_about(workspace, question_set, about, seed)
    else:
        subjects = _subjects(workspace, seed)
    sample_size = max(_SMALLEST_SAMPLE, _SAMPLED_PER_DRAFT * count)
    sample = [item for item in subjects if item not in taken][:sample_size]
    subjects = least_famous_first(workspace, sample)
    waiting: list[list[Draft]] = []

    def repeats(draft: Draft) -> int:
        """Return how often the set already has this draft's topic, kind and shape of clues."""
        return sum(used[trait] for trait in _traits(draft))

    while count and (subjects or waiting):
        if subjects and len(waiting) < _MAX_ITEMS_PUT_ASIDE:
            before_subject()
            try:
                with batch_work():
                    item = subjects.pop(0)
                    found = suggest(workspace, actor, item, set_name=set_name, floor=floor)
                    suggestions = [one for one in found if not _hides_fame(workspace, one.draft)]
            except (NotFoundError, TooSlowError):  # The query service may list a deleted item.
                continue
            if suggestions:
                waiting.append([in_topics(suggestion.draft, topics) for suggestion in suggestions])
            if not suggestions or min(map(repeats, waiting[-1])):
                continue
        draft = min((draft for drafts in waiting for draft in drafts), key=repeats)
        waiting = [drafts for drafts in waiting if draft not in drafts]
        draft = draft.but(topic=topic_named(question_set, about) or draft.topic)
        with workspace.database.transaction() as db:
            question_set = find_set(db, actor, set_name, Action.WRITE)
            if _anchor_item(draft) in pooled_items(db, set_name):  # A lead has just added it.
                continue
            question_id = add_question(workspace, db, actor, question_set, draft)
        used.update(_traits(draft))
        count -= 1
        yield question_id, draft


def require_count(count: int) -> None:
    """Refuse a request for fewer than one draft."""
    if count < 1:
        raise InputError(f"Cannot add {count} drafts. Give 1 or more.")


def least_famous_first(workspace: Workspace, items: Sequence[str]) -> list[str]:
    """Sort items by fame, leaving out the famous ones and any that the graph no longer has."""
    with batch_work():
        fame = fame_of(workspace, items)
    obscure = (item for item in items if item in fame and not fame[item].is_famous)
    return sorted(
        obscure, key=lambda item: (0 < fame[item].statements < _ENOUGH_FACTS, fame[item].rank)
    )


def _hides_fame(workspace: Workspace, draft: Draft) -> bool:
    """Return whether a draft's answer or one of its hidden nodes is famous."""
    return any(fame.is_famous for fame in fame_of(workspace, sought_items(draft)).values())


def _subjects_about(
    workspace: Workspace, question_set: QuestionSet, about: str, seed: str
) -> list[str]:
    """Return the ids of the items that a text leads to, or raise InputError if there are none."""
    items = [
        item
        for phrase in phrases_for(question_set, about)
        for item in items_about(workspace, phrase, question_set.language)
    ]
    if not (items := list(dict.fromkeys(items))):
        raise InputError(
            f"Nothing in {workspace.graph.name} is named “{about.strip()}”. Give one name, such as "
            "that of an occupation, a kind of thing or a place. The co-author (--co-author) can "
            "search for any words."
        )
    return Random(seed).sample(items, len(items))


def _subjects(workspace: Workspace, seed: str) -> list[str]:
    """Return the ids of items to write about, alternating between the property table's areas.

    Within an area, items that have facts in more areas come first. `seed` fixes the order of ties.
    """
    table = {
        property_id: rule for property_id, rule in workspace.property_table.items() if rule.allow
    }
    anything = Variable(name="value")
    triples = [
        Triple(subject=ANSWER, property=property_id, object=anything) for property_id in table
    ]
    asks = [
        GraphAsk(
            Pattern(target=ANSWER, triples=(triple,)), _MAX_SUBJECTS_PER_PROPERTY, effort="bound"
        )
        for triple in triples
    ]
    replies = workspace.graph.lists(asks)
    areas: dict[str, set[str]] = {}
    for rule, members in zip(table.values(), replies, strict=True):
        areas.setdefault(rule.area, set()).update(members.ids)
    area_counts = Counter(item for items in areas.values() for item in items)
    generator = Random(seed)
    ranked = [
        (rank, generator.random(), item)
        for items in areas.values()
        for rank, item in enumerate(
            sorted(sorted(items), key=lambda item: (-min(area_counts[item], 4), generator.random()))
        )
    ]
    return list(dict.fromkeys(item for *_, item in sorted(ranked)))


def _drafts_in(db: Session, set_name: str) -> list[Draft]:
    """Return the latest revision of each question in a set, and everybody's working copies."""
    in_set = QuestionRow.set_name == set_name
    latest = col(RevisionRow.number) == QuestionRow.revision
    revisions = db.exec(select(RevisionRow.document).join(QuestionRow).where(in_set, latest)).all()
    copies = db.exec(select(WorkingCopyRow.document).join(QuestionRow).where(in_set)).all()
    return [Draft.model_validate_json(document) for document in (*revisions, *copies)]


def _anchor_item(draft: Draft) -> str | None:
    return draft.anchor_node.item if draft.anchor_node else None


def _traits(draft: Draft) -> list[object]:
    """Return what should vary across a set: a draft's topic, kind of subject and properties."""
    kind = draft.node(draft.answer_node).kind if draft.answer_node else None
    return [draft.topic, kind and kind.item, frozenset(link.property for link in draft.links)]
