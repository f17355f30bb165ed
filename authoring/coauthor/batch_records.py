"""What is stored about a batch of the co-author's drafts: its plan, its subjects and its cost."""

from typing import Literal

from filelock import FileLock, Timeout
from sqlmodel import Session, col, select

from authoring.errors import NotFoundError
from authoring.people.permissions import Action, Actor, require
from authoring.rules.gate.keys import digest
from authoring.store.tables import BatchRow, BatchSubjectRow
from authoring.work.progress import Work
from authoring.workspace import Workspace
from schemas.base import Model
from schemas.graph import Item
from schemas.sources import Source

Step = Literal[
    "subject",
    "writing",
    "checking the outline",
    "probes",
    "closed-book",
    "searching",
    "second answer",
    "unusable reply",
    "rejected by an author",
]
"""The steps at which a subject can fall, in the order in which it meets them."""
UNDER_WAY = ("chosen", "faulty", "written", "hardened")
"""The states of a subject that is neither delivered nor dropped."""


class PlannedDocument(Model):
    """One of the team's own files that a batch was given."""

    name: str
    sha256: str = ""
    """The hash under which its bytes are stored, unless it has a problem."""
    problem: str = ""


class BatchPlan(Model):
    """How many drafts a batch is to deliver, and where their subjects come from."""

    count: int
    about: str = ""
    """One of the set's topics, a few words, or an address."""
    documents: tuple[PlannedDocument, ...] = ()


class BatchSubject(Model):
    """Something to write a question about: an item of the graph, a page or a file."""

    key: str
    name: str
    item: Item | None = None
    source: Source | None = None
    topic: str = ""
    pool_entry: str = ""
    """The id of its entry in the set's pool, if it came from there."""
    gives_away: tuple[str, ...] = ()
    """The ids of other questions whose subject is told to whoever learns why this was dropped."""
    is_free_again: bool = False
    """Whether it was dropped through no fault of its own, so that a later batch may try it."""


class BatchCost(Model):
    """The calls that were made to models, and what they cost."""

    calls: float = 0
    input_tokens: float = 0
    output_tokens: float = 0
    dollars: float | None = 0
    """None if the price of any call is unknown."""

    def plus(self, other: "BatchCost") -> "BatchCost":
        mine, theirs = self.dollars, other.dollars
        return BatchCost(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            dollars=None if mine is None or theirs is None else mine + theirs,
        )

    def shared_by(self, number: int) -> "BatchCost":
        """Return the cost of each of `number` questions."""
        return BatchCost(
            **{name: None if value is None else value / number for name, value in self}
        )

    @property
    def label(self) -> str:
        """The cost in words, such as "31 calls, 120,400 tokens, $0.84"."""
        calls = f"{self.calls:,.1f}".removesuffix(".0")
        tokens = f"{self.input_tokens + self.output_tokens:,.0f}"
        if self.dollars is None:
            dollars = "price unknown"
        else:
            dollars = "under $0.01" if 0 < self.dollars < 0.01 else f"${self.dollars:,.2f}"
        return f"{calls} {'call' if self.calls == 1 else 'calls'}, {tokens} tokens, {dollars}"


def work_of_batch(batch_id: str) -> Work:
    """Identify a batch's work. Each batch has its own cap, progress and request to stop."""
    return Work("batch", batch_id)


def find_batch(db: Session, actor: Actor, batch_id: str) -> BatchRow:
    """Return a batch's row, or raise if there is none or the actor may not write in its set."""
    if not (row := db.get(BatchRow, batch_id)):
        raise NotFoundError(f"There is no batch {batch_id!r}. Start a new one.")
    require(db, actor, Action.WRITE, row.set_name)
    return row


def subjects_of(db: Session, batch_id: str) -> list[BatchSubjectRow]:
    """Return the subjects that a batch has taken up or dropped, the earliest first."""
    query = select(BatchSubjectRow).filter_by(batch_id=batch_id)
    return list(db.exec(query.order_by(col(BatchSubjectRow.added_at))))


def lock_of_batch(batch_id: str) -> str:
    """Return the name of the lock that a process holds while it runs a batch."""
    return f"batch {batch_id}"


def is_running(workspace: Workspace, batch_id: str) -> bool:
    """Return whether any live process is running a batch."""
    try:
        with FileLock(workspace.root / "locks" / digest(lock_of_batch(batch_id)), timeout=0):
            return False
    except Timeout:
        return True
