"""Takes one subject of a batch through writing and hardening, and delivers or drops its draft.

Each step's result is stored before the next begins, so a run that was killed repeats none.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlmodel import Session

from authoring.coauthor import inbox
from authoring.coauthor.batch_exposure import expose_whoever_chose, pass_on_exposures
from authoring.coauthor.batch_faults import outage
from authoring.coauthor.batch_records import UNDER_WAY, BatchSubject, Step
from authoring.coauthor.batch_vetting import anchor_name, fault_of, repeated_by
from authoring.coauthor.briefs import prompt_text
from authoring.coauthor.hardening import DEFAULT_ROUNDS, harden
from authoring.coauthor.hardening_loop import HOW_TO_RESUME
from authoring.coauthor.tasks import WritingTask
from authoring.coauthor.writing import Written, write_outline
from authoring.errors import OutsideError
from authoring.evidence.sources import with_source
from authoring.outlines.problems import GRAPH_NOT_ASKED
from authoring.people.exposure import expose
from authoring.people.permissions import Actor
from authoring.questions.pool_claims import free_entry, who_has_seen
from authoring.rules.text.words import fold
from authoring.store.tables import NO_AUTHOR, BatchSubjectRow, InboxRow, SubjectRow
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.runner import Runner
from schemas.draft import Draft
from schemas.hardening import WeaknessKind
from schemas.sets import OTHER_TOPIC, QuestionSet

_STEP_OF_WEAKNESS: dict[WeaknessKind, Step] = {
    "problem": "checking the outline",
    "evidence": "probes",
    "giveaway": "probes",
    "memory": "closed-book",
    "search": "searching",
    "second answer": "second answer",
    "objection": "second answer",
}


@dataclass(frozen=True)
class SubjectWork:
    """The work on the subject that has one row of a batch."""

    runner: Runner
    question_set: QuestionSet
    row_id: str

    def finish(self) -> str:
        """Do the steps that are due. Return the step at which it fell, or "" if it was delivered.

        An outage raises OutsideError, and a stop StoppedError. The subject then keeps its place.
        """
        steps = {
            "chosen": self._write,
            "faulty": self._mend,
            "written": self._harden,
            "hardened": self._deliver,
        }
        while True:
            with self._row(writes=False) as (_, row):
                if row.state not in UNDER_WAY:
                    return row.fell_at
            subject = BatchSubject.model_validate_json(row.subject)
            try:
                if row.question_id:
                    steps[row.state](row.question_id, subject, Draft.model_validate_json(row.draft))
                else:
                    self._start(subject)
            except OutsideError:
                with self._row() as (_, row):
                    row.outages += 1
                raise

    def _start(self, subject: BatchSubject) -> None:
        """Give the subject a hidden question, and claim its entry of the pool for that."""
        workspace, base = self.runner.workspace, Draft(topic=subject.topic or OTHER_TOPIC)
        if subject.source:
            base = with_source(workspace, base, subject.source)

        def link(db: Session, question_id: str) -> None:
            row = db.get_one(BatchSubjectRow, self.row_id)
            pass_on_exposures(db, row, question_id)
            row.question_id, row.draft = question_id, base.model_dump_json()
            names = (subject.item.id, *subject.item.known_as) if subject.item else ()
            expose_whoever_chose(db, self.question_set, row, (subject.name, *names))
            if not (entry := db.get(SubjectRow, subject.pool_entry)):
                return
            if entry.claimed_by or entry.rejection:
                told = subject.but(gives_away=filter(None, [entry.question_id]))
                row.subject = told.model_dump_json()
                mark_dropped(db, row, "subject", "Somebody has just claimed or rejected it.")
                return
            entry.claimed_by, entry.question_id, entry.anchored = NO_AUTHOR, question_id, True
            for name in who_has_seen(entry):
                expose(db, Actor(name), question_id)

        inbox.start_draft(workspace, self.runner.actor, self.question_set.name, base, link)

    def _write(self, question_id: str, subject: BatchSubject, base: Draft) -> None:
        task = WritingTask(
            "draft", _describe(subject), base.sources[0].id if base.sources else None
        )
        if not (written := self._ask(question_id, task, base)):
            return
        faults = self._faults_of(written)
        if written.draft and faults:
            with self._row() as (_, row):
                row.state, row.reason = "faulty", _storable(faults)
                row.draft = written.draft.with_valid_unicode().model_dump_json()
        elif written.draft:
            self._keep(subject, written.draft, "written")
        elif written.problems[0].code == "declined":
            self._drop("writing", f"The co-author declined it: {faults}", is_subjects_fault=True)
        else:
            self._drop("writing", f"The co-author gave no usable outline. {faults}")

    def _mend(self, question_id: str, subject: BatchSubject, draft: Draft) -> None:
        """Give the co-author its one chance to mend the problems of its first outline."""
        with self._row(writes=False) as (_, row):
            faults = row.reason
        task = WritingTask("instruction", f"Mend these problems. {faults}")
        if not (written := self._ask(question_id, task, draft)):
            return
        left = self._faults_of(written)
        if written.draft and not left:
            self._keep(subject, written.draft, "written")
        else:
            self._drop("checking the outline", left if written.draft else faults)

    def _ask(self, question_id: str, task: WritingTask, base: Draft) -> Written | None:
        """Return what the co-author writes, or None if that has set the subject aside."""
        calls = ModelCalls(self.runner, Material(self.question_set.name, question_id))
        written = write_outline(calls, task, base)
        for one in written.problems:
            if one.code == GRAPH_NOT_ASKED:
                raise outage(one.message, [base, written.draft])
            if one.code == "no_reply" and not written.ran_out:
                if not written.is_unusable_reply:
                    raise outage(one.message, [base])
                self._drop("unusable reply", one.message)
                return None
        return written

    def _faults_of(self, written: Written) -> str:
        listed = " ".join(
            f"Clue {one.clue}: {one.message}" if one.clue else one.message
            for one in written.problems
        )
        unfit = fault_of(written.draft, self.question_set.protocol) if written.draft else ""
        return listed or unfit

    def _harden(self, question_id: str, subject: BatchSubject, draft: Draft) -> None:
        run = harden(self.runner, question_id, draft, DEFAULT_ROUNDS, self.row_id)
        if run.outcome == "hard":
            self._keep(subject, run.draft, "hardened")
        elif run.can_resume:
            self.runner.checkpoint()
            reason = run.reason.removesuffix(HOW_TO_RESUME).strip()
            if not run.is_unusable_reply:
                raise outage(reason, [draft, *(one.draft for one in run.rounds)])
            self._drop("unusable reply", reason)
        else:
            step = _STEP_OF_WEAKNESS[run.weakness.kind if run.weakness else "problem"]
            self._drop(step, run.reason, is_subjects_fault=run.outcome == "too well known")

    def _deliver(self, question_id: str, subject: BatchSubject, draft: Draft) -> None:
        inbox.deliver(self.runner.workspace, self.runner.actor, question_id, draft)
        with self._row() as (db, row):
            row.state, row.draft = "delivered", ""
            entry = db.get(SubjectRow, subject.pool_entry)
            if entry and entry.question_id == question_id and not _is_about(draft, subject):
                free_entry(db, entry)

    def _keep(self, subject: BatchSubject, draft: Draft, state: str) -> None:
        """Store a step's draft, unless it is unfit for the set or repeats one of its questions."""
        draft = draft.but(topic=subject.topic or draft.topic).with_valid_unicode()
        with self._row() as (db, row):
            if fault := fault_of(draft, self.question_set.protocol):
                mark_dropped(db, row, "checking the outline", fault)
            elif repeated := repeated_by(db, row, draft):
                row.subject = subject.but(gives_away=repeated).model_dump_json()
                reason = "It has the anchor or the words of another question of the set."
                mark_dropped(db, row, "checking the outline", reason)
            else:
                hidden = (name for node in draft.nodes if node.hidden for name in node.names)
                expose_whoever_chose(db, self.question_set, row, (*draft.answers, *hidden))
                row.state, row.reason, row.draft = state, "", draft.model_dump_json()
                row.anchor, row.text = anchor_name(draft), draft.question

    def _drop(self, step: Step, reason: str, *, is_subjects_fault: bool = False) -> None:
        with self._row() as (db, row):
            mark_dropped(db, row, step, reason, is_subjects_fault=is_subjects_fault)

    @contextmanager
    def _row(self, *, writes: bool = True) -> Iterator[tuple[Session, BatchSubjectRow]]:
        with self.runner.workspace.database.transaction(writes=writes) as db:
            yield db, db.get_one(BatchSubjectRow, self.row_id)


