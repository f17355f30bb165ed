"""Listing, filtering and searching a set's questions.

A list neither shows nor searches text that the reader may not see, such as an unseen answer. Nor
does a row, a filter or a count tell a solver how their answer was graded.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, null, true
from sqlmodel import Session, col, func, select

from authoring.people.permissions import Action, Actor, allowed
from authoring.questions.access import batches, cases_by_id, read_set
from authoring.questions.attempts import attempts_by
from authoring.questions.indexed_columns import has_unmet_check, indexed_columns, unmet_checks
from authoring.questions.word_index import candidates, fold_for_search, rarest
from authoring.rules.grading.showing import find_answer
from authoring.store.query_hints import without_index
from authoring.store.tables import ExposureRow, QuestionRow, RecordRow, RevisionRow, WorkingCopyRow
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.sets import QuestionSet

WITHHELD = "(hidden, since you may be asked to solve it)"
ATTEMPTED = "attempted"
"""What a solver is shown in place of the stage of a question that they answered."""
PAGE = 30
_WITH_THE_AUTHOR = ("draft", "checking", "needs_work")
_COUNT_AHEAD = 3 * PAGE
"""How many matches a search counts beyond the page that is asked for."""
_COLUMNS = ("id", "text", "answer", "topic", "author", "stage", "unmet")
_EDITED = select(WorkingCopyRow.question_id).filter_by(person=bindparam("person"))
_CREATION_TIMES = select(QuestionRow.created_at)
_UNINDEXED_TIMES = _CREATION_TIMES.where(col(QuestionRow.id).in_(_EDITED)).union_all(
    _CREATION_TIMES.where(col(QuestionRow.id).in_(bindparam("ids")))
)


@dataclass(frozen=True)
class ListedQuestion:
    """One question as a list shows it. `answer` is None unless the reader has already seen it."""

    id: str
    question: str
    answer: str | None
    topic: str
    author: str
    stage: str
    unmet: dict[str, str] = field(default_factory=dict)
    """The status of each unmet check. Until review, these are of the reader's working copy."""


@dataclass(frozen=True)
class Filter:
    """The conditions that a listed question must meet. An empty field sets no condition."""

    search: str = ""
    stages: tuple[str, ...] = ()
    topic: str = ""
    author: str = ""
    unmet: str = ""
    """The name of a check that the question has yet to clear."""
    ids: tuple[str, ...] = ()
    worked_on: bool = False
    """Whether to leave out the questions that `author` imported and has not edited since."""


@dataclass(frozen=True)
class QuestionPage:
    """One page of a list of questions, and the number of questions in the whole list."""

    questions: list[ListedQuestion]
    total: int
    more: bool = False
    """Whether a search stopped counting at `total`, although more questions match."""


class QuestionGroup(NamedTuple):
    """The stage, topic and author by which `count_questions` groups a set's questions."""

    stage: str
    topic: str
    author: str


def find_questions(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    only: Filter,
    page: int = 1,
    size: int = PAGE,
) -> QuestionPage:
    """Return one page of the questions that pass a filter, newest first.

    Pages count from 1, and a page past the end gives the last one.
    """
    with read_set(workspace, actor, set_name, Action.READ) as (db, question_set):
        reader = ListReader(db, actor, set_name, reveal=False)
        if only.search.split():
            limit = max(page, 1) * size + _COUNT_AHEAD
            found = list(islice(_search(db, reader, only), limit + 1))
            total, more = min(len(found), limit), len(found) > limit
            ids = found[(start := _page_offset(page, size, total)) : start + size]
        else:
            (ids, total), more = _page_of_ids(db, _query(reader, only, "id"), page, size), False
        return QuestionPage(_listed_rows(workspace, db, reader, question_set, ids), total, more)


def find_ids(workspace: Workspace, actor: Actor, set_name: str, only: Filter) -> list[str]:
    """Return the ids of all the questions that pass a filter, newest first."""
    with read_set(workspace, actor, set_name, Action.READ) as (db, _):
        return matching_ids(db, actor, set_name, only)


def count_questions(workspace: Workspace, actor: Actor, set_name: str) -> Counter[QuestionGroup]:
    """Count a set's questions for each combination of stage, topic and author."""
    with read_set(workspace, actor, set_name, Action.READ) as (db, _):
        columns = (col(QuestionRow.stage), col(QuestionRow.topic), col(QuestionRow.author))
        query = (
            select(*columns, func.count())
            .where(QuestionRow.set_name == set_name)
            .group_by(*columns)
        )
        counts = Counter(
            {QuestionGroup(*group): count for *group, count in db.connection().execute(query)}
        )
        if attempted := ListReader(db, actor, set_name, reveal=False).attempted:
            hidden = query.where(col(QuestionRow.id).in_(attempted))
            for stage, topic, author, count in db.connection().execute(hidden):
                counts[QuestionGroup(stage, topic, author)] -= count
                counts[QuestionGroup(ATTEMPTED, topic, author)] += count
        return +counts


