"""Per-question statistics, cached so that a set's totals need not load every question.

A question's *share* is what it adds to the totals. Shares are stored in a table and summed in SQL.
A question loses its stored shares whenever it changes, so only the first count loads them all.
"""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlmodel import Session, col, func, select

from authoring.people.permissions import Action, Actor
from authoring.questions.access import batches, cases_by_id, find_set, read_set, stale_ids
from authoring.questions.backlog import StillCountingError, leave_for_later
from authoring.rules.gate.case import Case
from authoring.store import bulk
from authoring.store.query_hints import without_index
from authoring.store.tables import QuestionRow, RecordRow, ShareRow
from authoring.workspace import Workspace

Sums = Counter[tuple[str, ...]]
"""Counts, each keyed by the name of its group and then its labels, such as `("votes", "ann")`."""

_MAX_LABEL_LENGTH = 200  # since an entry in PostgreSQL's index holds only 2,700 bytes
_COUNTED_MARKER = "[]"
"""A key that is stored for every counted question, so that an empty share still leaves a row."""


@dataclass(frozen=True)
class Measure:
    """A family of statistics that are worked out for each question and added up over a set."""

    name: str
    """The name under which shares are stored. It must change if `share` changes what it counts."""
    share: Callable[[QuestionRow, Case], Sums]
    """The function that gives one question's counts."""
    kinds: tuple[str, ...] = ()
    """The kinds of record that `share` reads. If this is empty, it is given all of them."""


class _Version(NamedTuple):
    """A fingerprint of a question. Any change to the question changes one of these fields."""

    revision: int
    author: str
    basis: str
    record_count: int


def sum_over_set(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    measure: Measure,
    among: Collection[str] | None = None,
) -> Sums:
    """Total a measure over a set's questions, or over the ids `among`. Retired ones count too.

    Inside `leaving_backlog`, this raises StillCountingError if it would have to read many.
    """
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, found):
        uncached = uncached_ids(db, set_name, measure, among)
        if leave_for_later(len(uncached)) or leave_for_later(len(stale_ids(workspace, db, found))):
            raise StillCountingError
        if not uncached:
            return _as_sums(_sum_cached_shares(db, set_name, measure, among))
    for batch in batches(uncached):
        cache_shares(workspace, actor, set_name, measure, batch)
    with workspace.database.transaction(writes=False) as db:
        total = _sum_cached_shares(db, set_name, measure, among)
        # Other people may have changed some questions meanwhile, which dropped their shares.
        changed = uncached_ids(db, set_name, measure, among)
        for share in _compute_shares(workspace, db, actor, set_name, measure, changed).values():
            total.update(share)
    return _as_sums(total)


def group_counts(sums: Sums, group: str) -> Counter[str]:
    """Return the counts in a group whose keys have one label, such as `votes`, by that label."""
    return Counter({key[1]: amount for key, amount in sums.items() if key[0] == group})


def nested_group_counts(sums: Sums, group: str) -> dict[str, Counter[str]]:
    """Return the counts in a group whose keys have two labels, by the first and then the second."""
    counts: dict[str, Counter[str]] = {}
    for key, amount in sums.items():
        if key[0] == group:
            counts.setdefault(key[1], Counter())[key[2]] = amount
    return counts


def _sum_cached_shares(
    db: Session, set_name: str, measure: Measure, among: Collection[str] | None
) -> Counter[str]:
    query = select(ShareRow.figure, func.sum(ShareRow.amount)).filter_by(measure=measure.name)
    query = query.group_by(ShareRow.figure)
    if among is None:
        return Counter(dict(db.exec(query.where(ShareRow.set_name == set_name)).all()))
    query = query.where(without_index(ShareRow.set_name) == set_name)
    total: Counter[str] = Counter()
    for batch in batches(among):
        total.update(dict(db.exec(query.where(col(ShareRow.question_id).in_(batch))).all()))
    return total


def uncached_ids(
    db: Session, set_name: str, measure: Measure, among: Collection[str] | None = None
) -> set[str]:
    """Return the ids of the questions that have no stored share of this measure."""
    ids = select(QuestionRow.id).filter_by(set_name=set_name)
    cached = select(ShareRow.question_id).filter_by(
        set_name=set_name, measure=measure.name, figure=_COUNTED_MARKER
    )
    # Usually all are cached, and counting shows that sooner than comparing the ids does.
    size, cached_size = (
        db.scalar(select(func.count()).select_from(query.subquery())) for query in (ids, cached)
    )
    if size == cached_size:
        return set()
    uncached = set(db.scalars(ids.except_(cached)))
    return uncached if among is None else uncached.intersection(among)


def _compute_shares(
    workspace: Workspace,
    db: Session,
    actor: Actor,
    set_name: str,
    measure: Measure,
    ids: Iterable[str],
) -> dict[str, Counter[str]]:
    """Load these questions and return their shares in the stored form, by id."""
    question_set, shares = find_set(db, actor, set_name, Action.LEAD), {}
    for batch in batches(ids):
        query = select(QuestionRow).where(col(QuestionRow.id).in_(batch))
        rows = {row.id: row for row in db.exec(query)}
        for id_, case in cases_by_id(workspace, db, question_set, batch, measure.kinds):
            shares[id_] = _as_stored(measure.share(rows[id_], replace(case, advises=False)))
    return shares


def cache_shares(
    workspace: Workspace, actor: Actor, set_name: str, measure: Measure, ids: list[str]
) -> None:
    """Work out these questions' shares, and store those of the ones that did not change meanwhile.

    The work is done without the write lock. A first count of 10,000 questions can take half a
    minute, and under the lock it would hold up everybody's edits for all that time.
    """
    with workspace.database.transaction(writes=False) as db:
        versions_read = _uncached_versions(db, set_name, measure, ids)
        shares = _compute_shares(workspace, db, actor, set_name, measure, versions_read)
    with workspace.database.transaction() as db:
        rows = [
            (question_id, measure.name, key, set_name, amount)
            for question_id, version in _uncached_versions(db, set_name, measure, ids).items()
            if version == versions_read.get(question_id)
            for key, amount in shares[question_id].items()
        ]
        bulk.insert_many(db, ShareRow, "question_id measure figure set_name amount", rows)


def _uncached_versions(
    db: Session, set_name: str, measure: Measure, ids: list[str]
) -> dict[str, _Version]:
    """Return the version of each of these questions that is in the set and has no stored share."""
    own = {"question_id": QuestionRow.id}
    is_cached = select(ShareRow.question_id).filter_by(**own, measure=measure.name).exists()
    records = select(func.count()).select_from(RecordRow).filter_by(**own).scalar_subquery()
    query = select(QuestionRow, records).where(col(QuestionRow.id).in_(ids), ~is_cached)
    return {
        row.id: _Version(row.revision, row.author, row.basis, record_count)
        for row, record_count in db.exec(query)
        if row.set_name == set_name
    }


def _as_sums(stored: Counter[str]) -> Sums:
    """Undo `_as_stored`. Parsing all the keys as one list is several times quicker."""
    del stored[_COUNTED_MARKER]
    keys = map(tuple, json.loads(f"[{','.join(stored)}]"))
    return Sums(dict(zip(keys, stored.values(), strict=True)))


def _as_stored(share: Sums) -> Counter[str]:
    """Return a share's positive counts with each key as a JSON list, and add the marker."""
    stored = Counter({_COUNTED_MARKER: 0})
    for key, amount in (+share).items():
        stored[json.dumps([part[:_MAX_LABEL_LENGTH] for part in key], ensure_ascii=False)] += amount
    return stored
