"""Hands out a batch's subjects one at a time, dropping the bad ones before anything is paid for."""

import threading
from collections import deque
from collections.abc import Iterator
from itertools import islice

from sqlmodel import Session, col, select

from authoring.coauthor.batch_records import (
    UNDER_WAY,
    BatchPlan,
    BatchSubject,
    is_running,
    subjects_of,
)
from authoring.coauthor.batch_steps import mark_dropped
from authoring.coauthor.batch_subjects import OfferedSubject, SubjectFinder
from authoring.coauthor.batch_vetting import earlier_uses, read_candidate
from authoring.errors import InputError, OutsideError
from authoring.store.tables import BatchRow, BatchSubjectRow
from authoring.work.runner import Runner
from schemas.base import new_id
from schemas.sets import QuestionSet

TRIES_PER_QUESTION = 4
"""A batch pays for at most this many subjects for each question that is wanted."""
_READS_PER_QUESTION = 40
"""It reads at most this many subjects that it found itself, for each question that is wanted."""
_DOCUMENTS_READ_AHEAD = 50
"""So many are read at a time, so that an unreadable one is reported even if it was not needed."""
_OUTAGES_BEFORE_PUTTING_LAST = 2
"""A fault that comes back on one subject may be that subject's, and must not hold up the others."""


class SubjectQueue:
    """The subjects of one run of a batch. `take` may be called from any thread."""

    def __init__(self, runner: Runner, batch: BatchRow, question_set: QuestionSet) -> None:
        self.outage: OutsideError | None = None
        """The last fault that made a page be passed over. That page stays for another run."""
        self._runner, self._batch, self._workspace = runner, batch, runner.workspace
        self._plan = BatchPlan.model_validate_json(batch.plan)
        self._lock = threading.Lock()
        with self._workspace.database.transaction() as db:
            self._adopt_abandoned(db)
            rows = subjects_of(db, batch.id)
        unfinished = [row for row in rows if row.state in UNDER_WAY]
        troubled = [row for row in unfinished if row.outages >= _OUTAGES_BEFORE_PUTTING_LAST]
        self._first = deque(row.id for row in unfinished if row not in troubled)
        self._last = deque(row.id for row in troubled)
        self._tried = sum(row.fell_at != "subject" for row in rows)
        self._read = len(rows)
        self._met = {(row.key, BatchSubject.model_validate_json(row.subject).name) for row in rows}
        self._fresh = self._good_subjects(SubjectFinder(self._workspace, question_set))

    @property
    def is_at_limit(self) -> bool:
        return self._tried >= TRIES_PER_QUESTION * self._plan.count

    def take(self) -> str | None:
        """Return the id of the row of the next subject to work on, or None if there is none."""
        with self._lock:
            if self._first:
                return self._first.popleft()
            while not self.is_at_limit and (found := next(self._fresh, None)):
                if row_id := self._reserve(*found):
                    self._tried += 1
                    return row_id
            return self._last.popleft() if self._last else None

    def _adopt_abandoned(self, db: Session) -> None:
        """Take over the unfinished subjects of the person's idle batches on the same matter."""
        mine, plan = self._batch, self._plan
        query = (
            select(BatchSubjectRow, BatchRow)
            .join(BatchRow)
            .where(BatchRow.set_name == mine.set_name, BatchRow.person == mine.person)
            .where(BatchRow.id != mine.id, col(BatchSubjectRow.state).in_(UNDER_WAY))
        )
        room = plan.count - sum(row.state != "dropped" for row in subjects_of(db, mine.id))
        for row, batch in db.exec(query).all():
            other = BatchPlan.model_validate_json(batch.plan)
            is_given = any(document.sha256 == row.key for document in plan.documents)
            is_alike = not (plan.documents or other.documents) and other.about == plan.about
            if room > 0 and (is_given or is_alike) and not is_running(self._workspace, batch.id):
                row.batch_id, room = mine.id, room - 1
        db.flush()

    def _good_subjects(
        self, finder: SubjectFinder
    ) -> Iterator[tuple[OfferedSubject, BatchSubject]]:
        candidates = self._untried_first(finder.candidates(self._plan))
        at_once = _DOCUMENTS_READ_AHEAD if self._plan.documents else 1
        most = len(self._plan.documents) + _READS_PER_QUESTION * self._plan.count
        while self._read < most and (some := list(islice(candidates, at_once))):
            yield from [(one, subject) for one in some if (subject := self._examine(one))]

    def _untried_first(self, candidates: Iterator[OfferedSubject]) -> Iterator[OfferedSubject]:
        """Put last those on which the co-author has failed, so that they hold up no others."""
        failed = select(BatchSubjectRow.key).filter_by(
            set_name=self._batch.set_name, state="dropped"
        )
        with self._workspace.database.transaction(writes=False) as db:
            keys = set(db.exec(failed.where(BatchSubjectRow.fell_at != "subject")))
        again = []
        for candidate in candidates:
            if candidate.subject.key in keys:
                again.append(candidate)
            else:
                yield candidate
        yield from again

    def _examine(self, candidate: OfferedSubject) -> BatchSubject | None:
        """Read a candidate and return its subject, unless it is used, bad or out of reach."""
        self._runner.checkpoint()
        if (met := (candidate.subject.key, candidate.subject.name)) in self._met:
            return None
        self._met.add(met)
        with self._workspace.database.transaction(writes=candidate.is_given) as db:
            if self._is_used(db, candidate):
                return None
        self._read += 1
        try:
            return read_candidate(self._workspace, candidate)
        except InputError as error:
            with self._workspace.database.transaction() as db:
                self._drop(db, candidate.subject, str(error))
        except OutsideError as error:
            self.outage = error
        return None

    def _reserve(self, candidate: OfferedSubject, subject: BatchSubject) -> str | None:
        """Store a subject as this batch's, unless another has taken it while it was being read."""
        with self._workspace.database.transaction() as db:
            return None if self._is_used(db, candidate) else self._add(db, subject).id

    def _is_used(self, db: Session, candidate: OfferedSubject) -> bool:
        """Return whether the set has had a subject. Only one that was given is listed as dropped.

        To list any other would tell the person the subject of somebody else's question.
        """
        if (uses := earlier_uses(db, self._batch.set_name, candidate)) is None:
            return False
        own = select(BatchSubjectRow.subject).filter_by(
            batch_id=self._batch.id, key=candidate.subject.key
        )
        # An address gets its page's title as its name, so a resumed batch may meet its own again.
        if candidate.is_given and not (candidate.url and db.exec(own).first()):
            subject = candidate.subject.but(gives_away=uses)
            self._drop(db, subject, "This set has already used it as a subject.")
        return True

    def _drop(self, db: Session, subject: BatchSubject, reason: str) -> None:
        mark_dropped(db, self._add(db, subject), "subject", reason, is_subjects_fault=True)

    def _add(self, db: Session, subject: BatchSubject) -> BatchSubjectRow:
        row = BatchSubjectRow(
            id=new_id(),
            batch_id=self._batch.id,
            set_name=self._batch.set_name,
            key=subject.key,
            state="chosen",
            subject=subject.model_dump_json(),
        )
        db.add(row)
        return row
