"""The database's tables. A `document` column is JSON text, which both databases store alike."""

from datetime import UTC, datetime

from sqlalchemy import BigInteger, Column, String, event, false
from sqlmodel import Field, Index, SQLModel

from schemas.base import new_id

NO_AUTHOR = "the\N{NO-BREAK SPACE}co-author"
"""The author of the co-author's drafts until a person takes them. Such questions are hidden.

No person can have this name, since the spaces in a person's name are plain ones.
"""


def now() -> datetime:
    return datetime.now(UTC)


class VersionRow(SQLModel, table=True):
    """The version of Backtrail that last migrated this database.

    This table must never change, so that an older version can name the newer one that it needs.
    """

    __tablename__ = "backtrail_version"
    version: str = Field(primary_key=True)


class PersonRow(SQLModel, table=True):
    __tablename__ = "person"
    name: str = Field(primary_key=True)
    active: bool = True
    pseudonym: str = Field(default_factory=lambda: f"person-{new_id()[:6]}")


class AccountRow(SQLModel, table=True):
    """The hashes of a person's password and of their invitation link. Either may be empty."""

    __tablename__ = "account"
    person: str = Field(foreign_key="person.name", primary_key=True)
    password: str = ""
    link: str = ""
    link_by: str = ""
    link_ends_at: datetime = Field(default_factory=now)


class LoginRow(SQLModel, table=True):
    """A browser in which a person is signed in."""

    __tablename__ = "login"
    token: str = Field(primary_key=True, description="A hash of the cookie.")
    person: str = Field(foreign_key="person.name")
    ends_at: datetime


class GuessRow(SQLModel, table=True):
    """The tries at signing in under one name since the last that worked, for slowing guesses."""

    __tablename__ = "password_guess"
    name: str = Field(primary_key=True, description="A hash of what was typed as the name.")
    tries: int = 0
    next_at: datetime = Field(default_factory=now)


class EventRow(SQLModel, table=True):
    """A line of the audit log. Exposures have a table of their own."""

    __tablename__ = "audit_event"
    id: int | None = Field(default=None, primary_key=True)
    at: datetime = Field(default_factory=now)
    person: str = Field(foreign_key="person.name")
    what: str
    detail: str
    set_name: str | None = Field(foreign_key="question_set.name", description="None: every set.")
    question_id: str | None = Field(default=None, foreign_key="question.id", index=True)


class SetRow(SQLModel, table=True):
    __tablename__ = "question_set"
    name: str = Field(primary_key=True)
    document: str


class RoleRow(SQLModel, table=True):
    """A role that a person holds in one set or in all."""

    __tablename__ = "person_role"
    id: int | None = Field(default=None, primary_key=True)
    person: str = Field(foreign_key="person.name", index=True)
    role: str
    set_name: str | None = Field(foreign_key="question_set.name", description="None: every set.")


class QuestionRow(SQLModel, table=True):
    """A question's identity, and an index of its latest revision for lists and queues."""

    __tablename__ = "question"
    __table_args__ = (
        Index("ix_question_set_stage", "set_name", "stage", "topic", "author"),
        Index("ix_question_set_age", "set_name", "created_at", "id", "author"),
        Index("ix_question_set_author", "set_name", "author", "created_at", "id", "stage"),
        Index("ix_question_set_basis", "set_name", "basis"),
        Index("ix_question_queue", "set_name", "stage", "unmet", "since", "id", "author", "kept"),
    )
    id: str = Field(primary_key=True)
    set_name: str = Field(foreign_key="question_set.name")
    author: str = Field(foreign_key="person.name")
    created_at: datetime = Field(default_factory=now)
    revision: int = 0
    import_id: str = Field(
        default="",
        sa_column_kwargs={"server_default": ""},
        description="The import that stored it, if any. It is hidden while that is unfinished.",
    )
    first_ready_at: datetime | None = Field(
        default=None, description="When it first passed the gate. Nothing moves this afterwards."
    )
    first_ready_revision: int | None = Field(default=None, description="Its revision at that time.")
    # The rest is an index of the latest revision, which OpenQuestion.reindex rebuilds.
    text: str = ""
    answer: str = ""
    topic: str = ""
    stage: str = "draft"
    basis: str = Field(default="", description="The protocol, panel and graph behind the stage.")
    unmet: str = Field(default="", description="In the gate's order: `search:failed models:stale`.")
    since: datetime = Field(default_factory=now, description="When the stage or `unmet` changed.")
    kept: bool = Field(
        default=False,
        sa_column_kwargs={"server_default": false()},
        description="It has had an assignment or an objection, so it may await somebody by name.",
    )
    resistance: str = Field(
        default="",
        sa_column_kwargs={"server_default": ""},
        description="The tries that its wording has met: see `Resistance`.",
    )