def mark_dropped(
    db: Session, row: BatchSubjectRow, step: Step, reason: str, *, is_subjects_fault: bool = False
) -> None:
    """Drop a subject and any draft of it.

    Its entry of the pool is rejected if the subject itself will not do. If only the co-author's
    work was at fault, the subject is free again for an author or a later batch.
    """
    reason, subject = _storable(reason), BatchSubject.model_validate_json(row.subject)
    row.subject = subject.but(is_free_again=not is_subjects_fault).model_dump_json()
    row.state, row.fell_at, row.reason, row.draft = "dropped", step, reason, ""
    if row.question_id:
        inbox.set_aside(db, db.get_one(InboxRow, row.question_id), inbox.DROPPED)
    entry = db.get(SubjectRow, subject.pool_entry)
    if entry and is_subjects_fault and not (entry.claimed_by or entry.rejection):
        entry.rejection = f"Dropped by a batch. {reason}"


def _storable(text: str) -> str:
    return text.replace("\0", "").encode(errors="replace").decode()


def _describe(subject: BatchSubject) -> str:
    """Return what the co-author is told of a subject. Its name comes first."""
    text = subject.name
    if item := subject.item:
        text += f" ({item.id})" + (f": {item.description}" if item.description else "")
    if subject.topic in ("", OTHER_TOPIC):
        return text
    return prompt_text("subject", subject=text, topic=subject.topic)


def _is_about(draft: Draft, subject: BatchSubject) -> bool:
    names = (fold(name) for node in draft.nodes for name in node.names)
    return any(node.item == subject.key for node in draft.nodes) or fold(subject.name) in names
