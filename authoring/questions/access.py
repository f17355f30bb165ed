"""Opening questions and sets in a transaction, with permission checked and indexes kept current."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, select

from authoring.errors import ConflictError, InputError, NotFoundError
from authoring.outside.search.media import media_engine
from authoring.people.events import GRADED, WAIVED, log
from authoring.people.exposure import expose, is_exposed
from authoring.people.permissions import SET_DOCUMENT, Action, Actor, require
from authoring.questions import likeness_index, word_index
from authoring.questions.backlog import leave_for_later
from authoring.questions.held_texts import HeldTexts, scan_ahead
from authoring.questions.indexed_columns import indexed_columns, settings_digest
from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.unique import answer_item, rivals_let_back_in
from authoring.rules.service_limits import CheckServices
from authoring.solving.footage import transcript_hash
from authoring.store.hidden_questions import including_hidden
from authoring.store.query_hints import without_index
from authoring.store.tables import (
    NO_AUTHOR,
    QuestionRow,
    RecordRow,
    RevisionRow,
    SetRow,
    ShareRow,
    WorkingCopyRow,
    now,
)
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import Body, Record, Verdict, Waiver
from schemas.sets import QuestionSet

_BATCH_SIZE = 100
# Building a statement costs more than running it, and every click runs these.
_DRAFT = select(RevisionRow.document).filter_by(question_id=bindparam("id"), number=bindparam("n"))
_RECORDS = select(RecordRow.document).filter_by(question_id=bindparam("id")).order_by("id")
_IDS = select(QuestionRow.id).filter_by(set_name=bindparam("name"))
# Two ranges, "less" and "greater", since an index cannot serve "not equal".
_STALE_IDS = _IDS.where(col(QuestionRow.basis) < bindparam("basis")).union_all(
    _IDS.where(col(QuestionRow.basis) > bindparam("basis"))
)


@dataclass
class OpenQuestion:
    """A question's latest revision and its records, inside a transaction."""

    db: Session
    actor: Actor
    row: QuestionRow
    set: QuestionSet
    case: Case
    changed: bool = False
    """Whether the question must be indexed again before the transaction ends."""
    revised: bool = False
    """Whether a revision has been added in this transaction."""

    def add(self, body: Body, key: str = "") -> None:
        """Store a new record by the actor. `key` is the digest of what the record is about."""
        self.enter(Record(key=key, by=self.actor.name, at=now(), body=body).with_valid_unicode())

    def enter(self, record: Record) -> None:
        """Store a finished record, which somebody else may have made, on the actor's authority.

        A person's verdict and a waiver are also written to the audit log.
        """
        kind, document = record.body.kind, record.model_dump_json()
        self.db.add(
            RecordRow(question_id=self.row.id, kind=kind, person=self.actor.name, document=document)
        )
        self.case = replace(self.case, records=(*self.case.records, record))
        self.changed = True
        match record.body:
            case Verdict(grader="person", grade=grade, attempted=attempted):
                what, detail = GRADED, f"to {grade if attempted else 'no attempt'}"
            case Waiver(check=check):
                what, detail = WAIVED, check
            case _:
                return
        if record.by != self.actor.name:
            detail += f", as {record.by} had elsewhere"
        log(self.db, self.actor, what, detail, self.row.set_name, self.row.id)

    def revise(self, draft: Draft) -> None:
        """Store this draft as the question's next revision."""
        self.row.revision += 1
        self.db.add(
            RevisionRow(
                question_id=self.row.id,
                number=self.row.revision,
                person=self.actor.name,
                document=draft.model_dump_json(),
            )
        )
        former, self.case = self.case.draft, replace(self.case, draft=draft)
        self.changed = self.revised = True
        for rival in rivals_let_back_in(self.case, former):
            self.add(rival, answer_item(draft))

    def revisions(self) -> list[RevisionRow]:
        """Return all the question's revisions, oldest first."""
        query = select(RevisionRow).where(RevisionRow.question_id == self.row.id)
        return list(self.db.exec(query.order_by(col(RevisionRow.number))))

    def expect(self, seen_revision: int) -> None:
        """Refuse a decision about a revision that has been replaced since it was read."""
        if self.row.revision != seen_revision:
            raise ConflictError(
                f"The question changed from revision {seen_revision} to {self.row.revision} "
                "while you were reading. Read it again first."
            )

    def reindex(self) -> None:
        """Grade new answers by the rules, and bring the question's row and indexes up to date.

        Nothing else changes the stage of a stored question.
        """
        for record in rule_verdicts(self.case, self.actor):
            self.add(record.body, record.key)
        row, new = self.row, indexed_columns(replace(self.case, advises=False))
        if (new.stage, new.unmet) != (row.stage, row.unmet):
            row.since = now()
        if new.stage == "ready" and not row.first_ready_at:
            row.first_ready_at, row.first_ready_revision = now(), row.revision
        if (new.text, new.answer) != (row.text, row.answer):
            old_words = word_index.words_of(row.text, row.answer)
            added_words = word_index.words_of(new.text, new.answer) - old_words
            word_index.insert(self.db, word_index.rows_for([(row.created_at, added_words)]))
        is_retired, was_retired = new.stage == "retired", row.stage == "retired"
        if self.revised or is_retired != was_retired:
            likeness_keys = set() if is_retired else likeness_index.keys_of(self.case.draft)
            likeness_index.replace_keys(self.db, row.id, likeness_keys)
        row.sqlmodel_update({**new._asdict(), "basis": settings_digest(self.case)})
        self.db.exec(delete(ShareRow).filter_by(question_id=row.id))


