"""Figures that add up over a set, and that take each question's trail and records to find.

A question's share is kept until it next changes, so only the first count reads them all.
"""

import json
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass

from sqlmodel import Session, col, func, select

from authoring.gate.case import Case
from authoring.people.permissions import Action, Actor
from authoring.questions.access import batches, cases_by_id, find_set, read_set
from authoring.store import bulk
from authoring.store.tables import QuestionRow, ShareRow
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
        with workspace.database.transaction() as db:
            _count(workspace, db, actor, set_name, measure, batch)
    # As an expression, so that SQLite looks the shares up by question.
    mine = sums.where(col(ShareRow.set_name) + "" == set_name, here[1])
    queries = [mine.where(col(ShareRow.question_id).in_(some)) for some in batches(among or ())]
    total = Sums()
    with workspace.database.transaction(writes=False) as db:
        for query in [sums.where(*here)] if among is None else queries:
            total.update({tuple(json.loads(figure)): n for figure, n in db.exec(query)})
    del total[()]
    return total


def of_kind(sums: Sums, *first: str) -> Counter[str]:
    """The figures that begin like this, by their next word."""
    found: Counter[str] = Counter()
    for figure, amount in sums.items():
        if figure[: len(first)] == first:
            found[figure[len(first)]] += amount
    return found


def _count(
    workspace: Workspace, db: Session, actor: Actor, set_name: str, measure: Measure, ids: list[str]
) -> None:
    """Since the ids were read, a question may have been moved, or counted by somebody else."""
    question_set = find_set(db, actor, set_name, Action.LEAD)
    done = select(ShareRow.question_id).filter_by(question_id=QuestionRow.id, measure=measure.name)
    query = select(QuestionRow).where(col(QuestionRow.id).in_(ids), ~done.exists())
    rows = {row.id: row for row in db.exec(query) if row.set_name == set_name}
    shares = [
        (id_, measure.name, figure, set_name, amount)
        for id_, case in cases_by_id(workspace, db, question_set, rows, measure.kinds)
        for figure, amount in _as_stored(measure.share(rows[id_], case)).items()
    ]
    bulk.insert_many(db, ShareRow, "question_id measure figure set_name amount", shares)


def _as_stored(share: Sums) -> Counter[str]:
    stored = Counter({_COUNTED: 0})
    for figure, amount in (+share).items():
        stored[json.dumps([word[:_LONGEST] for word in figure], ensure_ascii=False)] += amount
    return stored
