"""Quotas, which say how many questions each topic of a set should have."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from sqlmodel import select

from authoring.errors import InputError
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set
from authoring.questions.lists import QuestionGroup
from authoring.rules.text.valid_names import valid_name
from authoring.rules.text.words import fold
from authoring.store.tables import QuestionRow, SetRow, SubjectRow, VideoRow
from authoring.workspace import Workspace
from schemas.sets import OTHER_TOPIC, QuestionSet

MAX_TOPICS, MAX_QUOTA = 200, 1_000_000


@dataclass(frozen=True)
class TopicProgress:
    """A topic's quota, and how many of its questions are written and ready."""

    topic: str
    wanted: int
    written: int
    """The number of questions at any stage but retired."""
    ready: int

    @property
    def short(self) -> int:
        """The number of questions that must still be written to meet the quota."""
        return max(0, self.wanted - self.written)


def set_quotas(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    quotas: Mapping[str, int],
    *,
    replace: bool = False,
) -> None:
    """Set the quotas of these topics, adding any topic that the set lacks.

    Other topics keep their quotas, unless `replace` is true.
    """
    with workspace.database.transaction() as db:
        old = find_set(db, actor, set_name, Action.LEAD)
        topics = {fold(topic): topic for topic in old.topics}
        wanted = {} if replace else dict(old.quotas)
        for topic, number in quotas.items():
            if not 0 <= number <= MAX_QUOTA:
                raise InputError(f"The quota for {topic!r} must be from 0 to {MAX_QUOTA:,}.")
            if fold(topic) not in topics:
                topics[fold(topic)] = valid_name(topic)
            wanted[topics[fold(topic)]] = number
        if len(topics) > max(MAX_TOPICS, len(old.topics)):
            raise InputError(f"A set can have {MAX_TOPICS} topics. Merge some, or remove some.")
        new = old.but(
            topics=(*dict.fromkeys((*old.topics, *topics.values())),), quotas=+Counter(wanted)
        )
        db.get_one(SetRow, set_name).document = new.model_dump_json()


def drop_unused_topics(workspace: Workspace, actor: Actor, set_name: str) -> None:
    """Remove the set's topics that have no quota, no question and nothing in a pool."""
    with workspace.database.transaction() as db:
        old = find_set(db, actor, set_name, Action.LEAD)
        used = {OTHER_TOPIC, *old.quotas}
        for table in (QuestionRow, VideoRow, SubjectRow):
            used.update(db.exec(select(table.topic).where(table.set_name == set_name).distinct()))
        new = old.but(topics=tuple(topic for topic in old.topics if topic in used))
        db.get_one(SetRow, set_name).document = new.model_dump_json()


def progress_by_topic(
    question_set: QuestionSet, counts: Counter[QuestionGroup]
) -> list[TopicProgress]:
    """Return each topic's progress, starting with the one that is furthest from its quota.

    If the set has quotas, a topic with no quota and no question is left out.
    """
    written = Counter(dict.fromkeys(question_set.quotas or question_set.topics, 0))
    ready: Counter[str] = Counter()
    for group, number in counts.items():
        if group.stage != "retired":
            written[group.topic] += number
        if group.stage == "ready":
            ready[group.topic] += number
    topics = [
        TopicProgress(topic, question_set.quotas.get(topic, 0), number, ready[topic])
        for topic, number in written.items()
    ]
    return sorted(topics, key=lambda progress: (-progress.short, -progress.written))