class UnfinishedImportRow(SQLModel, table=True):
    """An import that is still storing its questions, or that died. They are hidden meanwhile."""

    __tablename__ = "unfinished_import"
    id: str = Field(primary_key=True)
    abandoned: bool = Field(default=False, description="Its questions are being deleted.")


class InboxRow(SQLModel, table=True):
    """What has become of a question that the co-author began in a batch."""

    __tablename__ = "inbox"
    __table_args__ = (Index("ix_inbox_state", "set_name", "state", "since"),)
    question_id: str = Field(foreign_key="question.id", primary_key=True)
    set_name: str = Field(foreign_key="question_set.name")
    asked_by: str = Field(foreign_key="person.name")
    state: str = Field(description="writing, and then dropped or waiting; then taken or rejected.")
    since: datetime = Field(default_factory=now, description="When the state last changed.")
    claimed_by: str | None = Field(
        default=None, foreign_key="person.name", description="Who holds it, or who decided on it."
    )
    claimed_at: datetime | None = None


class ShareRow(SQLModel, table=True):
    """One count that a question adds to its set's totals. Reindexing the question deletes it."""

    __tablename__ = "share"
    __table_args__ = (
        Index("ix_share_sum", "set_name", "measure", "figure", "amount", "question_id"),
    )
    question_id: str = Field(foreign_key="question.id", primary_key=True)
    measure: str = Field(primary_key=True)
    figure: str = Field(primary_key=True)
    set_name: str
    amount: int


class LikenessRow(SQLModel, table=True):
    """One likeness key of a question. Questions with like wording or one anchor share a key."""

    __tablename__ = "likeness"
    __table_args__ = ({"sqlite_with_rowid": False},)
    key: int = Field(sa_column=Column(BigInteger, primary_key=True))
    question_id: str = Field(foreign_key="question.id", primary_key=True, index=True)


class WordRow(SQLModel, table=True):
    """An entry of the word index: questions that have, or once had, a word.

    A row lists one question that was saved, or many that were imported together.
    """

    __tablename__ = "word"
    __table_args__ = ({"sqlite_with_rowid": False},)
    # Sorted by code point, so that words with the same prefix are next to each other.
    word: str = Field(
        sa_column=Column(
            String().with_variant(String(collation="C"), "postgresql"), primary_key=True
        )
    )
    batch: str = Field(primary_key=True)
    stamps: str = Field(description="Their `created_at`, by which they are found, and in order.")


class WorkingCopyRow(SQLModel, table=True):
    """One person's unsaved draft of a question. `base` is the revision that it started from."""

    __tablename__ = "working_copy"
    question_id: str = Field(foreign_key="question.id", primary_key=True)
    person: str = Field(foreign_key="person.name", primary_key=True)
    base: int
    document: str


class UndoStepRow(SQLModel, table=True):
    """A working copy that one person can go back to with Undo or Redo. The highest id is next."""

    __tablename__ = "undo_step"
    __table_args__ = (
        Index("ix_undo_step_question", "question_id", "person", "is_redo", "id"),
        Index("ix_undo_step_age", "person", "at"),
    )
    id: int | None = Field(default=None, primary_key=True)
    question_id: str = Field(foreign_key="question.id")
    person: str = Field(foreign_key="person.name")
    is_redo: bool
    typing: str = Field(description="The field that was typed in, if the edit was typing.")
    replacing: str = Field(
        default="", description="If the typing left a clue being replaced, its place, as JSON."
    )
    at: datetime = Field(default_factory=now, description="When the edit ended.")
    base: int
    document: str


