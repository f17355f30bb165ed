"""Finds little-known items to write about, and anchors a question on one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, select

from authoring.anchors.claims import change_and_save
from authoring.errors import ConflictError, InputError, NotFoundError, TooSlowError
from authoring.outside.graph.base import Graph
from authoring.outside.graph.surveys import ItemProfile
from authoring.people.exposure import expose
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise, batches, find_question
from authoring.questions.fame import fame_of, statements_show_fame
from authoring.questions.likeness_index import anchor_key
from authoring.rules.trail.anchoring import with_seed
from authoring.rules.trail.fame import Fame
from authoring.rules.trail.patterns import HUMAN
from authoring.rules.trail.subject_filters import CITIZENSHIP, SubjectFilter, subject_patterns
from authoring.store.query_hints import without_index
from authoring.store.tables import LikenessRow, QuestionRow, SubjectRow
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.graph import Item
from schemas.trail import Kind

MAX_SUBJECTS = 200
_LEAST_FACTS_OF_PERSON, _LEAST_FACTS_OF_THING = 5, 3
_NAMES_PER_REQUEST = 50


@dataclass(frozen=True)
class FoundSubject:
    """An item that a question could be about."""

    item: Item
    profile: ItemProfile


@dataclass(frozen=True)
class SubjectList:
    """The subjects that a search found, the least famous first."""

    subjects: list[FoundSubject]
    considered: int
    """How many items that fit the filter were looked at."""
    is_sample: bool
    """Whether more items may fit the filter than were looked at."""
    has_every_sitelink: bool = False
    """Whether the graph is Wikidata itself. A copy may lack even a famous item's sitelinks."""

    def lacks_sitelinks(self, subject: FoundSubject) -> bool:
        """Return whether the graph leaves it unknown how many sitelinks a subject has."""
        return not (self.has_every_sitelink or subject.item.sitelinks)

    @property
    def remark(self) -> str:
        """What to tell the reader of a list that is empty, a sample or unsure of fame, or ""."""
        if self.subjects and all(map(self.lacks_sitelinks, self.subjects)):
            return (
                "This graph has no sitelinks for these, so it says little about fame: some may be "
                f"well known. {self._remark_on_extent}"
            ).strip()
        return self._remark_on_extent

    @property
    def _remark_on_extent(self) -> str:
        if self.is_sample and self.subjects:
            return (
                f"These are the least known in a sample of {self.considered:,} that fit: the "
                "graph has too many to read. Narrow the search to see others."
            )
        if self.is_sample:
            return (
                "No subject was found in the part of the graph that could be read, though there "
                "may be some. Add a narrower condition, such as a rarer occupation."
            )
        if self.subjects:
            return ""
        if self.considered:
            return (
                "What fits has too few facts to write about, is too well known, or is taken. "
                "Widen the period, or drop a condition."
            )
        return "Nothing in the graph fits all of that. Widen the period, or drop a condition."


def find_subjects(
    workspace: Workspace,
    actor: Actor,
    wanted: SubjectFilter,
    count: int,
    set_name: str | None = None,
) -> SubjectList:
    """Return up to `count` items that fit a filter and have enough facts, least famous first.

    Those that the set's questions or its pool already have are left out without a word, since to
    name one would give an answer away.
    """
    language = authorise(workspace, actor, Action.WRITE, set_name)
    if not 1 <= count <= MAX_SUBJECTS:
        raise InputError(f"Ask for 1 to {MAX_SUBJECTS} subjects.")
    graph = workspace.graph

    def still_free(items: Sequence[Item]) -> list[Item]:
        if set_name is None:
            return list(items)
        with workspace.database.transaction(writes=False) as db:
            return not_yet_in_set(db, set_name, items)

    profiles, is_complete = _profiles_of_sample(graph, _with_current_ids(graph, wanted))
    most = wanted.most_sitelinks

    def offered(item_ids: Sequence[str]) -> list[Item]:
        items = graph.items(item_ids, language=language)
        named = [item for asked, item in items.items() if asked == item.id != item.label]
        # The items may be newer than their profiles, so their sitelinks are checked again.
        return still_free([item for item in named if most is None or item.sitelinks <= most])

    suitable = {
        item_id: profile
        for item_id, profile in profiles.items()
        if profile.facts >= _least_facts(profile) and (most is None or profile.sitelinks <= most)
    }
    subjects = _least_famous(workspace, suitable, count, offered)
    is_wikidata = workspace.settings.graph.kind == "wikidata"
    return SubjectList(
        subjects, len(profiles), is_sample=not is_complete, has_every_sitelink=is_wikidata
    )


def choose_subject(
    workspace: Workspace, actor: Actor, question_id: str, subject: FoundSubject
) -> None:
    """Anchor a question on a subject, and save it, so that nobody else is offered the subject.

    If another question has taken it since it was listed, this is refused. That tells the actor the
    other question's subject, so they are recorded as having seen it.
    """
    item = subject.item
    with workspace.database.transaction() as db:
        set_name = find_question(db, actor, question_id, Action.WRITE).set_name
        others = questions_about(db, set_name, [item]).get(item.id, set()) - {question_id}
        for other in others:
            expose(db, actor, other)
    if others:
        raise ConflictError("Another question has just taken that subject. Choose another.")
    change_and_save(
        workspace,
        actor,
        question_id,
        lambda draft: with_subject(draft, item, is_person=subject.profile.is_person),
    )