def rule_verdicts(case: Case, actor: Actor) -> Iterator[Record]:
    """Grade by the rules each given answer that has no verdict yet, and yield the new records.

    Nothing is recorded again where earlier rules gave the same grade.
    """
    for text, candidate in case.candidates.items():
        if not (candidate.is_whole_reply or case.recorded_verdict(text)):
            key, verdict = keys.verdict_key(case.draft, text), case.verdict(text)
            if all(old.grade != verdict.grade for old in case.bodies(Verdict, [key])):
                yield Record(key=key, by=actor.name, at=now(), body=verdict)


def refuse_reports(question_set: QuestionSet) -> None:
    """Raise InputError if the set holds report tasks and not questions."""
    if question_set.kind != "questions":
        raise InputError(
            f"{question_set.name} is a set of report tasks, and this needs a set of questions. "
            "Name one, or see 'backtrail report --help'."
        )


def blank_case(workspace: Workspace, question_set: QuestionSet) -> Case:
    """Return a case with an empty draft, under the set's protocol and the current settings."""
    refuse_reports(question_set)
    has_judge = bool(workspace.settings.judge.model)
    return Case(
        question_set.protocol,
        Draft(),
        (),
        workspace.panel,
        workspace.graph_identity,
        has_judge,
        partial(transcript_hash, workspace),
        services=CheckServices(
            limits=question_set.service_limits,
            of_model={name: model.service for name, model in workspace.settings.models.items()},
            judge=workspace.settings.judge.model,
            engine=workspace.settings.search.engine,
            media_engine=media_engine(workspace.settings.search),
        ),
        holdings=HeldTexts(workspace.root, workspace.files),
    )


def find_set(db: Session, actor: Actor, name: str, action: Action) -> QuestionSet:
    """Return the set of this name, or raise if there is none or the actor may not do `action`."""
    if not (document := db.scalar(SET_DOCUMENT, {"name": name})):
        names = ", ".join(map(repr, db.exec(select(SetRow.name))))
        advice = f"The sets are {names}." if names else "Make it with 'backtrail set create'."
        raise NotFoundError(f"There is no set named {name!r}. {advice}")
    require(db, actor, action, name)
    return _parse_set(document)


@lru_cache(maxsize=64)
def _parse_set(document: str) -> QuestionSet:
    """Parse a set's document once, since one screen may ask for its set a dozen times."""
    return QuestionSet.model_validate_json(document)


