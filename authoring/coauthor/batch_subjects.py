"""Finds a batch's candidate subjects, in its documents, the pool, the engine and the graph."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from sqlmodel import col, select

from authoring.anchors.subject_pool import free_subjects
from authoring.coauthor import inbox
from authoring.coauthor.batch_records import UNDER_WAY, BatchPlan, BatchSubject, PlannedDocument
from authoring.drafting.about import items_about, phrases_for, topic_named
from authoring.drafting.batches import least_famous_first
from authoring.errors import ForbiddenServiceError
from authoring.evidence.discovery import page_key, search_with_phrases
from authoring.evidence.publishers import publisher_of
from authoring.outside.corpus import Corpus, IndexedDocument
from authoring.outside.graph.builds import current_build
from authoring.questions.fame import fame_of
from authoring.rules.text.words import keywords
from authoring.store.tables import BatchSubjectRow, InboxRow, QuestionRow
from authoring.work.disclosure import Material, require_allowed
from authoring.workspace import Workspace
from schemas.graph import Item
from schemas.sets import QuestionSet
from schemas.sources import WIKIMEDIA, Hit

Found = TypeVar("Found", Hit, Item)

_ADDRESS = re.compile(r"(?:[a-z][a-z0-9+.-]*://|www\.)\S+|[\w-]+(?:\.[\w-]+)+/\S*", re.IGNORECASE)
_HITS_OF_CORPUS = 300
_SUBCLASS_OF = "P279"
_CHARACTERS_OF_STUB, _CHARACTERS_OF_LONG_ARTICLE = 250, 4_000
_NARROWING_WORDS = ("", "obituary", "local history", "archive", "pdf")
"""A web engine gives one page of hits, so it is asked again with each of these."""


@dataclass(frozen=True)
class OfferedSubject:
    """A subject that has been found, but not yet read."""

    subject: BatchSubject
    url: str = ""
    document: PlannedDocument | None = None
    is_given: bool = False
    """Whether the person named this very page or file, and so must be told what became of it."""


def is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))


@dataclass(frozen=True)
class SubjectFinder:
    """Looks for subjects for one set. It searches only as far as its results are asked for."""

    workspace: Workspace
    question_set: QuestionSet

    def candidates(self, plan: BatchPlan) -> Iterator[OfferedSubject]:
        """Yield the candidates of a plan, the most promising first."""
        topic = topic_named(self.question_set, plan.about)
        if plan.documents:
            for document in plan.documents:
                key = document.sha256 or document.name
                subject = BatchSubject(key=key, name=document.name, topic=topic)
                yield OfferedSubject(subject, document=document, is_given=True)
        elif is_address(plan.about):
            is_known = "://" in plan.about or Corpus(self.workspace.root).get(plan.about)
            url = plan.about if is_known else f"https://{plan.about}"
            yield OfferedSubject(self._page(url, url, ""), url, is_given=True)
        elif plan.about:
            yield from self._pooled(topic) if topic else ()
            yield from self._about(plan.about, topic)
        else:
            yield from self._pooled("")
            yield from self._for_short_topics()

    def _pooled(self, topic: str) -> Iterator[OfferedSubject]:
        with self.workspace.database.transaction(writes=False) as db:
            rows = free_subjects(db, self.question_set.name)
        shortage = self._shortage()
        for row in sorted(rows, key=lambda row: not shortage[row.topic]):
            if topic in ("", row.topic):
                subject = _subject_of(Item.model_validate_json(row.document), row.topic)
                yield OfferedSubject(subject.but(pool_entry=row.id))

    def _for_short_topics(self) -> Iterator[OfferedSubject]:
        """Yield each candidate from the topic that is then shortest, or else from each in turn."""
        found = {topic: self._about(topic, "") for topic in self.question_set.topics}
        offered: Counter[str] = Counter()
        while found:
            shortage = self._shortage()
            topic = max(found, key=lambda topic: (shortage[topic], -offered[topic]))
            offered[topic] += 1
            if not (candidate := next(found[topic], None)):
                del found[topic]
            elif shortage[topic]:
                yield OfferedSubject(candidate.subject.but(topic=topic), candidate.url)
            else:
                yield candidate

    def _shortage(self) -> Counter[str]:
        """Count what each topic's quota lacks, after the drafts that wait or are being written."""
        name, row = self.question_set.name, BatchSubjectRow
        written = select(QuestionRow.topic).filter_by(set_name=name)
        waiting = select(InboxRow.question_id).filter_by(set_name=name, state=inbox.WAITING)
        coming = select(row.subject).where(
            row.set_name == name, col(row.state).in_(UNDER_WAY) | col(row.question_id).in_(waiting)
        )
        with self.workspace.database.transaction(writes=False) as db:
            have = Counter(db.exec(written.where(QuestionRow.stage != "retired")).all())
            have.update(BatchSubject.model_validate_json(text).topic for text in db.exec(coming))
        return Counter(self.question_set.quotas) - have

    def _about(self, text: str, topic: str) -> Iterator[OfferedSubject]:
        """Yield pages first, since a model knows what is in the graph."""
        phrases = phrases_for(self.question_set, text)
        for hit in _in_turn(self._hits(phrase) for phrase in phrases):
            subject = self._page(hit.url, hit.title, topic)
            if not subject.item or self._is_promising(subject.item):
                yield OfferedSubject(subject, hit.url)
        for item in _in_turn(self._items(phrase) for phrase in phrases):
            if not is_general(self.workspace, item):
                yield OfferedSubject(_subject_of(item, topic))

    def _is_promising(self, item: Item) -> bool:
        """Tell whether an item is particular and little known. No other counts as a try."""
        fame = fame_of(self.workspace, [item.id]).get(item.id)
        return not ((fame and fame.is_famous) or is_general(self.workspace, item))

    def _hits(self, phrase: str) -> Iterator[Hit]:
        workspace, engine = self.workspace, self.workspace.settings.search.engine
        try:
            with workspace.database.transaction(writes=False) as db:
                require_allowed(db, Material(self.question_set.name), engine)
        except ForbiddenServiceError:
            return
        if engine != "corpus":
            for words in _NARROWING_WORDS:
                hits = search_with_phrases(workspace, f"{phrase} {words}").hits
                yield from sorted((hit for hit in hits if hit.url), key=_is_on_wikipedia)
        else:
            pages = _pages_about(Corpus(workspace.root), phrase)
            yield from (Hit(url=one.url, title=one.title) for one in pages)

    def _items(self, phrase: str) -> Iterator[Item]:
        language = self.question_set.language
        if self._has_graph:
            ids = least_famous_first(self.workspace, items_about(self.workspace, phrase, language))
            items = self.workspace.graph.items(ids, language=language)
            yield from (items[id_] for id_ in ids if id_ in items and items[id_].label != id_)

    @property
    def _has_graph(self) -> bool:
        is_embedded = self.workspace.settings.graph.kind == "embedded"
        return not is_embedded or bool(current_build(self.workspace.root))

    def _page(self, url: str, title: str, topic: str) -> BatchSubject:
        """Return a page as a subject. An article's subject is its item, if the graph has that."""
        graph, language = self.workspace.graph, self.question_set.language
        if self._has_graph and (item := graph.by_article(url, language=language)):
            return _subject_of(item, topic)
        return BatchSubject(key=page_key(url), name=title or url, topic=topic).with_valid_unicode()