def with_subject(draft: Draft, item: Item, *, is_person: bool) -> Draft:
    """Anchor a draft on a subject, as if the author had typed its name and chosen it."""
    return with_seed(
        draft, item.label, item, Kind(item=HUMAN, label="person") if is_person else None
    )


def not_yet_in_set(db: Session, set_name: str, items: Sequence[Item]) -> list[Item]:
    """Return those of these items that neither the set's questions nor its pool have."""
    taken = set(questions_about(db, set_name, items))
    for batch in batches(item.id for item in items):
        pooled = select(SubjectRow.key).where(SubjectRow.set_name == set_name)
        taken.update(db.exec(pooled.where(col(SubjectRow.key).in_(batch))))
    return [item for item in items if item.id not in taken]


def questions_about(db: Session, set_name: str, items: Sequence[Item]) -> dict[str, set[str]]:
    """Return, by item, the ids of the set's saved questions that have it as anchor or answer."""
    found: dict[str, set[str]] = {}
    by_id = {item.id: item for item in items}
    for batch in batches(by_id):
        keys = {anchor_key(item_id): item_id for item_id in batch}
        anchors = select(LikenessRow.key, QuestionRow.id).join(QuestionRow)
        anchors = anchors.where(without_index(QuestionRow.set_name) == set_name)
        for key, question_id in db.exec(anchors.where(col(LikenessRow.key).in_(keys))):
            found.setdefault(keys[key], set()).add(question_id)
        answers = select(QuestionRow.answer, QuestionRow.id).where(
            QuestionRow.set_name == set_name,
            QuestionRow.stage != "retired",
            col(QuestionRow.answer).in_([by_id[item_id].label for item_id in batch]),
        )
        for answer, question_id in db.exec(answers):
            for item_id in (item_id for item_id in batch if by_id[item_id].label == answer):
                found.setdefault(item_id, set()).add(question_id)
    return found


def _with_current_ids(graph: Graph, wanted: SubjectFilter) -> SubjectFilter:
    """Follow the redirects of a filter's items. Raises NotFoundError if the graph lacks one."""
    named = [*filter(None, (wanted.kind, wanted.country)), *(item for _, item in wanted.where)]
    known = graph.items(named)
    if missing := [item_id for item_id in named if item_id not in known]:
        raise NotFoundError(f"There is no item {missing[0]} in {graph.name}. Search by name.")
    return SubjectFilter(
        kind=wanted.kind and known[wanted.kind].id,
        where=tuple((link, known[item_id].id) for link, item_id in wanted.where),
        country=wanted.country and known[wanted.country].id,
        between=wanted.between,
        most_sitelinks=wanted.most_sitelinks,
    )


def _profiles_of_sample(graph: Graph, wanted: SubjectFilter) -> tuple[dict[str, ItemProfile], bool]:
    """Return the profiles of a bounded number of items that fit, and whether those are all."""
    try:
        survey = graph.survey()
        needs_citizenship = bool(wanted.country) and wanted.is_about_people
        has_citizenship = needs_citizenship and survey.has_property(CITIZENSHIP)
        patterns = subject_patterns(wanted, has_citizenship=has_citizenship)
        samples = [survey.sample(pattern) for pattern in patterns]
        profiles = survey.profiles({item_id for ids, _ in samples for item_id in ids})
    except TooSlowError as error:
        raise TooSlowError(
            f"{error} Add a narrower condition, such as a rarer occupation, or try again later."
        ) from error
    return profiles, all(is_complete for _, is_complete in samples)


def _least_famous(
    workspace: Workspace,
    profiles: Mapping[str, ItemProfile],
    count: int,
    offered: Callable[[Sequence[str]], list[Item]],
) -> list[FoundSubject]:
    """Return up to `count` of the items that `offered` lets through, the least famous first.

    Looking up the fame of thousands is slow. So a profile's facts, which are some of the item's
    statements, give an estimate, and items are looked up in its order until enough are found.
    """
    counts_facts = statements_show_fame(workspace)
    fame = {
        item_id: Fame(profile.sitelinks, profile.facts if counts_facts else 0)
        for item_id, profile in profiles.items()
    }

    def order(item_id: str) -> tuple[bool, tuple[int, int, int], bool, int, str]:
        known, profile = fame[item_id], profiles[item_id]
        return known.is_famous, known.rank, not profile.has_references, profile.facts, item_id

    likeliest = sorted(profiles, key=order)
    found: dict[str, Item] = {}
    for start in range(0, len(likeliest), _NAMES_PER_REQUEST):
        batch = likeliest[start : start + _NAMES_PER_REQUEST]
        only_famous_remain = fame[batch[0]].is_famous
        if sum(only_famous_remain or not fame[item_id].is_famous for item_id in found) >= count:
            break
        items = {item.id: item for item in offered(batch)}
        fame |= fame_of(workspace, items)
        found |= items
    return [FoundSubject(found[id_], profiles[id_]) for id_ in sorted(found, key=order)[:count]]


def _least_facts(profile: ItemProfile) -> int:
    return _LEAST_FACTS_OF_PERSON if profile.is_person else _LEAST_FACTS_OF_THING
