"""Add tables for long work, imports, earlier passes, undo, the co-author and spending."""

import json
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _add_unfinished_imports()
    _add_pool_of_subjects()
    _add_batches()
    work = op.create_table(
        "work",
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("spent", sa.Float(), nullable=False),
        sa.Column("stop_requested", sa.Boolean(), nullable=False),
        sa.Column("has_ended", sa.Boolean(), nullable=False),
        sa.Column("document", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "subject"),
    )
    _move_spending_of_runs(work)
    _add_proposals()
    _note_what_passes()
    _add_undo_steps()
    _add_inbox()
    _add_spending()
    op.add_column(
        "question", sa.Column("resistance", sa.String(), nullable=False, server_default="")
    )
    _date_ready_questions()


def _add_unfinished_imports() -> None:
    op.create_table(
        "unfinished_import",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("abandoned", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.add_column(
        "question", sa.Column("import_id", sa.String(), nullable=False, server_default="")
    )
    # Without these, deleting a dead import would scan each table once for every question.
    for table in ("audit_event", "release_entry", "run_sample", "video"):
        op.create_index(f"ix_{table}_question_id", table, ["question_id"])


def _add_pool_of_subjects() -> None:
    op.create_table(
        "subject",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("set_name", sa.String(), sa.ForeignKey("question_set.name"), nullable=False),
        sa.Column("topic", sa.String(), nullable=False),
        sa.Column("added_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("claimed_by", sa.String(), sa.ForeignKey("person.name"), nullable=True),
        sa.Column("question_id", sa.String(), sa.ForeignKey("question.id"), nullable=True),
        sa.Column("anchored", sa.Boolean(), nullable=False),
        sa.Column("rejection", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("document", sa.String(), nullable=False),
        sa.Column("is_person", sa.Boolean(), nullable=False),
        sa.Column("seen_by", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_subject_key", "subject", ["set_name", "key"], unique=True)
    op.create_index("ix_subject_question_id", "subject", ["question_id"])


def _add_batches() -> None:
    op.create_table(
        "batch",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("set_name", sa.String(), sa.ForeignKey("question_set.name"), nullable=False),
        sa.Column("person", sa.String(), sa.ForeignKey("person.name"), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("plan", sa.String(), nullable=False),
        sa.Column("cost", sa.String(), nullable=False),
        sa.Column("is_finished", sa.Boolean(), nullable=False),
        sa.Column("notice", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_batch_set_name", "batch", ["set_name"])
    op.create_table(
        "batch_subject",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("batch_id", sa.String(), sa.ForeignKey("batch.id"), nullable=False),
        sa.Column("set_name", sa.String(), sa.ForeignKey("question_set.name"), nullable=False),
        sa.Column("added_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("question_id", sa.String(), sa.ForeignKey("question.id"), nullable=True),
        sa.Column("anchor", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("fell_at", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("outages", sa.Integer(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("draft", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    for column in ("batch_id", "set_name", "question_id"):
        op.create_index(f"ix_batch_subject_{column}", "batch_subject", [column])


def _add_inbox() -> None:
    op.create_table(
        "inbox",
        sa.Column("question_id", sa.String(), sa.ForeignKey("question.id"), nullable=False),
        sa.Column("set_name", sa.String(), sa.ForeignKey("question_set.name"), nullable=False),
        sa.Column("asked_by", sa.String(), sa.ForeignKey("person.name"), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("since", sa.DateTime(timezone=True), nullable=False),
        sa.Column("claimed_by", sa.String(), sa.ForeignKey("person.name"), nullable=True),
        sa.Column("claimed_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("question_id"),
    )
    op.create_index("ix_inbox_state", "inbox", ["set_name", "state", "since"])
    # The author tells whether a question is hidden, so a list must find it in its index.
    op.drop_index("ix_question_set_age", "question")
    op.create_index("ix_question_set_age", "question", ["set_name", "created_at", "id", "author"])


def _add_proposals() -> None:
    op.create_table(
        "proposal",
        sa.Column("question_id", sa.String(), sa.ForeignKey("question.id"), nullable=False),
        sa.Column("person", sa.String(), sa.ForeignKey("person.name"), nullable=False),
        sa.Column("asked", sa.String(), nullable=False),
        sa.Column("copied", sa.String(), nullable=False),
        sa.Column("document", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("question_id", "person"),
    )


def _move_spending_of_runs(work: sa.Table) -> None:
    connection = op.get_bind()
    replies = sa.text("SELECT run_id, SUM(cost) AS cost FROM run_sample GROUP BY run_id")
    cost_of_replies = {row.run_id: row.cost for row in connection.execute(replies)}
    runs = connection.execute(sa.text("SELECT id, stopped, document FROM run")).all()
    for run_id, stopped, document in runs:
        run = json.loads(document)
        spent = run.pop("judge_spent", 0)
        if run["solver"]:  # The replies in a file of predictions were paid for elsewhere.
            spent += cost_of_replies.get(run_id) or 0
        connection.execute(
            work.insert().values(
                kind="evaluation",
                subject=run_id,
                spent=spent,
                stop_requested=bool(stopped),
                has_ended=True,
                document="{}",
            )
        )
        connection.execute(
            sa.text("UPDATE run SET document = :document WHERE id = :id"),
            {"document": json.dumps(run), "id": run_id},
        )


def _note_what_passes() -> None:
    """Remember the questions that are ready, so that a lead can be told which stop passing."""
    op.create_table(
        "earlier_pass",
        sa.Column("set_name", sa.String(), sa.ForeignKey("question_set.name"), nullable=False),
        sa.Column("question_id", sa.String(), sa.ForeignKey("question.id"), nullable=False),
        sa.PrimaryKeyConstraint("set_name", "question_id"),
    )
    op.execute("INSERT INTO earlier_pass SELECT set_name, id FROM question WHERE stage = 'ready'")


def _date_ready_questions() -> None:
    """Estimate when each ready or released question first passed, which 0.1.0 did not store.

    Its `since` moved with every change of protocol or panel. So its first release, or its last vote
    or blind attempt, is taken if that was earlier.
    """
    moment = sa.DateTime(timezone=True)
    op.add_column("question", sa.Column("first_ready_at", moment, nullable=True))
    op.add_column("question", sa.Column("first_ready_revision", sa.Integer(), nullable=True))
    connection = op.get_bind()

    def moments(query: str) -> dict[str, datetime]:
        rows = connection.execute(sa.text(query).columns(at=moment))
        return {id_: at if at.tzinfo else at.replace(tzinfo=UTC) for id_, at in rows}

    created = moments("SELECT id, created_at AS at FROM question")
    ready = moments("SELECT id, since AS at FROM question WHERE stage = 'ready'")
    released = moments(
        "SELECT question_id, MIN(made_at) AS at FROM release_entry "
        'JOIN "release" ON "release".id = release_id GROUP BY question_id'
    )
    last_reviews = sa.text(
        "SELECT question_id, document FROM record WHERE id IN "
        "(SELECT MAX(id) FROM record WHERE kind IN ('vote', 'attempt') GROUP BY question_id)"
    )
    reviewed = {
        id_: datetime.fromisoformat(json.loads(document)["at"].replace("Z", "+00:00"))
        for id_, document in connection.execute(last_reviews)
    }
    update = sa.text(
        "UPDATE question SET first_ready_at = :at, first_ready_revision = COALESCE("
        "(SELECT MAX(number) FROM revision WHERE question_id = :id AND made_at <= :at), 1) "
        "WHERE id = :id"
    ).bindparams(sa.bindparam("at", type_=moment))
    dates = []
    for id_ in ready.keys() | released.keys():
        earliest = min(times[id_] for times in (ready, released, reviewed) if id_ in times)
        dates.append({"id": id_, "at": max(earliest, created[id_]).astimezone(UTC)})
    if dates:
        connection.execute(update, dates)


def _add_undo_steps() -> None:
    op.create_table(
        "undo_step",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("question_id", sa.String(), sa.ForeignKey("question.id"), nullable=False),
        sa.Column("person", sa.String(), sa.ForeignKey("person.name"), nullable=False),
        sa.Column("is_redo", sa.Boolean(), nullable=False),
        sa.Column("typing", sa.String(), nullable=False),
        sa.Column("replacing", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("base", sa.Integer(), nullable=False),
        sa.Column("document", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "ix_undo_step_question", "undo_step", ["question_id", "person", "is_redo", "id"]
    )
    op.create_index("ix_undo_step_age", "undo_step", ["person", "at"])


def _add_spending() -> None:
    spending = op.create_table(
        "spending",
        sa.Column("set_name", sa.String(), sa.ForeignKey("question_set.name"), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("calls", sa.Integer(), nullable=False),
        sa.Column("unpriced_calls", sa.Integer(), nullable=False),
        sa.Column("dollars", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("set_name", "kind", "model"),
    )
    # Records that an import brought, in its `history`, were paid for elsewhere.
    records = sa.text(
        "SELECT set_name, question_id, kind, document FROM record "
        "JOIN question ON question.id = question_id "
        "WHERE kind IN ('history', 'reply', 'reverse', 'guess', 'support', 'verdict') "
        "ORDER BY record.id"
    )
    prices, imported = defaultdict(list), set()
    for set_name, question_id, kind, document in op.get_bind().execute(records):
        record = json.loads(document)
        if kind == "history":
            imported |= {(question_id, one["at"]) for one in record["body"]["records"]}
        elif (question_id, record["at"]) not in imported:
            body = record["body"].get("reply", record["body"])
            if model := _model_called(body):
                prices[set_name, model].append(body.get("cost"))
    op.bulk_insert(
        spending,
        [
            {
                "set_name": set_name,
                "kind": "before 0.2.0",
                "model": model,
                "calls": len(paid),
                "unpriced_calls": paid.count(None),
                "dollars": sum(filter(None, paid)),
            }
            for (set_name, model), paid in prices.items()
        ],
    )


def _model_called(body: dict[str, Any]) -> str:
    """Name the model whose response a record holds, if any. Only replies kept their price."""
    if body.get("problem") and not (body.get("text") or body.get("cost")):
        return ""
    if "solver" in body:
        return str(body["solver"]["model"])  # empty for a pasted reply
    return "the judge" if body.get("grader", "judge") == "judge" else ""