class ProposalRow(SQLModel, table=True):
    """What one person has asked of the co-author about a question, and what it has proposed.

    Each column is JSON, or empty if there is no such thing.
    """

    __tablename__ = "proposal"
    question_id: str = Field(foreign_key="question.id", primary_key=True)
    person: str = Field(foreign_key="person.name", primary_key=True)
    asked: str = Field(default="", description="The request that the co-author has yet to answer.")
    copied: str = Field(default="", description="The request whose brief was last copied.")
    document: str = Field(default="", description="The proposal that waits to be taken or left.")


class RevisionRow(SQLModel, table=True):
    __tablename__ = "revision"
    __table_args__ = (Index("ix_revision_person", "person", "question_id"),)
    question_id: str = Field(foreign_key="question.id", primary_key=True)
    number: int = Field(primary_key=True)
    person: str = Field(foreign_key="person.name")
    made_at: datetime = Field(default_factory=now)
    document: str


class RecordRow(SQLModel, table=True):
    """One thing that happened to a question, such as a reply, an attempt or a vote."""

    __tablename__ = "record"
    __table_args__ = (Index("ix_record_kind", "kind", "person", "id", "question_id"),)
    id: int | None = Field(default=None, primary_key=True)
    question_id: str = Field(foreign_key="question.id", index=True)
    kind: str
    person: str = Field(foreign_key="person.name")
    document: str


class ExposureRow(SQLModel, table=True):
    """The fact that a person has been shown a question's answer or trail."""

    __tablename__ = "exposure"
    __table_args__ = (Index("ix_exposure_person", "person", "question_id"),)
    question_id: str = Field(foreign_key="question.id", primary_key=True)
    person: str = Field(foreign_key="person.name", primary_key=True)
    first_at: datetime = Field(default_factory=now, index=True)


class EffortRow(SQLModel, table=True):
    """How long a person has spent writing or verifying a question, not counting breaks."""

    __tablename__ = "effort"
    question_id: str = Field(foreign_key="question.id", primary_key=True)
    person: str = Field(foreign_key="person.name", primary_key=True)
    task: str = Field(primary_key=True)
    seconds: float = 0
    last_at: datetime = Field(default_factory=now)


class RoundRow(SQLModel, table=True):
    """A human study or a verification pass, in which people work on a fixed list of questions."""

    __tablename__ = "round"
    id: str = Field(primary_key=True)
    set_name: str = Field(foreign_key="question_set.name", index=True)
    kind: str
    person: str = Field(foreign_key="person.name")
    started_at: datetime = Field(default_factory=now)
    closed_at: datetime | None = None
    document: str


class WorkerRow(SQLModel, table=True):
    """A background worker, and the time at which it last reported that it is alive."""

    __tablename__ = "worker"
    name: str = Field(primary_key=True)
    seen_at: datetime = Field(default_factory=now)


class WorkRow(SQLModel, table=True):
    """The state of one piece of long work, which outlasts the process that runs it."""

    __tablename__ = "work"
    kind: str = Field(primary_key=True)
    subject: str = Field(primary_key=True)
    spent: float = Field(default=0, description="The US dollars that count towards its cap.")
    stop_requested: bool = False
    has_ended: bool = Field(default=False, description="False while it runs, or if it was killed.")
    document: str = Field(default="{}", description="Its `WorkProgress`.")


class SpendingRow(SQLModel, table=True):
    """The calls that one kind of work has made to one model, about one set."""

    __tablename__ = "spending"
    set_name: str = Field(foreign_key="question_set.name", primary_key=True)
    kind: str = Field(primary_key=True)
    model: str = Field(primary_key=True)
    calls: int = 0
    unpriced_calls: int = 0
    dollars: float = Field(default=0, description="The cost of the calls whose price is known.")