def find_question(db: Session, actor: Actor, question_id: str, action: Action) -> QuestionRow:
    """Return a question's row, or raise if there is none or the actor may not do `action`.

    This also finds a draft by the co-author that nobody has taken, which is in no list.
    """
    if not (row := db.get(QuestionRow, question_id) or untaken_draft(db, question_id)):
        raise NotFoundError(f"There is no question {question_id!r}. Check the id.")
    require(db, actor, action, row)
    return row


def untaken_draft(db: Session, question_id: str) -> QuestionRow | None:
    """Return the hidden row of a draft by the co-author. The caller checks permission."""
    query = select(QuestionRow).filter_by(id=question_id, author=NO_AUTHOR)
    return db.exec(including_hidden(query)).first()


def load_question(
    workspace: Workspace, db: Session, actor: Actor, row: QuestionRow
) -> OpenQuestion:
    """Load the latest revision and the records of the question that has this row."""
    question_set = find_set(db, actor, row.set_name, Action.READ)
    parameters = {"id": row.id, "n": row.revision}
    case = replace(
        blank_case(workspace, question_set),
        draft=Draft.model_validate_json(db.scalars(_DRAFT, parameters).one()),
        records=tuple(map(Record.model_validate_json, db.scalars(_RECORDS, parameters))),
    )
    return OpenQuestion(db, actor, row, question_set, case)


@contextmanager
def open_question(
    workspace: Workspace, actor: Actor, question_id: str, action: Action, *, writes: bool = True
) -> Iterator[OpenQuestion]:
    """Open a question in a new transaction, if the actor may do `action` to it.

    If the block changes the question, it is indexed again before the commit.
    """
    if writes:
        scan_question_ahead(workspace, actor, question_id, action)
    with workspace.database.transaction(writes=writes) as db:
        question = load_question(
            workspace, db, actor, find_question(db, actor, question_id, action)
        )
        yield question
        if question.changed:
            question.reindex()


def scan_question_ahead(
    workspace: Workspace, actor: Actor, question_id: str, action: Action
) -> None:
    """Scan the sources of a question and of the actor's working copy, without the write lock."""
    with open_question(workspace, actor, question_id, action, writes=False) as question:
        copy = question.db.get(WorkingCopyRow, (question_id, actor.name))
    scan_ahead(question.case)
    if copy:
        scan_ahead(replace(question.case, draft=Draft.model_validate_json(copy.document)))


@contextmanager
def shown_question(
    workspace: Workspace, actor: Actor, question_id: str, action: Action = Action.READ
) -> Iterator[OpenQuestion]:
    """Open a question only to read it, and record that the actor has been shown its answer.

    The write lock is taken only the first time, when the exposure has to be stored.
    """
    with open_question(workspace, actor, question_id, action, writes=False) as question:
        if is_exposed(question.db, actor, question_id):
            yield question
            return
    with open_question(workspace, actor, question_id, action) as question:
        expose(question.db, actor, question_id)
        yield question


def batches(ids: Iterable[str]) -> list[list[str]]:
    """Sort ids, drop repeats, and split them into batches.

    A batch fits in one SQL statement, and in a transaction that does not keep other writers
    waiting.
    """
    ordered = sorted(set(ids))
    return [ordered[start : start + _BATCH_SIZE] for start in range(0, len(ordered), _BATCH_SIZE)]


def open_each(
    workspace: Workspace, actor: Actor, set_name: str, ids: Iterable[str], action: Action
) -> Iterator[OpenQuestion]:
    """Yield these questions of a set in turn, each open for writing, and commit every so often.

    Ids that are not in the set are skipped. The caller must exhaust the iterator, or the last
    questions are not committed.
    """
    for batch in batches(ids):
        with workspace.database.transaction(writes=False) as db:
            question_set = find_set(db, actor, set_name, action)
            sets = select(QuestionRow.id, QuestionRow.set_name)
            rows = db.exec(sets.where(col(QuestionRow.id).in_(batch)))
            in_set = [question_id for question_id, name in rows if name == set_name]
            cases = list(cases_by_id(workspace, db, question_set, in_set))
        for _, case in cases:
            scan_ahead(case)
        for turn in workspace.database.in_turns(batch):
            with turn as (db, next_ids):
                find_set(db, actor, set_name, action)
                for question_id in next_ids:
                    if (row := db.get(QuestionRow, question_id)) and row.set_name == set_name:
                        yield (question := load_question(workspace, db, actor, row))
                        if question.changed:
                            question.reindex()