def matching_ids(
    db: Session, actor: Actor, set_name: str, only: Filter, *, reveal: bool = False
) -> list[str]:
    """Return the ids of the questions that pass a filter, newest first.

    Each word of a search must begin a word of the question, whatever its case or accents. With
    `reveal`, the saved text and answer are searched even if the actor has not seen them.
    """
    reader = ListReader(db, actor, set_name, reveal=reveal)
    if not only.search.split():
        return list(db.scalars(_query(reader, only, "id")))
    return list(_search(db, reader, only))


def listed_rows(
    workspace: Workspace,
    db: Session,
    actor: Actor,
    question_set: QuestionSet,
    ids: Sequence[str],
    *,
    reveal: bool,
) -> list[ListedQuestion]:
    """Return these questions as the actor may see them in a list, in the order of `ids`.

    With `reveal`, every saved text and answer is shown, and the caller must record the exposure.
    """
    reader = ListReader(db, actor, question_set.name, reveal=reveal)
    return _listed_rows(workspace, db, reader, question_set, ids)


def _listed_rows(
    workspace: Workspace,
    db: Session,
    reader: "ListReader",
    question_set: QuestionSet,
    ids: Sequence[str],
) -> list[ListedQuestion]:
    listed, copies = {}, {}
    query = Select[*tuple[Any, ...]](*_columns(*_COLUMNS), reader.has_seen, reader.working_copy)
    for batch in batches(ids):
        for row in db.connection().execute(query.where(col(QuestionRow.id).in_(batch))).all():
            id_, text, answer, topic, author, stage, unmet, has_seen, document = row
            if document:
                copy = Draft.model_validate_json(document)
                text, answer, topic = copy.question, copy.answer, copy.topic
                if stage in _WITH_THE_AUTHOR:
                    copies[id_] = copy
            if not has_seen:
                if reader.must_not_read(stage, author) or _gives_away(db, id_, text, answer, unmet):
                    text = WITHHELD
                answer = None
            if id_ in reader.attempted:
                stage, unmet = ATTEMPTED, ""
            listed[id_] = ListedQuestion(
                id_, text, answer, topic, author, stage, unmet_checks(unmet)
            )
    for id_, case in cases_by_id(workspace, db, question_set, copies):
        lacking = indexed_columns(replace(case, draft=copies[id_], advises=False)).unmet
        listed[id_] = replace(listed[id_], unmet=unmet_checks(lacking))
    return [listed[id_] for id_ in ids]


def _search(db: Session, reader: "ListReader", only: Filter) -> Iterator[str]:
    """Yield the ids of the questions that match the filter and its search, newest first.

    SQL only narrows the search. The matching is done here, since neither database folds case and
    accents as the rest of Backtrail does.
    """
    terms = [fold_for_search(term) for term in only.search.split()]
    patterns = [(term, f" {term}" if term[:1].isascii() else term) for term in terms]
    query = _query(reader, only, "id", "text", "answer", "author", "stage", "unmet")
    rows = _candidate_rows(
        db, reader.actor, query.add_columns(reader.has_seen, reader.working_copy), terms
    )
    for id_, text, answer, author, stage, unmet, has_seen, document in rows:
        if document:
            copy = Draft.model_validate_json(document)
            text, answer = copy.question, copy.answer
        if has_seen:
            words = f" {fold_for_search(text)}\n {fold_for_search(answer)}"
        else:
            words = " " if reader.must_not_read(stage, author) else f" {fold_for_search(text)}"
        if not all(pattern in words or term == id_ for term, pattern in patterns):
            continue
        # A text that names an unseen answer is hidden, so it must not match. Looking for the name
        # is slow, so that is done only where there is a sign of it.
        may_name_answer = not has_seen and (fold_for_search(answer) in words or "wording:" in unmet)
        if terms == [id_] or not (may_name_answer and _gives_away(db, id_, text, answer, unmet)):
            yield id_


def _candidate_rows(
    db: Session, actor: Actor, query: Select[*tuple[Any, ...]], terms: list[str]
) -> Iterator[Sequence[Any]]:
    """Yield the query's rows, using the word index to skip most of them if a term is rare."""
    rounds: Iterable[dict[str, object]] = [{}]
    if word := rarest(db, terms):
        # The index covers neither ids nor working copies, so add the questions those may match.
        others = db.scalars(_UNINDEXED_TIMES, {"person": actor.name, "ids": terms}).all()
        query = query.where(col(QuestionRow.created_at).in_(bindparam("times")))
        rounds = ({"times": times} for times in candidates(db, word, others))
    for values in rounds:
        with db.connection().execute(query.execution_options(yield_per=20), values) as rows:
            yield from rows


