"""Lists of questions, from the index. They neither show nor search what the reader may not see."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, null, true
from sqlmodel import Session, col, func, select

from authoring.people.permissions import Action, Actor, allowed
from authoring.questions.access import batches, read_set
from authoring.questions.indexed_columns import has_unmet_check, unmet_checks
from authoring.questions.word_index import candidates, plain, rarest
from authoring.rules.text.names import find_names
from authoring.store.query_hints import without_index
from authoring.store.tables import ExposureRow, QuestionRow, RecordRow, WorkingCopyRow
from authoring.workspace import Workspace
from schemas.draft import Draft

WITHHELD = "(hidden, since you may be asked to solve it)"
PAGE = 30
_AHEAD = 3 * PAGE
"""How many matches a search counts beyond the page that is asked for."""
_COLUMNS = ("id", "text", "answer", "topic", "author", "stage", "unmet")
_EDITED = select(WorkingCopyRow.question_id).filter_by(person=bindparam("person"))
_MADE = select(QuestionRow.created_at)
_UNINDEXED = _MADE.where(col(QuestionRow.id).in_(_EDITED)).union_all(
    _MADE.where(col(QuestionRow.id).in_(bindparam("ids")))
)


@dataclass(frozen=True)
class Listed:
    """A line of a list. The answer is None until the reader has asked for it."""

    id: str
    question: str
    answer: str | None
    topic: str
    author: str
    stage: str
    unmet: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Filter:
    """Whatever is empty lets every question through."""

    search: str = ""
    stages: tuple[str, ...] = ()
    topic: str = ""
    author: str = ""
    unmet: str = ""
    """The name of a check."""
    ids: tuple[str, ...] = ()
    worked_on: bool = False
    """Leaves out what `author` only imported, and has not edited since."""


@dataclass(frozen=True)
class Page:
    questions: list[Listed]
    total: int
    more: bool = False
    """A search stopped counting at `total`, and more match."""


class Group(NamedTuple):
    stage: str
    topic: str
    author: str


def find_questions(
    workspace: Workspace, actor: Actor, set_name: str, only: Filter, page: int = 1, size: int = PAGE
) -> Page:
    """Newest first. A page past the end gives the last one."""
    with read_set(workspace, actor, set_name, Action.READ) as (db, _):
        if only.search.split():
            most = max(page, 1) * size + _AHEAD
            found = list(islice(_search(db, actor, set_name, only, reveal=False), most + 1))
            total, more = min(len(found), most), len(found) > most
            ids = found[(start := _start(page, size, total)) : start + size]
        else:
            query = _query(set_name, only, "id")
            count = select(func.count()).select_from(query.order_by(None).subquery())
            total, more = db.exec(count).one(), False
            ids = list(db.scalars(query.offset(_start(page, size, total)).limit(size)))
        return Page(lines(db, actor, set_name, ids), total, more)


def find_ids(workspace: Workspace, actor: Actor, set_name: str, only: Filter) -> list[str]:
    with read_set(workspace, actor, set_name, Action.READ) as (db, _):
        return matching(db, actor, set_name, only)


def count_questions(workspace: Workspace, actor: Actor, set_name: str) -> Counter[Group]:
    with read_set(workspace, actor, set_name, Action.READ) as (db, _):
        by = (col(QuestionRow.stage), col(QuestionRow.topic), col(QuestionRow.author))
        query = select(*by, func.count()).where(QuestionRow.set_name == set_name).group_by(*by)
        return Counter({Group(a, b, c): n for a, b, c, n in db.connection().execute(query)})


def matching(
    db: Session, actor: Actor, set_name: str, only: Filter, *, reveal: bool = False
) -> list[str]:
    """Ids, newest first. Each word of a search must begin a word, whatever its case or accents."""
    if not only.search.split():
        return list(db.scalars(_query(set_name, only, "id")))
    return list(_search(db, actor, set_name, only, reveal=reveal))


def lines(
    db: Session, actor: Actor, set_name: str, ids: Sequence[str], *, reveal: bool = False
) -> list[Listed]:
    """With `reveal`, the caller must record the exposure."""
    reader, listed = _Reader(db, actor, set_name, reveal=reveal), {}
    query = Select[*tuple[Any, ...]](*_columns(*_COLUMNS), reader.knows, reader.copy)
    for batch in batches(ids):
        for row in db.connection().execute(query.where(col(QuestionRow.id).in_(batch))).all():
            one, text, answer, topic, author, stage, unmet, knows, document = row
            if document:
                copy = Draft.model_validate_json(document)
                text, answer, topic = copy.question, copy.answer, copy.topic
            if not knows:
                hidden = reader.is_early(stage, author) or _names(text, answer)
                text, answer = WITHHELD if hidden else text, None
            listed[one] = Listed(one, text, answer, topic, author, stage, unmet_checks(unmet))
    return [listed[one] for one in ids]


def _search(
    db: Session, actor: Actor, set_name: str, only: Filter, *, reveal: bool
) -> Iterator[str]:
    """SQL only narrows it: neither database folds text as the rest of Backtrail does."""
    terms = [plain(term) for term in only.search.split()]
    sought = [(term, f" {term}" if term[:1].isascii() else term) for term in terms]
    reader = _Reader(db, actor, set_name, reveal=reveal)
    query = _query(set_name, only, "id", "text", "answer", "author", "stage", "unmet")
    rows = _narrowed(db, actor, query.add_columns(reader.knows, reader.copy), terms)
    for one, text, answer, author, stage, unmet, knows, document in rows:
        if document:
            copy = Draft.model_validate_json(document)
            text, answer = copy.question, copy.answer
        if knows:
            words = f" {plain(text)}\n {plain(answer)}"
        else:
            words = " " if reader.is_early(stage, author) else f" {plain(text)}"
        if not all(start in words or term == one for term, start in sought):
            continue
        # Looking for names is slow, so only where there is a sign of one.
        suspect = not knows and (plain(answer) in words or "wording:" in unmet)
        if terms == [one] or not (suspect and _names(text, answer)):
            yield one


def _narrowed(
    db: Session, actor: Actor, query: Select[*tuple[Any, ...]], terms: list[str]
) -> Iterator[Sequence[Any]]:
    """The query's rows; if a word is rare, only those that may match."""
    rounds: Iterable[dict[str, object]] = [{}]
    if word := rarest(db, terms):
        # The index has neither ids nor working copies.
        others = db.scalars(_UNINDEXED, {"person": actor.name, "ids": terms}).all()
        query = query.where(col(QuestionRow.created_at).in_(bindparam("times")))
        rounds = ({"times": times} for times in candidates(db, word, others))
    for values in rounds:
        with db.connection().execute(query.execution_options(yield_per=20), values) as rows:
            yield from rows


