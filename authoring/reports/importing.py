"""Importing tasks and reports that were written elsewhere. Rows are matched by task id."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlmodel import Session

from authoring.errors import InputError
from authoring.people.permissions import Action, Actor
from authoring.reports.access import add_revision, report_set, reports_in, tasks_in
from authoring.rules.text.valid_names import valid_name
from authoring.rules.text.words import collapse_spaces, pluralise
from authoring.sets.sets import add_set
from authoring.store.tables import ReportRow, SetRow
from authoring.workspace import Workspace
from schemas.protocol import Protocol
from schemas.reports import Report, Task


@dataclass(frozen=True)
class ImportRow:
    """One row of an imported file: a report or part of a task, and where it came from."""

    where: str
    content: Task | Report
    prompt: str = ""
    """The prompt that the row gives for its task. Rows are never matched by it."""

    @property
    def id(self) -> int:
        return self.content.id if isinstance(self.content, Task) else self.content.task

    @property
    def defines_task(self) -> bool:
        return isinstance(self.content, Task) and bool(self.content.prompt)


@dataclass(frozen=True)
class ReportImport:
    """What an import added to or changed in a set."""

    set_name: str
    made_set: bool
    tasks: int
    """The number of tasks that were added or changed. `reports` counts reports likewise."""
    reports: int
    other_prompt: tuple[int, ...]
    """The ids of the tasks for which a row gave a prompt that differs from the set's."""

    @property
    def summary(self) -> str:
        if not (self.tasks or self.reports):
            return f"Nothing was new: {self.set_name} already has all of this."
        tasks, reports = pluralise(self.tasks, "task"), pluralise(self.reports, "report")
        return f"Added or changed {tasks} and {reports} in {self.set_name}."

    @property
    def warning(self) -> str:
        if not (ids := self.other_prompt):
            return ""
        first_ids = ", ".join(map(str, ids[:10])) + ("…" if ids[10:] else "")
        return (
            f"Rows for {pluralise(len(ids), 'task')} ({first_ids}) give another prompt than "
            "the set's. They were joined by id: check that the file belongs to this set."
        )


class BadRowsError(InputError):
    """An import was refused because of faulty rows. The message lists the first twenty."""

    def __init__(self, rows: Sequence[str]) -> None:
        self.rows = list(rows)
        more = [f"…and {len(rows) - 20:,} more."] if len(rows) > 20 else []
        head = "Nothing was imported. Mend or remove these rows, and try again."
        super().__init__("\n".join([head, *rows[:20], *more]))


def import_report_rows(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    pieces: Sequence[ImportRow],
    bad: Sequence[str] = (),
) -> ReportImport:
    """Import all the rows or none, creating the set if it does not exist.

    `bad` describes rows that could not be read. Any such row makes the import fail.
    """
    with workspace.database.transaction() as db:
        if made_set := not db.get(SetRow, set_name := collapse_spaces(set_name)):
            add_set(db, actor, set_name, Protocol(), "en", "reports")
        report_set(db, actor, set_name, Action.LEAD)
        known = tasks_in(db, set_name)
        prompts = {id_: task.prompt for id_, task in known.items()}
        problems, parts, reports, other_prompt = list(bad), [], [], set()
        for piece in sorted(pieces, key=lambda piece: not piece.defines_task):
            id_, content = piece.id, piece.content
            if piece.prompt and not prompts.get(id_) and isinstance(content, Task):
                content, prompts[id_] = (
                    content.model_copy(update={"prompt": piece.prompt}),
                    piece.prompt,
                )
            differs = piece.prompt and collapse_spaces(piece.prompt) != collapse_spaces(
                prompts.get(id_, "")
            )
            if id_ not in prompts:
                problems.append(f"{piece.where}: there is no task {id_}; import its query too")
            elif differs and piece.defines_task:
                problems.append(
                    f"{piece.where}: task {id_} already has another prompt; "
                    "give it a free id, or use a new set"
                )
            elif differs:
                other_prompt.add(id_)
            if isinstance(content, Task):
                parts.append(content)
            else:
                reports.append(content)
        if problems:
            raise BadRowsError(problems)
        tasks = _add_tasks(db, actor, set_name, known, parts)
        return ReportImport(
            set_name, made_set, tasks, _add_reports(db, set_name, reports), (*sorted(other_prompt),)
        )


def _add_tasks(
    db: Session, actor: Actor, set_name: str, known: dict[int, Task], parts: Iterable[Task]
) -> int:
    merged: dict[int, Task] = {}
    for part in parts:
        before = merged.get(part.id) or known.get(part.id, part)
        merged[part.id] = before.but(**{key: getattr(part, key) for key in part.model_fields_set})
    changed = [task for task in merged.values() if task.with_valid_unicode() != known.get(task.id)]
    for task in changed:
        add_revision(db, actor, set_name, task)
    return len(changed)


def _add_reports(db: Session, set_name: str, reports: Iterable[Report]) -> int:
    named = [
        report.but(system=valid_name(report.system)).with_valid_unicode() for report in reports
    ]
    systems = {report.system for report in named}
    known = {report for system in systems for report in reports_in(db, set_name, system)}
    latest = {(report.system, report.task): report for report in named}
    new = [report for report in latest.values() if report not in known]
    for report in new:
        document = report.model_dump_json()
        db.add(
            ReportRow(set_name=set_name, system=report.system, task=report.task, document=document)
        )
    return len(new)
