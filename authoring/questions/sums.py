"""Figures that add up over a set, and that take each question's trail and records to find.

A question's share is kept until it next changes, so only the first count reads them all.
"""

import json
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from sqlmodel import Session, col, func, select

from authoring.gate.case import Case
from authoring.people.permissions import Action, Actor
from authoring.questions.access import batches, cases_by_id, find_set, read_set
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
    here = (ShareRow.set_name == set_name, ShareRow.measure == measure.name)
    ids = select(QuestionRow.id).where(QuestionRow.set_name == set_name)
    sums = select(ShareRow.figure, func.sum(ShareRow.amount)).group_by(ShareRow.figure)
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, _):
        counted = select(ShareRow.question_id).where(*here, ShareRow.figure == _COUNTED)
        missing = set(db.scalars(ids.except_(counted)))
    for batch in batches(missing if among is None else missing.intersection(among)):
        while batch:
            batch = _count(workspace, actor, set_name, measure, batch)
    # As an expression, so that SQLite looks the shares up by question.
    mine = sums.where(col(ShareRow.set_name) + "" == set_name, here[1])
    queries = [mine.where(col(ShareRow.question_id).in_(some)) for some in batches(among or ())]
    total = Sums()
    with workspace.database.transaction(writes=False) as db:
        for query in [sums.where(*here)] if among is None else queries:
            total.update({tuple(json.loads(figure)): n for figure, n in db.exec(query)})
    del total[()]
    return total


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


def _count(
    workspace: Workspace, actor: Actor, set_name: str, measure: Measure, ids: list[str]
) -> list[str]:
    """Others may write meanwhile. Gives the questions that they changed, to be counted again."""
    with workspace.database.transaction(writes=False) as db:
        question_set = find_set(db, actor, set_name, Action.LEAD)
        before = _uncounted(db, set_name, measure, ids)
        query = select(QuestionRow).where(col(QuestionRow.id).in_(before))
        rows = {row.id: row for row in db.exec(query)}
        shares = {
            id_: _as_stored(measure.share(rows[id_], replace(case, advises=False)))
            for id_, case in cases_by_id(workspace, db, question_set, rows, measure.kinds)
        }
    with workspace.database.transaction() as db:
        after = _uncounted(db, set_name, measure, ids)
        same = [id_ for id_ in after if after[id_] == before.get(id_)]
        new = (
            (id_, measure.name, figure, set_name, amount)
            for id_ in same
            for figure, amount in shares[id_].items()
        )
        bulk.insert_many(db, ShareRow, "question_id measure figure set_name amount", new)
    return list(after.keys() - same)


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
