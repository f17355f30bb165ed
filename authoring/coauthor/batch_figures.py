"""How a batch is going, where its subjects fell, and what each accepted question cost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import get_args

from sqlmodel import Session, col, select

from authoring.coauthor import inbox
from authoring.coauthor.batch_exposure import drafts_on_subject
from authoring.coauthor.batch_records import (
    UNDER_WAY,
    BatchCost,
    BatchPlan,
    BatchSubject,
    Step,
    find_batch,
    subjects_of,
)
from authoring.people.exposure import expose
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set
from authoring.store.tables import BatchRow, BatchSubjectRow, InboxRow
from authoring.workspace import Workspace

STEPS: tuple[Step, ...] = get_args(Step)


@dataclass(frozen=True)
class BatchFigures:
    """What became of the subjects of one batch, or of all of a set's. It names no subject."""

    subjects: int
    fell: dict[Step, int]
    """How many fell at each step, with every step in order."""
    under_way: int
    waiting: int
    """How many are in the inbox."""
    accepted: int
    cost: BatchCost

    @property
    def delivered(self) -> int:
        """How many reached the inbox, whatever became of them there."""
        return self.waiting + self.accepted + self.fell["rejected by an author"]

    @property
    def cost_per_accepted(self) -> BatchCost | None:
        """The whole cost, shared among the accepted questions. None while there is none."""
        return self.cost.shared_by(self.accepted) if self.accepted else None


@dataclass(frozen=True)
class BatchView:
    """One batch, as a screen or a command shows it."""

    id: str
    person: str
    wanted: int
    question_ids: list[str]
    """The ids of the drafts that it has delivered."""
    figures: BatchFigures
    is_finished: bool
    """If not, it is running, or it was stopped and can go on."""
    notice: str
    """Why it last ended with fewer drafts than were wanted. Only its own person is told."""


@dataclass(frozen=True)
class DroppedSubject:
    subject: str
    step: str
    reason: str


def show_batch(workspace: Workspace, actor: Actor, batch_id: str) -> BatchView:
    """Return how a batch stands."""
    with workspace.database.transaction(writes=False) as db:
        return _view(db, actor, find_batch(db, actor, batch_id))


def latest_batch(
    workspace: Workspace, actor: Actor, set_name: str, person: str = ""
) -> BatchView | None:
    """Return the batch that was last asked for in a set, by `person` or else by anybody, if any."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.WRITE)
        query = select(BatchRow).filter_by(set_name=set_name)
        query = query.filter_by(person=person) if person else query
        row = db.exec(query.order_by(col(BatchRow.started_at).desc()).limit(1)).first()
        return _view(db, actor, row) if row else None


def figures_of_set(workspace: Workspace, actor: Actor, set_name: str) -> BatchFigures:
    """Return the figures of all of a set's batches together."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.WRITE)
        costs = db.exec(select(BatchRow.cost).filter_by(set_name=set_name)).all()
        return _figures(db, costs, set_name=set_name)


def dropped_subjects(workspace: Workspace, actor: Actor, batch_id: str) -> list[DroppedSubject]:
    """Return the subjects that a batch dropped, each with its reason.

    A reason may quote its draft, or say that another question has the subject. The actor is
    recorded as having seen both, and any later draft on that subject.
    """
    dropped = []
    with workspace.database.transaction() as db:
        for row in subjects_of(db, find_batch(db, actor, batch_id).id):
            if row.state == "dropped":
                subject = BatchSubject.model_validate_json(row.subject)
                drafts = drafts_on_subject(db, row) if row.question_id else []
                for question_id in (*drafts, *subject.gives_away):
                    expose(db, actor, question_id)
                dropped.append(DroppedSubject(subject.name, row.fell_at, row.reason))
    return dropped


def _view(db: Session, actor: Actor, row: BatchRow) -> BatchView:
    delivered = select(BatchSubjectRow.question_id).filter_by(batch_id=row.id, state="delivered")
    return BatchView(
        id=row.id,
        person=row.person,
        wanted=BatchPlan.model_validate_json(row.plan).count,
        question_ids=list(filter(None, db.exec(delivered.order_by(col(BatchSubjectRow.added_at))))),
        figures=_figures(db, [row.cost], batch_id=row.id),
        is_finished=row.is_finished,
        notice=row.notice if row.person == actor.name else "",
    )


def _figures(db: Session, costs: Sequence[str], **among: str) -> BatchFigures:
    """Count the subjects whose columns have the values in `among`."""
    query = select(BatchSubjectRow.state, BatchSubjectRow.fell_at, InboxRow.state)
    same_question = col(InboxRow.question_id) == BatchSubjectRow.question_id
    wanted = (getattr(BatchSubjectRow, name) == value for name, value in among.items())
    rows = db.exec(query.where(*wanted).outerjoin(InboxRow, same_question)).all()
    fell = Counter(step for state, step, _ in rows if state == "dropped")
    in_inbox = Counter(fate for state, _, fate in rows if state == "delivered")
    fell["rejected by an author"] = in_inbox[inbox.REJECTED]
    return BatchFigures(
        subjects=len(rows),
        fell={step: fell[step] for step in STEPS},
        under_way=sum(state in UNDER_WAY for state, _, _ in rows),
        waiting=in_inbox[inbox.WAITING],
        accepted=in_inbox[inbox.TAKEN],
        cost=reduce(BatchCost.plus, map(BatchCost.model_validate_json, costs), BatchCost()),
    )