class EarlierPassRow(SQLModel, table=True):
    """A question that was ready when its workspace was upgraded to stricter rules."""

    __tablename__ = "earlier_pass"
    set_name: str = Field(foreign_key="question_set.name", primary_key=True)
    question_id: str = Field(foreign_key="question.id", primary_key=True)


class PoolRow(SQLModel):
    """The columns that a set's pools share. One author at a time claims an entry for a question."""

    id: str = Field(primary_key=True)
    set_name: str = Field(foreign_key="question_set.name")
    topic: str
    added_at: datetime = Field(default_factory=now)
    claimed_by: str | None = Field(default=None, foreign_key="person.name")
    question_id: str | None = Field(default=None, foreign_key="question.id", index=True)
    anchored: bool = False
    rejection: str = ""


class VideoRow(PoolRow, table=True):
    """A video in a set's pool, from which authors choose anchors."""

    __tablename__ = "video"
    __table_args__ = (Index("ix_video_key", "set_name", "key", unique=True),)
    key: str = Field(description="The same for every form of one address; else the file's hash.")
    url: str = ""
    sha256: str = ""
    document: str = Field(default="", description="Empty until its file has arrived.")
    problem: str = ""


class SubjectRow(PoolRow, table=True):
    """An item of the graph in a set's pool, for an author to write a question about."""

    __tablename__ = "subject"
    __table_args__ = (Index("ix_subject_key", "set_name", "key", unique=True),)
    key: str = Field(description="The item's id.")
    document: str = Field(description="The `Item`.")
    is_person: bool
    seen_by: str = Field(description="Those who added it or have held it, as a JSON list of names.")


class BatchRow(SQLModel, table=True):
    """A request that the co-author draft some questions for a set, and what it has cost."""

    __tablename__ = "batch"
    id: str = Field(primary_key=True)
    set_name: str = Field(foreign_key="question_set.name", index=True)
    person: str = Field(foreign_key="person.name")
    started_at: datetime = Field(default_factory=now)
    plan: str = Field(description="Its `BatchPlan`.")
    cost: str = Field(default="{}", description="Its `BatchCost`, over all of its runs.")
    is_finished: bool = Field(default=False, description="Running it again would add nothing.")
    notice: str = Field(default="", description="Why it last ended with fewer drafts than wanted.")


class BatchSubjectRow(SQLModel, table=True):
    """A subject that a batch has taken up or dropped, and how far its draft has got."""

    __tablename__ = "batch_subject"
    id: str = Field(primary_key=True)
    batch_id: str = Field(foreign_key="batch.id", index=True)
    set_name: str = Field(foreign_key="question_set.name", index=True)
    added_at: datetime = Field(default_factory=now)
    key: str = Field(description="The item's id, the page's address or the file's hash.")
    state: str = Field(description="chosen, faulty, written, hardened, delivered or dropped.")
    question_id: str | None = Field(default=None, foreign_key="question.id", index=True)
    anchor: str = Field(default="", description="The item or name that its draft starts from.")
    text: str = Field(default="", description="The words of its draft's question.")
    fell_at: str = Field(default="", description="The step at which it was dropped.")
    reason: str = ""
    outages: int = Field(default=0, description="How many runs a service's fault ended on it.")
    subject: str = Field(description="Its `Subject`.")
    draft: str = Field(default="", description="Its latest `Draft`, until it is delivered.")


class ReleaseRow(SQLModel, table=True):
    __tablename__ = "release"
    id: int | None = Field(default=None, primary_key=True)
    __table_args__ = (Index("ix_release_number", "set_name", "number", unique=True),)
    set_name: str = Field(foreign_key="question_set.name")
    number: int
    person: str = Field(foreign_key="person.name")
    made_at: datetime = Field(default_factory=now)
    document: str = Field(description="The set as it was then, and what was held back.")