@contextmanager
def read_set(
    workspace: Workspace, actor: Actor, set_name: str, action: Action
) -> Iterator[tuple[Session, QuestionSet]]:
    """Yield a read-only transaction and the set, if the actor may do `action` in it.

    Questions that were indexed under other settings are first indexed again, so that their stages
    can be trusted. Inside `leaving_backlog`, that is done only if they are few.
    """
    with workspace.database.transaction(writes=False) as db:
        question_set = find_set(db, actor, set_name, action)
        stale = stale_ids(workspace, db, question_set)
        if not stale or leave_for_later(len(stale)):
            yield db, question_set
            return
    reindex_stale(workspace, actor, set_name, stale, action)
    with workspace.database.transaction(writes=False) as db:
        yield db, question_set


def stale_ids(workspace: Workspace, db: Session, question_set: QuestionSet) -> Sequence[str]:
    """Return the ids of a set's questions that were indexed under other settings."""
    current = settings_digest(blank_case(workspace, question_set))
    return db.scalars(_STALE_IDS, {"name": question_set.name, "basis": current}).all()


def reindex_stale(
    workspace: Workspace, actor: Actor, set_name: str, ids: Iterable[str], action: Action
) -> None:
    """Index again those of these questions that were indexed under other settings."""
    for question in open_each(workspace, actor, set_name, ids, action):
        question.changed = question.row.basis != settings_digest(question.case)


def questions_in(db: Session, set_name: str) -> tuple[list[str], list[str]]:
    """Return the ids of a set's active questions and of its retired ones, each oldest first."""
    query = select(QuestionRow.id, QuestionRow.stage).where(QuestionRow.set_name == set_name)
    active, retired = list[str](), list[str]()
    for id_, stage in db.exec(query.order_by(col(QuestionRow.created_at), col(QuestionRow.id))):
        (retired if stage == "retired" else active).append(id_)
    return active, retired


def cases_by_id(
    workspace: Workspace,
    db: Session,
    question_set: QuestionSet,
    ids: Iterable[str],
    kinds: Collection[str] = (),
) -> Iterator[tuple[str, Case]]:
    """Load many questions for reading, and yield the id and the case of each.

    If `kinds` is given, only records of those kinds are loaded.
    """
    blank = blank_case(workspace, question_set)
    query = select(RecordRow.question_id, RecordRow.document).order_by(col(RecordRow.id))
    query = query.where(col(RecordRow.question_id).in_(bindparam("ids")))
    if kinds:
        query = query.where(without_index(RecordRow.kind).in_(kinds))
    latest = (
        select(QuestionRow.id, RevisionRow.document)
        .join(RevisionRow)
        .where(RevisionRow.number == QuestionRow.revision)
        .where(col(QuestionRow.id).in_(bindparam("ids")))
    )
    for batch in batches(ids):
        records = defaultdict(list)
        for question_id, document in db.exec(query, params={"ids": batch}).all():
            records[question_id].append(Record.model_validate_json(document))
        for question_id, document in db.exec(latest, params={"ids": batch}).all():
            draft = Draft.model_validate_json(document)
            yield question_id, replace(blank, draft=draft, records=tuple(records[question_id]))


def authorise(workspace: Workspace, actor: Actor, action: Action, set_name: str | None) -> str:
    """Check that the actor may do `action` in a set, and return the set's language.

    With no set, the permission must hold in the whole workspace, and the language is English.
    """
    with workspace.database.transaction(writes=False) as db:
        if set_name is None:
            require(db, actor, action, None)
            return "en"
        return find_set(db, actor, set_name, action).language


def authorise_question(
    workspace: Workspace, actor: Actor, question_id: str, action: Action
) -> None:
    """Check permission on a question, without loading it."""
    with workspace.database.transaction(writes=False) as db:
        find_question(db, actor, question_id, action)