def _subject_of(item: Item, topic: str) -> BatchSubject:
    return BatchSubject(key=item.id, name=item.label, item=item, topic=topic)


def is_general(workspace: Workspace, item: Item) -> bool:
    """Return whether an item is a class or a concept, such as "painter", in any language."""
    claims = workspace.graph.claims([item.id])
    if any(claim.property == _SUBCLASS_OF for claim in claims):
        return True
    return workspace.graph.items([item.id], language="en").get(item.id, item).label.islower()


def _pages_about(corpus: Corpus, phrase: str) -> Iterator[IndexedDocument]:
    """Yield the pages with all of a phrase's words, and then short ones with its longest word.

    Long articles come last, since they have most words somewhere.
    """
    words = keywords(phrase)
    with_all = corpus.with_phrases(words, phrase, _HITS_OF_CORPUS)
    longest_first = sorted(words, key=len, reverse=True)
    with_one = (corpus.with_phrases([word], phrase, _HITS_OF_CORPUS) for word in longest_first)
    looser = next(filter(None, with_one), list[IndexedDocument]())
    short = [page for page in looser if not _is_long_article(page)]
    found = {page.url: page for some in (with_all, short) for page in sorted(some, key=_promise)}
    yield from sorted(found.values(), key=_is_long_article)


def _is_long_article(page: IndexedDocument) -> bool:
    return _is_on_wikipedia(page) and len(page.text) > _CHARACTERS_OF_LONG_ARTICLE


def _is_on_wikipedia(page: Hit | IndexedDocument) -> bool:
    return publisher_of(page.url) == WIKIMEDIA


def _promise(page: IndexedDocument) -> tuple[bool, bool]:
    """Sort pages beyond Wikipedia first, then articles, and stubs last."""
    return len(page.text) < _CHARACTERS_OF_STUB, _is_on_wikipedia(page)


def _in_turn(groups: Iterable[Iterator[Found]]) -> Iterator[Found]:
    """Yield the first of each group, then the second of each. None is read before its turn."""
    waiting = deque(groups)
    while waiting:
        if found := next(group := waiting.popleft(), None):
            waiting.append(group)
            yield found