class EntryRow(SQLModel, table=True):
    """One question of a release, frozen as it was when the release was made."""

    __tablename__ = "release_entry"
    release_id: int = Field(foreign_key="release.id", primary_key=True)
    position: int = Field(primary_key=True)
    question_id: str = Field(foreign_key="question.id", index=True)
    revision: int
    split: str | None
    document: str


class CanaryRow(SQLModel, table=True):
    """The canary string that marks one recipient's copies of a release, so a leak can be traced.

    A row with no recipient has the string for all other copies.
    """

    __tablename__ = "canary"
    mark: str = Field(primary_key=True)
    set_name: str = Field(foreign_key="question_set.name", index=True)
    release: int | None = Field(description="None: unchecked drafts.")
    split: str | None = Field(description="None: the whole release.")
    recipient: str
    person: str = Field(foreign_key="person.name")
    made_at: datetime = Field(default_factory=now)


class RunRow(SQLModel, table=True):
    """An evaluation run, in which one solver answers a set's questions."""

    __tablename__ = "run"
    id: str = Field(primary_key=True)
    set_name: str = Field(foreign_key="question_set.name", index=True)
    person: str = Field(foreign_key="person.name")
    started_at: datetime = Field(default_factory=now)
    stopped: str = Field(default="", description="Why it last ended before it was done.")
    document: str


class SampleRow(SQLModel, table=True):
    """One reply in an evaluation run. The gate's checks never read these.

    A retry adds another row, and the last one counts.
    """

    __tablename__ = "run_sample"
    id: int | None = Field(default=None, primary_key=True)
    run_id: str = Field(foreign_key="run.id", index=True)
    question_id: str = Field(foreign_key="question.id", index=True)
    number: int
    cost: float | None
    marks: str = Field(description="Whatever it had seen that has the form of a canary.")
    document: str


class JudgementRow(SQLModel, table=True):
    """The judge's or a person's verdict on an answer, which all of a set's runs share."""

    __tablename__ = "run_judgement"
    id: int | None = Field(default=None, primary_key=True)
    set_name: str = Field(foreign_key="question_set.name", index=True)
    key: str
    person: str = Field(foreign_key="person.name")
    grader: str
    grade: str
    document: str


class TaskRow(SQLModel, table=True):
    """One revision of a report task."""

    __tablename__ = "report_task"
    set_name: str = Field(foreign_key="question_set.name", primary_key=True)
    id: int = Field(primary_key=True)
    revision: int = Field(primary_key=True)
    person: str = Field(foreign_key="person.name")
    made_at: datetime = Field(default_factory=now)
    document: str


class ReportRow(SQLModel, table=True):
    """A report that one system wrote for one report task."""

    __tablename__ = "report"
    id: int | None = Field(default=None, primary_key=True)
    set_name: str = Field(foreign_key="question_set.name", index=True)
    system: str
    task: int
    document: str


class NoteRow(SQLModel, table=True):
    """A record in a set of report tasks: a vote, a judge's reply, a saved page or a rating."""

    __tablename__ = "report_note"
    __table_args__ = (Index("ix_report_note_key", "set_name", "kind", "key"),)
    id: int | None = Field(default=None, primary_key=True)
    set_name: str = Field(foreign_key="question_set.name")
    kind: str
    key: str = Field(description="A digest of what it is about. It counts while that is the same.")
    person: str = Field(foreign_key="person.name")
    at: datetime = Field(default_factory=now)
    document: str


def _refuse(mapper: object, connection: object, row: SQLModel) -> None:
    """Stop an update or a deletion of a row in an append-only table."""
    raise TypeError(f"{type(row).__name__} is append-only")


for _table in (
    RevisionRow,
    RecordRow,
    ExposureRow,
    ReleaseRow,
    EntryRow,
    EventRow,
    CanaryRow,
    TaskRow,
    ReportRow,
    NoteRow,
):
    event.listen(_table, "before_update", _refuse)
    event.listen(_table, "before_delete", _refuse)