class _Reader:
    """`knows` and `copy` are columns: whether they have seen the answer, and their working copy."""

    def __init__(self, db: Session, actor: Actor, set_name: str, *, reveal: bool) -> None:
        self._name, self._leads = actor.name, allowed(db, actor, Action.LEAD, set_name)
        mine = {"question_id": QuestionRow.id, "person": actor.name}
        seen = select(ExposureRow.person).filter_by(**mine).exists()
        copy = select(WorkingCopyRow.document).filter_by(**mine).scalar_subquery()
        self.knows: ColumnElement[bool] = true() if reveal else seen
        self.copy: ColumnElement[Any] = null() if reveal else copy

    def is_early(self, stage: str, author: str) -> bool:
        """Whoever may attempt a question must not read it early. A study may come later."""
        return not self._leads and author != self._name and stage != "retired"


def _start(page: int, size: int, total: int) -> int:
    return max(0, min(page - 1, (total - 1) // size)) * size


def _columns(*names: str) -> list[Any]:
    return [getattr(QuestionRow, name) for name in names]


def _query(set_name: str, only: Filter, *columns: str) -> Select[*tuple[Any, ...]]:
    """Select these columns of the questions that pass the filter, leaving its search aside."""
    query: Select[*tuple[Any, ...]] = Select(*_columns(*columns))
    set_column = without_index(QuestionRow.set_name) if only.ids else col(QuestionRow.set_name)
    conditions = (
        (True, set_column == set_name),
        (only.stages, col(QuestionRow.stage).in_(only.stages)),
        (only.ids, col(QuestionRow.id).in_(only.ids)),
        (only.topic, col(QuestionRow.topic) == only.topic),
        (only.author, col(QuestionRow.author) == only.author),
        (only.unmet, has_unmet_check(only.unmet) & (col(QuestionRow.stage) != "retired")),
    )
    if only.worked_on:
        query = query.where(_worked_on(only.author))
    return query.where(*(condition for wanted, condition in conditions if wanted)).order_by(
        col(QuestionRow.created_at).desc(), col(QuestionRow.id).desc()
    )


def _worked_on(person: str) -> ColumnElement[bool]:
    imported = select(RecordRow.question_id).filter_by(kind="arrival", person=person)
    edited = select(WorkingCopyRow.question_id).filter_by(person=person)
    id_ = col(QuestionRow.id)
    return (col(QuestionRow.revision) > 1) | id_.not_in(imported) | id_.in_(edited)


@lru_cache(maxsize=32_768)
def _names(text: str, answer: str) -> bool:
    return bool(find_names(text, [answer]))
