"""Figures that add up over a set, and that take each question's trail and records to find.

A question's share is kept until it next changes, so only the first count reads them all.
"""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

from sqlmodel import Session, col, func, select

from authoring.people.permissions import Action, Actor
from authoring.questions.access import batches, cases_by_id, find_set, read_set
from authoring.rules.gate.case import Case
from authoring.store import bulk
from authoring.store.tables import QuestionRow, RecordRow, ShareRow
from authoring.workspace import Workspace

Sums = Counter[tuple[str, ...]]
_LONGEST = 200  # of a word in a figure, as an entry in PostgreSQL's index holds 2,700 bytes
_COUNTED = "[]"
"""Every counted question has this share, even if it has no other."""


@dataclass(frozen=True)
class Measure:
    name: str
    """Shares are stored under it, so a `share` that gives other figures needs another name."""
    share: Callable[[QuestionRow, Case], Sums]
    kinds: tuple[str, ...] = ()
    """The kinds of record that `share` reads, if not all."""


def add_up(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    measure: Measure,
    among: Collection[str] | None = None,
) -> Sums:
    """Over all of a set's questions, or some. Retired ones count too."""
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, _):
        missing = _missing(db, set_name, measure, among)
    for batch in batches(missing):
        _keep_shares(workspace, actor, set_name, measure, batch)
    sums = select(ShareRow.figure, func.sum(ShareRow.amount)).filter_by(measure=measure.name)
    sums, its_set = sums.group_by(ShareRow.figure), col(ShareRow.set_name)
    # As an expression, so that SQLite looks the shares up by question.
    some = sums.where(its_set + "" == set_name)
    queries = [some.where(col(ShareRow.question_id).in_(ids)) for ids in batches(among or ())]
    total: Counter[str] = Counter()
    with workspace.database.transaction(writes=False) as db:
        for query in [sums.where(its_set == set_name)] if among is None else queries:
            total.update(dict(db.exec(query).all()))
        # Others may have changed some since, which dropped their shares.
        changed = _missing(db, set_name, measure, among)
        for share in _shares(workspace, db, actor, set_name, measure, changed).values():
            total.update(share)
    del total[_COUNTED]
    return Sums({tuple(json.loads(figure)): amount for figure, amount in total.items()})


def of_kind(sums: Sums, kind: str) -> Counter[str]:
    """The figures of two words that begin with this one, by their second."""
    return Counter({figure[1]: amount for figure, amount in sums.items() if figure[0] == kind})


def by_two(sums: Sums, kind: str) -> dict[str, Counter[str]]:
    """Likewise for figures of three words."""
    found: dict[str, Counter[str]] = {}
    for figure, amount in sums.items():
        if figure[0] == kind:
            found.setdefault(figure[1], Counter())[figure[2]] = amount
    return found


def _missing(
    db: Session, set_name: str, measure: Measure, among: Collection[str] | None
) -> set[str]:
    ids = select(QuestionRow.id).filter_by(set_name=set_name)
    mark = {"set_name": set_name, "measure": measure.name, "figure": _COUNTED}
    counted = select(ShareRow.question_id).filter_by(**mark)
    sizes = (select(func.count()).select_from(one.subquery()) for one in (ids, counted))
    if len({db.scalar(size) for size in sizes}) == 1:
        return set()
    missing = set(db.scalars(ids.except_(counted)))
    return missing if among is None else missing.intersection(among)


def _shares(
    workspace: Workspace,
    db: Session,
    actor: Actor,
    set_name: str,
    measure: Measure,
    ids: Iterable[str],
) -> dict[str, Counter[str]]:
    question_set, shares = find_set(db, actor, set_name, Action.LEAD), {}
    for batch in batches(ids):
        query = select(QuestionRow).where(col(QuestionRow.id).in_(batch))
        rows = {row.id: row for row in db.exec(query)}
        for id_, case in cases_by_id(workspace, db, question_set, batch, measure.kinds):
            shares[id_] = _as_stored(measure.share(rows[id_], replace(case, advises=False)))
    return shares


def _keep_shares(
    workspace: Workspace, actor: Actor, set_name: str, measure: Measure, ids: list[str]
) -> None:
    """Others may write meanwhile. Nothing is kept of a question that they changed."""
    with workspace.database.transaction(writes=False) as db:
        before = _uncounted(db, set_name, measure, ids)
        shares = _shares(workspace, db, actor, set_name, measure, before)
    with workspace.database.transaction() as db:
        new = [
            (id_, measure.name, figure, set_name, amount)
            for id_, state in _uncounted(db, set_name, measure, ids).items()
            if state == before.get(id_)
            for figure, amount in shares[id_].items()
        ]
        bulk.insert_many(db, ShareRow, "question_id measure figure set_name amount", new)


def _uncounted(db: Session, set_name: str, measure: Measure, ids: list[str]) -> dict[str, object]:
    """Those that are still in the set, each with what any change to it would alter."""
    own = {"question_id": QuestionRow.id}
    done = select(ShareRow.question_id).filter_by(**own, measure=measure.name).exists()
    records = select(func.count()).select_from(RecordRow).filter_by(**own).scalar_subquery()
    query = select(QuestionRow, records).where(col(QuestionRow.id).in_(ids), ~done)
    return {
        row.id: (row.revision, row.author, row.basis, number)
        for row, number in db.exec(query)
        if row.set_name == set_name
    }


def _as_stored(share: Sums) -> Counter[str]:
    stored = Counter({_COUNTED: 0})
    for figure, amount in (+share).items():
        stored[json.dumps([word[:_LONGEST] for word in figure], ensure_ascii=False)] += amount
    return stored