class ListReader:
    """What one person may see of a list's questions.

    `has_seen` and `working_copy` are SQL columns to select with each question: whether the person
    has seen its answer, and the JSON of their working copy, if any.
    """

    def __init__(self, db: Session, actor: Actor, set_name: str, *, reveal: bool) -> None:
        self.actor, self.set_name = actor, set_name
        self._db, self._leads = db, allowed(db, actor, Action.LEAD, set_name)
        seen, copy = _columns_for(actor.name)
        self.has_seen: ColumnElement[bool] = true() if reveal else seen
        self.working_copy: ColumnElement[Any] = null() if reveal else copy

    @cached_property
    def attempted(self) -> set[str]:
        """The ids of the questions whose stage would tell this person how their answer was graded.

        A lead is shown every stage, since releasing and the set's figures depend on them.
        """
        if self._leads:
            return set()
        answered = {
            question_id
            for question_id, attempt in attempts_by(self._db, self.actor)
            if attempt.answer and not attempt.study
        }
        unseen = select(QuestionRow.id).where(QuestionRow.stage != "retired", ~self.has_seen)
        return {
            question_id
            for batch in batches(answered)
            for question_id in self._db.exec(unseen.where(col(QuestionRow.id).in_(batch)))
        }

    def is_outsider(self, author: str, *, has_seen: bool) -> bool:
        """Return whether this person is neither a lead nor the author, and has not seen the key."""
        return not (has_seen or self._leads or author == self.actor.name)

    def must_not_read(self, stage: str, author: str) -> bool:
        """Return whether to hide an unseen question's text, since this person may yet attempt it.

        That holds even for a finished question, which a later study may hand out.
        """
        return self.is_outsider(author, has_seen=False) and stage != "retired"


@lru_cache(maxsize=256)
def _columns_for(person: str) -> tuple[ColumnElement[bool], ColumnElement[Any]]:
    """Build `ListReader`'s two columns once for each person, since a screen may draw many lists."""
    own = {"question_id": QuestionRow.id, "person": person}
    seen = select(ExposureRow.person).filter_by(**own).exists()
    return seen, select(WorkingCopyRow.document).filter_by(**own).scalar_subquery()


def _page_of_ids(
    db: Session, query: Select[*tuple[Any, ...]], page: int, size: int
) -> tuple[list[str], int]:
    """Return one page of the ids that a query selects, and how many it selects in all."""
    first = list(db.scalars(query.limit(size + 1)))
    if len(first) <= size:
        return first, len(first)
    total = db.exec(select(func.count()).select_from(query.order_by(None).subquery())).one()
    if offset := _page_offset(page, size, total):
        return list(db.scalars(query.offset(offset).limit(size))), total
    return first[:size], total


def _page_offset(page: int, size: int, total: int) -> int:
    """Return the offset of a page's first question, or of the last page's if it is past the end."""
    return max(0, min(page - 1, (total - 1) // size)) * size


def _columns(*names: str) -> list[Any]:
    return [getattr(QuestionRow, name) for name in names]


def _query(reader: ListReader, only: Filter, *columns: str) -> Select[*tuple[Any, ...]]:
    """Select these columns of the questions that pass the filter, leaving its search aside."""
    query: Select[*tuple[Any, ...]] = Select(*_columns(*columns))
    set_column = without_index(QuestionRow.set_name) if only.ids else col(QuestionRow.set_name)
    conditions = (
        (True, set_column == reader.set_name),
        (only.stages, col(QuestionRow.stage).in_(only.stages)),
        (only.ids, col(QuestionRow.id).in_(only.ids)),
        (only.topic, col(QuestionRow.topic) == only.topic),
        (only.author, col(QuestionRow.author) == only.author),
        (only.unmet, has_unmet_check(only.unmet) & (col(QuestionRow.stage) != "retired")),
    )
    if (only.stages or only.unmet) and reader.attempted:
        query = query.where(col(QuestionRow.id).not_in(reader.attempted))
    if only.worked_on:
        query = query.where(_worked_on(only.author))
    return query.where(*(condition for wanted, condition in conditions if wanted)).order_by(
        col(QuestionRow.created_at).desc(), col(QuestionRow.id).desc()
    )


def _worked_on(person: str) -> ColumnElement[bool]:
    """Return the SQL condition that a question is more than this person's unedited import."""
    imported = select(RecordRow.question_id).filter_by(kind="arrival", person=person)
    edited = select(WorkingCopyRow.question_id).filter_by(person=person)
    id_ = col(QuestionRow.id)
    return (col(QuestionRow.revision) > 1) | id_.not_in(imported) | id_.in_(edited)


def _gives_away(db: Session, question_id: str, text: str, answer: str, unmet: str) -> bool:
    """Return whether a question's text shows its answer or an alias.

    The row holds no aliases. A text that shows one fails `wording`, so only then are they loaded.
    """
    if "wording" not in unmet_checks(unmet):
        return _shows_answer(text, (answer,))
    latest = select(RevisionRow.document).join(QuestionRow)
    latest = latest.where(QuestionRow.id == question_id, RevisionRow.number == QuestionRow.revision)
    return _shows_answer(text, (answer, *Draft.model_validate_json(db.exec(latest).one()).aliases))


@lru_cache(maxsize=32_768)
def _shows_answer(text: str, answers: tuple[str, ...]) -> bool:
    return bool(find_answer(text, answers))
